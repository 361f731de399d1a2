"""A password in a server's URL, which nothing may print or store."""

import re

PASSWORD = re.compile(r"(://[^/:@\s]*:)((?:(?!://)\S)+)(?=@)")
"""Its groups are what comes before the password, and the password."""


def without_passwords(text: str) -> str:
    return PASSWORD.sub(r"\1***", text)

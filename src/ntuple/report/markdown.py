"""Text that Markdown shows as it is."""

import re

_MARKUP = re.compile(
    r"[\\`*\[\]<>|&#~$@]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # between two letters, an underscore is never emphasis
    r"|:(?!\d* |$)|(?<=www)\.",  # emoji, and the links that GitHub makes of bare addresses
    re.IGNORECASE,
)


def escape_markdown(text: str) -> str:
    """On one line, for a table's cell or after a line's first word."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))

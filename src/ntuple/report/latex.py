"""Text that LaTeX shows as it is, in any font encoding and with no package."""

import re

_SPELT = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # Braces keep these from joining a neighbour, or the command that ends the row before.
        **{sign: f"{{{sign}}}" for sign in "[*`"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")


def escape_latex(text: str) -> str:
    """On one line. A character that cannot be printed is spelt out."""
    words = " ".join(text.split())
    printable = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in words)
    return _LIGATURE.sub(r"\1{}", printable.translate(_SPELT))

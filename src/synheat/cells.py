"""What a cell can hold: its codes, and its text."""

import unicodedata

UNKNOWN = -1
"""The code of a cell that nobody has filled in. It carries no information."""
UNDEFINED = -2
"""The code of a cell where the parameter does not apply. That is a fact about the language."""
BINARY = ("0", "1")
"""The states of a parameter that is minus or plus, however the file spelled them."""

_INVISIBLE = dict.fromkeys((0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060, 0xAD, 0x1A))


def visible(text: str) -> str:
    """The text in NFC, without invisible characters."""
    return (
        text if text.isascii() and text.isprintable() else unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    )

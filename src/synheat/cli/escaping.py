"""Users' text, made safe to print."""


def printable(text: str) -> str:
    """Text from a user's file, without the characters that a terminal would obey."""
    return text.translate(dict.fromkeys((*range(10), *range(11, 32), *range(127, 160)), " "))

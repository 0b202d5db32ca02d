"""Users' text, made fit to compare and to show."""

import re
import unicodedata

# What can move a terminal's cursor, break a line or reverse the text around it.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def normalise(word: str) -> str:
    """Give composed and decomposed accents one spelling."""
    return unicodedata.normalize("NFC", word)


def printable(text: str) -> str:
    """Spell out control characters, as Python would in a string."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)

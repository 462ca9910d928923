"""Decode text files as editors and spreadsheets save them. docs/figures.md compares the libraries for it."""

import re
from typing import NamedTuple

# Code and gradebooks are nearly all ASCII, which gives a detector little to go on, and each further candidate takes
# Western files from the right one. Shift JIS and Big5 are here because half of a character in them can be a backslash.
# Text in any other old encoding is read with the wrong letters, which does no harm in a comment or a name.
_CANDIDATES = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 latin_1 cp932 cp950"
_MOST_MESS = 10
"""No reading is turned down for looking odd. The library's default is for prose."""


class Decoded(NamedTuple):
    text: str
    """Without the byte-order mark."""
    encoding: str
    byte_order_mark: bool


def decode(data: bytes) -> Decoded | None:
    """None for what is not text."""
    from charset_normalizer import from_bytes

    # One chunk, because samples of a file may miss its only accent, or hold nothing but its punctuation.
    best = from_bytes(
        data, steps=1, chunk_size=len(data), threshold=_MOST_MESS, cp_isolation=_CANDIDATES.split()
    ).best()
    return None if best is None else Decoded(str(best), best.encoding, best.bom)


def decode_text(data: bytes) -> str | None:
    """The text with plain line ends, or None for a binary file."""
    if (decoded := decode(data)) is None:
        return None
    text = decoded.text.replace("\ufeff", "").rstrip("\x00\x1a")
    return None if "\x00" in text else re.sub(r"\r+\n|\r", "\n", text)

"""Decode text files as editors and spreadsheets save them."""

import codecs
import re
from contextlib import suppress

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def detect_encoding(data: bytes) -> str:
    """A codec for `data`. It keeps a byte-order mark as U+FEFF, so that the file can be written back as it was."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 4 > min(even, odd) * 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        return _legacy_encoding(data)
    return "utf-8"


def _legacy_encoding(data: bytes) -> str:
    # In these, a character's second byte can be a backslash, which read alone would swallow a closing quote.
    if re.search(rb"[\x81-\xfe]\\(?![nt])", data):
        for encoding in ("cp932", "cp950", "gbk"):
            with suppress(UnicodeDecodeError):
                if not re.search("[\uff61-\uff9f]", data.decode(encoding)):  # Half-width kana mean a misreading.
                    return encoding
    # Lone accents are too little for a detector to go on, and are nearly always Western European.
    if re.search(rb"[\x80-\xff]{3}", data):
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_exclusion=["utf_16", "utf_16_le", "utf_16_be"]).best()
        if best and b"A{\n".decode(best.encoding, "replace") == "A{\n":
            return best.encoding
    return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", data) else "cp1252"


def decode_text(data: bytes) -> str | None:
    """The text with plain line ends, or None for a binary file."""
    text = data.decode(detect_encoding(data), "replace").replace("\ufeff", "").rstrip("\x00\x1a")
    return None if "\x00" in text else re.sub(r"\r+\n|\r", "\n", text)

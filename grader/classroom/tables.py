"""Delimited text as platforms write it and spreadsheets save it again, with every cell kept as it was written."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.intake.encodings import detect_encoding
from grader.model.errors import InputError


def plain(cell: str) -> str:
    cell = cell.strip()
    return (cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell).strip()


@dataclass
class Table:
    rows: list[list[str]]
    """Cells as written, quotes included. Blank rows are left out."""
    delimiter: str
    line_end: str
    encoding: str
    byte_order_mark: bool

    def cell(self, row: int, column: int) -> str:
        return plain(self.rows[row][column]) if column < len(self.rows[row]) else ""

    def values(self, row: int) -> list[str]:
        return list(map(plain, self.rows[row]))

    def to_bytes(self) -> bytes:
        lines = "".join(self.delimiter.join(row) + self.line_end for row in self.rows)
        return ("\ufeff" * self.byte_order_mark + lines).encode(self.encoding)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    cell = re.compile(rf'( *"(?:[^"]++|"")*+" *(?![^{delimiter}\r\n])|[^{delimiter}\r\n]*)({delimiter}|\r\n|\n|\r|\Z)')
    rows: list[list[str]] = [[]]
    for found in cell.finditer(text):
        rows[-1].append(found[1])
        if found[2] != delimiter:
            rows.append([])
    return [row for row in rows if any(map(plain, row))]


def _cells_under_headings(rows: list[list[str]]) -> int:
    """A wrong delimiter splits few cells: only a name's comma, or a number's, or those of a title."""
    headings = [sum(bool(re.match(r"[^\W\d]", plain(cell))) for cell in row) for row in rows[:10]]
    return max((min(count, max(map(len, rows[n + 1 :]), default=count)) for n, count in enumerate(headings)), default=0)


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise InputError(f"There is no file at {path}.")
    return parse_table(path.read_bytes(), str(path))


def parse_table(data: bytes, name: str) -> Table:
    encoding = detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        text = "\x00"
    if "\x00" in text or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook or is damaged, not delimited text. Export or save it as CSV.")
    body = re.sub(r'\A"?sep=.?"?[,;\t]*[\r\n]+', "", text.removeprefix("\ufeff")).rstrip("\x1a")
    delimiter = max(",;\t", key=lambda candidate: _cells_under_headings(_rows(body, candidate)[:20]))
    line_end = re.search(r"\r\n|\n|\r", body)
    return Table(_rows(body, delimiter), delimiter, line_end[0] if line_end else "\r\n", encoding, text[:1] == "\ufeff")

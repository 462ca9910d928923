"""Decks in a known order."""

from collections.abc import Sequence

from .cards import FACES, SUITS, is_flush, is_full_house, whole_deck

FLUSH, HOUSE = "HandOfCards.isFlush", "HandOfCards.isFullHouse"


def grid(order: Sequence[str], wanted: str, seat: int) -> list[str]:
    """A deck whose top 25 cards give `wanted` to one seat and nothing to the others.

    Seen as a 5 by 5 grid, rows are the hands if five cards are dealt at once, and columns if they are dealt in turns.
    So the wanted hand lies in both the row and the column of that seat.
    """
    row, column = [5 * seat + n for n in range(5) if n != seat], [5 * n + seat for n in range(5) if n != seat]
    special: list[str] = []
    if wanted == FLUSH:
        special = [card for card in order if card[1] == order[0][1]][:9]
    elif wanted == HOUSE:
        a, b, c = ([face + suit for suit in SUITS] for face in list(dict.fromkeys(card[0] for card in order))[:3])
        special = [a[0], a[1], b[0], a[2], b[1], c[0], a[3], c[1], c[2]]
    cells = dict(zip([6 * seat, *row, *column], special, strict=False))
    rest = [card for card in order if card not in special]
    for cell in (cell for cell in range(25) if cell not in cells):
        lines = [
            [cells[n] for n in line if n in cells] for line in (range(cell - cell % 5, 25)[:5], range(cell % 5, 25, 5))
        ]
        full = [line for line in lines if len(line) == 4]
        cells[cell] = next(
            c for c in rest if not any(is_flush([*line, c]) or is_full_house([*line, c]) for line in full)
        )
        rest.remove(cells[cell])
    return [cells[cell] for cell in range(25)] + rest


MIXED = [list(FACES)[n % 13] + list(SUITS)[n % 4] for n in range(52)]
QUICK_PAIR = whole_deck(["2c", "3c", "4c", "5c", "3d"])
QUICK_TRIES = [grid(MIXED, wanted, seat) for seat in (4, 0, 2) for wanted in (FLUSH, HOUSE)]
"""In several seats, so that a search that overlooks one still ends."""

"""Learn which games a program plays, and what it asks on the way.

A way is what `Table` must know to get through the program once. A program that plays its games in a row has one way.
A program with a menu has one for each entry: that entry is chosen, and the run ends when the menu comes back.
"""

import re
from itertools import cycle
from typing import Any

from grader.author import Printed, Run, Student, probe, review

from .menus import Menu, asks_for_players, offers_a_choice
from .stacks import FLUSH, HOUSE
from .table import HIT_OR_STAND, OTHER, PAIR, PAIR_GAME, SEARCH, SUM, Deal, Table
from .unseen import require_a_view

Way = dict[str, Any]
_START: Way = {"pair": True, "before": 0, "pauses": [], "answers": {}, "by_draw": False}
_NO_MENU: Way = {"menu": "", "entry": "", "label": ""}
# How a menu may name each game. What an entry does counts for more than what it is called.
_NAMES = {
    PAIR_GAME: re.compile(r"pair"),
    FLUSH: re.compile(r"flush"),
    HOUSE: re.compile(r"house"),
    HIT_OR_STAND: re.compile(r"\bhit|\bstand\b|black.?jack|\b21\b|twenty"),
}
_WAYS_TO_STAND = ("stand", "s", "n", "no", "2", "0", "1")
_PAUSE = re.compile(r"\b(enter|return|key)\W* to\b|press enter|again|\by(es)?/no?\b", re.IGNORECASE)


class _Exploring(Table):
    """Plays without knowing the program, and tells the games apart afterwards by what was done with the cards."""

    def _next_game(self) -> str:
        for deal in self.deals:
            deal.game = self._game_of(deal)
        return PAIR_GAME if self.prompts and not self.of(PAIR_GAME) and not self.of(SEARCH) else SEARCH

    def _game_of(self, deal: Deal) -> str:
        earlier = {other.game for other in self.deals if other.start < deal.start}
        hands, searches = len(deal.hands), bool(deal.asked & {FLUSH, HOUSE})
        if (searches and hands == 5) or (len(deal.dealt) == 25 and hands in (0, 5) and not deal.prompts):
            return SEARCH
        if earlier <= {OTHER} and hands < 2 and not deal.prompts:
            return OTHER  # The program tries out its classes first.
        if PAIR not in deal.asked and not searches and deal.prompts and self._is_named(HIT_OR_STAND):
            return HIT_OR_STAND  # It comes first here, and need not have added up a hand yet.
        if PAIR_GAME not in earlier and SEARCH not in earlier and (PAIR in deal.asked or SUM not in deal.asked):
            return PAIR_GAME if deal.prompts or PAIR in deal.asked else SEARCH
        waits = deal.typed or deal is self.deals[-1]
        return HIT_OR_STAND if not searches and (SUM in deal.asked or (deal.prompts and waits)) else SEARCH

    def _is_named(self, game: str) -> bool:
        return [name for name in _NAMES if _NAMES[name].search(self._way["label"])] == [game]

    def games(self) -> list[str]:
        self._next_game()
        return list(dict.fromkeys(deal.game for deal in self.deals if deal.game != OTHER))


def _first_try(student: Student, start: Way) -> tuple[_Exploring, Way]:
    table = _Exploring(student, start).play()
    if table.run.failure and table.games() == [PAIR_GAME]:  # A pair game that crashes on a win may survive a draw.
        drawn = _Exploring(student, start | {"by_draw": True}).play()
        if len(drawn.games()) > 1:
            return drawn, start | {"by_draw": True}
    return table, start


def _with_answers(student: Student, table: _Exploring, way: Way) -> tuple[_Exploring, Way]:
    """A question that a number did not get past may want a yes or a no."""
    tried = set()
    while len(table.games()) < 3 and table.prompts and (prompt := table.prompts[-1]) not in tried:
        tried.add(prompt)
        for word in ("y", "yes", "n", "no") if not table.run.failure else ():
            answering = way | {"answers": way["answers"] | {prompt: word}}
            trial = _Exploring(student, answering).play()
            if len(trial.games()) > len(table.games()):
                table, way = trial, answering
                break
    return table, way


def _out_of_order(student: Student, table: _Exploring, way: Way) -> list[str]:
    """The games that cannot be judged, because there are signs that they are played in another order."""
    games = table.games()
    if HIT_OR_STAND not in games or len(games) == 3:
        return []
    words = cycle(_WAYS_TO_STAND)
    onward = _Exploring(student, way).play(choose=lambda deal: next(words) if len(deal.typed) < 20 else None)
    doubted = []
    if PAIR_GAME not in games and any(PAIR in deal.asked and deal.prompts for deal in onward.deals):
        doubted.append(PAIR_GAME)
        if PAIR in table.of(HIT_OR_STAND)[0].asked:
            doubted.append(HIT_OR_STAND)
    if SEARCH not in games and any(deal.asked & {FLUSH, HOUSE} for deal in onward.deals):
        doubted.append(SEARCH)
    return doubted


def _learned(student: Student, table: _Exploring, way: Way) -> Way:
    table, way = _with_answers(student, table, way)
    games = table.games()
    deals = [deal for deal in table.deals if deal.game != OTHER]
    last = table.of(HIT_OR_STAND)[:1]
    asks_first = len(deals[0].prompts) if deals else 0
    # The number that was typed here led to no game, and another answer might have.
    dead_end = table.screens[-len(table.prompts)] if table.prompts else None
    unknown = dead_end is not None and not asks_for_players(dead_end) and not _PAUSE.search(table.prompts[0])
    chose_blindly = unknown and offers_a_choice(dead_end) and len(Menu(dead_end).entries()) > 1
    asks_much = asks_first > 2 or len(table.prompts) > 1 or (asks_first > 1 and PAIR_GAME not in games)
    return way | {
        "games": games,
        "looks_for": sorted({method for deal in table.of(SEARCH) for method in deal.asked & {FLUSH, HOUSE}}),
        "out_of_order": _out_of_order(student, table, way),
        "pair": PAIR_GAME in games,
        "before": len(table.of(OTHER)),
        "pauses": sorted({prompt for deal in table.of(SEARCH) for prompt in deal.prompts}),
        "puzzling": asks_much or chose_blindly or (unknown and not deals),
        "chose_blindly": chose_blindly,
        "asks_again": not last or bool(last[0].prompts),
        "two_at_once": bool(last) and [seat for _, seat, _ in last[0].added[:2]] == [0, 0],
    }


def _through_a_menu(student: Student, blind: _Exploring) -> list[Way]:
    """A way for each entry of the first menu that `blind` met. It is a menu if the answer decides what is played."""
    screens = {blind.reader.prompt(screen): screen for screen in reversed(blind.screens) if offers_a_choice(screen)}
    for screen in sorted(screens.values(), key=blind.screens.index):
        entries = Menu(screen).entries()
        starts = [_START | {"menu": screen, "entry": key, "label": label} for key, label in entries.items()]
        ways = [_learned(student, *_first_try(student, start)) for start in starts]
        outcomes = {(*way["games"], *way["looks_for"]) for way in ways}
        if len(outcomes) > 1:
            return ways
    return []


@probe
def ways(student: Student) -> list[Way]:
    """Every way through the program."""
    table, way = _first_try(student, _START | _NO_MENU)
    by_menu = _through_a_menu(student, table) if len(table.games()) < 3 else []
    return by_menu or [_learned(student, table, way)]


def route(student: Student, part: str) -> Way:
    """The way to the pair game, to hit-or-stand, or to the search for a FLUSH or a HOUSE."""
    game = SEARCH if part in (FLUSH, HOUSE) else part
    require_a_view(student, game)
    known = ways(student)

    def promise(way: Way) -> tuple[int, ...]:
        plays = part in way["looks_for"] if game == SEARCH else game in way["games"]
        named = bool(_NAMES[part].search(way["label"]))
        return plays, named, game in way["games"], not way["puzzling"], -len(way["games"])

    best = max(known, key=promise)
    if game in best["out_of_order"]:
        review(f"The games seem to come in another order than in the instructions. Is {game} there, and right?")
    if best["menu"] and not promise(best)[0]:
        _doubt_the_menu(known, best, part, game)
    return best


def _doubt_the_menu(known: list[Way], best: Way, part: str, game: str) -> None:
    """No entry was seen to play this part. That shows it to be missing only if every entry was understood."""
    if _NAMES[part].search(best["label"]):
        understood = game in best["games"] or not best["games"]
    else:
        unread = _NAMES[part].search(best["menu"].lower()) and game not in best["games"]
        understood = not unread and not any(way["puzzling"] and not way["games"] for way in known)
    if not understood:
        tried = ", ".join(way["entry"] for way in known)
        review(
            f"The grader tried {tried} at the menu, and found no way to {game}. Is it there, and right?",
            transcript=Run([Printed(best["menu"])]).transcript(),
        )

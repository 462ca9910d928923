"""Learn which games a program plays, and what it asks on the way."""

from typing import Any

from grader.author import Student, probe

from .stacks import FLUSH, HOUSE
from .table import HIT_OR_STAND, OTHER, PAIR, PAIR_GAME, SEARCH, SUM, Deal, Table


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
        if PAIR_GAME not in earlier and SEARCH not in earlier and (PAIR in deal.asked or SUM not in deal.asked):
            return PAIR_GAME if deal.prompts or PAIR in deal.asked else SEARCH
        waits = deal.typed or deal is self.deals[-1]
        return HIT_OR_STAND if not searches and (SUM in deal.asked or (deal.prompts and waits)) else SEARCH

    def games(self) -> list[str]:
        self._next_game()
        return list(dict.fromkeys(deal.game for deal in self.deals if deal.game != OTHER))


@probe
def route(student: Student) -> dict[str, Any]:
    """Which games the program plays, and what it asks on the way."""
    way: dict[str, Any] = {"pair": True, "before": 0, "pauses": [], "answers": {}, "by_draw": False}
    table = _Exploring(student, way).play()
    if table.run.failure and table.games() == [PAIR_GAME]:  # A pair game that crashes on a win may survive a draw.
        drawn = _Exploring(student, way | {"by_draw": True}).play()
        table, way["by_draw"] = (drawn, True) if len(drawn.games()) > 1 else (table, False)
    tried = set()
    # A question that a number did not get past may want a yes or a no.
    while len(table.games()) < 3 and table.prompts and (prompt := table.prompts[-1]) not in tried:
        tried.add(prompt)
        for word in ("y", "yes", "n", "no") if not table.run.failure else ():
            trial = _Exploring(student, way | {"answers": way["answers"] | {prompt: word}}).play()
            if len(trial.games()) > len(table.games()):
                table, way["answers"] = trial, way["answers"] | {prompt: word}
                break
    games = table.games()
    deals = [deal for deal in table.deals if deal.game != OTHER]
    last = table.of(HIT_OR_STAND)[:1]
    asks_first = len(deals[0].prompts) if deals else 0
    return way | {
        "pair": PAIR_GAME in games,
        "before": len(table.of(OTHER)),
        "pauses": sorted({prompt for deal in table.of(SEARCH) for prompt in deal.prompts}),
        "puzzling": asks_first > 2 or len(table.prompts) > 1 or (asks_first > 1 and PAIR_GAME not in games),
        "asks_again": not last or bool(last[0].prompts),
        "two_at_once": bool(last) and [seat for _, seat, _ in last[0].added[:2]] == [0, 0],
    }

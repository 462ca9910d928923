"""Run the student's games with stacked decks, and keep track of who was dealt what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from grader.author import Called, Run, Student, Typed, fail, probe, review

from .access import Maker
from .cards import FACES, SUITS, has_pair, is_flush, is_full_house, name, whole_deck
from .reading import Reader

DEAL, SHUFFLE, ADD = "DeckOfCards.dealCard", "DeckOfCards.shuffle", "HandOfCards.addCard"
PAIR, FLUSH, HOUSE, SUM = (f"HandOfCards.{method}" for method in ("hasPair", "isFlush", "isFullHouse", "sumFaces"))
RULES = {PAIR: has_pair, FLUSH: is_flush, HOUSE: is_full_house}
PAIR_GAME, SEARCH, HIT_OR_STAND, OTHER = "the pair game", "the search", "hit-or-stand", "something else"
SPARE_TRIES = 8
MAX_IDLE_READS = 10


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
QUICK_TRIES = [grid(MIXED, FLUSH, 4), grid(MIXED, HOUSE, 4)]


@dataclass
class Deal:
    """The cards that were dealt between one shuffle and the next."""

    game: str
    stack: list[str]
    start: int
    """The index of its first event."""
    shuffled: bool
    prompts: list[str]
    """Of the reads since the deal before."""
    dealt: list[tuple[Called, str]] = field(default_factory=list)
    hands: dict[Any, list[str]] = field(default_factory=dict)
    added: list[tuple[int, int, str]] = field(default_factory=list)
    """For each card that a hand got: the index of the event, the seat and the card."""
    asked: set[str] = field(default_factory=set)
    typed: list[int] = field(default_factory=list)

    @property
    def seats(self) -> list[list[str]]:
        return list(self.hands.values())


class Table:
    """One run of the main program. A game that is not under test is got through as quickly as it can be."""

    def __init__(self, student: Student, way: dict[str, Any], game: str = "", players: int = 4) -> None:
        self._student, self._maker, self._way = student, Maker(student), way
        self.reader = Reader(self._maker.words)
        self.game, self._players = game, players
        self.deals: list[Deal] = []
        self.prompts: list[str] = []
        self.run = Run()
        self._seen = self._last_read = self._opening = 0
        self._shuffled: set[Any] = set()
        self._deck = None

    def play(
        self, stacks: Sequence[list[str]] = (), tested: str = "", choose: Callable[[Deal], str | None] | None = None
    ) -> "Table":
        """The game's deals get `stacks`. The hand's methods, other than `tested`, are made to answer rightly."""
        self._stacks, self._choose = stacks, choose
        script = {DEAL: self._deal} | {method: self._assist for method in RULES if method != tested}
        self.run = self._student.run_main(self._answer, record=[SHUFFLE, ADD, SUM, *RULES], script=script)
        self._catch_up(self.run)
        return self

    def of(self, game: str) -> list[Deal]:
        return [deal for deal in self.deals if deal.game == game]

    def _catch_up(self, run: Run) -> None:
        for index in range(self._seen, len(run.events)):
            event, deal = run.events[index], self.deals[-1] if self.deals else None
            if isinstance(event, Called) and event.method == SHUFFLE:
                self._shuffled.add(event.receiver)
            elif deal and isinstance(event, Typed):
                deal.typed.append(index)
            elif deal and isinstance(event, Called) and event.method == ADD and event.arguments[:1] != [None]:
                # A program may add a copy of the card, which is then the oldest not yet placed.
                cards = [card for call, card in deal.dealt if [call.result] == event.arguments]
                for card in (cards or [card for _, card in deal.dealt[len(deal.added) :]])[:1]:
                    deal.hands.setdefault(event.receiver, []).append(card)
                    deal.added.append((index, list(deal.hands).index(event.receiver), card))
            elif deal and isinstance(event, Called):
                deal.asked.add(event.method)
        self._seen = len(run.events)

    def _answer(self, run: Run) -> str:
        self._catch_up(run)
        deal = self.deals[-1] if self.deals else None
        if deal and self._game_of(deal) == HIT_OR_STAND:
            return (self._choose and self._choose(deal)) or run.stop()
        if len(self.prompts) >= MAX_IDLE_READS:
            run.stop()
        self.prompts.append(self.reader.prompt(run.prompt))
        self._last_read = len(run.events)
        for_pair_game = self._way["pair"] and not self.of(PAIR_GAME)
        count = self._players if self.game == (PAIR_GAME if for_pair_game else HIT_OR_STAND) else 4 - for_pair_game
        return str(self._way["answers"].get(self.prompts[-1], count))

    def _deal(self, run: Run, call: Called) -> Any:
        self._catch_up(run)
        last = self.deals[-1] if self.deals else None
        moved_on = last and self._game_of(last) in (SEARCH, OTHER) and set(self.prompts) - set(self._way["pauses"])
        if not last or moved_on or call.receiver in self._shuffled or call.receiver != self._deck:
            self._begin_deal(run, call.receiver)
        deal = self.deals[-1]
        self.prompts = []
        deal.dealt.append((call, deal.stack[len(deal.dealt) % 52]))
        return self._maker.later(deal.dealt[-1][1])

    def _begin_deal(self, run: Run, deck: Any) -> None:
        game = self._next_game()
        earlier = len(self.of(game))
        over = self.game and self.of(self.game) and (game != self.game or game != SEARCH)
        if over or earlier >= len(self._stacks) + SPARE_TRIES:
            run.stop()
        if game == self.game and not earlier:
            self._opening = max(self._last_read - 1, 0) if self.prompts else len(run.events) - 1
        if game == self.game and earlier < len(self._stacks):
            stack = self._stacks[earlier]
        else:
            stack = QUICK_PAIR if game == PAIR_GAME else QUICK_TRIES[earlier % 2]
        shuffled = deck in self._shuffled or (deck == self._deck and game == HIT_OR_STAND and self.deals[-1].shuffled)
        self.deals.append(Deal(game, stack, len(run.events) - 1, shuffled, self.prompts))
        self._shuffled.discard(deck)
        self._deck = deck

    def _next_game(self) -> str:
        if len(self.deals) < self._way["before"]:
            return OTHER
        if self._way["pair"] and not self.of(PAIR_GAME):
            return PAIR_GAME
        return HIT_OR_STAND if set(self.prompts) - set(self._way["pauses"]) else SEARCH

    def _game_of(self, deal: Deal) -> str:
        return deal.game

    def _assist(self, run: Run, call: Called) -> Any:
        self._catch_up(run)
        deal = self.deals[-1] if self.deals else None
        cards = deal.hands.get(call.receiver) if deal else None
        if not cards or (call.method == PAIR and self._game_of(deal) == SEARCH):
            return call.result
        return RULES[call.method](cards)

    def transcript(self, wrong: Any = None, notes: dict[int, str] | None = None) -> list[Any]:
        """The game under test, with the cards in the order in which they were dealt."""
        if notes is None:
            notes = {at: f"hand {seat} gets the {name(card)}" for d in self.of(self.game) for at, seat, card in d.added}
        return self.run.transcript(self._opening, notes=notes, wrong=wrong)

    def fail(self, message: str, wrong: Any = None, notes: dict[int, str] | None = None) -> NoReturn:
        """A fault at a known event comes before any crash, and a later game's stub is no cause of anything."""
        stub = self.run.failure and self.run.failure.mistake == "not-started"
        if isinstance(wrong, int) or (stub and wrong):
            fail(message, transcript=self.transcript(wrong, notes))
        self.run.fail(message, self.transcript(wrong or len(self.run.events), notes))

    def reached(self) -> list[Deal]:
        """The deals of the game under test. Without any, the check ends here."""
        if not self.of(self.game):
            _unreached(self, self.game, self._way["puzzling"])
        return self.of(self.game)


def _unreached(table: Table, game: str, puzzling: bool) -> NoReturn:
    run = table.run
    if puzzling and not run.failure:
        question = f"The program asks for input that the grader does not understand. Is {game} there, and right?"
        review(question, transcript=run.transcript())
    if len(table.of(SEARCH)) < SPARE_TRIES:
        run.fail(f"No card was dealt for {game}.", missing=True)
    fail(
        f"An earlier search never ends, so {game} cannot be reached.", transcript=run.transcript(wrong=len(run.events))
    )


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
    way: dict[str, Any] = {"pair": True, "before": 0, "pauses": [], "answers": {}, "puzzling": False}
    table = _Exploring(student, way).play()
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

"""Notice when the games cannot be watched, because a method that the grader listens to has another name."""

import re
from collections.abc import Callable
from typing import Any

from grader.author import Called, Run, Student, Typed, attempt, probe, review

from .access import shuffles_itself
from .table import ADD, DEAL, RULES, SEARCH, SHUFFLE


@probe
def absent_methods(student: Student) -> dict[str, str]:
    """Of the methods by which a game is followed, those that cannot be called, each with the reason."""

    def made(cls: Any, *arguments: Any) -> Any:
        constructed = attempt(cls, *arguments)
        return constructed.value if constructed.ok else student.blank(cls)

    calls: dict[str, Callable[[], Any]] = {
        DEAL: lambda: made(student.DeckOfCards).dealCard(),
        SHUFFLE: lambda: made(student.DeckOfCards).shuffle(),
        ADD: lambda: made(student.HandOfCards, 1).addCard(None),
    }
    outcomes = {method: attempt(call) for method, call in calls.items()}
    return {
        method: outcome.failure.message
        for method, outcome in outcomes.items()
        if outcome.mistake in ("missing-member", "wrong-signature")
    }


def require_a_view(student: Student, game: str) -> None:
    """End the check if this game cannot be watched: with a failure if the program never gets going, else for review."""
    needed = [DEAL]
    if not shuffles_itself(student):
        needed.append(SHUFFLE)
    if game != SEARCH:  # A search can be judged from the cards that leave the deck.
        needed.append(ADD)
    absent = absent_methods(student)
    reason = next((absent[method] for method in needed if method in absent), None)
    if reason is None:
        return
    run = _opening(student)
    if _shows_no_game(run, game):
        run.fail(f"No card was dealt for {game}.", missing=True)
    # The deck is not stacked, so what follows the first answer is chance, and a result must not vary.
    typed = [index for index, event in enumerate(run.events) if isinstance(event, Typed)]
    review(
        f"{reason} Without that method the grader cannot follow the cards. Is {game} there, and right?",
        transcript=run.transcript(stop=typed[0] + 1) if typed else (),
    )


def _shows_no_game(run: Run, game: str) -> bool:
    used_a_hand = any(isinstance(event, Called) for event in run.events)
    if run.failure:
        return not used_a_hand and not "".join(run.replies).strip()
    if not run.ended or run.replies:
        return False
    # It ended without a question, and only a search needs none.
    return game != SEARCH or not re.search("flush|house", run.printed().lower())


def _opening(student: Student) -> Run:
    """The program, up to the first test of a hand or its second question."""

    def answer(run: Run) -> str:
        return run.stop() if run.replies else "3"

    def stop(run: Run, call: Called) -> Any:
        run.stop()

    return student.run_main(answer, record=[ADD], script=dict.fromkeys(RULES, stop))

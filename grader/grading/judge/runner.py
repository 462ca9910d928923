"""Run checks and probes against one submission, each from fresh state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import msgspec

from grader.checks.rules import Demand
from grader.checks.session.connection import Connection, Following, Reached
from grader.checks.session.playback import Diverged, Guess, Playback
from grader.checks.session.script import Script
from grader.checks.session.session import NeedsProbe, Session
from grader.checks.session.tape import Learned, Tape
from grader.grading.judge.library import ScriptLibrary
from grader.grading.judge.outcome import Outcome
from grader.grading.judge.plan import Plan
from grader.model.result import Mistake
from grader.sandbox.protocol.messages import Form

T = TypeVar("T")


class Runner:
    """Runs one submission through checks, each in a `Session` of its own, and gives the `Outcome` of each.

    It sends a check's script ahead if the library has one, and falls back on running it live. A check that asks for
    a probe is unwound, and starts again once the probe has run. What probes found is kept, so each runs only once.
    """

    def __init__(self, plan: Plan, connection: Connection, library: ScriptLibrary | None) -> None:
        """Without a `library`, every step of every case goes to the worker by itself."""
        self.plan, self.connection = plan, connection
        self._library = library
        self._probes: dict[str, Learned] = {}
        self._probes_without_demo: dict[str, Learned] = {}
        self.diagnoses: dict[str, tuple[Mistake, ...]] = {}
        """By item: the named mistakes that were found, since several of its checks may ask."""
        self.reached: Reached = set()
        """The lines that the checks ran. What is only run to explain a failure does not count."""
        self.watch: Callable[[Demand], bool] = lambda demand: True
        """Says whether what a rule requires really runs. The examiner supplies it, since that takes tests too."""
        self._following: Following | None = None

    @contextmanager
    def following(self, following: Following, keeps_probes: bool) -> Iterator["Runner"]:
        """A runner of other code in the same worker, which leaves this one as it is.

        With `keeps_probes`, it learns anew only what a probe failed to learn, which is quicker and less exact.
        """
        other = Runner(self.plan, self.connection, self._library)
        other._following, other.watch = following, self.watch
        if keeps_probes:
            other._probes = {name: each for name, each in self._probes.items() if each.verdict is None}
        with self.connection.following(following):
            yield other

    def run(self, name: str) -> Outcome:
        """A check that fails is tried once more without the student's demo, which may have changed a global."""
        deaths, known = self.connection.worker.deaths, set(self._probes)
        outcome = self._run(name)
        if self.connection.worker.deaths > deaths:
            # Something else may have killed it. The student's code will do it again.
            self.connection.rule_out_the_machine()
            self._probes = {name: each for name, each in self._probes.items() if name in known}
            outcome = self._run(name)
        if outcome.had_a_fatal_accident:
            from grader.grading.judge.slowness import unless_only_slow

            check, cases = self.plan.checks_file.checks[name], self.plan.cases[name]
            return unless_only_slow(self.connection, self.in_session, check, cases, outcome)
        if outcome.status != "passed" and outcome.calls and self.connection.has_demo:
            with self._without_demo():
                if (second := self._run(name)).status == "passed":
                    return second
        return outcome

    def played_again(self, name: str, outcome: Outcome, play: Callable[[Session, Playback], T]) -> T:
        """Go through a check's cases once more, without sending the batch again that gave this outcome."""
        return self._played(name, outcome.guess, play)[0]

    def remembered(self, name: str, search: Callable[[Session], Form]) -> Form:
        """The result of a search that, like a check, is a function of its name and the worker's replies."""
        return self._as_one_case(name, search)[0]

    def probe_results(self, names: Iterable[str]) -> dict[str, Form]:
        """Of those that come to one."""
        learned = {name: self._guess_needs(name) for name in names}
        return {name: each.form for name, each in learned.items() if each.verdict is None}

    def assume(self, results: Mapping[str, Form]) -> None:
        """From now on, checks are told that the probes found this."""
        self._probes = {name: Learned(form, set()) for name, form in results.items()}

    def in_session(self, action: Callable[[Session], T]) -> T:
        """Run `action` live, against fresh student state."""
        while True:
            try:
                return self._on_tape(action, Tape(self.connection))
            except NeedsProbe as need:
                self._probe(need.name)

    def _run(self, name: str) -> Outcome:
        guess = self._guess(name)
        if guess and guess.is_all_as_saved:
            self.reached |= guess.lines_reached()
            return Outcome("passed")
        from grader.grading.judge.live import run_cases  # Code that answers as the solution does needs none of this.

        check, cases = self.plan.checks_file.checks[name], self.plan.cases[name]
        outcome, playback = self._played(
            name, guess, lambda session, tape: run_cases(session, check, cases, True, tape)
        )
        self.reached |= playback.reached
        outcome.guess = guess
        if not check.chance:
            self._keep(name, guess, playback, is_whole=outcome.status == "passed" and len(playback.cases) == len(cases))
        return outcome

    def _as_one_case(self, name: str, find: Callable[[Session], Form | Exception]) -> tuple[Form | Exception, Reached]:
        """What a probe or a search finds, and the lines that it runs."""
        guess = self._guess(name)
        if guess and guess.is_all_as_saved:
            return guess.takes[0].result, guess.lines_reached()

        def play(session: Session, playback: Playback) -> Form | Exception:
            if known := playback.begin_case(0):
                playback.skip(known)
                return known.result
            found = find(session)
            playback.end_case(found, is_settled=not isinstance(found, Exception))
            return found

        found, playback = self._played(name, guess, play)
        self._keep(name, guess, playback, is_whole=bool(playback.cases))
        return found, playback.reached

    def _played(self, name: str, guess: Guess | None, play: Callable[[Session, Playback], T]) -> tuple[T, Playback]:
        """Each guess that proves wrong gives way to a plainer one, and the last to none."""
        guesses: list[Guess | None] = [None]
        if guess and self._library:
            recalled = guess.recalling(self._library.takes(name, self.connection.language.name, guess.script))
            guesses += [guess, recalled] if any(take.detour for take in recalled.takes.values()) else [recalled]
        while True:
            playback = Playback(self.connection, guesses[-1])
            try:
                return self._on_tape(lambda session: play(session, playback), playback), playback  # noqa: B023
            except NeedsProbe as need:
                self._probe(need.name)
            except Diverged:
                guesses.pop()
            except Exception:
                if not playback.is_unconfirmed:  # Or the check may have broken on replies that no one state gives.
                    raise
                guesses.pop()

    def _on_tape(self, action: Callable[[Session], T], tape: Tape) -> T:
        result = action(Session(self.connection, self.plan.checks_file.value_classes, self._probes, tape))
        tape.end_state()
        return result

    def _guess(self, name: str) -> Guess | None:
        # Code that no budget could stop in one batch would keep the next ones waiting too.
        if self._library is None or self.connection.has_lost_a_batch:
            return None
        scripts = self._library.scripts(name, self.connection.language.name)
        script = next((script for script in scripts if self._meets(script.needs)), None)
        return Guess(self.connection, script, self._guess_needs) if script else None

    def _meets(self, needs: Mapping[str, bytes]) -> bool:
        found = ((self._guess_needs(name), wanted) for name, wanted in needs.items())
        return all(learned.verdict is None and msgspec.json.encode(learned.form) == wanted for learned, wanted in found)

    def _keep(self, name: str, guess: Guess | None, playback: Playback, is_whole: bool) -> None:
        """A whole run that passed becomes the script, if there is none. Otherwise its new takes are added to that."""
        if self._library is None:
            return
        language = self.connection.language.name
        takes = [take for _, take in playback.cases if take]
        lacks_a_script = guess is None or language not in guess.script.packed_takes
        if lacks_a_script and is_whole and len(takes) == len(playback.cases):
            self._library.add_script(name, language, Script.of([each for each, _ in playback.cases], takes, language))
        elif guess and playback.new_takes:
            self._library.add_takes(name, language, guess.script, playback.new_takes)

    def _probe(self, name: str) -> Learned:
        if name not in self._probes:
            with self.connection.following(self._following):  # What it finds is kept for all of this runner's checks.
                self._probes[name] = self._learn(name)
        return self._probes[name]

    def _learn(self, name: str) -> Learned:
        if demand := Demand.of_probe(name):
            return Learned(self.watch(demand), set())

        def ask(session: Session) -> Form | Exception:
            from grader.checks.proxies.student import Student
            from grader.grading.judge.blame import find_culprits
            from grader.grading.judge.live import BLAME_PROBES, run_probe

            if name in BLAME_PROBES.values():
                return run_probe(session, partial(find_culprits, plan=self.plan, hidden=name == BLAME_PROBES[True]))
            return run_probe(session, lambda session: self.plan.checks_file.probes[name].function(Student(session)))

        found, reached = self._as_one_case(name, ask)
        return Learned(None, reached, found) if isinstance(found, Exception) else Learned(found, reached)

    def _guess_needs(self, name: str) -> Learned:
        """Run a probe on a script's word alone. If it is gone or breaks, only a check that consults it suffers."""
        try:
            return self._probe(name)
        except Exception as error:
            self.connection.close()
            return Learned(None, set(), error)

    @contextmanager
    def _without_demo(self) -> Iterator[None]:
        usual, self._probes = self._probes, self._probes_without_demo
        try:
            with self.connection.without_demo():
                yield
        finally:
            self._probes = usual

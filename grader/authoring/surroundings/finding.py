"""Find, by running the solution, the surroundings that each check of a draft needs, and samples of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from typing import Any

from grader.authoring.generation.guessing import Slot
from grader.authoring.solution.solution import Solution
from grader.authoring.surroundings.guessing import LINE_WORDS, PROSE
from grader.authoring.surroundings.study import Library, Needs, Study
from grader.authoring.surroundings.subjects import InputMaker, Subjects, arguments_of, is_made_up
from grader.authoring.surroundings.trials import CallsTrial, ProgramTrial, Typed
from grader.checks.declarations import About, Check
from grader.checks.session.session import Session
from grader.checks.surroundings import FileUse, KeyboardUse, Surroundings
from grader.languages.notation.meaning import can_be_the_keyboard
from grader.model.text import lines_and_words
from grader.model.values import KEYBOARD

RunKeywords = dict[str, Any]
"""The keywords of `student.run`."""


@dataclass(frozen=True)
class Clues:
    """What the author gave, besides example calls."""

    library: Library
    texts: Mapping[str, str]
    """What examples pass as `new Scanner("3 4")` does, by the names that stand for it in the checks."""
    typed: Mapping[str, Sequence[Typed]]
    """By the name of a function or method."""
    functions: Mapping[str, str]
    """By the name of a check that takes no inputs: the key of the member that it calls."""
    programs: Mapping[str, tuple[str, Sequence[RunKeywords]]]
    """By the name of a check: its program, and its sample runs."""


@dataclass
class Findings:
    """By the names of the public checks, unless a field says otherwise."""

    surroundings: dict[str, Surroundings] = field(default_factory=dict)
    runs: dict[str, list[RunKeywords]] = field(default_factory=dict)
    """Sample runs to add to the author's."""
    file_names: dict[str, list[str]] = field(default_factory=dict)
    """Among what a program is given."""
    samples: dict[str, str] = field(default_factory=dict)
    """The files that some check's code reads, by their names."""
    written: set[str] = field(default_factory=set)
    """The names of those that are only written."""
    guessed_files: set[str] = field(default_factory=set)
    guessed_typing: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.surroundings or self.runs)


def find_surroundings(solution: Solution, gatherer: InputMaker, clues: Clues) -> Findings:
    return _Finder(solution, gatherer, clues).findings()


class _Finder:
    """Most code needs no surroundings, so a quick look in one state picks the checks that are worth a `Study`."""

    def __init__(self, solution: Solution, gatherer: InputMaker, clues: Clues) -> None:
        self._solution, self._clues, self._library = solution, clues, clues.library
        self._checks = {name: check for name, check in solution.checks.items() if not check.hidden}
        for name in clues.functions.keys() & self._checks.keys():
            self._checks[name] = replace(self._checks[name], about=About(clues.functions[name], False, {}))
        self._members = solution.runner.plan.assignment.interface.members
        self._gatherer = gatherer
        self._subjects = Subjects(self._gatherer, clues.library)
        self._found = Findings()

    def findings(self) -> Findings:
        of_calls = [check for check in self._checks.values() if check.about]
        trials = {check.name: self._subjects.trials(check) for check in of_calls}
        suspects = self._solution.runner.in_session(lambda session: self._suspects(session, trials)) if trials else []
        self._subjects.keyboards = self._keyboards({name: trials[name] for name in suspects})
        studies = {name: partial(self._study_calls, self._checks[name], trials[name]) for name in suspects} | {
            name: partial(self._study_a_program, name) for name in self._clues.programs
        }
        needs = {name: study() for name, study in studies.items()}
        if self._library.written:  # Now that all have run, it may hold better contents than a guess.
            needs |= {name: studies[name]() for name in needs if any(needs[name].guessed)}
        for name, each in needs.items():
            if name in trials:
                self._note_calls(self._checks[name], trials[name], each)
            else:
                self._note_a_program(name, each)
        self._share_within_classes()
        self._found.written -= self._found.samples.keys()
        return self._found

    def _suspects(self, session: Session, trials: Mapping[str, Sequence[CallsTrial]]) -> list[str]:
        def is_suspect(trial: CallsTrial) -> bool:
            plain = trial.run(session, dict.fromkeys(trial.names), [])
            if plain.wants_more or plain.written or (plain.failure and "File" in plain.failure.message):
                return True
            return bool(trial.names) and trial.run(session, dict.fromkeys(trial.names, PROSE), []).differs_from(plain)

        has_samples = any(
            self._library.beside(name) is not None for own in trials.values() for t in own for name in t.names
        )
        return [name for name, own in trials.items() if has_samples or self._library.named or any(map(is_suspect, own))]

    def _study(self, check: Check) -> Study:
        return Study(self._solution.answerer, self._library, self._gatherer.constants_for(check))

    def _keyboards(self, trials: Mapping[str, Sequence[CallsTrial]]) -> set[Slot]:
        """A Scanner stands for a file if the code reads it to its end without a prompt. Otherwise someone types."""
        prompted, typed_at, read_through = set[Slot](), set[Slot](), set[Slot]()
        for check, trial in ((self._checks[name], trial) for name, own in trials.items() for trial in own):
            readers = [each for each in arguments_of(trial.calls) if can_be_the_keyboard(each[1].type)]
            prompted.update((member.key, each.name) for member, each, value in readers if value == KEYBOARD)
            if len(readers) != 1 or not (is_made_up(name := readers[0][2]) or name in self._clues.texts):
                continue
            self._subjects.keyboards = {(readers[0][0].key, readers[0][1].name)}
            typed = [*self._clues.texts.get(name, "").splitlines(), None]
            seen = self._study(check).run(self._subjects.with_keyboards(trial), {}, typed)
            if seen.prompts:
                prompted |= self._subjects.keyboards
            elif seen.lines_read:
                is_a_file = seen.finished and seen.lines_read == len(typed)
                (read_through if is_a_file else typed_at).update(self._subjects.keyboards)
        return prompted | (typed_at - read_through)

    def _study_calls(self, check: Check, trials: Sequence[CallsTrial]) -> Needs:
        assert check.about
        subject, keyboards = self._members[check.about.key], self._subjects.keyboards
        passed = [
            self._clues.texts[value].splitlines()
            for trial in trials
            for member, parameter, value in arguments_of(trial.calls)
            if (member.key, parameter.name) in keyboards and value in self._clues.texts
        ]
        study = self._study(check)
        samples = [
            list(each) for each in dict.fromkeys(map(tuple, [*self._clues.typed.get(subject.name, ()), *passed]))
        ]
        own = [self._subjects.with_keyboards(trial) for trial in trials]
        return study.needs(own, samples, partial(self._subjects.natural, check))

    def _study_a_program(self, check: str) -> Needs:
        program, samples = self._clues.programs[check]
        trials = []
        for sample in samples or [{}]:
            own, words = sample.get("files", {}), sample.get("args", [])
            names = [word for word in words if word not in own and self._library.could_name_a_file(word)]
            trials.append(ProgramTrial(program, words, names, own))
        typed = [sample.get("typed", []) for sample in samples]
        words = lines_and_words(line for lines in typed for line in lines)
        has_names = any(trial.names for trial in trials) or any(map(self._library.could_name_a_file, words))
        is_worth_it = has_names or self._library.named or not samples
        return self._study(self._checks[check]).needs(trials, typed) if is_worth_it else Needs()

    def _named(self, needs: Needs) -> dict[str, str]:
        """For each file, the name that students are to know it by. It notes the samples."""
        found, names = self._found, {}
        for name in (*needs.reads, *needs.writes):
            text, names[name] = needs.reads.get(name), name
            if is_made_up(name) or ("" in needs.guessed and name in LINE_WORDS):
                known = {each: self._library.beside(each) for each in self._library.named} | found.samples
                same = (each for each in known if text is not None and known[each] == text)
                free = (each for each in _fresh_names(text) if each not in known)
                names[name] = next(each for each in chain(same, free) if each not in names.values())
            if text is None:
                found.written.add(names[name])
            else:
                found.samples[names[name]] = text
                is_a_guess = name in needs.guessed and self._library.beside(names[name]) is None
                found.guessed_files.update([names[name]] if is_a_guess else [])
        return names

    def _uses(self, needs: Needs, names: Mapping[str, str], arguments: Mapping[str, Sequence[str]]) -> list[FileUse]:
        """`arguments` has the parameters that take each name. The names that are typed are samples of one file."""
        typed = set(lines_and_words(line for lines in needs.typed for line in lines))
        groups: dict[tuple[str, object], list[str]] = {}
        for name in names:
            is_given = name in typed or name in arguments
            for argument in arguments.get(name) or [""]:
                role = None if argument else name in needs.reads if is_given else name
                groups.setdefault((argument, role), []).append(name)
        return [
            FileUse(
                tuple(dict.fromkeys(names[each] for each in own)), argument, not needs.may_be_missing.isdisjoint(own)
            )
            for (argument, _), own in groups.items()
        ]

    def _note_calls(self, check: Check, trials: Sequence[CallsTrial], needs: Needs) -> None:
        arguments: dict[str, list[str]] = {}
        keyboard = ""
        for member, parameter, value in (each for trial in trials for each in arguments_of(trial.calls)):
            is_own = check.about and not check.about.is_sequence
            label = parameter.name if is_own else f"{member.key}.{parameter.name}"
            if (member.key, parameter.name) in self._subjects.keyboards:
                keyboard = label
            elif isinstance(value, str) and label not in arguments.setdefault(value, []):
                arguments[value].append(label)
        names = self._named(needs)
        typing = None
        if needs.typed or keyboard:
            samples = tuple(tuple(_renamed(lines, names)) for lines in needs.typed) or ((),)
            typing = KeyboardUse(samples, keyboard, then_ends=any(None in lines for lines in needs.typed))
        if surroundings := Surroundings(tuple(self._uses(needs, names, arguments)), typing):
            self._found.surroundings[check.name] = surroundings
            self._found.guessed_typing.update([check.name] if "" in needs.guessed and needs.typed else [])

    def _note_a_program(self, check: str, needs: Needs) -> None:
        names, samples = self._named(needs), self._clues.programs[check][1]
        arguments: dict[str, list[str]] = {word: [] for sample in samples for word in sample.get("args", ())}
        if uses := self._uses(needs, names, arguments):
            self._found.surroundings[check] = Surroundings(tuple(uses))
            words = lines_and_words(line for lines in needs.typed for line in _renamed(lines, names))
            self._found.file_names[check] = [
                each for each in dict.fromkeys(words) if each in names.values() or self._library.could_name_a_file(each)
            ]
        if more := needs.typed[len(samples) :]:
            self._found.runs[check] = [{**next(iter(samples), {}), "typed": _renamed(each, names)} for each in more]
            self._found.guessed_typing.update([check] if "" in needs.guessed else [])

    def _share_within_classes(self) -> None:
        """A sequence may call any method of its class, so each check needs the files of them all."""
        owners = {
            check.name: self._members[check.about.key].owner
            for check in self._checks.values()
            if check.about and check.about.is_sequence
        }
        shared: dict[str, dict[object, FileUse]] = {owner: {} for owner in owners.values()}
        for name, owner in owners.items():
            for use in self._found.surroundings.get(name, Surroundings()).files:
                old = shared[owner].get(use.argument or use.names, use)
                names = tuple(dict.fromkeys((*old.names, *use.names)))
                merged = FileUse(names, use.argument, old.may_be_missing or use.may_be_missing)
                shared[owner][use.argument or use.names] = merged
        for name, owner in owners.items():
            if shared[owner]:
                own = self._found.surroundings.get(name, Surroundings())
                self._found.surroundings[name] = replace(own, files=tuple(shared[owner].values()))


def _renamed(lines: Typed, names: Mapping[str, str]) -> list[str]:
    return [names.get(line, line) for line in lines if line is not None]


def _fresh_names(sample: str | None) -> Iterator[str]:
    stem, suffix = "sample", ".txt"
    if sample is None:
        stem = "out"
    elif sample.startswith(("[", "{")):
        suffix = ".json"
    elif all("," in line for line in sample.splitlines()):
        suffix = ".csv"
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))

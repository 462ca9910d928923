"""The public copy of a suite, which students get, and in which its public tests are run.

It is built up from what the public tests name, and is not what is left when the others are cut away. So a doubt costs a
definition, which the solution then misses, and never gives one away. Every line keeps its number.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from grader.grading.suites.sources import TestSources
from grader.languages.base import Language
from grader.languages.capabilities.suites import Suites
from grader.languages.suite_parts import Part
from grader.model.encodings import decode_text
from grader.model.errors import InputError

_SETTINGS = (".ini", ".toml", ".cfg", ".properties")


class PublicSuite:
    def __init__(
        self, files: Mapping[str, bytes], public: Collection[str], secret: Collection[str], language: Language
    ) -> None:
        """`public` and `secret` are names of tests. Raises InputError if one that is secret cannot be cut out."""
        self._sources = sources = TestSources(files, language)
        text_files = {name.partition("::")[0] for name in public} & files.keys() - sources.wholes.keys()
        words = {word for name in text_files for word in re.findall(r"[\w./-]+", decode_text(files[name]))}
        self._kept = self._public_parts(public, secret, words)
        for name in secret:
            path = sources.path_to(name)
            if self._kept.issuperset(path) if path else name.partition("::")[0] in text_files:
                raise InputError(f"{name} cannot be hidden, since public tests need its code. Give it code of its own.")
        reader = language.need(Suites).reader()
        self.files = {
            name: reader.with_only(whole, self._kept).encode()
            for name, whole in sources.wholes.items()
            if whole in self._kept
        }
        self.files |= {name: files[name] for name in files if name in text_files or name.endswith(_SETTINGS)}
        self.doubtful: list[str] = []
        """The data files among `files` whose path is not spelled out, so that they may be for hidden tests alone."""
        self._add_data({name: files[name] for name in files.keys() - sources.wholes.keys() - self.files.keys()}, words)

    def refuse_mixtures(self) -> None:
        """Raises InputError if a statement that public tests need also holds what only hidden ones use."""
        code = [part for part in self._sources.parts if not part.is_import]
        for holder in (part for part in code if part in self._kept and not part.members):
            names = sorted(filter(str.isidentifier, holder.names))
            for name in names:
                users = [part for part in code if name not in part.names and name in (each for _, each in part.uses)]
                public, secret = ([part for part in users if part in side] for side in (self._kept, self._secret))
                where = f"{holder.file.path}, line {holder.lines.start}"
                if secret and not public and len(names) > 1 and _gives_a_value(holder, name):
                    raise InputError(
                        f"{where}: Only hidden tests use {name}, but public ones need the statement that holds it, so"
                        " students would see it. Give it a statement of its own."
                    )
                asked = _keys_of(name, public)
                if holder.role == "definition" and asked and "" not in asked and _keys_of(name, secret) - asked:
                    raise InputError(
                        f"{where}: Public tests use only a part of {name}, and hidden ones use more, which students"
                        " would see. Give the hidden part a name of its own."
                    )

    def _public_parts(self, public: Iterable[str], secret: Iterable[str], words: set[str]) -> set[Part]:
        sources = self._sources
        start = [part for name in public for part in sources.path_to(name)]
        start += [whole for whole in sources.wholes.values() if whole.role == "hook"]
        names = {name for word in words for name in re.findall(r"\w+", word)}
        imported = [whole for whole in sources.wholes.values() if whole.names & names]
        start += imported + [part for whole in imported for part in whole.walk() if part.names & names]
        needed = self._reach(start)
        other_tests = [part for part in sources.parts if part.outer and sources.holds_tests(part)]
        other_tests += [part for name in secret for part in sources.path_to(name)]
        self._reached_by_others = self._reach(part for part in other_tests if part not in needed)
        self._secret = self._reach([*needed, *other_tests]) - needed
        # What nothing names may still matter, as a call at the top level or a method that the student's code calls.
        for part in sources.parts:
            if not part.outer or part.outer not in needed or part in needed or part in self._secret:
                continue
            if part.role == "effect" or (part.role == "definition" and part.outer.bases is not None):
                more = self._reach([part], needed)
                if all(each.is_import for each in more & self._secret):
                    needed = more
        self._secret -= needed
        return needed

    def _reach(self, start: Iterable[Part], reached: Collection[Part] = ()) -> set[Part]:
        """With those parts, what they name, and the hooks of all that is so reached."""
        found = set(reached)
        waiting = [each for part in start for each in part.enclosing()]
        named = {meant for part in found for use in part.uses for meant in self._sources.meanings(use, part)}
        while waiting:
            if (part := waiting.pop()) in found:
                continue
            found.add(part)
            meant = {each for use in part.uses for each in self._sources.meanings(use, part)}
            named |= meant
            # A name can only mean a member of what is reached too, but a file that has no name is no such condition.
            waiting += [each for each in meant if each.outer in found or not (each.outer and each.outer.names)]
            waiting += [member for member in part.members if member.role == "hook" or member in named]
            waiting += [part.outer] if part.outer else []
        return found

    def _add_data(self, data: dict[str, bytes], words: set[str]) -> None:
        public = _pieces_of([*words, *(text for part in self._kept for text in part.strings)])
        secret_strings = {text.removeprefix("./").lstrip("/") for part in self._secret for text in part.strings}
        secret = _pieces_of(secret_strings)
        hidden = _pieces_of(text for part in self._reached_by_others for text in part.strings)
        for name in sorted(data):  # A file may list others.
            if public.issuperset(name.split("/")):
                public |= _pieces_of([data[name].decode(errors="replace")]) - secret
        for name in sorted(data):
            path = PurePosixPath(name)
            endings = {"/".join(path.parts[depth:]) for depth in range(len(path.parts))} | {path.stem}
            is_named_in_secret = (endings & secret_strings | secret.intersection(path.parent.parts)) - public
            pieces = {*path.parts, path.stem, path.suffix}
            if public.issuperset(path.parts):
                self.files[name] = data[name]
            elif pieces & public and not is_named_in_secret:
                self.files[name] = data[name]
                self.doubtful += [name] if pieces & hidden else []


def _gives_a_value(statement: Part, name: str) -> bool:
    """A bare declaration does not, and nor does a `try` round the imports of the student's code."""
    is_imported = re.search(rf"\bimport\s+(\([\w\s,]*|[\w ,.]*)\b{name}\b", statement.text)
    return bool(re.search(r"[=(]", statement.text)) and not is_imported


def _keys_of(table: str, users: list[Part]) -> set[str]:
    """What it is indexed with, as in `CASES["public"]`. An empty key stands for any other use."""
    use = re.compile(rf"""\b{table}\b(\[(?:[-\d: ]+|["'][^]]*)\])?""")
    return {key.replace("'", '"') for part in users if not part.members for key in use.findall(part.text)}


def _pieces_of(strings: Iterable[str]) -> set[str]:
    """What in them could be the name of a file or a folder, or the ending of a name that is put together."""
    strings = list(strings)
    pieces = {piece for text in strings for piece in (*re.split(r"[/\\]", text), *re.findall(r"[\w.-]+", text))}
    endings = {ending for text in strings for ending in re.findall(r"(?:^|[*?%]\w?)(\.\w+)$", text)}
    return (pieces | endings) - {""}

"""Read a solution as its author saved it: one file, or a folder with tests, demos and an editor's files in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.grading.uploads.upload import read_upload
from grader.languages import LANGUAGES, Registered
from grader.languages.base import Language, Languages
from grader.languages.capabilities.drafting import Drafting
from grader.languages.notebooks import NOTEBOOK_NAME, read_notebook
from grader.languages.notebooks import SUFFIX as NOTEBOOK_SUFFIX
from grader.languages.survey import Given, SolutionNotebook
from grader.model.errors import InputError
from grader.model.submission import SourceFile
from grader.model.wording import listed, nearest

_TEST_NAME = re.compile(r"tests?(_.*)?|conftest|.*_tests?|.*[a-z]Test(s|er)?|Test[A-Z].*")
_TEST_FOLDERS = {"test", "tests"}


@dataclass(frozen=True)
class Sources:
    """The source files that the author gave, all in one language."""

    language: Language
    files: list[SourceFile]
    others: list[SourceFile]
    """Tests and starter code, which can only supply examples."""
    root: Path | None
    """The folder in which the paths of `files` start, if the author gave a folder."""
    notebooks: list[SolutionNotebook]

    def with_what_they_use(self, paths: Iterable[str]) -> list[SourceFile]:
        return self.language.with_what_they_use(set(paths), self.files)

    def project_files(self) -> tuple[dict[str, bytes], list[str]]:
        """What the template needs besides code, by its paths in the assignment's folder; and notes for the author."""
        if self.root is None:
            return {}, []
        files, notes = self.language.need(Drafting).project_files(self.root, self.files)
        return {f"template/{self.language.name}/{path}": content for path, content in files.items()}, notes

    def given(self, provided: Iterable[str]) -> Given:
        """Each of `provided` is the name of a function, a class, a method or a file."""
        names: list[str] = []
        for outline in map(self.language.outline, self.files):
            names += [*outline.classes, *outline.variables]
            names += [f"{each.owner}.{each.name}" for each in outline.methods if each.owner]
            names += [each.name for each in outline.methods]
        chosen_paths, chosen_names = set(), set()
        for name in provided:
            as_a_path = PurePosixPath(name.replace("\\", "/"))
            if name in names:
                chosen_names.add(name)
            elif paths := [file.path for file in self.files if as_a_path.name in (file.name, file.stem)]:
                chosen_paths.update(paths)
            else:
                mend = nearest(name, dict.fromkeys([*names, *(file.name for file in self.files)]))
                raise InputError(
                    f'"{name}" cannot be provided: the solution has no such function, class or file. {mend}'
                )
        return Given(frozenset(chosen_paths), frozenset(chosen_names))


def read_sources(source: Path, languages: Languages) -> Sources:
    everything = read_upload(source).sources
    found = {name: _in_language(everything, language) for name, language in LANGUAGES.items()}
    # A header that two languages share says nothing of which this is.
    found = {name: files for name, files in found.items() if any(map(_has_one_language, files))}
    if not found:
        suffixes = " or ".join(dict.fromkeys(language.suffix for language in LANGUAGES.values()))
        raise InputError(f"{source} holds no solution. Give a {suffixes} file with code in it, or a folder of them.")
    if len(found) > 1:
        examples = listed(files[0].path for files in found.values())
        raise InputError(f"{source} holds more than one language ({examples}). Give the folder or file of one.")
    ((name, files),) = found.items()
    language = languages[name]
    tests = [file for file in files if _is_test(file, language)]
    if tests == files:  # A solution may well end with a few tests of itself.
        tests = [file for file in files if len(files) > 1 and _TEST_NAME.fullmatch(file.stem)]
    others = [file for file in files if file in tests or _is_starter(file, files, language)]
    if others == files:
        raise InputError(f"{source} holds only tests. Give the solution that they test.")
    drafting = language.need(Drafting)
    files = [file for file in files if file not in others]
    root, files = _rooted(source, drafting.without_tooling(files) or files, others, drafting)
    notebooks = {file: notebook for file in files if (notebook := _notebook_behind(file, root))}
    files = [notebooks[file].code if file in notebooks else file for file in files]
    return Sources(language, files, others, root if source.is_dir() else None, list(notebooks.values()))


def _notebook_behind(file: SourceFile, root: Path) -> SolutionNotebook | None:
    path = PurePosixPath(file.path).with_suffix(NOTEBOOK_SUFFIX).as_posix()
    if not file.text.startswith("# Cell ") or not (root / path).is_file():
        return None
    content = (root / path).read_bytes()
    code = read_notebook(file.path, content)[0]
    return SolutionNotebook(path, content, code) if code.text == file.text else None


def _is_starter(file: SourceFile, files: list[SourceFile], language: Language) -> bool:
    """It has only stubs, of what another file has written out."""
    own = [each for each in language.outline(file).methods if each.name != "main"]
    others = (each for other in files if other != file for each in language.outline(other).methods)
    written = {(each.owner, each.name) for each in others if not each.stub}
    return all(each.stub for each in own) and any((each.owner, each.name) in written for each in own)


def _in_language(files: Iterable[SourceFile], language: Registered) -> list[SourceFile]:
    """`lab.py.txt`, as some editors save it, becomes `lab.py`. So does the code of `lab.ipynb`."""
    ending = re.compile(rf"(?i)({'|'.join(map(re.escape, language.suffixes))})(\.txt)?$")
    named = {}
    for file in files:
        if file.cells and language.has_notebooks:
            path = re.sub(r"[^/]*\.ipynb/", "", file.path)  # A module that a cell writes lies beside the notebook.
            named[NOTEBOOK_NAME.sub(language.suffix, path)] = file.text
        elif found := ending.search(file.path):
            named[file.path[: found.start()] + found[1].lower()] = file.text
    return [SourceFile(path, text) for path, text in sorted(named.items())]


def _has_one_language(file: SourceFile) -> bool:
    return sum(file.path.endswith(language.suffixes) for language in LANGUAGES.values()) == 1


def _is_test(file: SourceFile, language: Language) -> bool:
    is_among_tests = bool(_TEST_FOLDERS.intersection(PurePosixPath(file.path).parts))
    return is_among_tests or bool(_TEST_NAME.fullmatch(file.stem)) or language.outline(file).is_test


def _rooted(
    source: Path, files: list[SourceFile], tests: list[SourceFile], drafting: Drafting
) -> tuple[Path, list[SourceFile]]:
    """Drop the folders that only wrap the solution. Those of a package, and those inside a project, are its own."""
    root = source.resolve().parent
    if source.is_dir():
        files = [SourceFile(f"{source.resolve().name}/{file.path}", file.text) for file in files]
    while len(tops := {file.path.partition("/")[0] for file in files}) == 1 and "/" in files[0].path:
        folder = root / tops.pop()
        if not drafting.is_project(folder) and drafting.is_package(folder, files, tests):
            break
        root, files = folder, [SourceFile(file.path.partition("/")[2], file.text) for file in files]
        if drafting.is_project(root):
            break
    return root, files

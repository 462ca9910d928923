"""The files of a starter repository, and of each platform's autograder."""

from pathlib import Path

import jinja2

from grader.assignment.files import HANDOUT_CHECKS, HANDOUT_FORMAT, HANDOUT_MARKER
from grader.assignment.load import template_folder
from grader.assignment.source_checks import TEMPLATE_COPY
from grader.assignment.variants import source_files
from grader.authoring.handout.checks import PublicCopy, complete_files, public_copy
from grader.authoring.handout.leaks import refuse_copies, refuse_hidden_copies
from grader.authoring.handout.template import refuse_a_template_that_earns
from grader.authoring.handout.wheel import WHEEL_NAME, engine_wheel, zipped
from grader.grading.uploads.entries import is_junk
from grader.languages import LANGUAGES, compiled_suffixes, notebooks
from grader.languages.base import capability_class
from grader.languages.capabilities.linting import Linting
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.model.storage import PACKAGE


def _packages(assignment: Assignment, languages: list[str]) -> tuple[str, ...]:
    return assignment.supplies.packages if any(LANGUAGES[name].uses_packages for name in languages) else ()


def _requirements(assignment: Assignment, languages: list[str]) -> bytes:
    """A linter is pinned to the author's version, so that it finds the same everywhere."""
    linters = [capability_class(name, Linting) for name in languages] if assignment.has_lint else []
    pinned = [requirement for linter in linters if linter for requirement in linter.requirements()]
    return "".join(f"{package}\n" for package in (*_packages(assignment, languages), *pinned)).encode()


def _filled(path: Path, **values: object) -> str:
    """These are scripts and settings, filled with nothing of a student's, so nothing is escaped."""
    page: jinja2.Template = jinja2.Template(
        path.read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    return page.render(values)


def _rendered(template: str, assignment: Assignment, languages: list[str]) -> bytes:
    # A language that needs more than Python says so in a file of the same name in its own folder.
    packages = dict.fromkeys(LANGUAGES[language].package for language in languages)
    own = [PACKAGE.parent.joinpath(*package.split("."), "setup", template) for package in packages]
    set_up = [_filled(path, lint=assignment.has_lint).rstrip() for path in own if path.is_file()]
    return _filled(
        Path(__file__).with_name("templates") / template,
        set_up=list(filter(None, set_up)),
        compiled=[suffix for language in languages for suffix in LANGUAGES[language].compiled],
        wheel=WHEEL_NAME,
        checks=HANDOUT_CHECKS,
        format=HANDOUT_FORMAT,
    ).encode()


def _under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}


def starter_files(assignment: Assignment, language: str, checks: PublicCopy) -> dict[str, bytes]:
    """The template, and the instructions as README.md."""
    template = template_folder(assignment)
    code, instructions = template / language, template / "README.md"
    if not source_files(code, language) or not instructions.is_file():
        raise InputError(f"{template} needs a README.md with the instructions, and a {language} folder to start from.")
    paths = {
        path.relative_to(code).as_posix(): path
        for path in sorted(code.rglob("*"))
        if path.is_file()
        and path.suffix not in compiled_suffixes()
        and not any(map(is_junk, set(path.relative_to(code).parts) - set(LANGUAGES[language].hidden_folders)))
    } | {"README.md": instructions}
    contents = {path: path.read_bytes() for path in paths.values()}
    contents |= {
        path: notebooks.without_outputs(content)
        for path, content in contents.items()
        if path.suffix == notebooks.SUFFIX
    }
    refuse_a_template_that_earns(assignment, language)
    refuse_copies(assignment, contents)
    refuse_hidden_copies(assignment.folder, checks.complete, checks.files, contents)
    # Copies for the student's own runs. Grading uses those that lie with the checks.
    return checks.supplied | {name: contents[path] for name, path in paths.items()}


def repository(assignment: Assignment, language: str) -> dict[str, bytes]:
    checks = public_copy(assignment, [language])
    files = _under(HANDOUT_CHECKS, checks.files) | starter_files(assignment, language, checks)
    made = {HANDOUT_MARKER: "marker.toml", ".gitignore": "gitignore", ".gitlab-ci.yml": "gitlab-ci.yml"}
    made |= {".github/workflows/check.yml": "workflow.yml"}
    files |= {path: _rendered(name, assignment, [language]) for path, name in made.items()}
    own_requirements = files.get("requirements.txt", b"")
    return files | {
        "README.md": files["README.md"].rstrip() + b"\n\n" + _rendered("README.md", assignment, [language]),
        "requirements.txt": f"./.propgrade/{WHEEL_NAME}\n".encode()
        + _requirements(assignment, [language])
        + own_requirements,
        f".propgrade/{WHEEL_NAME}": engine_wheel(),
    }


def classroom50_files(assignment: Assignment, languages: list[str]) -> dict[str, bytes]:
    """Classroom 50 serves these to anyone, so they hold no hidden check."""
    checks = public_copy(assignment, languages).files
    for language in languages if TEMPLATE_COPY in checks else ():
        refuse_a_template_that_earns(assignment, language)
    files = _under("assignment", checks)
    files["requirements.txt"] = _requirements(assignment, languages)
    return files | {"autograder.py": _rendered("classroom50.py.in", assignment, languages), WHEEL_NAME: engine_wheel()}


def gradescope_zip(assignment: Assignment, languages: list[str]) -> bytes:
    files = _under("assignment", complete_files(assignment, languages))
    scripts = {name: _rendered(name, assignment, languages) for name in ("setup.sh", "run_autograder")}
    files["requirements.txt"] = _requirements(assignment, languages)
    return zipped(scripts | files | {WHEEL_NAME: engine_wheel()})

"""What must hold before anyone is graded: their code can be confined, and the solution passes its own checks."""

import re
from contextlib import closing

from grader.assignment.cases import redraw_advice, was_solved_by_another
from grader.assignment.interface import error_at
from grader.assignment.toml import TomlFile
from grader.assignment.variants import reference_files, source_files
from grader.checks.outside import outside_inputs
from grader.grading.connecting import Ungradable
from grader.grading.grader import Grader
from grader.grading.judge.saved_scripts import SavedScripts
from grader.grading.uploads.upload import submission_of
from grader.languages import language_title
from grader.languages.base import capability_class
from grader.languages.capabilities.calls import Calls
from grader.languages.notation.python import unknown_type
from grader.model.cache import read_cached, write_cached
from grader.model.errors import InputError, MissingTool
from grader.model.spec import Assignment
from grader.model.storage import digest, engine_digest
from grader.sandbox.launcher import open_launcher

_COMMON_TYPES = ["int", "long", "double", "boolean", "char", "String", "List", "Set", "Map", "Object"]


def require_confinement() -> None:
    """Raises InputError now, where a grader that `must_confine` would do so for each upload."""
    with closing(open_launcher(portable=False, warm_modules=())) as launcher:
        launcher.must_confine = True
        launcher.try_a_worker()


def require_a_passing_solution(assignment: Assignment, portable: bool = False) -> None:
    """Raises InputError unless the saved answers are this solution's, and it passes the checks as they are now.

    That is usually known from `grader cases`. After any edit of the folder, the solution is run once more.
    """
    if assignment.has_suite:
        from grader.grading.suites.listing import (
            require_a_whole_list,  # Few have one, and a self-check must start quickly.
        )

        require_a_whole_list(assignment, portable)
    passes = SavedScripts.of(assignment).passes
    keys = {
        language: digest([engine_digest(), assignment.digest, language, "passes"]) for language in assignment.provided
    }
    unproven = [
        language
        for language, key in keys.items()
        if language not in passes and reference_files(assignment, language) and not read_cached(key)
    ]
    if not unproven:
        return
    refuse_unusable_types(assignment)
    if was_solved_by_another(assignment):
        problem = "The solution or the declarations have changed since the answers were saved, so nobody was graded."
        raise InputError(f"{problem} {redraw_advice(assignment)}")
    with closing(Grader(assignment, portable=portable)) as grader:
        for language in unproven:
            try:
                fault = _fault_of_the_solution(grader, language)
            except MissingTool:  # Then no upload in that language is graded here either.
                continue
            if fault:
                grader.languages.launcher.blame_a_full_disk()
                problem = f"The {language_title(language)} solution {fault}, so nobody was graded."
                raise InputError(f"{problem} To see why, {redraw_advice(assignment).replace('Run', 'run', 1)}")
            if not outside_inputs(assignment.folder):
                write_cached(keys[language], b"yes")


def _fault_of_the_solution(grader: Grader, language: str) -> str | None:
    try:
        with grader.connected(submission_of(reference_files(grader.assignment, language))) as (runner, selection):
            examiner = grader.examiner(runner, selection)
            for check in examiner.checks:
                if check.is_of_the_code and examiner.status_or_error(check) not in ("passed", "review"):
                    return f"does not pass {check.name}"
            for item in (item for item in grader.assignment.items if item.lint):
                from grader.grading.lint.verdict import lint_item

                if lint_item(item, examiner, None).status == "failed":
                    return f"loses points of {item.id}"
    except Ungradable:
        return "cannot be run"
    return None


def refuse_unusable_types(assignment: Assignment) -> None:
    """Raises InputError for a declared type that a language lacks, or that neither we nor the solution know."""
    toml, interface = TomlFile(assignment.folder / "assignment.toml"), assignment.interface
    sources = [
        file for language in assignment.provided for file in source_files(assignment.folder / language, language)
    ]
    # A class that the solution really uses, such as StringBuilder, can be held as a handle.
    used = {word for file in sources for word in re.findall(r"\w+", file.text)}
    for member in interface.members.values():
        for language in assignment.provided:
            if (calls := capability_class(language, Calls)) and (objection := calls.objection(member)):
                mend = f"Declare it another way, or leave {language} out of languages."
                raise error_at(toml, member, f"{member.key} cannot be written: {objection}. {mend}")
        for declared in (member.type, *(parameter.type for parameter in member.parameters)):
            for part in declared.walk():
                if part.kind == "unknown" and part.name not in used and part.name not in member.type_parameters:
                    raise error_at(toml, member, unknown_type(part.name, [*interface.class_named, *_COMMON_TYPES]))

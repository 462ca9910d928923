"""Compile Java files for a worker, repairing what the policy allows."""

import re

from grader.languages import repairs
from grader.languages.base import Preparation, Program, Selection
from grader.languages.java.compiler import Compiled, Compiler, Options, warm_compiler
from grader.languages.java.outline import mask, outline
from grader.languages.java.packages import PACKAGE, packages_in, repackaged, without_classes, without_main
from grader.languages.java.repair import Mender
from grader.languages.repairs import CompileError
from grader.model.errors import InputError
from grader.model.result import Note, Repair

MAX_ROUNDS = 80
TIME_FACTOR = 2
"""A JVM's own compiler and collector count towards its processor time."""
_THREADS = re.compile(r"Thread|Executor|Timer|Future|Pool|parallel")
_JVM_STATE = re.compile(r"setPropert|getProperties|setDefault|setSecurityManager|addShutdownHook|getSystemClassLoader")


def prepare(selection: Selection, preparation: Preparation) -> Program:
    assignment, limits = preparation.assignment, preparation.assignment.limits
    compiler = warm_compiler(preparation)
    menders, options = _sources(selection, preparation)
    absent = {spec.name for spec in assignment.written} - selection.classes.keys()
    compiled, broken = _compile(compiler, menders, options, assignment.policy.repair, absent)

    paths = {name: mender.file.path for name, mender in menders.items()}
    classes = {name: place for name, place in selection.classes.items() if place.path in paths.values()}
    main = next((mender for mender in menders.values() if mender.file.path == selection.main), None)
    names = {spec.name: spec.name for spec in assignment.classes if spec.provided}
    names |= {name: place.name for name, place in classes.items()}
    binary = {re.split(r"[.$](?=\w)", name)[-1]: name for name in sorted(compiled.code, key=len, reverse=True)}
    code = "".join(mask(mender.text) for mender in menders.values())
    launch = compiler.toolchain.launch("Worker", limits.memory_mb // 2, limits.file_mb, "-Xms16m", "-Xss1m")
    load = {
        "files": paths,
        "code": compiled.code,
        "classes": {declared: binary.get(name) for declared, name in names.items()},
        "main": [binary[name] for name in (*outline(main.file).classes, "Main$") if name in binary] if main else [],
        "statements": compiled.statements,
        "threads": bool(_THREADS.search(code.replace("Thread.sleep", "").replace("ThreadLocal", ""))),
        "touches_jvm": bool(_JVM_STATE.search(code)),
    }
    program = Program(launch, load, classes, main.file.path if main else None, {}, broken=broken)
    program.time_factor, program.compares_strings = TIME_FACTOR, compiled.compares_strings
    for name, line in compiled.statements:
        program.statements.setdefault(paths[name], {})[line] = range(line, line + 1)
    for mender in menders.values():
        public = re.search(r"(?m)^public\s+(?:final\s+|abstract\s+)?class\s+(\w+)", mask(mender.file.text))
        if public and public[1] != mender.file.stem:
            text = (
                f"javac wants the class {public[1]} in {public[1]}.java, not {mender.file.name}. Here it costs nothing."
            )
            program.notes.append(Note("file-name", text))
        program.repairs += sorted(mender.repairs, key=lambda repair: repair.line)
        program.lines |= {(mender.file.path, m.name): m.first_line for m in reversed(outline(mender.file).methods)}
    return program


def _sources(selection: Selection, preparation: Preparation) -> tuple[dict[str, Mender], Options]:
    assignment = preparation.assignment
    provided = assignment.provided["java"]
    homes = {name: "" for file in provided for name in outline(file).classes}
    homes |= {place.name: place.path for place in selection.classes.values()}
    classes = {*homes, *(name for file in selection.files for name in outline(file).classes)}
    packages = {package for file in selection.files for package in packages_in(file.text, classes)}
    menders = {}
    for number, file in enumerate(selection.files):
        text = without_classes(file.text, [name for name, path in homes.items() if path != file.path])
        text = text if file.path == selection.main else without_main(text, selection.left_out)
        menders[f"Own{number}.java"] = Mender(file, repackaged(text, classes, packages), assignment.members.values())
    return menders, Options(
        provided={f"Provided{n}.java": repackaged(file.text, classes, ()) for n, file in enumerate(provided)},
        record=[place.name for place in selection.classes.values()] if assignment.program else [],
        coverage=bool(preparation.coverage),
    )


def _compile(
    compiler: Compiler, menders: dict[str, Mender], options: Options, may_repair: bool, absent: set[str]
) -> tuple[Compiled, list[Repair]]:
    """Errors surface in phases, so this repeats. A file beyond repair is dropped from `menders`."""
    broken: list[Repair] = []
    lost_classes = set(absent)  # What needs a missing class is no second fault.
    rounds = 0
    while menders:
        rounds += 1
        compiled = compiler.compile({name: mender.text for name, mender in menders.items()}, options)
        if not compiled.errors and not compiled.overwhelmed:
            return compiled, broken
        if compiled.errors and not any(error.file in menders for error in compiled.errors):
            _blame_provided(compiler, options)
        gone = lost_classes.union(*(mender.removed for mender in menders.values()))
        own_errors = any(error.file in menders for error in compiled.errors)
        for name, mender in list(menders.items()):
            errors = [error for error in compiled.errors if error.file == name]
            if own_errors and not errors:
                continue
            if errors and may_repair and rounds < MAX_ROUNDS and mender.mend(errors, compiled.syntax, gone):
                continue
            first = CompileError(1, "The compiler could not finish with this code.")
            first = mender.error(errors[0]) if errors else first
            if not broken or not any(re.search(rf"\b{lost}\b", first.message) for lost in lost_classes):
                broken.append(repairs.beyond_repair(mender.file, mender.first_error or first, may_repair, first))
            lost_classes.update(outline(mender.file).classes)
            del menders[name]
    return Compiled(), broken


def _blame_provided(compiler: Compiler, options: Options) -> None:
    """A student's class named like one of the JDK's can break the provided ones, so they are tried alone."""
    if errors := compiler.compile(options.provided, Options({}, [], False)).errors:
        message = errors[0].message.replace(f"{PACKAGE}.", "")
        raise InputError(f"The assignment's provided Java classes do not compile: {message}")

"""Helpers that build submissions and grade them with real workers."""

import functools
import json
import os
import re
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile
from pathlib import Path
from textwrap import dedent
from unittest import mock

import pytest

from grader.assignment.load import load_assignment
from grader.assignment.variants import load_variants, source_files
from grader.authoring.cases.fresh import explore
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.languages.java.tools.jdk import find_jdk
from grader.languages.notebooks import read_notebook
from grader.model.result import Person
from grader.model.submission import SourceFile

ROOT = Path(__file__).parent.parent
GRADER = [sys.executable, "-m", "grader"]
_HIDE_LANDLOCK = """
import errno, os, sys, pyseccomp
kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
kernel.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""
WITHOUT_LANDLOCK = [sys.executable, "-c", _HIDE_LANDLOCK]
"""Put before a command, this runs it as on a kernel that lacks Landlock."""
_graders = {}


def thorough(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)


def one_in(step, values):
    """Parameters of a test, of which only every `step`th is run outside `make test-all`."""
    return [thorough(value) if number % step else value for number, value in enumerate(values)]


def hand_variants(language):
    return one_in(4, [name for written_in, name in variants("hand") if written_in == language])


def grader_for(assignment, **options):
    key = (str(assignment), *sorted(options.items()))
    if key not in _graders:
        _graders[key] = Grader(load_assignment(assignment), **options)
    return _graders[key]


def close_graders(under=""):
    for key in [key for key in _graders if key[0].startswith(str(under))]:
        _graders.pop(key).close()


def _sources_in(path, text):
    return read_notebook(path, text.encode()) if path.endswith(".ipynb") else [SourceFile(path, text)]


def grade(files, assignment="hand", only=(), fresh=False, fixes=False, **options):
    """It does not search for fixes unless a test asks, since the tests grade thousands of wrong programs."""
    submission = submission_of(each for path, text in files.items() for each in _sources_in(path, text))
    with mock.patch.dict(os.environ, PROPGRADE_DEBUG="1"):  # Or a bug in an explanation would pass unseen.
        return grader_for(assignment, **options).grade(
            submission, Person("1", "Test Student"), only=only, fixes=fixes, explore=explore if fresh else None
        )


def first_failure(files, assignment, only=()):
    """With the search that is made by default."""
    return grade(files, assignment, only, fixes=None).to_mend()[0].failures[0]


@functools.cache
def variants(assignment):
    return {(variant.language, variant.name): variant for variant in load_variants(load_assignment(assignment))}


def variant(name, language="python", assignment="hand"):
    return {file.path: file.text for file in variants(assignment)[language, name].files}


def files_in(folder, language):
    return {file.path: file.text for file in source_files(ROOT / folder / language, language)}


def edit(files, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert sum(text.count(old) for text in files.values()) == 1, old
        files = {path: text.replace(old, new) for path, text in files.items()}
    return files


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def in_high_card(code):
    """The plain Python hand, with `code` at the start of high_card."""
    return edit(
        variant("plain"), "        best = 0\n", "".join(f"        {line}\n" for line in [*code.split("\n"), "best = 0"])
    )


def lost(result):
    return {item.id for item in result.items if item.status != "passed"}


def item(result, item_id):
    return next(item for item in result.items if item.id == item_id)


def named(result):
    return {mistake.id for item in result.items for mistake in item.mistakes}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def run(*arguments, command=GRADER, env=None, **options):
    return subprocess.run(
        [*command, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=150,
        env=os.environ | (env or {}),
        **options,
    )


def derived(folder, files, examples="", *options, beside=()):
    """The assignment that `grader new` makes from these files, and what it prints. `beside` lies with the examples."""
    write(folder, {"examples.txt": dedent(examples or ""), **dict(beside)})
    options += ("--examples", "examples.txt") if examples else ()
    done = run("new", "lab", "--from", write(folder / "solution", files), *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "lab", done.stdout


def derive(folder, files, examples="", *options):
    return derived(folder, files, examples, *options)[0]


def java_behaviours(repros, files, folder):
    """What each repro does, compiled by a plain javac as the body of a method that declares no exception.

    One that says that it belongs inside a class is put there.
    """
    methods, calls, files = "", "", dict(files)
    for number, repro in enumerate(repros):
        method, owner = f"static void repro{number}() {{\n{repro}\n}}\n", "Repro"
        if inside := re.search(r"inside (\w+)\.$", repro.partition("\n")[0]):
            owner = inside[1]
            path = next(path for path, text in files.items() if f"class {owner}" in text)
            files[path] = re.sub(rf"class {owner}[^{{]*\{{", lambda header: header[0] + method, files[path], count=1)  # noqa: B023
        else:
            methods += method
        calls += (
            f'try {{ {owner}.repro{number}(); }} catch (Throwable t) {{ System.out.print(t); }} System.out.print("#");'
        )
    write(
        folder, files | {"Repro.java": f"class Repro {{ {methods} public static void main(String[] a) {{ {calls} }} }}"}
    )
    jdk = find_jdk()
    built = run("-J-XX:TieredStopAtLevel=1", *folder.glob("*.java"), command=[jdk.tool("javac")])
    assert built.returncode == 0, built.stderr
    return run("-cp", folder, "Repro", command=[jdk.tool("java")]).stdout.split("#")[:-1]


def refusal(*arguments, **options):
    """The one message of a command that must exit with 2."""
    done = run(*arguments, **options)
    assert done.returncode == 2, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


def new_environment(folder, *pip_arguments, cwd=None, without=()):
    """A virtual environment without the checkout. It borrows the dependencies, so that nothing is downloaded."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if (
            "propgrade" not in path.name
            and path.name not in ("grader", "__pycache__")
            and not path.name.lower().startswith(without)
        ):
            (packages / path.name).symlink_to(path)
    done = run("-m", "pip", "install", "--no-index", *pip_arguments, command=[folder / "bin/python"], cwd=cwd or folder)
    assert done.returncode == 0, done.stderr
    (folder / "bin/pip").write_text(f'#!/bin/sh\nexec "{folder}/bin/python" -m pip "$@"\n')
    (folder / "bin/pip").chmod(0o755)
    (folder / "bin/ruff").symlink_to(Path(sysconfig.get_path("scripts"), "ruff"))
    return folder / "bin"


def lab(folder, declares, checks, files, items=("all",)):
    """An assignment with one point for each item. `files` are the solution's, and any others, by their paths in it."""
    listed = ", ".join(f'{{ id = "{name}", title = "It", points = 1 }}' for name in items)
    head = f'format = 1\nid = "lab"\ntitle = "Lab"\npoints = {len(items)}\nitems = [{listed}]\n'
    texts = {"assignment.toml": head + dedent(declares), "checks.py": "from grader.author import *\n" + dedent(checks)}
    return write(folder, texts | {path: dedent(text) for path, text in files.items()})


COUNT = ROOT / "tests/samples/count"
RIGHT = (COUNT / "python/count.py").read_text()
WRONG, DOUBTFUL = RIGHT.replace("n + 1", "n"), RIGHT.replace("one, two", "uno, dos")


def grade_class(download, out, *options, assignment=COUNT, **more):
    done = run("class", download, "-a", assignment, "--out", out, *options, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


def results_in(out):
    results = [json.loads(path.read_text()) for path in sorted(out.glob("results/*.json"))]
    return {result["student"]["id"]: result for result in results}


def totals_in(out):
    return {student: result["total"] for student, result in results_in(out).items()}

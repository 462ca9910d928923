"""A student's self-check, with Windows builds of Python and the JDK under Wine. `make windows` runs it."""

import json
import shutil
import subprocess
import sys
from os import environ

import pytest
from support import ROOT, files_in, in_high_card, run, variant, write

WINDOWS = ROOT / ".venv/windows"
BASE_PYTHON = WINDOWS / "conda/python.exe"
PACKAGES = WINDOWS / "venv/Lib/site-packages"
TWO_ITEMS = ("--item", "high-card", "--item", "has-flush")


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


WINE = {
    "WINEPREFIX": str(WINDOWS / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # Or Wine offers to download .NET and a browser.
    "LC_ALL": "C.UTF-8",
    "JAVA_HOME": on_drive_z(WINDOWS / "conda/Library/lib/jvm"),
    "PROPGRADE_CACHE": "",  # The cache goes where it would on Windows, inside the prefix.
}


def wine(*arguments, cwd=WINDOWS):
    command = ["wine", *map(str, arguments)]
    return subprocess.run(
        command, input="", capture_output=True, errors="replace", env=environ | WINE, cwd=cwd, timeout=900
    )


def python(*arguments, cwd=WINDOWS):
    return wine(WINDOWS / "venv/Scripts/python.exe", *arguments, cwd=cwd)


def succeeded(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def handout(assignment, language, parent):
    work = parent / "Zoë's lab [1]"
    succeeded(run("handout", assignment, "--language", language, "--out", work))
    return work


@pytest.fixture(scope="module")
def wine_is_running():
    """Wine's services and its desktop inherit the pipes of the first program to need them, and hold those open.

    So they are started here, and kept for the whole run.
    """
    quietly = {"env": environ | WINE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    keep_the_desktop = "import ctypes; print(ctypes.windll.user32.GetDesktopWindow(), flush=True); input()"
    (WINDOWS / "prefix").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], **quietly)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quietly)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(["wine", BASE_PYTHON, "-c", keep_the_desktop], env=environ | WINE, **pipes) as keeper:
            assert keeper.stdout.readline()
            yield
    finally:
        subprocess.run(["wineserver", "--kill"], **quietly)


@pytest.fixture(scope="module", autouse=True)
def students_environment(wine_is_running, tmp_path_factory):
    """A virtual environment, as a handout's README asks for. uv fills it from outside, with the wheels for Windows."""
    shutil.rmtree(WINDOWS / "venv", ignore_errors=True)
    succeeded(wine(BASE_PYTHON, "-m", "venv", "--without-pip", "venv"))
    version = succeeded(python("-c", "import platform; print(platform.python_version())")).strip()
    install = ["-m", "uv", "pip", "install", "--no-cache", "-r", "requirements.txt", "--target", PACKAGES]
    for_windows = ["--python-platform", "windows", "--python-version", version]
    work = handout("hand", "python", tmp_path_factory.mktemp("set-up"))
    succeeded(run(*install, *for_windows, command=[sys.executable], cwd=work))


def self_check(work, *options):
    """The exit status and the result."""
    done = python("-m", "grader", "check", "--json", "../result.json", *options, cwd=work)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.returncode, json.loads((work.parent / "result.json").read_text())


def as_notepad_saves(files):
    return {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}


@pytest.mark.parametrize("language", ["python", "java"])
def test_a_fault_gets_the_report_that_it_gets_on_linux(language, tmp_path):
    work = write(handout("hand", language, tmp_path), as_notepad_saves(variant("last-of-a-tie", language)))
    options = (*TWO_ITEMS, "--html", "../report.html")
    status, windows = self_check(work, *options)
    run("check", "--json", "../linux.json", *options, cwd=work)
    linux = json.loads((tmp_path / "linux.json").read_text())

    def told(result):
        return [(item["id"], item["points"], item["repro"]) for item in result["items"]]

    assert (status, told(windows)) == (1, told(linux))
    assert windows["sources"] == linux["sources"]
    assert any(source["unreached"] for source in windows["sources"])


def test_a_call_that_never_ends_costs_only_its_item(tmp_path):
    """Which limit ends it is not tested: Wine 8 gives the asker's own processor time for every process."""
    files = in_high_card("import threading\nthreading.Event().wait()")
    _, result = self_check(write(handout("hand", "python", tmp_path), files), *TWO_ITEMS)
    assert {item["id"]: item["status"] for item in result["items"]} == {"high-card": "failed", "has-flush": "passed"}


def test_the_doctor_finds_both_languages():
    verdicts = {line.split()[1]: line.split()[0] for line in succeeded(python("-m", "grader", "doctor")).splitlines()}
    assert (verdicts["Python"], verdicts["Java"], verdicts["Cache"]) == ("ok", "ok", "ok")


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_solution_passes(language, tmp_path):
    work = write(handout("hand", language, tmp_path), files_in("reference/hand", language))
    status, result = self_check(work)
    assert (status, {item["status"] for item in result["items"]}) == (0, {"passed"})

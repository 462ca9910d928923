import gc
import os
import shutil
import signal
import sys

import pytest
from hypothesis import settings
from support import ROOT, close_graders, new_environment, run

from grader.authoring.scaffold import new_assignment
from grader.languages.opening import keeping_languages

gc.set_threshold(100_000)  # As the grader's own command does.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, print_blob=False)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, and the graders that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The tests already fill every core. Held to one, a command starts one grading process where it would start several.
if "PYTEST_XDIST_WORKER" in os.environ and hasattr(os, "sched_setaffinity"):
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw")) % len(cores)]])


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """One cache for the whole run, and never the user's."""
    base = tmp_path_factory.getbasetemp()
    os.environ["PROPGRADE_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    for name in ("PROPGRADE_DEBUG", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "FORCE_COLOR"):
        os.environ.pop(name, None)
    with keeping_languages():
        yield
        close_graders()


@pytest.fixture
def monkeypatch(monkeypatch):
    """A test that changes its surroundings meets no tools that were started in others, and leaves none behind."""
    with keeping_languages():
        yield monkeypatch


@pytest.fixture
def tmp_path(tmp_path):
    """Graders stay warm between tests, each with processes of its own. One for a test's own folder is done with."""
    yield tmp_path
    close_graders(under=tmp_path)


@pytest.fixture
def basket(tmp_path):
    """The sample assignment that `grader new` writes."""
    new_assignment(tmp_path / "Lab 1")
    return tmp_path / "Lab 1"


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(found, None))
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    done = run("-m", "hatchling", "build", "-t", "wheel", "-d", folder, command=[sys.executable], cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed(wheel, tmp_path_factory):
    """The programs of a new environment in which the wheel is installed."""
    return new_environment(tmp_path_factory.mktemp("installed"), wheel)

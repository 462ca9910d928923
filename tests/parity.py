"""`make parity`: the whole audits pass, and every variant here gets the very same result with the cache as without."""

import pytest
from support import ROOT, variants

from grader.assignment.load import load_assignment
from grader.authoring.audit.run import AuditOptions, Auditor
from grader.grading.judge.library import ScriptLibrary
from grader.grading.judge.plan import Plan
from grader.grading.pool import Setup, in_parallel
from grader.grading.uploads.upload import submission_of
from grader.model.result import Person
from grader.report.audit import show_audit
from grader.report.progress import progress
from grader.report.terminal import console

EXAMPLES = sorted(path.parent for path in ROOT.glob("docs/examples/*/assignment.toml"))


def items_with_a_script(assignment, language):
    """The cache has a say in the others, such as the games, only through a probe. They are run again if they fail."""
    library, checks = ScriptLibrary(assignment), Plan(assignment, cache=True).checks_in(language)
    return {check.item for check in checks if library.scripts(check.name, language)}


def grade_items(grader, job):
    variant, item_ids = job
    return grader.grade(submission_of(variant.files), Person(variant.name, variant.name), fixes=False, only=item_ids)


@pytest.fixture(autouse=True)
def debugging(monkeypatch):
    monkeypatch.setenv("PROPGRADE_DEBUG", "1")  # Or a bug in an explanation would pass unseen.


@pytest.mark.parametrize("name", ["hand", "games"])
def test_a_built_in_assignment(name):
    audit_and_compare(name)


@pytest.mark.parametrize("folder", EXAMPLES, ids=lambda folder: folder.name)
def test_an_example(folder):
    audit_and_compare(folder)


def audit_and_compare(name):
    """The audit's variants share one cache, so each meets what the others have left there."""
    auditor = Auditor(Setup(load_assignment(name)), AuditOptions(), progress)
    audit, assignment = auditor.run(), auditor.assignment
    show_audit(console(), audit)
    assert audit.passed and audit.killed and not (audit.sampled or audit.stale_cases)
    assert set(variants(assignment.folder).values()) <= auditor.results.keys()

    scripted = {language: items_with_a_script(assignment, language) for language in assignment.provided}
    expected = {
        variant: tuple(
            item for item in result.items if item.id in scripted[variant.language] or item.status != "passed"
        )
        for variant, result in auditor.results.items()
    }
    jobs = [(variant, tuple(item.id for item in items)) for variant, items in expected.items() if items]
    for (variant, _), result in in_parallel(grade_items, jobs, Setup(assignment, cache=False)):
        with_the_cache = auditor.results[variant]
        assert result.items == expected[variant], f"{variant.language}: {variant.name}"
        if len(result.items) == len(with_the_cache.items):
            assert result == with_the_cache, f"{variant.language}: {variant.name}"

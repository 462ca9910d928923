"""`make parity`: the whole audits pass, and every variant here gets the very same result with the cache as without."""

import pytest
from support import ROOT, variants

from grader.assignment.load import load_assignment
from grader.authoring.audit.run import AuditOptions, Auditor
from grader.authoring.audit.trials import grade_variant
from grader.grading.pool import Setup, in_parallel
from grader.report.audit import show_audit
from grader.report.progress import progress
from grader.report.terminal import console

EXAMPLES = sorted(path.parent for path in ROOT.glob("docs/examples/*/assignment.toml"))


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
    for each, result in in_parallel(grade_variant, auditor.results, Setup(assignment, cache=False)):
        assert result == auditor.results[each], f"{each.language}: {each.name}"

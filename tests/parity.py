"""`make parity`: the whole audits pass, and every variant here gets the very same result with the cache as without."""

import pytest
from support import ROOT, grade, variant, variants

from grader.assignment.load import load_assignment
from grader.authoring.audit.run import AuditOptions, Auditor
from grader.authoring.audit.trials import grade_variant
from grader.grading.pool import Setup, in_parallel
from grader.report.audit import show_audit
from grader.report.progress import progress
from grader.report.terminal import console

EXAMPLES = sorted(str(path.parent) for path in ROOT.glob("docs/examples/*/assignment.toml"))
BUILT_IN = ["hand", "games"]


@pytest.mark.parametrize("name", [*BUILT_IN, "docs/examples/week", "docs/examples/vote"])
def test_the_whole_audit_passes_and_its_results_are_the_same_without_the_cache(name, monkeypatch):
    """The audit's variants share one cache, so each meets what the others have left there."""
    monkeypatch.setenv("PROPGRADE_DEBUG", "1")  # Or a bug in an explanation would pass unseen.
    auditor = Auditor(Setup(load_assignment(name if name in BUILT_IN else ROOT / name)), AuditOptions(), progress)
    audit = auditor.run()
    show_audit(console(), audit)
    assert audit.passed and audit.killed and not audit.sampled
    assert set(variants(auditor.assignment.folder).values()) <= auditor.results.keys()
    for each, result in in_parallel(grade_variant, auditor.results, Setup(auditor.assignment, cache=False)):
        assert result == auditor.results[each], f"{each.language}: {each.name}"


@pytest.mark.parametrize(
    ("assignment", "language", "name"), [(each, *key) for each in EXAMPLES for key in variants(each)]
)
def test_the_cache_changes_no_result_of_an_example(assignment, language, name):
    files = variant(name, language, assignment)
    assert grade(files, assignment) == grade(files, assignment, cache=False)

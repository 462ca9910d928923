"""`make parity`: every variant of every assignment here gets the very same result with the cache as without."""

import pytest
from support import ROOT, grade, variant, variants

ASSIGNMENTS = ["hand", "games", *sorted(str(path.parent) for path in ROOT.glob("docs/examples/*/assignment.toml"))]


@pytest.mark.parametrize(
    ("assignment", "language", "name"), [(each, *key) for each in ASSIGNMENTS for key in variants(each)]
)
def test_the_cache_changes_no_result(assignment, language, name):
    files = variant(name, language, assignment)
    # All the variants share one cache, so each meets what the others have left there.
    assert grade(files, assignment) == grade(files, assignment, cache=False)

"""What `run_autograder` runs. Whatever happens, it leaves a valid `results.json`."""

import json
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from grader import api
from grader.assignment.load import load_assignment
from grader.classroom.lateness import late_penalty
from grader.judge.score import with_penalties
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.spec import Policy
from grader.report.gradescope import gradescope_json, ungraded_json
from grader.storage import write_atomically


def main(root: Path) -> None:
    results, assignment = root / "results" / "results.json", root / "source" / "assignment"
    try:
        result = api.grade(root / "submission", assignment)
        text = gradescope_json(_with_lateness(result, load_assignment(assignment).policy, root))
    except Exception as error:
        text = ungraded_json(
            str(error) if isinstance(error, InputError) else f"The grader broke: {type(error).__name__}."
        )
    write_atomically(results, text)


def _with_lateness(result: Result, policy: Policy, root: Path) -> Result:
    # Gradescope reserves the right to change this file.
    with suppress(OSError, ValueError, KeyError, TypeError, InputError):
        about = json.loads((root / "submission_metadata.json").read_bytes())
        ids = tuple(str(user[key]) for user in about["users"] for key in ("email", "sid") if user.get(key))
        enrolled = Enrolled(result.student, ids, datetime.fromisoformat(about["created_at"]))
        policy = msgspec.structs.replace(policy, due=policy.due or about["assignment"]["due_date"])
        return with_penalties(result, policy, *late_penalty(enrolled, policy)[0])
    return result


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Tell an author how the solution fared on its own checks."""

import sys

from grader.model.rehearsal import Rehearsal
from grader.report.text import defused, describe_failure

_FRESH_STATE = (
    "It passes if the solution is loaded anew for each case, so one case leaves state behind for the next, such as a"
    " global counter. If that is as it should be, add fresh_state=True to this @check."
)


def show_rehearsal(rehearsal: Rehearsal) -> None:
    for language, stumbles in rehearsal.stumbles.items():
        if not stumbles:
            print(f"The {language.title()} solution passes every check.")
        for stumble in stumbles:
            text = f"{stumble.where}: The {language.title()} solution fails {stumble.failure.check}."
            advice = f"\n{_FRESH_STATE}" if stumble.needs_fresh_state else ""
            _warn(f"{text}\n{describe_failure(stumble.failure)}{advice}")
    for language, reason in rehearsal.not_run.items():
        _warn(f"The {language.title()} solution could not be run. {reason}")
    for path in rehearsal.outside_files:
        _warn(
            f"The checks read {path}, which is outside the assignment's folder. No verdict is remembered, so grading"
            " is slower, and grader class does not notice when that file changes. Move it into the folder."
        )


def _warn(text: str) -> None:
    sys.stdout.flush()
    print(f"\nWarning: {defused(text)}", file=sys.stderr)

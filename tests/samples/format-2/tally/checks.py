"""Each check makes calls, and compares what comes of them with the saved answers."""

from grader.author import calls_for, check


@check("add", cases=6)
@calls_for("Tally.add")
def add(student, calls):
    """add does what the solution does"""
    with student.comparing():
        student.play(calls)


@check("size", cases=6)
@calls_for("Tally.size")
def size(student, calls):
    """size returns what the solution does"""
    with student.comparing():
        student.play(calls)

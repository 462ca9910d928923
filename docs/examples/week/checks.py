"""Each check makes calls, and compares what comes of them with the saved answers."""

from grader.author import check, example, given, loosely, runs_like


@check("week", share=0.75, cases=40)
@given(
    run=runs_like(
        {"typed": ["3", "12 -4 15"]},
        {"typed": ["7", "1 2 9 4 9 6 7"]},
        {"typed": ["8"]},
        near=[7, 0, -1],
    )
)
@example({"typed": ["3", "12 -4 15"]})
@example({"typed": ["7", "1 2 9 4 9 6 7"]})
@example({"typed": ["8"]})
def week(student, run):
    """week does as in the sample runs"""
    with student.comparing(output=loosely):
        student.run("week", **run)


@check("week", share=0.25, hidden=True, more_of=week, cases=40)
@given(
    run=runs_like(
        {"typed": ["3", "12 -4 15"]},
        {"typed": ["7", "1 2 9 4 9 6 7"]},
        {"typed": ["8"]},
        near=[7, 0, -1],
        salt=1,
    )
)
def week_hidden(student, run):
    """week does as in the sample runs"""
    with student.comparing(output=loosely):
        student.run("week", **run)

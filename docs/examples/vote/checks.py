"""Each check makes calls, and compares what comes of them with the saved answers."""

from grader.author import check, example, given, loosely, runs_like


@check("vote", share=0.75, cases=40)
@given(run=runs_like({"typed": ["bao ada bao"]}, {"typed": ["cleo", "ada"]}, {}))
@example({"typed": ["bao ada bao"]})
@example({"typed": ["cleo", "ada"]})
@example({})
def vote(student, run):
    """vote does as in the sample runs"""
    with student.comparing(output=loosely):
        student.run("vote", **run)


@check("vote", share=0.25, hidden=True, more_of=vote, cases=40)
@given(run=runs_like({"typed": ["bao ada bao"]}, {"typed": ["cleo", "ada"]}, {}, salt=1))
def vote_hidden(student, run):
    """vote does as in the sample runs"""
    with student.comparing(output=loosely):
        student.run("vote", **run)

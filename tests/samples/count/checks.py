from grader.author import attempt, check, expect, given, mistake, review, st


@check("after", cases=5)
@given(n=st.integers(0, 99))
def adds_one(student, n):
    """after adds one"""
    expect(student.Count.after(n), n + 1)


@check("before", cases=5)
@given(n=st.integers(0, 99))
def takes_one(student, n):
    """before takes one away"""
    expect(student.Count.before(n), n - 1)


@check("poem")
def is_the_poem(student):
    """poem returns a poem"""
    if student.Count.poem() != "one, two":
        review("Is this a poem?")


@mistake("stands-still", "after", hint="Add one.")
def stands_still(student):
    """The number does not change"""
    return attempt(student.Count.after, 3).gave(3)

"""Everything that differs between the languages that students write."""

from grader.languages.base import Language


def language_named(name: str) -> Language:
    """Each is imported on first use, so that a run pays only for its own."""
    if name == "java":
        from grader.languages.java import Java

        return Java()
    from grader.languages.python import Python

    return Python()

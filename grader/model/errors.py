"""The errors that reach a user, each as one message."""


class InputError(Exception):
    """Something the person running the grader can mend. Commands exit with 2."""


class UploadRefused(InputError):
    """An upload cannot be opened, or is past a limit."""


class NotOurFile(InputError):
    """Writing would replace a file that is someone else's."""

    def __init__(self, path: object, otherwise: str) -> None:
        super().__init__(f"{path} is not a file that propgrade wrote, so it was left alone. Move it, or {otherwise}.")


class MissingTool(InputError):
    """This machine lacks a program that a submission needs."""


class GraderError(Exception):
    """The grader broke, through no fault of the student. Commands exit with 3."""


class CannotPass(GraderError):
    """A check gave student code a value that it cannot be given, which is for the check's author to mend."""

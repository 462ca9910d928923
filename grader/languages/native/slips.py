"""Repair the slips of typing in a program, with its compiler as the judge."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.languages.braces import BracedSlips
from grader.languages.native.builder import Builder
from grader.languages.native.grammar import SYNTAXES
from grader.languages.native.outline import nodes_of
from grader.languages.repairs import CompileError
from grader.languages.slips import Slip, SlipMender
from grader.model.result import Repair
from grader.model.submission import SourceFile


def without_slips(builder: Builder, file: SourceFile) -> tuple[SourceFile, list[Repair]] | None:
    """None unless slips are all that is wrong with the file."""
    mender = SlipMender(file, _NativeSlips(builder, file))
    text = mender.mended(file.text)
    return (replace(file, text=text), mender.repairs) if text and mender.repairs else None


class _NativeSlips(BracedSlips):
    most_trials = 40

    def __init__(self, builder: Builder, file: SourceFile) -> None:
        self._builder, self._path, self.syntax = builder, file.path, SYNTAXES[builder.language]

    def first_error(self, text: str) -> CompileError | None:
        complaints = self._builder.complaints({self._path: text})
        errors = (each for each in complaints if each.is_error and each.file.path == self._path)
        return next((CompileError(each.line, each.text) for each in errors), None)

    def candidates(self, text: str, error: CompileError) -> Iterator[Slip]:
        """A compile is slow, so it is spent only on an edit that leaves less of the text unreadable."""
        before = self._unreadable(text)
        return (slip for slip in super().candidates(text, error) if self._unreadable(slip.applied_to(text)) < before)

    def oddities(self, text: str) -> int:
        return len(self._builder.complaints({self._path: text}))

    def _unreadable(self, text: str) -> int:
        """In characters. One that is missing counts too."""
        root = self.syntax.parse(text)
        nodes = [root, *(each for node in nodes_of(root) if node.has_error for each in node.children)]
        return sum(1 + each.end_byte - each.start_byte for each in nodes if each.is_error or each.is_missing)

"""Find the part of a long program, such as one game of several, in which a steered run went wrong."""

from collections.abc import Collection, Sequence

from grader.checks.transcript import TracedLine
from grader.model.result import TranscriptLine
from grader.sandbox.protocol.messages import Frame


def part_at_fault(transcript: Sequence[TranscriptLine], class_files: Collection[str]) -> Frame | None:
    """The function that the program's `main`, or its menu, had called at that moment.

    It goes by where the program was at each scripted call. The declared classes have items of their own, and are
    passed over unless the program shares their file.
    """
    wrong = next((line for line in transcript if isinstance(line, TracedLine)), None)
    if wrong is None:
        return None
    stacks = {
        event: [frame for frame in reversed(stack) if frame.file not in class_files or frame.file == stack[-1].file]
        for event, stack in wrong.stacks.items()
    }
    # A check stops a run at the first call that lies beyond the part under test, so the last says nothing.
    events = [event for event in list(stacks)[:-1] if event <= wrong.event] or list(stacks)[:1]
    there = stacks[events[-1]]
    for depth, frame in enumerate(there):
        if any(stack[depth : depth + 1] != [frame] for stack in stacks.values()):
            callees = {stack[depth + 1].function for stack in stacks.values() if len(stack) > depth + 1}
            return there[depth + 1] if len(callees) > 1 and len(there) > depth + 1 else frame
    return there[-1]

"""The line in which tries wait to be graded."""

import threading

from grader.course.records import Try


class Turns:
    """Students take turns: each has one place in the line and one try under way, however many they have sent.

    Regrades have a second line, which moves only while nobody waits in the first.
    """

    def __init__(self) -> None:
        self._line: dict[str, dict[str, Try]] = {}
        """By student, in the order of their turns."""
        self._regrades: dict[str, Try] = {}
        self._under_way: dict[str, Try] = {}
        """By student."""
        self._changed = threading.Condition()

    def add(self, waiting: Try) -> None:
        with self._changed:
            if waiting.version:
                self._regrades[waiting.id] = waiting
            else:
                self._line.setdefault(waiting.student, {})[waiting.id] = waiting
            self._changed.notify()

    def take(self) -> Try:
        """Waits for one. Call `finish` when it is graded."""
        with self._changed:
            while (taken := self._next()) is None:
                self._changed.wait()
            self._under_way[taken.student] = taken
            return taken

    def _next(self) -> Try | None:
        for student, own in self._line.items():
            if student not in self._under_way:
                newest = max(own.values(), key=lambda each: each.arrived)  # It is the one that they wait for.
                del own[newest.id]
                if not own:
                    del self._line[student]
                return newest
        free = next((each for each in self._regrades.values() if each.student not in self._under_way), None)
        return free and self._regrades.pop(free.id)

    def finish(self, taken: Try) -> None:
        with self._changed:
            del self._under_way[taken.student]
            if taken.student in self._line:
                self._line[taken.student] = self._line.pop(taken.student)
            self._changed.notify()

    def ahead_of(self, student: str) -> int:
        """How many other students have their turn first."""
        with self._changed:
            return list(self._line).index(student) if student in self._line else 0

    def regrades_left(self, assignment: str) -> int:
        with self._changed:
            everything = [*self._regrades.values(), *self._under_way.values()]
        return sum(bool(each.version) and each.assignment == assignment for each in everything)

    def is_idle(self) -> bool:
        with self._changed:
            return not (self._line or self._regrades or self._under_way)

"""Serve the marking page to a course's staff. All who mark one assignment share one copy of its class."""

import threading
from pathlib import Path

from flask import abort, url_for

from grader.classroom.folder import ClassFolder
from grader.classroom.review.mounting import marking_page
from grader.classroom.review.state import ReviewState
from grader.classroom.review.view import MarkerView
from grader.course.settings import Offering
from grader.course.web.access import admit, course, offering_called, running, visitor

PREFIX = "/staff/assignments/<assignment>/marking/<any(all, own):share>"
_states: dict[Path, ReviewState] = {}
_opening = threading.Lock()


def own_part() -> tuple[int, int]:
    """Which of how many parts of the class is the visitor's. The markers share it, and instructors have it all."""
    markers = course().markers
    return (markers.index(visitor().id) + 1, len(markers)) if visitor().id in markers else (1, 1)


def _state_of(offering: Offering) -> ReviewState:
    with _opening:
        if offering.results not in _states:
            if ClassFolder(offering.results).last_run() is None:
                abort(404, "No work has been graded yet, so there is nothing to mark.")
            _states[offering.results] = ReviewState(offering.results, on_wait=lambda: None)
            _states[offering.results].publisher.start()
        return _states[offering.results]


def _view(assignment: str, share: str) -> MarkerView:
    admit(staff=True)
    offering = offering_called(assignment)
    running().chores.catch_up(offering)
    part = own_part() if share == "own" else (1, 1)
    return MarkerView(_state_of(offering), visitor().name, part, course_page=url_for("staff.home"))


blueprint = marking_page(_view)

"""Render the course's templates, in the reports' Jinja environment, which escapes every value."""

from pathlib import Path
from typing import Any

from flask import g, url_for

from grader.course.web.access import course
from grader.report import html
from grader.report.text import counted

_TEMPLATES = Path(__file__).with_name("templates")
"""Our `base.html` takes the place of the reports' own, so a report appears inside the course's frame."""


def render(template: str, **values: Any) -> str:
    shared = {"course": course(), "visitor": g.get("visitor"), "url_for": url_for, "counted": counted}
    return html.environment_with(_TEMPLATES).get_template(template).render(shared | values)

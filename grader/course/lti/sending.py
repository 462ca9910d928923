"""Put grades into one column of the platform's gradebook."""

import json
from datetime import UTC, datetime
from typing import Any

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade as Score
from pylti1p3.lineitem import LineItem
from pylti1p3.service_connector import ServiceConnector

from grader.course.grades import Grade
from grader.course.lti.registration import PlatformSession, tool_configuration
from grader.course.records import Records
from grader.course.settings import LtiSettings, Offering

_OF_ONE_STUDENT = (400, 404, 409, 412, 422)
"""With these statuses, the platform may well take the next student's grade."""


class _Connector(ServiceConnector):
    """Its access token serves for one round of sending, so a token that the platform has dropped is not used again."""

    _token: str | None = None

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._token

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._token = access_token


def send_grades(
    settings: LtiSettings, records: Records, offering: Offering, service: str, grades: dict[str, tuple[Grade, str]]
) -> str:
    """`grades` has, by student, the grade and what to note once it is sent. Returns why some were not, if so."""
    accounts, refused = records.platform_users(), []
    registration = tool_configuration(settings, records).find_registration(settings.issuer)
    with PlatformSession() as session:
        endpoint: Any = json.loads(service)
        gradebook = AssignmentsGradesService(_Connector(registration, session), endpoint)
        try:
            column = None if "lineitem" in endpoint else gradebook.find_or_create_lineitem(_column(offering))
            for student, (grade, note) in grades.items():
                try:
                    gradebook.put_grade(_score(accounts[student], grade), column)
                except LtiServiceException as error:
                    if error.response.status_code not in _OF_ONE_STUDENT or error.response.url == settings.token_url:
                        raise
                    refused.append(f"{student} ({error.response.status_code})")
                else:
                    records.keep_sent_grade(offering.id, student, note)
        except (LtiException, OSError) as error:  # The errors of requests are OSErrors.
            return str(error)
    return f"It refused those of {', '.join(refused[:20])}{', and more' if refused[20:] else ''}." if refused else ""


def _column(offering: Offering) -> LineItem:
    items = offering.assignment.items
    column = LineItem().set_tag(f"propgrade-{offering.id}").set_label(offering.assignment.title)
    return column.set_score_maximum(round(sum(item.points for item in items if not item.extra_credit), 2))


def _score(account: str, grade: Grade) -> Score:
    score = Score().set_user_id(account).set_score_given(grade.total).set_score_maximum(grade.out_of)
    score.set_timestamp(datetime.now(UTC).isoformat(timespec="milliseconds"))
    return score.set_activity_progress("Completed").set_grading_progress("FullyGraded")

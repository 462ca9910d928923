"""Check a launch from the platform, and find out which student it brings.

pylti1p3 checks the state, the signature, the client and the deployment. We add that a nonce serves once, that the
launch is from this very course, and that an account on the platform stays with one student of the roster.
"""

import json
import threading
import time
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from flask import Response, abort
from pylti1p3.contrib.flask.message_launch import FlaskMessageLaunch
from pylti1p3.contrib.flask.oidc_login import FlaskOIDCLogin
from pylti1p3.contrib.flask.request import FlaskRequest
from pylti1p3.exception import LtiException, LtiKeyException, OIDCException, ToolConfException
from pylti1p3.launch_data_storage.base import LaunchDataStorage

from grader.course.lti.registration import PlatformSession, tool_configuration
from grader.course.records import Records
from grader.course.settings import Course, LtiSettings
from grader.model.wording import cut

_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_GRADE_SERVICE = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_STAFF_ROLES = ("membership#Instructor", "membership#Administrator", "membership#ContentDeveloper")
LIFE_SECONDS = 300
MOST_REMEMBERED = 50_000


class _Memory(LaunchDataStorage[Any]):
    """Keeps the values whose keys start with a prefix, for some minutes. Checking for one uses it up."""

    def __init__(self, prefix: str) -> None:
        self._wanted = prefix
        self._values: dict[str, tuple[float, Any]] = {}
        self._lock = threading.Lock()

    def get_session_cookie_name(self) -> None:
        """The cookie with the state already ties a launch to its browser."""

    def can_set_keys_expiration(self) -> bool:
        return False

    def set_value(self, key: str, value: Any, exp: int | None = None) -> None:
        with self._lock:
            if key.startswith(self._wanted):
                self._values[key] = time.monotonic() + LIFE_SECONDS, value
            if len(self._values) > MOST_REMEMBERED:
                del self._values[next(iter(self._values))]

    def get_value(self, key: str) -> Any:
        until, value = self._values.get(key, (0, None))
        return value if time.monotonic() < until else None

    def check_value(self, key: str) -> bool:
        with self._lock:
            return time.monotonic() < self._values.pop(key, (0, None))[0]

    def clear(self) -> None:
        with self._lock:
            self._values.clear()


_nonces, _platform_keys = _Memory("lti1p3-nonce-"), _Memory("key-set-url-")


class Arrival(NamedTuple):
    """Whom a launch brings, and to what."""

    student: str | None
    """None for the platform's staff, who have links of their own."""
    assignment: str | None


def _request(is_https: bool) -> Any:
    return FlaskRequest(request_is_secure=is_https)  # type: ignore[no-untyped-call]


def begin_login(settings: LtiSettings, records: Records, launch_url: str, is_https: bool) -> Response:
    login = FlaskOIDCLogin(_request(is_https), tool_configuration(settings, records), launch_data_storage=_nonces)
    try:
        response: Response = login.redirect(launch_url)
    except (OIDCException, ToolConfException) as error:
        abort(403, f"This does not come from the platform that the course is connected to. {cut(str(error), 200)}")
    return response


def _claims(settings: LtiSettings, records: Records, is_https: bool) -> Any:
    with PlatformSession() as session:
        configuration = tool_configuration(settings, records)
        launch = FlaskMessageLaunch(
            _request(is_https), configuration, launch_data_storage=_nonces, requests_session=session
        )
        launch.set_public_key_caching(_platform_keys)
        # The library compares the audience itself, and the platform's clock may be a little ahead of ours.
        launch.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp", "sub"]})
        try:
            launch.validate()
        except (LtiException, ToolConfException, LookupError, TypeError, AttributeError) as error:
            if isinstance(error, LtiKeyException | LookupError):
                _platform_keys.clear()  # The platform may have a new key.
            reason = (
                cut(str(error), 200).rstrip(".")
                if isinstance(error, LtiException | ToolConfException)
                else "It is malformed"
            )
            abort(403, f"The platform's message was refused: {reason}. Open the link on the platform again.")
    if not launch.is_resource_launch():
        abort(403, "This course takes only plain links from the platform. Add it as an external tool, by its address.")
    return launch.get_launch_data()


def arrive(course: Course, settings: LtiSettings, records: Records, is_https: bool) -> Arrival:
    """Raises an HTTP error for a launch that is refused."""
    claims = _claims(settings, records, is_https)
    context = str((claims.get(_CLAIM + "context") or {}).get("id", ""))
    if not settings.context or context != settings.context:
        abort(
            403,
            "This link is in a course on the platform that is not connected to this one. To connect it, the instructor"
            f" puts context = {json.dumps(context)} under [lti] in course.toml.",
        )
    assignment = _assignment(course, claims)
    student = _student(course, settings, records, claims)
    _note_where_grades_go(records, claims.get(_GRADE_SERVICE) or {}, assignment)
    return Arrival(student, assignment)


def _assignment(course: Course, claims: Any) -> str | None:
    in_the_address = parse_qs(urlsplit(claims.get(_CLAIM + "target_link_uri", "")).query).get("assignment", [None])[0]
    named: str | None = (claims.get(_CLAIM + "custom") or {}).get("assignment") or in_the_address
    if named and named not in course.offerings:
        abort(404, f'This link is for the assignment "{cut(named, 60)}", which the course does not have.')
    return named


def _student(course: Course, settings: LtiSettings, records: Records, claims: Any) -> str | None:
    roles, subject = claims.get(_CLAIM + "roles") or (), str(claims["sub"])
    if any(role.endswith(_STAFF_ROLES) for role in roles):
        return None
    accounts = records.platform_users()
    if known := next((student for student, own in accounts.items() if own == subject), None):
        return known if known in course.students else abort(403, "You are no longer on this course's roster.")
    given = {
        "sourcedid": (claims.get(_CLAIM + "lis") or {}).get("person_sourcedid"),
        "email": claims.get("email"),
        "username": (claims.get(_CLAIM + "ext") or {}).get("user_username") or claims.get("preferred_username"),
        "sub": subject,
    }[settings.match]
    if not given:
        abort(
            403,
            f"The platform did not send your {settings.match}, by which the roster knows you. Tell your instructor.",
        )
    wanted = str(given).casefold()
    found = [
        each for each, enrolled in course.students.items() if wanted in map(str.casefold, (each, *enrolled.other_ids))
    ]
    if len(found) != 1:
        how = "several students" if found else "nobody"
        abort(403, f'The roster has {how} with the {settings.match} "{cut(str(given), 100)}". Tell your instructor.')
    records.keep_platform_user(found[0], subject)
    if records.platform_users()[found[0]] != subject:
        abort(403, "Another account on the platform has come here as this student. Tell your instructor.")
    return found[0]


def _note_where_grades_go(records: Records, service: Any, assignment: str | None) -> None:
    if service.get("lineitems"):
        records.keep_setting(
            "lti columns", json.dumps({"scope": service.get("scope", []), "lineitems": service["lineitems"]})
        )
    if assignment and service.get("lineitem"):
        column = json.dumps({"scope": service.get("scope", []), "lineitem": service["lineitem"]})
        records.keep_setting(f"lti column {assignment}", column)

"""What `course.toml` says, with the roster and the assignments that it names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from grader.assignment.files import files_of
from grader.assignment.load import built_in, find_assignment, load_assignment, template_folder, with_policy
from grader.assignment.toml import TomlFile, key
from grader.course.roster import read_students
from grader.grading.judge.blank import digests
from grader.grading.pool import Setup
from grader.model import storage
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.spec import Assignment, Policy
from grader.model.storage import digest
from grader.model.times import parse_time, stored_time
from grader.model.wording import nearest

FORMAT = 1
NAME = "course.toml"
RESULTS = "results"
Stamp = tuple[object, ...]
"""Changes whenever one of some files does."""
_Text = Annotated[str, Meta(min_length=1, max_length=500)]


class LtiSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The learning platform from which students arrive."""

    issuer: _Text
    client_id: _Text
    deployments: tuple[_Text, ...]
    login_url: _Text
    token_url: _Text
    keys_url: _Text
    token_audience: str = ""
    context: str = ""
    """The platform's id for this course. One registration often serves a whole institution."""
    match: Literal["sourcedid", "email", "username", "sub"] = "sourcedid"
    """Which of a student's ids on the platform the roster has."""


class _Schedule(Struct, forbid_unknown_fields=True, kw_only=True):
    path: _Text
    opens: Any = None
    closes: Any = None
    tries_per_hour: Annotated[int, Meta(ge=1)] | None = None
    counts: Literal["last", "best"] = "last"


_AssignmentTable: Any = msgspec.defstruct(
    "AssignmentTable",
    [(field.name, field.type, None) for field in msgspec.structs.fields(Policy)],
    bases=(_Schedule,),
    kw_only=True,
)


class _CourseFile(Struct, forbid_unknown_fields=True, kw_only=True):
    format: int
    title: _Text
    roster: _Text = "roster.csv"
    url: str = ""
    late_days: Annotated[int, Meta(ge=0, le=365)] = 0
    instructors: Annotated[tuple[_Text, ...], Meta(min_length=1)] = ("Instructor",)
    markers: tuple[_Text, ...] = ()
    assignments: list[_AssignmentTable] = []
    lti: LtiSettings | None = None


@dataclass(frozen=True)
class Offering:
    """An assignment as a course offers it."""

    assignment: Assignment
    """With the course's policy."""
    stamp: Stamp
    """Of its files, from just before they were read."""
    results: Path
    """Its folder of results."""
    opens: datetime | None
    closes: datetime | None
    tries_per_hour: int | None
    counts: Literal["last", "best"]

    @property
    def id(self) -> str:
        return self.assignment.id

    @property
    def policy(self) -> Policy:
        return self.assignment.policy

    @property
    def due(self) -> datetime | None:
        return stored_time(self.policy.due)

    @property
    def setup(self) -> Setup:
        return Setup(self.assignment, must_confine=True)

    @cached_property
    def version(self) -> str:
        """Changes with all that decides what the checks find."""
        return digest([msgspec.json.encode(digests(self.assignment, ""))])[:16]

    def was_edited(self) -> bool:
        return _stamp_of_assignment(self.assignment) != self.stamp


@dataclass(frozen=True)
class Course:
    """A course's folder, loaded."""

    folder: Path
    title: str
    url: str
    """At which students reach it, with no slash at the end. Empty if the file does not say."""
    late_days: int
    roster: Path
    students: dict[str, Enrolled]
    instructors: tuple[str, ...]
    markers: tuple[str, ...]
    offerings: dict[str, Offering]
    lti: LtiSettings | None

    @property
    def staff(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.instructors, *self.markers)))

    def offering_of(self, name: str) -> Offering:
        """`name` is an assignment's id, or its folder."""
        if name in self.offerings:
            return self.offerings[name]
        with suppress(InputError):
            folder = find_assignment(name)
            for offering in self.offerings.values():
                if offering.assignment.folder == folder:
                    return offering
        raise InputError(f'{self.folder / NAME} has no assignment "{name}". {nearest(name, self.offerings)}')


def is_a_course(folder: Path) -> bool:
    return (folder / NAME).is_file()


def stamp_of(paths: Iterable[Path]) -> Stamp:
    found = []
    for path in paths:
        with suppress(OSError):  # Loading the course says what is wrong with such a path.
            found.append((path, storage.stamp(path)))
    return tuple(found)


def _stamp_of_assignment(assignment: Assignment) -> Stamp:
    template = template_folder(assignment)
    beside = [] if template.is_relative_to(assignment.folder) else files_of(template)
    return stamp_of([*files_of(assignment.folder), *beside])


def load_course(folder: Path) -> Course:
    if not is_a_course(folder):
        raise InputError(f"{folder} has no {NAME}. To make a course there, run grader serve on it.")
    toml, folder = TomlFile(folder / NAME), folder.resolve()
    file = toml.convert(_CourseFile, FORMAT)
    offerings: dict[str, Offering] = {}
    for number, table in enumerate(file.assignments, 1):
        offering = _offering(toml, table, [r"^[ \t]*\[\[assignments\]\]"] * number, folder)
        if offerings.setdefault(offering.id, offering) is not offering:
            problem = f'Two assignments have the id "{offering.id}". Give each its own, in its assignment.toml.'
            raise toml.error(problem, *[key("path")] * number)
    if not (roster := folder / Path(file.roster).expanduser()).is_file():
        raise toml.error(f"There is no roster at {roster}. It needs the headings id and name.", key("roster"))
    for name in ("login_url", "token_url", "keys_url") if file.lti else ():
        if not re.match(r"https://|http://(localhost|127\.0\.0\.1)[:/]", getattr(file.lti, name)):
            raise toml.error(f"{name} must start with https://.", key(name))
    return Course(
        folder=folder,
        title=file.title,
        url=_url(toml, file.url),
        late_days=file.late_days,
        roster=roster.resolve(),
        students=read_students(roster),
        instructors=file.instructors,
        markers=file.markers,
        offerings=offerings,
        lti=file.lti,
    )


def _url(toml: TomlFile, text: str) -> str:
    """As a browser writes an origin."""
    if not text:
        return ""
    if not re.fullmatch(r"(?i)https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", text):
        raise toml.error('url must be an address with no path, such as "https://cs1.example.edu".', key("url"))
    parts = urlsplit(text.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def _offering(toml: TomlFile, table: Any, place: list[str], folder: Path) -> Offering:
    def time(name: str) -> datetime | None:
        try:
            return parse_time(getattr(table, name))
        except InputError as error:
            raise toml.error(str(error), *place, key(name)) from None

    opens, _, closes = time("opens"), time("due"), time("closes")
    stated, stamp = _assignment(toml, table.path, place, folder)
    policy = {name: getattr(table, name) for name in Policy.__struct_fields__}
    try:
        assignment = with_policy(stated, **policy | {"extensions": stated.policy.extensions | (table.extensions or {})})
    except InputError as error:
        raise toml.error(str(error), *place, key("extensions")) from None
    if opens and opens.second == 59:  # A time without seconds was read as the end of its minute.
        opens = opens.replace(second=0)
    times = {"opens": opens, "due": stored_time(assignment.policy.due), "closes": closes}
    given = [(name, time) for name, time in times.items() if time]
    for (first, earlier), (second, later) in pairwise(given):
        if later < earlier:
            raise toml.error(f'In {assignment.id}, "{second}" is before "{first}". Check both dates.', *place)
    results = folder / RESULTS / assignment.id
    return Offering(assignment, stamp, results, opens, closes, table.tries_per_hour, table.counts)


_loaded: dict[Path, tuple[Assignment, Stamp]] = {}
"""A server reads the course again after each edit, and most assignments are then as they were."""


def _assignment(toml: TomlFile, path: str, place: list[str], folder: Path) -> tuple[Assignment, Stamp]:
    own = folder / Path(path).expanduser()
    try:
        found = find_assignment(path if path in built_in() and not (own / "assignment.toml").is_file() else own)
    except InputError as error:
        raise toml.error(str(error), *place, key("path")) from None
    if found == folder:
        raise toml.error("An assignment needs a folder of its own, not that of the course.", *place, key("path"))
    known = _loaded.get(found)
    if known is None or _stamp_of_assignment(known[0]) != known[1]:
        stamp = _stamp_of_assignment(known[0] if known else load_assignment(found))
        known = _loaded[found] = load_assignment(found), stamp
    return known

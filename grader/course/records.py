"""All that a course must not lose, in one SQLite file: links, uploads, results and releases.

Each write is a transaction that is on the disk when it returns, so an upload and its time are stored together or not at
all. The marks are not here. They stay in each assignment's folder of results.
"""

import secrets
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from grader.model.errors import InputError
from grader.model.result import Result

PRIVATE = ".propgrade"
NAME = "course.db"
SCHEMA = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE links (token TEXT PRIMARY KEY, person TEXT NOT NULL, staff INTEGER NOT NULL, UNIQUE (person, staff));
    CREATE TABLE tries (
        id TEXT PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL, arrived TEXT NOT NULL,
        size INTEGER NOT NULL, version TEXT NOT NULL DEFAULT '', faults INTEGER NOT NULL DEFAULT 0,
        is_free INTEGER NOT NULL DEFAULT 0, is_published INTEGER NOT NULL DEFAULT 0,
        is_counted INTEGER NOT NULL DEFAULT 0, is_chosen INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX tries_by_student ON tries (student, arrived);
    CREATE TABLE uploads (try TEXT PRIMARY KEY REFERENCES tries, zip BLOB NOT NULL);
    CREATE TABLE results (try TEXT PRIMARY KEY REFERENCES tries, deflated_json BLOB NOT NULL);
    CREATE TABLE releases (assignment TEXT PRIMARY KEY, at TEXT NOT NULL);
    CREATE TABLE moves (
        assignment TEXT NOT NULL, at TEXT NOT NULL, student TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL
    );
    CREATE TABLE platform_users (student TEXT PRIMARY KEY, subject TEXT NOT NULL);
    CREATE TABLE sent_grades (
        assignment TEXT NOT NULL, student TEXT NOT NULL, grade TEXT NOT NULL, PRIMARY KEY (assignment, student)
    )
    """,
)
"""Each script leads from one version to the next, and `user_version` counts those that have run. Only add to them."""


class Try(NamedTuple):
    """One upload of a student's."""

    id: str
    assignment: str
    student: str
    arrived: datetime
    size: int
    version: str = ""
    """Of the assignment that it was graded with. Empty until then."""
    faults: int = 0
    """How many gradings in a row have ended in a fault of the grader."""
    is_free: bool = False
    """It has met such a fault, so it does not use up a try of the hour."""
    is_published: bool = False
    """The folder of results has taken it into account."""
    is_counted: bool = False
    """It is the one in that folder. Where the best try counts, this is a secret until the release."""
    is_chosen: bool = False
    """The instructor said that it counts. That lasts until the student's next try."""


class Move(NamedTuple):
    """A total that a regrade changed."""

    at: datetime
    student: str
    old: str
    new: str


def _text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="microseconds")


def _new_token() -> str:
    return "pg" + secrets.token_hex(16)  # With the letters, no spreadsheet takes it for a number.


class Records:
    """The database of a course's folder. Threads may share one, and several processes may have it open."""

    def __init__(self, course: Path) -> None:
        self.path = course / PRIVATE / NAME
        self.path.parent.mkdir(exist_ok=True)
        self.path.parent.chmod(0o700)  # Each time, since unpacking a backup loses it.
        self._own, self._lock = threading.local(), threading.Lock()
        try:
            self._upgrade()
        except sqlite3.DatabaseError as error:
            mend = "Is the disk full?" if isinstance(error, sqlite3.OperationalError) else "Restore it from a backup."
            raise InputError(f"{self.path} cannot be opened: {error}. {mend}") from None

    def _upgrade(self) -> None:
        def version() -> int:
            found: int = self._rows("PRAGMA user_version")[0][0]
            return found

        if version() > len(SCHEMA):
            raise InputError(f"{self.path} was written by a newer propgrade. Upgrade to use it.")
        self._rows("PRAGMA journal_mode = WAL")  # Readers then never wait for a write.
        if version() < len(SCHEMA):
            with self._writing() as database:
                for statement in (each for script in SCHEMA[version() :] for each in script.split(";")):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {len(SCHEMA)}")

    @property
    def _database(self) -> sqlite3.Connection:
        if not hasattr(self._own, "database"):
            self._own.database = sqlite3.connect(self.path, timeout=30, isolation_level=None)
            self._own.database.execute("PRAGMA synchronous = FULL")
        database: sqlite3.Connection = self._own.database
        return database

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database as database:  # SQLite's own way of waiting is to sleep.
            database.execute("BEGIN IMMEDIATE")
            yield database

    def _write(self, statement: str, *values: object) -> None:
        with self._writing() as database:
            database.execute(statement, values)

    def copy_to(self, path: Path) -> None:
        """As it is at one moment, even while others write."""
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def setting(self, name: str) -> str:
        return next((value for (value,) in self._rows("SELECT value FROM settings WHERE name = ?", name)), "")

    def keep_setting(self, name: str, value: str) -> None:
        if self.setting(name) != value:
            self._write("REPLACE INTO settings VALUES (?, ?)", name, value)

    def secret(self, name: str, make: Callable[[], str] = _new_token) -> str:
        """A setting that is made once."""
        if not self.setting(name):
            self._write("INSERT OR IGNORE INTO settings VALUES (?, ?)", name, make())
        return self.setting(name)

    def tokens(self, people: Iterable[str], staff: bool = False) -> dict[str, str]:
        """The secret part of each person's link. Whoever has none is given one."""
        people, query = list(people), "SELECT person, token FROM links WHERE staff = ?"
        if new := set(people) - dict(self._rows(query, staff)).keys():
            with self._writing() as database:
                rows = [(_new_token(), person, staff) for person in new]
                database.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", rows)
        known = dict(self._rows(query, staff))
        return {person: known[person] for person in people}

    def token(self, person: str, staff: bool = False) -> str:
        found = self._rows("SELECT token FROM links WHERE person = ? AND staff = ?", person, staff)
        return str(found[0][0]) if found else self.tokens([person], staff)[person]

    def holder(self, token: str) -> tuple[str, bool] | None:
        """Whose link it is, and whether they are of the staff."""
        found = self._rows("SELECT person, staff FROM links WHERE token = ?", token) if token.isascii() else []
        return (found[0][0], bool(found[0][1])) if found else None

    def replace_token(self, person: str, staff: bool = False) -> None:
        """A student is also parted from their account on the platform, until they next come from there."""
        with self._writing() as database:
            database.execute("REPLACE INTO links VALUES (?, ?, ?)", (_new_token(), person, staff))
            if not staff:
                database.execute("DELETE FROM platform_users WHERE student = ?", (person,))
                database.execute("DELETE FROM sent_grades WHERE student = ?", (person,))

    def add_try(self, assignment: str, student: str, arrived: datetime, content: bytes) -> Try:
        new = Try(secrets.token_hex(8), assignment, student, arrived, len(content))
        with self._writing() as database:
            self._choose(database, assignment, student, "")
            database.execute(
                "INSERT INTO tries (id, assignment, student, arrived, size) VALUES (?, ?, ?, ?, ?)",
                (new.id, assignment, student, _text(arrived), new.size),
            )
            database.execute("INSERT INTO uploads VALUES (?, ?)", (new.id, content))
        return new

    def tries_of(self, student: str) -> list[Try]:
        """At every assignment, the earliest first."""
        return self._tries("student = ?", student)

    def find_try(self, try_id: str) -> Try | None:
        return next(iter(self._tries("id = ?", try_id)), None)

    def _tries(self, condition: str, value: str) -> list[Try]:
        rows = self._rows(
            f"SELECT {', '.join(Try._fields)} FROM tries WHERE {condition} ORDER BY arrived, rowid", value
        )
        return [Try._make((*row[:3], datetime.fromisoformat(row[3]), *row[4:])) for row in rows]

    def choose(self, assignment: str, student: str, try_id: str) -> None:
        """With no id, the course's rule decides again."""
        with self._writing() as database:
            self._choose(database, assignment, student, try_id)

    @staticmethod
    def _choose(database: sqlite3.Connection, assignment: str, student: str, try_id: str) -> None:
        database.execute(
            "UPDATE tries SET is_chosen = (id = :id), is_published = 0"
            " WHERE student = :student AND assignment = :assignment AND is_chosen != (id = :id)",
            {"id": try_id, "student": student, "assignment": assignment},
        )

    def upload(self, try_id: str) -> bytes:
        return bytes(self._rows("SELECT zip FROM uploads WHERE try = ?", try_id)[0][0])

    def result(self, try_id: str) -> Result | None:
        """What the checks found, hidden ones too, before lateness or any mark."""
        found = self._rows("SELECT deflated_json FROM results WHERE try = ?", try_id)
        return Result.from_json(zlib.decompress(found[0][0])) if found else None

    def keep_result(self, try_id: str, version: str, result: Result) -> None:
        broke = any(item.status == "error" for item in result.items)
        content = zlib.compress(msgspec.json.encode(result), 1)
        with self._writing() as database:
            database.execute("REPLACE INTO results VALUES (?, ?)", (try_id, content))
            database.execute(
                "UPDATE tries SET version = :version, faults = (faults + 1) * :broke, is_free = is_free OR :broke"
                " WHERE id = :id",
                {"version": version, "broke": broke, "id": try_id},
            )

    def releases(self) -> dict[str, datetime]:
        return {assignment: datetime.fromisoformat(at) for assignment, at in self._rows("SELECT * FROM releases")}

    def release(self, assignment: str, at: datetime | None) -> None:
        """With no time, the release is taken back."""
        if at:
            self._write("INSERT OR IGNORE INTO releases VALUES (?, ?)", assignment, _text(at))
        else:
            self._write("DELETE FROM releases WHERE assignment = ?", assignment)

    def note_published(self, assignment: str, tries: Iterable[Try], counted: set[str], moves: Iterable[Move]) -> None:
        """`tries` were taken into account, and `counted` has the ids of those that count."""
        with self._writing() as database:
            # A try that was chosen meanwhile has yet to be published as such.
            database.executemany(
                "UPDATE tries SET is_published = 1, is_counted = ? WHERE id = ? AND is_chosen = ?",
                [(each.id in counted, each.id, each.is_chosen) for each in tries],
            )
            rows = [(assignment, _text(move.at), move.student, move.old, move.new) for move in moves]
            database.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", rows)

    def moves(self, assignment: str) -> list[Move]:
        """Those of the latest regrade first."""
        query = "SELECT at, student, old, new FROM moves WHERE assignment = ? ORDER BY at DESC, rowid"
        return [Move(datetime.fromisoformat(at), *rest) for at, *rest in self._rows(query, assignment)]

    def platform_users(self) -> dict[str, str]:
        """By student, their id on the learning platform."""
        return dict(self._rows("SELECT student, subject FROM platform_users"))

    def keep_platform_user(self, student: str, subject: str) -> None:
        self._write("INSERT OR IGNORE INTO platform_users VALUES (?, ?)", student, subject)

    def sent_grades(self, assignment: str) -> dict[str, str]:
        """By student, what the platform was last sent."""
        return dict(self._rows("SELECT student, grade FROM sent_grades WHERE assignment = ?", assignment))

    def keep_sent_grade(self, assignment: str, student: str, grade: str) -> None:
        self._write("REPLACE INTO sent_grades VALUES (?, ?, ?)", assignment, student, grade)

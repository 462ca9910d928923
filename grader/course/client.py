"""A student's end of the API, for `grader submit`. It needs nothing that a handout leaves out."""

import http.client
import json
import re
import secrets
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from grader.course.limits import MAX_UPLOAD_FILES, MAX_UPLOAD_MB, TOO_LARGE
from grader.grading.uploads.entries import MEGABYTE, Entry, file_entry, folder_entries
from grader.model.errors import InputError

SECONDS = 90


class Unreachable(InputError):
    """The server did not answer. It may be restarting."""


class UnknownLink(InputError):
    """The link is malformed, or has been replaced."""


def files_to_send(paths: Sequence[Path]) -> list[Entry]:
    """Without hidden files and what tools leave behind."""
    entries = [entry for path in paths for entry in _entries(path, len(paths) > 1) if not entry.is_folder]
    if refusal := next((entry.refusal for entry in entries if entry.refusal), ""):
        raise InputError(refusal)
    if not entries:
        raise InputError(f"{paths[0]} has no files to hand in.")
    if len(entries) > MAX_UPLOAD_FILES or sum(entry.size for entry in entries) > MAX_UPLOAD_MB * MEGABYTE:
        raise InputError(TOO_LARGE)
    return entries


def _entries(path: Path, is_one_of_several: bool) -> Iterator[Entry]:
    if path.is_dir():
        yield from folder_entries(path, f"{path.resolve().name}/" if is_one_of_several else "")
    elif path.is_file():
        yield file_entry(path, path.name)
    else:
        raise InputError(f"There is no file or folder at {path}.")


class CourseClient:
    """Asks a course's server as the student whose link it has."""

    def __init__(self, link: str) -> None:
        found = re.fullmatch(r"(https?://[\w.:\[\]-]+)/enter#(\w+)", link.strip(" \t\r\n<>\"'"), re.ASCII)
        if not found:
            raise UnknownLink("That is not a personal link. Copy the whole of yours, with what follows the #.")
        self.link, self.address, self._token = found[0], found[1], found[2]
        is_here = urlsplit(self.address).hostname in ("127.0.0.1", "localhost", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_here else None))

    def assignments(self) -> Any:
        return self._ask("assignments")["assignments"]

    def submission(self, try_id: str) -> Any:
        return self._ask(f"submissions/{try_id}")

    def submit(self, assignment: str, files: Sequence[Entry]) -> Any:
        boundary, body = secrets.token_hex(16), b""
        for file in files:
            head = (
                f"--{boundary}\r\nContent-Disposition: form-data; name=files; filename*=UTF-8''{quote(file.path, '')}"
            )
            body += head.encode() + b"\r\n\r\n" + file.read() + b"\r\n"
        body += f"--{boundary}--\r\n".encode()
        kind = f"multipart/form-data; boundary={boundary}"
        return self._ask(f"assignments/{quote(assignment, '')}/submissions", body, {"Content-Type": kind})

    def _ask(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Any:
        request = urllib.request.Request(f"{self.address}/api/{path}", body, headers or {})
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(request, timeout=SECONDS) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as refusal:
            if refusal.code == 401:
                raise UnknownLink("That link does not work. Ask your instructor for a new one.") from None
            if refusal.headers.get_content_type() == "application/json":
                raise InputError(json.load(refusal).get("error", refusal.reason)) from None
            if refusal.code == 413:
                raise InputError(TOO_LARGE) from None
            raise Unreachable(f"{self.address} answered with {refusal.code} {refusal.reason}.") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Unreachable(f"No course answers at {self.address}: {getattr(error, 'reason', error)}.") from None

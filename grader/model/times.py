"""Due times, which always carry a zone."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from grader.model.errors import InputError

_EXAMPLES = '"2031-02-14 23:59 America/New_York" or "2031-02-14T23:59-05:00"'


def parse_time(value: object) -> datetime | None:
    if value is None or (isinstance(value, datetime) and value.tzinfo):
        return value
    text, zone = str(value).strip(), None
    if named := re.fullmatch(r"(.*\d) +([A-Za-z][\w/+-]*)", text):
        try:
            text, zone = named[1], ZoneInfo(named[2])
        except (KeyError, ValueError, OSError):
            raise InputError(f'There is no time zone "{named[2]}". Write a time as {_EXAMPLES}.') from None
    try:
        time = datetime.fromisoformat(re.sub(r" +(?=[+-]\d)", "", text))
    except ValueError:
        time = None
    if time is None or ":" not in text or not (zone or time.tzinfo):
        raise InputError(f'"{value}" is not a date with a time and a zone. Write it as {_EXAMPLES}.')
    return time.replace(tzinfo=zone) if zone else time

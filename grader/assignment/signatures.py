"""Read member declarations, which are written as in Java."""

import re
from typing import Literal

from grader.model.spec import Member, Parameter

_TYPE = r"\w+(?:<[\w\s,<>\[\]]+>)?(?:\[\])*"
_PARAMETER = re.compile(rf"\s*({_TYPE})\s+([A-Za-z_]\w*)\s*(?:,|$)")
_METHOD = re.compile(rf"(static\s+)?({_TYPE})\s+([A-Za-z_]\w*)\s*\((.*)\)")
_EXAMPLES = {"field": "int[] scores", "method": "int total(int[] scores)", "constructor": "{owner}(int size)"}


def parse_member(owner: str, kind: Literal["constructor", "method", "field"], text: str) -> Member:
    """Raises ValueError, with the likely mend, if `text` is not a declaration."""
    text = text.strip().removeprefix("public ").removeprefix("private ").rstrip(";")
    text = re.sub(r"(?<=\))\s*throws\s[\w\s,]+$", "", text)
    if kind == "field" and (match := _PARAMETER.fullmatch(text)):
        return Member(owner, match[2], kind, match[1])
    match = _METHOD.fullmatch(f"{owner} {text}" if kind == "constructor" else text)
    if kind != "field" and match and not _PARAMETER.sub("", match[4]).strip():
        parameters = tuple(Parameter(*parameter) for parameter in _PARAMETER.findall(match[4]))
        if (match[3] == owner) == (kind == "constructor"):
            return Member(owner, match[3], kind, match[2], parameters, static=bool(match[1]))
    example = _EXAMPLES[kind].format(owner=owner)
    raise ValueError(f'"{text}" is not a {kind}. Write it as in Java, with a type for every name: "{example}".')

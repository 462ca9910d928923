"""Read a Java file of tests into parts, and write it out again with only some of them."""

import re
from collections.abc import Collection, Iterator

from grader.languages.java.structure import TYPE_HEADER, mask, mask_keeping_literals
from grader.languages.suite_parts import UNKNOWN, Part
from grader.languages.tokens import blank
from grader.model.submission import SourceFile

_SET_UP = re.compile(r"(Before|After)\w*")
_HOOKS = {"Override", "Rule", "ClassRule", "RegisterExtension", "Parameter", "Parameters", "DataPoint", "DataPoints"}
_IDLE = {"SuppressWarnings", "SafeVarargs", "Deprecated"}
"""Any other annotation on a method may be what makes it a test."""
_NAME = re.compile(r"(\.|::)?\s*\b([^\W\d]\w*)")
_DECLARED = re.compile(r"(?:\b(?!(?:return|throw|else|new|case|yield|assert)\b)\w+>*|\]>*)\s+(\w+)\s*(?=[=;:,)])(?!==)")
_ASSIGNED = re.compile(r"(\w+)\s*(?:\[[^]]*\]\s*)*[-+*]?=(?!=)")
_FILLED = re.compile(r"(?:^|[;{}):]|->|\belse\b|\bdo\b)\s*(?:\w+\.)*(\w+)\s*\.\s*(?:add|put)(?:All)?\s*\(")


def parts_of(file: SourceFile) -> Part:
    whole = Part(file, 0, len(file.text))
    _add_members(whole, 0, len(file.text))
    return whole


def _pieces(masked: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Each declaration or statement in that span: its start, its first brace or else its end, and its end.

    It goes by the signs alone, so it also cuts Java that is newer than tree-sitter's grammar.
    """
    depth, brace, has_value = 0, 0, False
    for sign in re.compile(r"[][(){};=]").finditer(masked, start, end):
        brace = brace or (sign.start() if sign[0] == "{" and depth == 0 and not has_value else 0)
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
        has_value |= sign[0] == "=" and depth == 0
        is_over = depth == 0 and (sign[0] == ";" or (sign[0] == "}" and not has_value))
        if is_over and not _goes_on(masked, start, sign.end()):
            yield sign.end() - len(masked[start : sign.end()].lstrip()), brace or sign.end(), sign.end()
            start, brace, has_value = sign.end(), 0, False


def _goes_on(masked: str, start: int, end: int) -> bool:
    """Whether what follows that span is still a part of its statement."""
    following = re.compile(r"\s*(else|catch|finally|while)\b").match(masked, end)
    if following and following[1] == "while":
        words = re.findall(r"\w+", _flattened(masked[start:end]))
        return "do" in words and "while" not in words[words.index("do") :]
    return bool(following)


def _flattened(text: str) -> str:
    """With blanks for whatever lies inside brackets, such as the arguments of an annotation."""
    depth, letters = 0, []
    for letter in text:
        depth -= letter in ")}"
        letters.append(" " if depth else letter)
        depth += letter in "({"
    return "".join(letters)


def _add_members(outer: Part, start: int, end: int) -> None:
    masked = mask(outer.file.text)
    for first, brace, last in _pieces(masked, start, end):
        outer.add(part := Part(outer.file, first, last))
        flat = _flattened(masked[first:brace])
        annotations = set(re.findall(r"@(?:\w+\.)*(?!interface\b)(\w+)", flat)) - _IDLE
        header = re.sub(r"@(?!interface\b)[\w.]+\s*(\(\s*\))?", lambda found: blank(found[0]), flat)
        is_split, fields_declared = False, set[str]()
        if declared := TYPE_HEADER.search(header):
            part.names, part.bases = {declared[1]}, re.findall(r"\w+", header[declared.end() :])
            # The members of any other class are used in ways that their names do not show.
            is_a_stub = "implements" in part.bases and "Test" not in masked[brace:last]
            is_split = not (is_a_stub or re.search(r"\b(enum|record)\b|@interface", header))
            if is_split:
                _add_members(part, brace + 1, last - 1)
        elif outer.outer is None:  # The package, or an import.
            *_, name = re.findall(r"\w+|\*", header) or [""]
            part.is_import, part.names = True, {name}
            part.role = "hook" if name == "*" or "package" in header.split() else "effect"
        elif "(" in header.partition("=")[0] or header.strip() in ("", "static"):
            opening = header.find("(")
            name = "".join(re.findall(r"(\w+)\s*$", header[: max(opening, 0)]))
            parameters = masked[first + opening + 1 : first + header.find(")")]
            part.names = {name, f"{name}({_types_in(parameters)})"}
            is_set_up = any(map(_SET_UP.fullmatch, annotations)) or name in ("", "setUp", "tearDown", *outer.names)
            if is_set_up or annotations & _HOOKS:
                part.role = "hook"
            elif annotations or name.startswith("test"):
                part.role = "test"
            if is_split := is_set_up and brace < last:
                for inner, _, stop in _pieces(masked, brace + 1, last - 1):
                    part.add(_as_statement(Part(outer.file, inner, stop)))
        else:
            fields = re.sub(r"<[\w\s,.?<>\[\]]*>", "", header)
            # To declare `a, b` is not to use both, or whatever gives `b` its value would be kept for the sake of `a`.
            part.names = fields_declared = set(re.findall(r"(?:^|,)[^=,]*?(\w+)[][\s]*(?=[=,;])", fields))
            part.role = "hook" if annotations else "definition"
        is_a_method = "(" in "".join(part.names)
        own = _DECLARED.findall(masked[first:last]) if is_a_method else fields_declared
        _note_uses(part, brace if is_split else last, own)


def _types_in(parameters: str) -> str:
    """`final List<String> all, int... more` gives `List, int...`, as the bridge to JUnit names an overload."""
    plain = re.sub(r"@[\w.]+\s*(\(\s*\))?|\bfinal\b", "", _flattened(parameters)).replace("...", "[] ")
    while (simpler := re.sub(r"<[^<>]*>", " ", plain)) != plain:
        plain = simpler
    types = (re.sub(r"\w+\.", "", each).split() for each in plain.split(",") if each.strip())
    return ", ".join(words[0].partition("[")[0] + "..." * "".join(words).count("[") for words in types)


def _as_statement(part: Part) -> Part:
    """Of set-up. One that gives a field its value goes with that field."""
    code = mask(part.file.text)[part.start : part.end]
    receivers = re.findall(r"^(?:this\.)?([a-z]\w*|[A-Z_]+)\.\w+\(", code)
    part.names = {*_ASSIGNED.findall(code), *_FILLED.findall(_without_values(code)), *receivers}
    loop_variables = _DECLARED.findall(code) if re.match(r"(for|while)\b", code) else []
    part.names.difference_update(loop_variables)
    part.role = "effect" if part.names else "hook"
    _note_uses(part, part.end, loop_variables)
    return part


def _without_values(code: str) -> str:
    """With blanks for what is assigned. A call in there, as in `want = calculator.add(40, 1)`, fills nothing."""
    for assigned in _ASSIGNED.finditer(code):
        start, depth = assigned.end(), 0
        for sign in re.compile(r"[(){};]").finditer(code, start):
            depth += (sign[0] in "({") - (sign[0] in ")}")
            if depth < 0 or (depth == 0 and sign[0] == ";"):
                code = code[:start] + blank(code[start : sign.start()]) + code[sign.start() :]
                break
    return code


def _note_uses(part: Part, end: int, local: Collection[str]) -> None:
    """A method's own name is among them, which is how a bare @MethodSource finds its namesake."""
    text, owner, reached = part.file.text, "", 0
    for word in _NAME.finditer(mask(text), part.start, end):
        if word[1]:
            owner = owner if word.start() == reached else UNKNOWN
            part.uses.add(("" if owner in ("this", "super") else owner, word[2]))
        elif word[2] not in local:
            part.uses.add(("", word[2]))
        owner, reached = word[2], word.end()
    for literal in re.compile(r'"(?:"|\n(?="))*').finditer(mask_keeping_literals(text), part.start, end):
        string = text[literal.start() : literal.end()].strip('"')
        part.strings.add(string)
        if found := re.fullmatch(r"(?:[\w.$]*?(\w+)#)?(\w+)(\(.*\))?", string):  # As in @MethodSource.
            part.uses |= {(found[1] or UNKNOWN, found[2]), (UNKNOWN, found[1] or found[2])}


def with_only(whole: Part, kept: Collection[Part]) -> str:
    text = whole.file.text
    pieces, reached = [], 0
    for start, end in _spans_of(whole, kept):
        gap = text[reached:start]
        indent = re.sub(r"\S.*", "", gap.rpartition("\n")[2])
        pieces += ["\n" * gap.count("\n"), indent, text[start:end]]
        reached = end
    return "".join(pieces) + "\n"


def _spans_of(outer: Part, kept: Collection[Part]) -> Iterator[tuple[int, int]]:
    for part in (each for each in outer.members if each in kept):
        if part.members:
            heading = mask(part.file.text)[part.start : part.members[0].start].rstrip()
            yield part.start, part.start + len(heading)
            yield from _spans_of(part, kept)
            yield part.end - 1, part.end
        else:
            yield part.start, part.end

"""Find the classes and methods of a Java file by its braces and headers, whether or not it compiles."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.languages.tokens import blank, rewritten

_NAME = r"(?:[^\W\d]|\$)[\w$]*"
TYPE_HEADER = re.compile(rf"(?<![.\w])(?:class|interface|enum|record(?=\s+\w+\s*[(<]))\s+({_NAME})")
_NOT_A_METHOD = r"(?!(?:if|else|for|while|do|switch|case|try|catch|return|new|throw|assert|yield|this|super)\b)"
METHOD_HEADER = re.compile(
    rf"^[ \t]*(?:@\w+\s+)*{_NOT_A_METHOD}(?:"
    # Without a modifier, only the whole shape tells a header from a statement.
    r"(?:public|private|protected|static)\b(?:[^\n;=(){}]*\(|[^\n;=(){}]*\w\)|[^\n;=(){}]*\s\w+\s+\w+\s*\{)"
    r"|[\w<][\w<>\[\],.? \t]*\([\w<>\[\],.?@\s]*\)\s*(?:throws[\w\s,.]+)?\{)",
    re.MULTILINE,
)
_PACKAGE = re.compile(r"\s*package\s+([\w.\s]+?)\s*;")
_IMPORT = re.compile(r"\bimport\s+(static\s+)?(?:module\s+)?([\w$]+(?:\s*\.\s*[\w$*]+)*)\s*;")
_WORD = re.compile(rf"((?:\.|::)\s*)?(?<![\w$])({_NAME})")
_ANNOTATION = re.compile(r"@(?!interface\b)[\w.]+(\s*\((?>(?:[^();]|\((?>(?:[^();]|\([^();]*+\))*)\))*)\))?")
_STUB = re.compile(
    r"\{\s*(throw\s+new\s+UnsupportedOperationException\s*\([^;]*;|return\s*(0|null|false)?\s*;)?\s*\}\s*$"
)
_RUNS_ON = re.compile(r"\S[ \t]+\w+[ \t]*\n\s*(?=public|private|protected)")
"""A field that lacks its semicolon runs on into the next header, but is no part of that method."""


class Span(Struct, frozen=True):
    """A class or a method: from its first modifier to just past its closing brace."""

    name: str
    start: int
    brace: int
    end: int
    owner: str = ""
    public: bool = False
    stub: bool = False


class Header(Struct, frozen=True):
    """A package declaration or an import. The name of an import may end in `.*`."""

    name: str
    start: int
    end: int
    static: bool = False


class Word(NamedTuple):
    """An identifier or a keyword, but not in an import, nor the name in the header of a class or a method."""

    text: str
    offset: int
    after_a_dot: bool


class Structure(Struct):
    """What a Java file consists of."""

    package: Header | None
    imports: list[Header]
    classes: list[Span]
    methods: list[Span]
    words: list[Word]
    exact: bool = True
    """False if the braces do not match, so that the ends of the spans are only guesses."""

    def chains(self) -> Iterator[list[Word]]:
        """The words, with those that are joined by dots together."""
        chain: list[Word] = []
        for word in self.words:
            if chain and not word.after_a_dot:
                yield chain
                chain = []
            chain.append(word)
        if chain:
            yield chain


@functools.lru_cache(maxsize=32)
def mask(text: str) -> str:
    """The text with comments and literals blanked, so that nothing inside them looks like code."""
    return rewritten(text, "java")


def mask_keeping_literals(text: str) -> str:
    """As `mask`, but a literal becomes a row of quotes, so that it shows where a value ends."""
    return rewritten(text, "java", string=lambda literal: blank(literal, '"'))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def spliced(text: str, start: int, end: int, new: str) -> str:
    """With `new` in place of that span, padded so that every later line keeps its number."""
    lost_lines = text.count("\n", start, end) - new.count("\n")
    return text[:start] + new + "\n" * lost_lines + text[end:]


@functools.lru_cache(maxsize=4)
def closing_braces(masked: str) -> dict[int, int]:
    """For each opening brace that has one, where its partner is."""
    partners, opened = {}, []
    for brace in re.finditer(r"[{}]", masked):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            partners[opened.pop()] = brace.start()
    return partners


def method_name(header: str) -> str:
    header = _ANNOTATION.sub(" ", header)
    if "(" in header:
        return "".join(re.findall(r"[\w$]+", header.partition("(")[0])[-1:])
    # The parenthesis is gone, so the name is the word after the type.
    words = [word for word in re.findall(r"\w+", header) if word not in ("public", "private", "protected", "static")]
    return words[min(1, len(words) - 1)] if words else ""


def parameter_count(header: str) -> int:
    parameters = re.sub(r"<[^()]*?>+", "", _ANNOTATION.sub(" ", header).partition("(")[2].partition(")")[0])
    return parameters.count(",") + 1 if parameters.strip() else 0


def members(masked: str, start: int, stop: int, is_an_enum: bool = False) -> Iterator[tuple[int, str, int]]:
    """Each declaration in that span: its start, its header up to a body or a semicolon, and its end.

    Annotations in a header are blanked. The constants of an enum come as one declaration.
    """
    partners, plain, position = closing_braces(masked), _without_annotations(masked), start
    while delimiter := re.compile(r"\{|;(?=(\s*\{)?)").search(plain, position, stop):
        header = plain[start : delimiter.start()]
        has_a_value = is_an_enum or "=" in header.partition("(")[0]
        if delimiter[0] == "{":
            position = partners.get(delimiter.start(), stop - 1) + 1
            goes_on = has_a_value or header.count("(") > header.count(")") > 0
        else:
            position = delimiter.end()
            goes_on = bool(delimiter[1]) and "(" in header and not has_a_value  # As in the slip `void f(); {`.
        if not goes_on:
            first = delimiter.start() - len(masked[start : delimiter.start()].lstrip())
            yield first, plain[first : delimiter.start()], position
            start, is_an_enum = position, False


@functools.lru_cache(maxsize=4)
def _without_annotations(masked: str) -> str:
    return _ANNOTATION.sub(lambda found: blank(found[0]), masked)


def spans(masked: str) -> tuple[list[Span], list[Span]]:
    """The classes and the methods in their order, going by the braces. Classes inside methods are part of those."""
    classes: list[Span] = []
    methods: list[Span] = []
    regions = [(0, len(masked), False, "")]
    for start, stop, is_an_enum, owner in regions:
        for first, header, end in members(masked, start, stop, is_an_enum):
            brace = first + len(header)
            if masked[brace] != "{":
                continue
            if declared := TYPE_HEADER.search(header.partition("(")[0] + "("):
                classes.append(Span(declared[1], first, brace, end, owner, public="public" in header.split()))
                regions.append((brace + 1, end - 1, declared[0].startswith("enum"), declared[1]))
            elif owner and header.strip() not in ("", "static"):
                run_on = _RUNS_ON.search(header)
                methods.append(Span(method_name(header), first + (run_on.end() if run_on else 0), brace, end, owner))
    return sorted(classes, key=lambda span: span.start), sorted(methods, key=lambda span: span.start)


def structure_of(text: str, is_damaged: bool) -> Structure:
    masked, with_literals = mask(text), mask_keeping_literals(text)
    exact = masked.count("{") == masked.count("}")
    classes, methods = spans(masked) if exact else ([], [])
    known, headers = {span.name for span in classes}, list(TYPE_HEADER.finditer(masked))
    if is_damaged:
        methods = methods if classes else _methods_by_their_headers(masked)
        # Where the braces or a header are damaged, a class is still known by its keyword.
        classes += [Span(found[1], 0, 0, 0) for found in headers if found[1] not in known]
    package = _PACKAGE.match(masked)
    imports = [Header("".join(each[2].split()), *each.span(), bool(each[1])) for each in _IMPORT.finditer(masked)]
    words = _WORD.finditer(masked, max([package.end() if package else 0, *(header.end for header in imports)]))
    declared = {found.start(1) for found in headers}
    declared |= {masked.find(f"{span.name}(", span.start, span.brace) for span in methods}
    return Structure(
        package=Header("".join(package[1].split()), *package.span()) if package else None,
        imports=imports,
        classes=classes,
        methods=[replace(span, stub=bool(_STUB.match(with_literals, span.brace, span.end))) for span in methods],
        words=[Word(found[2], found.start(2), bool(found[1])) for found in words if found.start(2) not in declared],
        exact=exact and bool(known),
    )


def _methods_by_their_headers(masked: str) -> list[Span]:
    headers = list(METHOD_HEADER.finditer(masked))
    ends = [header.start() for header in headers[1:]] + [len(masked)]
    methods = []
    for header, end in zip(headers, ends, strict=False):
        owners = TYPE_HEADER.findall(masked, 0, header.start())
        brace = max(masked.find("{", header.start(), end), header.start())
        methods.append(Span(method_name(header[0]), header.start(), brace, end, owners[-1] if owners else ""))
    return methods

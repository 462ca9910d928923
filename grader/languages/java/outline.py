"""Find the classes and methods of a Java file by its text, so that broken files can be read too."""

import functools
import re
from dataclasses import dataclass

from grader.languages.base import Method, Outline
from grader.model.spec import loose
from grader.model.submission import SourceFile

_TEXT = re.compile(
    r'''//[^\n]*|/\*.*?\*/|"""\s*\n(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.[0-9a-fA-F]*|[^'\\\n])\'''', re.DOTALL
)
TYPE_HEADER = re.compile(r"(?<![.\w])(?:class|interface|enum|record(?=\s+\w+\s*[(<]))\s+([^\W\d]\w*)")
_NOT_A_METHOD = r"(?!(?:if|else|for|while|do|switch|case|try|catch|return|new|throw|assert|yield|this|super)\b)"
METHOD_HEADER = re.compile(
    rf"^[ \t]*(?:@\w+\s+)*{_NOT_A_METHOD}(?:"
    # Without a modifier, only the whole shape tells a header from a statement.
    r"(?:public|private|protected|static)\b(?:[^\n;=(){}]*\(|[^\n;=(){}]*\w\)|[^\n;=(){}]*\s\w+\s+\w+\s*\{)"
    r"|[\w<][\w<>\[\],.? \t]*\([\w<>\[\],.?@\s]*\)\s*(?:throws[\w\s,.]+)?\{)",
    re.MULTILINE,
)
_ANNOTATION = re.compile(r"@\w+(\s*\([^()]*\))?")
_STUB = re.compile(
    r"\{\s*(throw\s+new\s+UnsupportedOperationException\s*\(\s*\)\s*;|return\s*(0|null|false)?\s*;)?\s*\}$"
)


@dataclass(frozen=True)
class Span:
    """A class or a method: from its first modifier to just past its closing brace."""

    name: str
    start: int
    brace: int
    end: int
    owner: str = ""


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _blanked(match: re.Match[str]) -> str:
    return blank(match[0])


@functools.lru_cache(maxsize=32)
def mask(text: str) -> str:
    """The text with comments and literals blanked, so that nothing inside them looks like code."""
    return _TEXT.sub(_blanked, text)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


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
        return "".join(re.findall(r"\w+", header.partition("(")[0])[-1:])
    # The parenthesis is gone, so the name is the word after the type.
    words = [word for word in re.findall(r"\w+", header) if word not in ("public", "private", "protected", "static")]
    return words[min(1, len(words) - 1)] if words else ""


def parameter_count(header: str) -> int:
    parameters = re.sub(r"<[^()]*?>+", "", _ANNOTATION.sub(" ", header).partition("(")[2].partition(")")[0])
    return parameters.count(",") + 1 if parameters.strip() else 0


def spans(masked: str) -> tuple[list[Span], list[Span]]:
    """The classes and the methods, going by the braces. Classes inside methods are part of those."""
    partners = closing_braces(masked)
    classes: list[Span] = []
    methods: list[Span] = []
    regions = [(0, len(masked), "")]
    for start, stop, owner in regions:
        position = start
        while delimiter := re.compile(r"\{|;(?!\s*\{)").search(masked, position, stop):
            brace, header = delimiter.start(), masked[start : delimiter.start()]
            first = start + len(header) - len(header.lstrip())
            end = position = partners.get(brace, stop - 1) + 1 if delimiter[0] == "{" else delimiter.end()
            plain = _ANNOTATION.sub(" ", header)
            if delimiter[0] == ";" or "=" in plain.partition("(")[0] or header.count("(") > header.count(")") > 0:
                start = end if delimiter[0] == ";" else start
                continue
            if declared := TYPE_HEADER.search(plain.partition("(")[0] + "("):
                classes.append(Span(declared[1], first, brace, end, owner))
                regions.append((brace + 1, end - 1, declared[1]))
            elif owner and plain.strip() not in ("", "static"):
                # A field that lacks its semicolon runs on into the next header, but is no part of that method.
                run_on = re.search(
                    r"\S[ \t]+\w+[ \t]*\n\s*(?=public|private|protected)", _ANNOTATION.sub(_blanked, header)
                )
                methods.append(Span(method_name(header), start + run_on.end() if run_on else first, brace, end, owner))
            start = end
    return classes, methods


@functools.lru_cache(maxsize=32)
def outline(file: SourceFile) -> Outline:
    masked = mask(file.text)
    if masked.count("{") == masked.count("}"):
        extents = [(span.name, span.start, span.end) for span in spans(masked)[1]]
    else:
        headers = list(METHOD_HEADER.finditer(masked))
        ends = [header.start() for header in headers[1:]] + [len(masked)]
        extents = [(method_name(header[0]), header.start(), end) for header, end in zip(headers, ends, strict=False)]
    methods, without_main = [], masked
    for name, start, end in extents:
        body = "".join(masked[start:end].partition("{")[1:])
        words = frozenset(re.findall(r"\w+", body))
        methods.append(Method(name, line_at(masked, start), line_at(masked, end), words, bool(_STUB.match(body))))
        if name == "main":
            without_main = without_main[:start] + blank(masked[start:end]) + without_main[end:]
    classes = tuple(TYPE_HEADER.findall(masked))
    return Outline(
        # A file whose class header is damaged is still that class, and should be told so.
        classes=classes or ((file.stem,) if re.search(rf"\b{re.escape(file.stem)}\s*[({{]", masked) else ()),
        methods=tuple(methods),
        offers=frozenset(map(loose, classes)),
        uses=_class_names(without_main),
        uses_as_main=_class_names(masked),
        runs=bool(re.search(r"\bmain\s*\(", masked)),
        reads_input=bool(re.search(r"\bSystem\s*\.\s*(in|console)\b|\breadln\b", masked)),
        is_test=bool(re.search(r"\bimport\s+(static\s+)?(org\.)?(junit|testng)\b", masked)),
    )


def _class_names(masked: str) -> frozenset[str]:
    return frozenset(map(loose, re.findall(r"\b[A-Z]\w*|(?<=new )\w+|\b\w+(?=\.\w+\()", masked)))

"""Move a file into the one package in which a submission is compiled. Every line keeps its number."""

import re
from collections.abc import Collection

from grader.languages.java.outline import blank, mask, spans
from grader.model.spec import loose

PACKAGE = "submission"
_PACKAGE = re.compile(r"\A\s*package\s+([\w.\s]+?)\s*;")
_IMPORT = re.compile(r"\bimport\s+(static\s+)?([\w.]+?)(\.\*)?\s*;")


def packages_in(text: str, classes: Collection[str]) -> set[str]:
    """The file's own package, and those from which it imports the submission's classes."""
    masked = mask(text)
    imported = [found[2].rpartition(".") for found in _IMPORT.finditer(masked)]
    return {*_PACKAGE.findall(masked), *(package for package, _, name in imported if name in classes)}


def repackaged(text: str, classes: Collection[str], packages: Collection[str]) -> str:
    """`classes` and `packages` are those of the whole submission."""
    masked = mask(text)
    edits = [(*declared.span(), "") for declared in _PACKAGE.finditer(masked)]
    code_start = edits[0][1] if edits else 0
    for found in _IMPORT.finditer(masked):
        code_start = found.end()
        parts = found[2].split(".")
        own = next((index for index, part in enumerate(parts) if part in classes), None)
        if parts[0] in ("java", "javax"):
            continue
        if own is not None and (found[1] or found[3] or own < len(parts) - 1):
            edits.append((*found.span(2), ".".join([PACKAGE, *parts[own:]])))
        elif own is not None or found[3] or len(re.findall(rf"\b{parts[-1]}\b", masked)) == 1:
            edits.append((*found.span(), ""))  # Their own package, or a library that only their editor had.
    for package in filter(None, packages):
        for qualified in re.compile(rf"(?<![\w.]){re.escape(package)}\.(?=(\w+))").finditer(masked, code_start):
            if qualified[1] in classes:
                edits.append((*qualified.span(), ""))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]
    if not spans(masked)[0] and re.search(r"^void\s+main\s*\(", masked, re.MULTILINE):
        text = _with_a_class(text)
    return f"package {PACKAGE}; {text}"


def _with_a_class(text: str) -> str:
    """Since Java 25 a program needs no class, but then it cannot be in a package."""
    start = max((found.end() for found in _IMPORT.finditer(mask(text))), default=0)
    return f"{text[:start]}import java.util.*; import java.io.*; class Main$ {{ {text[start:]}\n}}"


def without_classes(text: str, names: Collection[str]) -> str:
    """The text without its own copies of classes that are graded from elsewhere."""
    masked = mask(text)
    for span in spans(masked)[0] if masked.count("{") == masked.count("}") else ():
        if span.name in names:
            text = text[: span.start] + blank(text[span.start : span.end]) + text[span.end :]
    return text


def without_main(text: str, left_out: Collection[str]) -> str:
    """A main that uses files which are not graded cannot be compiled, through no fault of the student."""
    masked = mask(text)
    for span in spans(masked)[1] if masked.count("{") == masked.count("}") else ():
        body = masked[span.brace + 1 : span.end - 1]
        if span.name == "main" and any(loose(word) in left_out for word in re.findall(r"\b[A-Z]\w*", body)):
            text = text[: span.brace + 1] + blank(body) + text[span.end - 1 :]
    return text

"""HTML pages, each one offline file. Jinja escapes every value; only Pygments's own markup passes as it is."""

import functools
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name

from grader.languages import lexer_name
from grader.model.cache import read_cached, write_cached
from grader.model.hidden import lost_on_hidden
from grader.model.mistakes import FROM_EDITS
from grader.model.result import Result
from grader.model.storage import digest, engine_digest
from grader.report import questions, text

MAX_HIGHLIGHTED = 200_000


def _inert(value: Any) -> Any:
    return text.inert(value) if type(value) is str else value


@functools.cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(lexer_name(language), stripnl=False)


@functools.cache
def _formatter() -> "HtmlFormatter[str]":
    return HtmlFormatter(nowrap=True)


@functools.lru_cache(maxsize=256)  # Students who share a fault share its repro.
def _highlighted_lines(code: str, language: str | None) -> list[Markup]:
    lexer = _lexer(language if language and len(code) < MAX_HIGHLIGHTED else "text")
    marked = highlight(text.inert(code), lexer, _formatter()).rstrip("\n")
    marked = re.sub(r"(?<=[.(\[]</span>)(?=.)", "<wbr>", marked)  # On a phone, a line breaks there and not in a name.
    return [Markup(line) for line in marked.split("\n")]


def _indentation(line: str) -> int:
    """Of a line that may be highlighted. What wraps around on a narrow screen is indented a little further."""
    plain = re.sub(r"<[^>]*>", "", line[:400]).expandtabs(4)
    return min(len(plain) - len(plain.lstrip(" ")), 24) + 2


class _CompiledTemplates(jinja2.BytecodeCache):
    """Compiling a template takes longer than rendering it for a small class."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.bytecode_from_string(read_cached(self._key_of(bucket)) or b"")

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        write_cached(self._key_of(bucket), bucket.bytecode_to_string())

    @staticmethod
    def _key_of(bucket: jinja2.bccache.Bucket) -> str:
        return digest([engine_digest(), jinja2.__version__, bucket.key])


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
        finalize=_inert,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "highlighted_lines": _highlighted_lines,
        "indentation": _indentation,
        "around_the_error": text.around_the_error,
        "evidence_sentence": text.evidence_sentence,
        "lead_of": text.lead_of,
        "fix_sentence": text.fix_sentence,
        "lint_sentences": text.lint_sentences,
        "points": text.points,
        "points_in_words": text.points_in_words,
        "lost_on_hidden": lost_on_hidden,
        "marks_to_come": text.marks_to_come,
        "fraction": text.fraction,
        "status_word": text.status_word,
        "cause_sentence": text.cause_sentence,
        "override_sentence": text.override_sentence,
        "missing_protection": text.missing_protection,
        "question_sentence": questions.question_sentence,
        "remedy_sentence": questions.remedy_sentence,
    }
    made.globals |= {"diff_legend": text.DIFF_LEGEND, "from_edits": FROM_EDITS}
    made.globals |= {"is_it_fair": questions.HEADING, "if_fair": questions.IF_FAIR, "if_unfair": questions.IF_UNFAIR}
    return made


@functools.cache
def environment_with(templates: Path) -> jinja2.Environment:
    """With the templates of that folder too, which take the place of any of ours with the same name."""
    reports = environment()
    assert reports.loader
    return reports.overlay(loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(templates), reports.loader]))


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values)


def student_page(result: Result) -> str:
    """Of a result from which whatever its student may not see has been taken."""
    return render("student.html", result=result, staff=False)


def staff_page(result: Result) -> str:
    """Of a whole result, under a label that says so."""
    return render("student.html", result=result, staff=True)

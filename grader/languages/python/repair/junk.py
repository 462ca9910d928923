"""Drop what stands outside every method of a Python file and is plainly not code, such as a name or a fence.

A line that could be damaged code stays, because leaving it out would be a guess at what the program means.
"""

import keyword
import re

from grader.languages import junk
from grader.languages.python.repair.patterns import CLASS, body_stop, mask, pieces
from grader.languages.python.syntax import first_error
from grader.model.result import Repair
from grader.model.submission import SourceFile
from grader.model.text import margin_width

# The marks of a merge conflict count too: without them, one of two versions would be graded by chance.
_SIGN_OF_CODE = re.compile(r"\w\s*[-+*/]?=|\w[(\[](?!s\))|\b(self|import)\b|^\s*([@)\]}]|print\b|<<<)|[(\[{\\]\s*$")
_ALSO_ENGLISH = {"for", "with", "in", "not", "is", "as"}
_DEF = re.compile(r"\s*(async\s+)?def\b")


def without_junk(file: SourceFile, text: str) -> tuple[str, list[Repair]]:
    """The text with the same line numbers, and what was done."""
    lines, masked = text.split("\n"), mask(text).split("\n")
    visible = [junk.made_visible(line, line) for line in masked]
    suspects = _suspects([junk.made_visible(*pair) for pair in zip(lines, masked, strict=True)], visible)
    inside = _inside_methods(visible, suspects)
    dropped = suspects - inside
    done = junk.dropped_lines(file, dropped)
    for number, code in enumerate(masked):
        if number in dropped:
            lines[number] = ""
        elif number not in inside and code != visible[number]:
            lines[number] = junk.made_visible(lines[number], code)
            done.append(junk.invisible_repair(file, number, code, lines[number]))
    return "\n".join(lines), done


def _suspects(lines: list[str], masked: list[str]) -> set[int]:
    """The lines that stand where a statement could begin, and are none."""
    found = set()
    filled = [number for number, code in enumerate(masked) if code.strip()]
    variables = set(re.findall(r"(\w+)(?=\s*=|\s+in\b.*:)", "\n".join(masked)))
    open_brackets, previous = 0, ""
    for number, following in zip(filled, [*filled[1:], None], strict=False):
        line, code = lines[number], masked[number]
        if _DEF.match(code) or CLASS.match(code):
            open_brackets = 0  # One that a broken method left open must not hide the rest of the file.
        starts_in_a_string = margin_width(line) != margin_width(code)
        starts_a_statement = not (open_brackets or previous.endswith("\\") or starts_in_a_string)
        uses_a_variable = (word := re.match(r"\s*(\w+)\s*[^\w\s:]", line)) and word[1] in variables
        may_be_junk = starts_a_statement and not uses_a_variable
        if may_be_junk and _is_junk(line, code, previous, "" if following is None else masked[following]):
            found.add(number)
            continue
        open_brackets = max(0, open_brackets + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
        previous = code.rstrip()
    return found


def _is_junk(line: str, code: str, previous: str, following: str) -> bool:
    """`code` is the line masked. So are its neighbours."""
    if '"""' in line or "'''" in line:
        return False
    if junk.MARKUP.match(code):
        return True
    if _SIGN_OF_CODE.search(code):
        return False
    first_word, indent = re.split(r"\W", code.strip())[0], margin_width(code)
    may_open_a_block = margin_width(following) > indent
    if may_open_a_block and (keyword.iskeyword(first_word) or code.rstrip().endswith(":")):
        return False
    if keyword.iskeyword(first_word) and first_word not in _ALSO_ENGLISH:
        return False
    if keyword.iskeyword(first_word) and not first_error(f"{code.strip().rstrip(':')}: pass"):
        return False  # The header of a block, whatever is wrong with its colon or its body.
    if re.match(r"\s*(for|with)\b.*:\s*$", code):
        return False
    # A single name is valid Python. It does harm only by its indentation, as when that ends the class around it.
    is_out_of_line = may_open_a_block if indent == 0 else not previous
    return is_out_of_line or bool(first_error(line.strip()))


def _inside_methods(masked: list[str], suspects: set[int]) -> set[int]:
    """A suspect is in a method if it is indented as the body is, or if the body goes on after it."""
    code = ["" if number in suspects else line for number, line in enumerate(masked)]
    inside: set[int] = set()
    for piece in pieces(code):
        inside.update(range(piece.start, max(body_stop(piece, code), body_stop(piece, masked))))
    return inside

"""Say what a sanitizer found, in a beginner's words. A number or a name is given only where the report shows it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from grader.languages.native.builder import Builder
from grader.languages.tokens import rewritten, without_comments
from grader.model.submission import SourceFile

Cause = tuple[str, str]
"""The id of a common mistake, or none; and the words that complete "The program crashed:"."""
Line = tuple[SourceFile, int]

_UNSET = r"-16843010\b|-72340172838076674|-1431655766\b|-1094795586\b|0x(?:fefefefefefe|aaaaaaaaaaaa|bebebebebebe)"
"""What gcc, clang and the sanitizer fill unset memory with."""
_STRING_CALL = (
    r"\b(str(?:n?cpy|n?cat|len|n?cmp|r?chr|str|tok|dup)|sn?printf|f?gets|f?puts|ato[if]|[fs]?scanf|f?printf) *\("
)
_SUBSCRIPT = re.compile(r"(\w+)\s*\[(?:[^][]|\[[^][]*\])*\](\s*[.[])?")


@dataclass(frozen=True)
class Scene:
    """A report, with the student's lines in its first stack and its second, the innermost first."""

    report: str
    stack: list[Line]
    second_stack: list[Line]
    builder: Builder

    @property
    def code(self) -> str:
        """Of the line where it stopped."""
        file, line = self.stack[0] if self.stack else (SourceFile("", ""), 1)
        return "".join(without_comments(file.text, self.builder.language).split("\n")[line - 1 : line])

    @property
    def subscripts(self) -> list[re.Match[str]]:
        """Those of that line, and those inside them."""
        code = rewritten(self.code, self.builder.language)
        return list(filter(None, (_SUBSCRIPT.match(code, each.start()) for each in re.finditer(r"\w+", code))))

    @property
    def array(self) -> str:
        """The name of the one array that the line indexes, if there is just one."""
        names = {each[1] for each in self.subscripts}
        return names.pop() if len(names) == 1 else ""

    def has(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, " ".join(self.report.split()))


def cause_of(scene: Scene) -> Cause:
    for rule in _RULES:
        if cause := rule(scene):
            return cause
    for pattern, mistake, words in _PLAIN:
        if found := scene.has(pattern):
            return mistake, found.expand(words)
    return "", "it did something that the language leaves undefined"


def _missing_ampersand(scene: Scene) -> Cause | None:
    """The evidence is the compiler's warning on the same line."""
    for warning in scene.builder.warnings if scene.has("SEGV|BUS") and "scanf" in scene.code else ():
        if (warning.file, warning.line) == scene.stack[0] and re.search(r"\*'.* has type '[^*]*'", warning.text):
            return "missing-ampersand", "it gave scanf the value of a variable, where scanf needs its address"
    return None


def _outside(name: str, index: int, size: int | str) -> Cause:
    used, whose = (f"{name}[{index}]", name) if name else (f"the index {index}", "that array")
    if re.fullmatch(_UNSET, str(index)):
        return "unset-variable", f"it used a variable that was never given a value as an index into {whose}"
    last = size - 1 if isinstance(size, int) else f"{size} - 1"
    valid = f"the valid indexes of {whose} are 0 to {last}" if size else f"{whose} is empty"
    return "bad-index", f"it used {used}, but {valid}"


def _known_index(scene: Scene) -> Cause | None:
    """The undefined-behaviour sanitizer knows the size of a declared array, and the library that of a container."""
    if found := scene.has(r"index (-?\d+), but container only holds (\d+)|\(which is (\d+)\) >=.*?\(which is (\d+)\)"):
        index, size = (int(each) for each in found.groups() if each)
        return _outside(scene.array if found[1] else "", index - (1 << 64) * (index >= 1 << 63), size)
    if not (found := scene.has(r":(\d+): runtime error: index (-?\d+) out of bounds for type '[^[]*\[([^]]*)\]")):
        return None
    column, index, stated = int(found[1]) - 1, int(found[2]), found[3]
    around = [each for each in scene.subscripts if each.start() <= column < each.end()]
    if around and around[-1][2] and "[" in around[-1][2]:
        name = around[-1][1]
        valid = f"only 0 to {int(stated) - 1} are valid there" if stated.isdecimal() else "that is outside it"
        return "bad-index", f"it used {index} as one of the indexes of {name}, but {valid}"
    name = around[-1][1] if around and len(around) == 1 else scene.array
    if stated.isdecimal():
        return _string_without_room(scene, name, index, int(stated)) or _outside(name, index, int(stated))
    text = scene.stack[0][0].text if scene.stack and name else ""
    sizes = set(re.findall(rf"\b(?:int|long|float|double|char|short)\b[^;(){{}}=]*\b{name}\s*\[([^]]+)\]", text))
    if len(sizes) == 1:
        return _outside(name, index, sizes.pop().strip())
    return "bad-index", f"it used the index {index}, which is outside {name or 'the array'}"


def _string_without_room(scene: Scene, name: str, index: int, size: int) -> Cause | None:
    if index == size and re.search(r"[!=]= *'\\0'", scene.code):
        return _no_end_in(name or "an array")
    if index == size and re.search(r"= *'\\0'", scene.code):
        return "string-without-end", f"{name or 'the string'} has room for {size} chars, and none is left for its '\\0'"
    return None


def _no_end_in(array: str) -> Cause:
    return "string-without-end", f"it read past the end of {array}, looking for the '\\0' that ends a string"


def _block(scene: Scene) -> tuple[str, int, int] | None:
    """The name, if any, and the size of the memory that was missed; and how far from its start the access was."""
    if found := scene.has(r"\[(\d+), (\d+)\) '([^']*)'[^<[]*<== Memory access at offset (\d+)"):
        return found[3] * found[3].isidentifier(), int(found[2]) - int(found[1]), int(found[4]) - int(found[1])
    side = r"located (\d+) bytes (to the right of|after|to the left of|before|inside of)"
    if found := scene.has(rf"{side} (?:(\d+)-byte region|global variable '([^']*)'.*? of size (\d+))"):
        distance, size, name = int(found[1]), int(found[3] or found[5]), found[4] or ""
        offset = (
            distance if "inside" in found[2] else -distance if re.search("left|before", found[2]) else size + distance
        )
        return name * name.isidentifier(), size, offset
    return None


def _past_the_end(scene: Scene) -> Cause | None:
    """AddressSanitizer counts in bytes. They give an index only if the line reads or writes one whole item."""
    if not (access := scene.has(r"buffer-(?:over|under)flow.*? (READ|WRITE) of size (\d+)")):
        return None
    verb, width, block = "read" if access[1] == "READ" else "wrote", int(access[2]) or 1, _block(scene)
    name, size, offset = block or ("", 0, 0)
    asked = f"the memory from line {scene.second_stack[0][1]}" if scene.has("heap-") and scene.second_stack else ""
    whose = name or asked or "an array"
    in_the_library = scene.has(r"thread T0 #0 \S+ (\(\S*asan|in (__interceptor_)?(str|\w*scanf|\w*printf|\w*gets))")
    call = re.search(_STRING_CALL, scene.code) if in_the_library else None
    if call and offset >= 0 and ("scanf" not in call[1] or re.search(r"%\d*[s[]", scene.code)):
        if verb == "read":
            return _no_end_in(whose)
        room = f", which has room for only {size}" if block else ", which is too small"
        return "string-without-end", f"{call[1]} wrote {width} chars, counting the '\\0', into {whose}{room}"
    is_one_item = (call or not in_the_library) and not (size % width or offset % width)
    if block and is_one_item and scene.subscripts and not any(each[2] for each in scene.subscripts):
        index, count = offset // width, size // width
        if cause := _string_without_room(scene, name, index, count):
            return cause
        if name:
            return _outside(name, index, count)
        return "bad-index", f"it used the index {index} of {whose}, where the valid indexes are 0 to {count - 1}"
    where = "outside" if not block else "before the start of" if offset < 0 else "past the end of"
    return "bad-index", f"it {verb} {where} {whose}" + (f", which has {size} bytes" if block else "")


def _freed(scene: Scene) -> Cause | None:
    if found := scene.has("heap-use-after-free|double-free"):
        deed = "freed memory that was already freed" if "double" in found[0] else "used memory that was freed"
        return "freed-memory", f"it {deed}" + (f" on line {scene.second_stack[0][1]}" if scene.second_stack else "")
    if scene.has("stack-use-after-"):
        name = (_block(scene) or ("",))[0] or "a local variable"
        return "freed-memory", f"it used {name} through a pointer, after the block that declares it had ended"
    return None


_RULES: tuple[Callable[[Scene], Cause | None], ...] = (_missing_ampersand, _known_index, _past_the_end, _freed)
_PLAIN = (
    (r"==propgrade==unread", "", "it was given less input than it reads, or input of another kind"),
    (r"Assertion `(.*?)' failed", "", r"the assertion \1 is false"),
    (r"division by zero|AddressSanitizer: FPE", "division-by-zero", "it divided by zero"),
    (
        rf"overflow: [^']*(?:{_UNSET})|load of value \d+, which is not",
        "unset-variable",
        "it used a variable that was never given a value",
    ),
    (r"integer overflow: (.*?) cannot be represented in type '(.*?)'", "overflow", r"\1 does not fit in the type \2"),
    (
        r"error: (negation of \S+|division of \S+ by -1) cannot be represented in type '(.*?)'",
        "overflow",
        r"the \1 does not fit in the type \2",
    ),
    (
        r"error: (?:left shift|shift exponent)",
        "overflow",
        "it shifted a negative number, or shifted by too many places",
    ),
    (
        r"bound evaluates to non-positive value (-?\d+)",
        "bad-index",
        r"it declared an array of size \1, and the least is 1",
    ),
    (r"without returning a value", "unfinished-method", "a function came to its end without returning a value"),
    (rf"(?:address|base) (?:{_UNSET})", "bad-pointer", "it used a pointer that was never given a value"),
    (r"null pointer|SEGV on unknown address 0x0{9,}[0-9a-f]{0,3} ", "bad-pointer", "it used a null pointer"),
    (r"Assertion '__pos <=? size\(\)'", "bad-index", "it used an index that is past the end of a string"),
    (
        r"empty container|Assertion '!(this->)?empty\(\)'",
        "bad-index",
        "it asked for an element of something that is empty",
    ),
    (r"past-the-end", "bad-index", "it used an iterator that is past the last element"),
    (r"singular iterator", "freed-memory", "it used an iterator that is not valid, as after its container has changed"),
    (r"Error: (attempt to [^.]*|[^.]*)\. Objects involved", "", r"it broke a rule of the library: \1"),
    (
        r"alloc-dealloc-mismatch \((.*?) vs (.*?)\)",
        "freed-memory",
        r"it gave memory from \1 to \2, and the two do not match",
    ),
    (r"not malloc\(\)-ed", "freed-memory", "it freed something that did not come from malloc or new"),
    (r"(\w+)-param-overlap", "", r"it gave \1 a source and a destination that overlap"),
    (r"stack-overflow", "", "its local variables are too large for the stack"),
    (
        r"out of memory|allocation-size-too-big|exceeds maximum supported size",
        "",
        "it asked for more memory than there is",
    ),
    (
        r"SEGV|BUS|misaligned|insufficient space|pointer index|negative-size",
        "bad-pointer",
        "it used memory that is not its own, or wrote to a constant",
    ),
    (r"ABRT", "", "it was aborted"),
)

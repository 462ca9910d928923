"""Find an assignment and read its `assignment.toml`. Its checks are imported only when they are needed."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.assignment.signatures import parse_member
from grader.assignment.toml import TomlFile, in_plain_words, key
from grader.model.errors import InputError
from grader.model.result import exact, number
from grader.model.spec import SUFFIXES, Assignment, ClassSpec, Identifier, Item, Limits, Member, Points, Policy
from grader.model.submission import SourceFile
from grader.model.times import parse_time
from grader.model.wording import nearest
from grader.storage import PACKAGE, digest

FORMAT = 1
# A wheel carries the built-in assignments inside the package; a checkout has them beside it.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent


class _Class(Struct, forbid_unknown_fields=True):
    provided: bool = False
    constructor: str | list[str] = []
    fields: list[str] = []
    methods: list[str] = []
    name_contains: dict[str, str] = {}
    properties: list[str] = []


class _File(Struct, forbid_unknown_fields=True, kw_only=True):
    format: int
    id: Identifier
    title: str
    points: Points
    extra_credit: Points = 0
    hidden_points: Points = 0
    languages: list[str] = []
    program: bool = False
    classes: dict[str, _Class] = {}
    items: list[Item]
    limits: Limits = Limits()
    policy: Policy = Policy()


def built_in() -> list[str]:
    return sorted(path.parent.name for path in DATA.glob("reference/*/assignment.toml"))


def find_assignment(name: str | Path) -> Path:
    # A folder of submissions may well be named after the assignment, so only the file marks an assignment.
    for folder in (Path(name), DATA / "reference" / str(name)):
        if (folder / "assignment.toml").is_file():
            return folder.resolve()
    if Path(name).name == "assignment.toml" and Path(name).is_file():
        return Path(name).resolve().parent
    known = ", ".join(built_in())
    raise InputError(
        f'There is no assignment "{name}". Give a folder that holds an assignment.toml'
        + (f", or one of: {known}." if known else ".")
    )


def require_languages(assignment: Assignment, languages: Iterable[str]) -> None:
    for language in sorted(set(languages) - assignment.provided.keys()):
        raise InputError(f'{assignment.id} is not written in "{language}". {nearest(language, assignment.provided)}')


def template_folder(assignment: Assignment) -> Path:
    beside = assignment.folder.parent.parent / "student_template" / assignment.id
    own = assignment.folder / "template"
    return beside if beside.is_dir() and not own.is_dir() else own


def load_assignment(name: str | Path) -> Assignment:
    folder = find_assignment(name)
    toml = TomlFile(folder / "assignment.toml")
    file = toml.convert(_File, FORMAT)
    _check_items(toml, file)
    for name_of_time, time in {"due": file.policy.due, **file.policy.extensions}.items():
        try:
            parse_time(time)
        except InputError as error:
            raise toml.error(str(error), key("policy"), key(name_of_time)) from None
    classes = tuple(_class_spec(toml, class_name, table) for class_name, table in file.classes.items())
    if not file.program and all(spec.provided for spec in classes):
        raise toml.error("Nothing is declared for students to write. Add a [classes.Name] table, or program = true.")
    provided = {language: _provided(toml, folder / language, classes) for language in _languages(toml, file, folder)}
    if not (folder / "checks.py").is_file():
        raise InputError(f"{folder} has no checks.py.")
    cases_digest = digest([(folder / "cases.json").read_bytes() if (folder / "cases.json").is_file() else b""])
    code = [path.read_bytes() for path in sorted(folder.glob("*.py"))]
    # The policy is left out: it changes what a result is worth, not what the checks find.
    declared = msgspec.json.encode([file.id, file.title, file.program, classes, file.items, file.limits, provided])
    return Assignment(
        folder=folder,
        id=file.id,
        title=file.title,
        classes=classes,
        items=tuple(file.items),
        hidden_points=file.hidden_points,
        limits=file.limits,
        policy=file.policy,
        program=file.program,
        provided=provided,
        digest=digest([declared, cases_digest, *code]),
        cases_digest=cases_digest,
    )


def with_policy(assignment: Assignment, **changes: object) -> Assignment:
    """The assignment with those parts of its policy replaced that are not None."""
    given = {name: value for name, value in changes.items() if value is not None}
    try:
        policy = msgspec.convert(msgspec.structs.asdict(assignment.policy) | given, Policy)
    except msgspec.ValidationError as error:
        reason, _, setting = in_plain_words(str(error)).partition(" - at $.")
        raise InputError(f"The policy's {setting} is wrong. {reason}.") from None
    for time in (policy.due, *policy.extensions.values()):
        parse_time(time)
    return msgspec.structs.replace(assignment, policy=policy)


def _languages(toml: TomlFile, file: _File, folder: Path) -> list[str]:
    for language in file.languages:
        if language not in SUFFIXES:
            raise toml.error(f'Unknown language "{language}". {nearest(language, SUFFIXES)}', key("languages"))
    languages = file.languages or [language for language in SUFFIXES if (folder / language).is_dir()]
    if not languages:
        raise InputError(f"{folder} has no reference solution. Put one in a folder named python or java.")
    return languages


def item_landmark(item_id: str) -> str:
    return rf"""\bid\s*=\s*["']{item_id}["']"""


def _check_items(toml: TomlFile, file: _File) -> None:
    ids = [item.id for item in file.items]
    for item_id in ids:
        if ids.count(item_id) > 1:
            message = f'The item id "{item_id}" is used twice. Give each item its own.'
            raise toml.error(message, key("items"), item_landmark(item_id), item_landmark(item_id))
    for name, extra, stated in (("points", False, file.points), ("extra_credit", True, file.extra_credit)):
        found = sum((exact(item.points) for item in file.items if item.extra_credit == extra), exact(0))
        if abs(found - exact(stated)) > exact(1e-4):
            kind = "extra-credit" if extra else "required"
            message = f"The {kind} items add up to {number(found)}, but {name} = {stated:g}. Change one or the other."
            raise toml.error(message, key(name))


def _class_spec(toml: TomlFile, name: str, table: _Class) -> ClassSpec:
    members: list[Member] = []
    constructors = [table.constructor] if isinstance(table.constructor, str) else table.constructor
    declarations = [("constructor", text) for text in constructors]
    declarations += [("field", text) for text in table.fields] + [("method", text) for text in table.methods]
    for kind, text in declarations:
        try:
            member = parse_member(name, kind, text)  # type: ignore[arg-type]
        except ValueError as error:
            raise toml.error(str(error), key(name), re.escape(text)) from None
        namesakes = [other for other in members if other.name == member.name]
        # Python has no overloads, so only the number of arguments can tell two apart in both languages.
        if any(other.kind != kind or len(other.parameters) == len(member.parameters) for other in namesakes):
            message = f'{name} declares "{member.name}" twice. Overloads need different numbers of parameters.'
            raise toml.error(message, key(name), re.escape(text))
        members.append(msgspec.structs.replace(member, overload=bool(namesakes)))
    names = [member.name for member in members]
    for method in sorted(table.name_contains.keys() - names):
        raise toml.error(f'{name} has no method "{method}". {nearest(method, names)}', key("name_contains"))
    attributes = {
        verb + word[:1].upper() + word[1:]: word for word in table.properties for verb in ("get", "set", "is")
    }
    complete = (
        msgspec.structs.replace(
            member, name_contains=table.name_contains.get(member.name, ""), attribute=attributes.get(member.name, "")
        )
        for member in members
    )
    return ClassSpec(name, tuple(complete), table.provided)


def _provided(toml: TomlFile, folder: Path, classes: tuple[ClassSpec, ...]) -> tuple[SourceFile, ...]:
    wanted = [spec.name for spec in classes if spec.provided]
    paths = sorted(folder.glob("*" + SUFFIXES[folder.name])) if wanted else []
    files = [SourceFile(path.name, path.read_text("utf-8-sig", "replace")) for path in paths]
    found = []
    for name in wanted:
        header = re.compile(rf"^(\w+ )*(class|record|enum|interface) {re.escape(name)}\b", re.MULTILINE)
        if not (file := next((file for file in files if header.search(file.text)), None)):
            raise toml.error(f"{name} is provided, but no file in {folder} defines it. Add one.", key(name))
        found.append(file)
    return tuple(dict.fromkeys(found))

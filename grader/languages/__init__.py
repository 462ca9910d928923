"""The languages that students write. Each is a folder, and an entry in `LANGUAGES`.

Workers import this package before they are confined, and every command reads the registry, so it imports no language.
`base.py` has the core that a language must supply, and `capabilities/` what it may add.
"""

from collections.abc import Mapping
from typing import NamedTuple

CAPABILITIES = {
    "calls": "call functions or use objects",
    "rules": "judge rules on how code is written",
    "suites": "run test suites",
    "linting": "give marks for tidy code",
    "chance": "seed or script chance",
    "tracing": "follow code line by line",
    "edits": "try small edits",
    "mutants": "make mutants",
    "fairness": "test inputs for fairness",
    "drafting": "make an assignment from a solution",
    "surveying": "read the functions and classes of a solution",
}
"""By the name of its file in `capabilities/`: what each lets the grader do."""
LINT_CONFIG = "lint_config"
"""The option by which an author names their own file of settings for a language's linter."""


class Registered(NamedTuple):
    """What is known of a language without importing it."""

    title: str
    package: str
    """Its `language.py` has the subclass of `Language`, and its `capabilities.py` one class for each capability."""
    suffixes: tuple[str, ...]
    """Of its files, the usual one first. Two languages may share one, as they may a kind of header."""
    capabilities: tuple[str, ...] = ()
    options: Mapping[str, bool | int | str | tuple[str, ...]] = {}
    """What an author may set in a table of `assignment.toml` that is named after the language, with the defaults."""
    comment: str = "//"
    """What starts one: `//` for the comments and strings of the C family, or `#` for those of Python."""
    warm_module: str = ""
    """A Python module that its worker runs, for the fork server to import ahead."""
    unmistakable: str = "(?!)"
    """A pattern for text that is in this language, whatever its file is called."""
    likely: str = "(?!)"
    """The same, for a file whose name says nothing. The language with an empty one gets the files that are left."""
    uses_packages: bool = False
    """Its code can import what `packages` declares."""
    has_notebooks: bool = False
    compiled: tuple[str, ...] = ()
    """The suffixes of what its tools make of source files."""
    project_files: tuple[str, ...] = ()
    """The suffixes of what its editors and build tools put beside the work."""
    project_folders: tuple[str, ...] = ()
    """The folders that its build tools make, which are not students' names."""
    hidden_folders: tuple[str, ...] = ()
    """Those of a project that belong in a starter, although their names start with a dot."""
    commands: str = "(?!)"
    """A pattern for the word that a student types before a program's name, to start it."""
    options_with_a_value: tuple[str, ...] = ()
    """Those of such a command that take the next word, which is then not the program's name."""
    lexer: str = ""
    """What Pygments calls it, if not its name."""

    @property
    def suffix(self) -> str:
        return self.suffixes[0]


_OF_NATIVE_CODE = ("tracing", "edits", "mutants", "fairness", "drafting")
LANGUAGES = {
    "python": Registered(
        "Python",
        "grader.languages.python",
        (".py",),
        tuple(CAPABILITIES),
        options={LINT_CONFIG: ""},
        comment="#",
        warm_module="grader.languages.python.worker.serve",
        likely="",
        uses_packages=True,
        has_notebooks=True,
        compiled=(".pyc",),
        commands=r"python[\d.]*|py",
    ),
    "java": Registered(
        "Java",
        "grader.languages.java",
        (".java",),
        tuple(CAPABILITIES),
        options={LINT_CONFIG: ""},
        unmistakable=r"(?ms)\A(?!.*^[ \t]*def ).*^public class \w+\s*\{",
        likely=r"\bclass\s+\w+[^:\n]*\s*\{",
        compiled=(".class",),
        project_files=(".iml", ".gradle", ".kts", ".bluej", ".ctxt"),
        project_folders=("target", "gradle"),
        hidden_folders=(".mvn",),
        commands="java",
        options_with_a_value=("-cp", "-classpath", "--class-path"),
    ),
    "c": Registered(
        "C",
        "grader.languages.native",
        (".c", ".h"),
        _OF_NATIVE_CODE,
        options={"standard": "gnu17", "flags": (), "count_leaks": False},
        compiled=(".o",),
        project_files=(".cbp", ".dev", ".sln", ".vcxproj"),
        project_folders=("cmake-build-debug",),
    ),
    "cpp": Registered(
        "C++",
        "grader.languages.native",
        (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".h"),
        _OF_NATIVE_CODE,
        options={"standard": "gnu++17", "flags": (), "count_leaks": False},
        compiled=(".o",),
    ),
}
"""By the name that `assignment.toml` and the folders of an assignment use."""
WARM_MODULES = [language.warm_module for language in LANGUAGES.values() if language.warm_module]


def language_title(language: str) -> str:
    return LANGUAGES[language].title


def lexer_name(language: str) -> str:
    """For Pygments. A stored result may name a language that is not registered here."""
    return (LANGUAGES[language].lexer or language) if language in LANGUAGES else "text"


def source_suffixes() -> tuple[str, ...]:
    """Those of every language."""
    return tuple(dict.fromkeys(suffix for language in LANGUAGES.values() for suffix in language.suffixes))


def language_with(suffix: str) -> str | None:
    """The first language whose files may end so."""
    return next((name for name, language in LANGUAGES.items() if suffix in language.suffixes), None)


def compiled_suffixes() -> tuple[str, ...]:
    return tuple(suffix for language in LANGUAGES.values() for suffix in language.compiled)


def without_suffix(name: str) -> str:
    """A program's name, which an author may have written as that of its file."""
    for suffix in source_suffixes():
        name = name.removesuffix(suffix)
    return name


def lack(language: str, capability: str) -> str:
    """The sentence which says that the language lacks the capability. It is empty if the language has it."""
    if capability in LANGUAGES[language].capabilities:
        return ""
    return f"The grader cannot {CAPABILITIES[capability]} in {language_title(language)}."

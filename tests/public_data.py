"""Read three public sets of students' programs as tasks. None of the data is part of the project."""

import ast
import json
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field

EXAMPLES = 3

# What Refactory's descriptions promise of the inputs, and the two tasks that ban the built-in sort.
DISTINCT_DATES = "0 < len(possible_birthdays) == len(set(possible_birthdays))"
PROMISES = {
    "search": "all(a <= b for a, b in zip(seq, seq[1:]))",
    "unique_day": DISTINCT_DATES,
    "unique_month": DISTINCT_DATES,
    "contains_unique_day": DISTINCT_DATES,
    "sort_age": "len(lst) == len({age for _, age in lst})",
    "top_k": "len(lst) > 0 and k in range(len(lst) + 1)",
}
WITHOUT_SORT = ("sort_age", "top_k")


@dataclass
class Task:
    name: str
    file: str
    solution: str
    examples: list[str]
    programs: dict[str, list[str]]
    """By the course's own label: `accepted`, `rejected` or `broken`."""
    inputs: list[str] = field(default_factory=list)
    """For a whole program, all that the course's tests type."""
    assertions: list[str] = field(default_factory=list)
    """For functions, the course's tests."""
    without_sort: list[str] = field(default_factory=list)


def refactory(folder):
    archive = zipfile.Path(folder / "data.zip", "data/")
    for question in sorted(archive.iterdir(), key=str):
        code, answers = question / "code", sorted((question / "ans").iterdir(), key=str)
        calls, results = (
            [each.read_text().strip() for each in answers if each.name.startswith(kind)] for kind in ("input", "output")
        )
        module = ast.parse((code / "reference/reference.py").read_text())
        names = [function.name for function in module.body]
        for function in (each for each in module.body if each.name in PROMISES):
            function.body[:0] = ast.parse(f"assert {PROMISES[function.name]}").body
        given = (code / "global.py").read_text() + "\n" if (code / "global.py").exists() else ""
        programs = {
            label: [given + path.read_text() for path in sorted((code / name).iterdir(), key=str)]
            for label, name in (("accepted", "correct"), ("rejected", "wrong"))
        }
        examples = [call for name in names for call in [c for c in calls if c.startswith(f"{name}(")][:EXAMPLES]]
        task = Task(question.name, "work.py", ast.unparse(module) + "\n", examples, programs)
        task.assertions = [f"self.assertEqual({call}, {result})" for call, result in zip(calls, results, strict=True)]
        task.without_sort = [name for name in names if name in WITHOUT_SORT]
        yield task


def pydex(folder):
    for path in sorted(folder.glob("PyDex/*.json")):
        data = json.loads(path.read_bytes())
        programs = {
            label: [pair[key] for pair in data["submission"]]
            for label, key in (("accepted", "semantics_correct"), ("broken", "syntax_incorrect"))
        }
        inputs = [run["input"] for run in data["IO_example"]]
        yield _program(str(data["problem_ID"]), "work.py", data["reference_solution"], inputs, programs)


def cpack(folder):
    for path in sorted(folder.glob("reference_implementations/*/*.c")):
        name, programs = f"{path.parent.name}/{path.stem}", defaultdict(list)
        for label, kind in (("accepted", "correct"), ("rejected", "semantically_incorrect")):
            programs[label] += map(_text_of, sorted(folder.glob(f"{kind}_submissions/*/{name}/*.c")))
        inputs = list(map(_text_of, sorted(folder.glob(f"tests/{name}/*.in"))))
        yield _program(name.replace("/", "-"), "work.c", _text_of(path), inputs, programs)


def _text_of(path):
    return path.read_text(errors="replace")


def _program(name, file, solution, inputs, programs):
    runs = [f'run("work", typed={text.splitlines()})' for text in inputs[:EXAMPLES]]
    typed = ["".join(f"{line}\n" for line in text.splitlines()) for text in inputs]
    return Task(name, file, solution, runs, programs, inputs=typed)

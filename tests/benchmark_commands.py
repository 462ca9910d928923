"""Time each command on a small input, and on one ten times as large. `make benchmark` runs it as `commands`."""

from support import GRADER, write
from timing import empty_the_cache, folder, seconds

SMALL = 3
FUNCTION = '''
def band_{n}(amount: int) -> int:
    """The fee is {n} up to {limit}, and a tenth of the amount from there on."""
    if amount <= {limit}:
        return {n}
    return amount // 10
'''
C_PROGRAM = """#include <stdio.h>
int main(void) {
    int count, value, most = 0;
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        scanf("%d", &value);
        if (i == 0 || value > most) most = value;
    }
    printf("%d\\n", most);
}
"""
LINT = '\n[[items]]\nid = "tidy"\ntitle = "Tidy"\npoints = 0\nlint = true\n'


def solution_of(functions):
    return "\n".join(FUNCTION.format(n=n, limit=100 + 37 * n) for n in range(functions))


def on_functions(size):
    """The assignment has that many functions. The student gets one in three wrong."""
    right = solution_of(size)
    wrong = "def ".join(part.replace("<=", "<") if n % 3 == 1 else part for n, part in enumerate(right.split("def ")))
    scratch = folder({"solution/fees.py": right, "work/fees.py": wrong})
    lab, work = scratch / "lab", scratch / "work"
    yield "new", seconds(*GRADER, "new", lab, "--from", scratch / "solution")
    yield "cases --all", seconds(*GRADER, "cases", lab, "--all")
    yield "audit", seconds(*GRADER, "audit", lab)
    yield "handout", seconds(*GRADER, "handout", lab, "--out", scratch / "starter")
    yield "check", seconds(*GRADER, "check", cwd=write(scratch / "starter", {"fees.py": wrong}), status=1)
    yield "grade --fixes", seconds(*GRADER, "grade", work, "-a", lab, "--fixes")
    write(lab, {"assignment.toml": (lab / "assignment.toml").read_text() + LINT})
    seconds(*GRADER, "cases", lab)
    yield "grade, with lint", seconds(*GRADER, "grade", scratch / "solution", "-a", lab)


def on_students(size):
    """The class has four times that many students, of whom half are wrong."""
    for name, right, slip, examples in (
        ("fees.py", solution_of(1), ("<=", "<"), "band_0(20)"),
        ("most.c", C_PROGRAM, ("i == 0 || ", ""), "$ ./most\n3\n4 -9 2\n$ ./most\n2\n-7 -5\n"),
    ):
        uploads = {f"class/s{n}/{name}": (right.replace(*slip) if n % 2 else right) + "\n" * n for n in range(4 * size)}
        scratch = folder({name: right, "runs.txt": examples} | uploads)
        seconds(*GRADER, "new", "lab", "--from", name, "--examples", "runs.txt", cwd=scratch)
        yield f"class, {name}", seconds(*GRADER, "class", "class", "-a", "lab", "--out", "out", cwd=scratch)
        if name.endswith(".py"):
            yield "cases --against", seconds(*GRADER, "cases", "lab", "--against", "class", cwd=scratch)


def commands():
    for timed in (on_functions, on_students):
        times = []
        for size in (SMALL, 10 * SMALL):
            empty_the_cache()
            times.append(dict(timed(size)))
        for (command, small), large in zip(times[0].items(), times[1].values(), strict=True):
            print(f"| `{command}` | {small:.1f} s | {large:.1f} s | {large / small:.1f} |", flush=True)

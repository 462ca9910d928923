"""The twins of a solution: which inputs they show to be unfair, and which they spare."""

from contextlib import closing
from textwrap import dedent

import pytest
from support import derived, edit, grade, lab, lost

from grader.assignment.load import load_assignment
from grader.authoring.solution.fairness import Unfair
from grader.authoring.solution.solution import running_solution
from grader.grading.grader import Grader

FLOATS = [
    # In Python; in Java; the inputs that are fair; and those that are not.
    ("round(a * 15 / 100, 2)", "Math.round(a * 15 / 100 * 100)", [18, 41], [42.5, 0.1]),
    ('f"{a * 0.15:.2f}"', 'String.format("%.2f", a * 0.15)', [18, 41], [42.5]),
    ('"%s %.1f" % (a, a) + "{} {x:.0f}".format(a, x=a)', 'String.format("%.1f %.0f", a, a)', [0.125, 3], [0.25, 2.5]),
    ("int((a - 32) * 5 / 9)", "(int) ((a - 32) * 5 / 9)", [32, 41, 100], [33.8]),
    ("int(a * 100)", "(int) (a * 100)", [0.25, 3, 0.125], [0.29, 1.1]),
    ("a > sum([a, 1.5, 4.5]) / 3", "a > (a + 1.5 + 4.5) / 3", [3, 3.1], []),
    ("a > sum([a, 0.1, 0.3]) / 3", "a > (a + 0.1 + 0.3) / 3", [0.3], [0.2]),
    ("a / 50 * 100 >= 90 or a / 50 * 100 < 58", "a / 50 * 100 >= 90 || a / 50 * 100 < 58", [45, 44], [29]),
    ("a + 0.2 == 0.3", "a + 0.2 == 0.3", [0.5], [0.1]),
    ("0 + a >= 0.7", "0 + a >= 0.7", [0.7], []),
    ("a // 0.1 + a % 0.1", "a % 0.1", [0.55], [0.5]),
    ("int(math.log(a, 10))", "(int) (Math.log(a) / Math.log(10))", [500], [1000]),
    ("str(a / 3 * 0.7)", '"" + a / 3 * 0.7', [1, 3], []),
    ("pay(a) > 3 * a", "pay(a) > 3 * a", [0.25, 7], [n / 10 for n in range(1, 30) if n % 5]),
]
ORDERS = {
    "python": [
        "list(set([1, 2, 3]))",
        "[n for n in {1, 2, 3}]",
        "[*frozenset({1, 2, 3})]",
        "[int(c) for c in ''.join(map(str, {1, 2, 3}))]",
        "(lambda left: [left.pop(), left.pop(), [left.pop()].pop()])({1, 2, 3})",
        "sorted({1, 2, 3}, key=lambda n: 0)",
        "[max({1, 2, 3}, key=bool), 2, 4 - min({1, 2, 3}, key=bool)]",
    ],
    "java": [
        "new ArrayList<>(new HashSet<>(List.of(1, 2, 3)))",
        "new ArrayList<>(new HashMap<>(Map.of(1, 1, 2, 2)).values())",
        "Stream.of(1, 2, 3).collect(Collectors.toSet()).stream().toList()",
        "List.copyOf(Stream.of(1, 2, 3).collect(Collectors.groupingBy(n -> n)).keySet())",
    ],
}
FLAWS = [
    ("random", "random.Random(1).randint(1, 6)", "new Random(1).nextInt(6)"),
    (
        "random",
        "round(sum(random.random() < 0.3 for _ in range(4000)) / 4000, 1)",
        "Math.round(IntStream.range(0, 4000).filter(n -> Math.random() < 0.3).count() / 400.0)",
    ),
    ("clock", "date.today().year > 2000", "java.time.LocalDate.now().getYear() > 2000"),
    ("clock", "now() > 1e9", "System.currentTimeMillis() > 1e12"),
    ("clock", "datetime.now().year", "Calendar.getInstance().get(Calendar.YEAR) + new Date().getYear()"),
    (None, "sorted(random.sample([1, 2, 3], 3))", "Math.min(0, new Random().nextInt(5))"),
    (None, "[now(), a][1]", "System.nanoTime() * 0"),
]
PYTHON = """
    import math, random
    from datetime import date, datetime
    from time import time as now

    def pay(a):
        totals = [0]
        for _ in range(3):
            totals[0] += a
        return totals[0]
"""
JAVA = """
    import java.util.*;
    import java.util.stream.*;

    class Lab {
        static double pay(double a) {
            double[] totals = {0};
            for (int i = 0; i < 3; i++) totals[0] += a;
            return totals[0];
        }
"""
CHECK = """
@check("all")
@inputs_for("f{0}")
def f{0}(student, a):
    "f{0} is right"
    with student.comparing():
        student.f{0}(a)
"""


@pytest.fixture(scope="module", params=["python", "java"])
def fair_inputs(request, tmp_path_factory):
    """A function from an expression in each language, and some inputs, to those that are kept or the flaw."""
    language, side = request.param, request.param == "java"
    bodies = [*(row[side] for row in FLOATS), *ORDERS[language], *(row[1 + side] for row in FLAWS)]
    if language == "java":
        methods = "".join(f"static Object f{n}(double a) {{ return {body}; }}\n" for n, body in enumerate(bodies))
        files = {"java/Lab.java": f"{dedent(JAVA)}{methods}}}\n"}
    else:
        files = {
            "python/lab.py": dedent(PYTHON) + "".join(f"def f{n}(a): return {body}\n" for n, body in enumerate(bodies))
        }
    declares = f"functions = {[f'Object f{n}(double a)' for n in range(len(bodies))]}"
    folder = lab(tmp_path_factory.mktemp(language), declares, "".join(map(CHECK.format, range(len(bodies)))), files)
    no_cases = {f"f{n}": [] for n in range(len(bodies))}
    with (
        closing(Grader(load_assignment(folder), cache=False, cases=no_cases)) as grader,
        running_solution(grader) as solution,
    ):

        def kept(expressions, inputs):
            name = f"f{bodies.index(expressions[side])}"
            try:
                return [
                    each.inputs["a"] for each in solution.answer({name: [{"a": float(a)} for a in inputs]}, {})[name]
                ]
            except Unfair as unfair:
                return unfair.found[0].flaw

        kept.language = language
        yield kept


@pytest.mark.parametrize(("python", "java", "fair", "unfair"), FLOATS)
def test_an_accident_of_rounding_is_left_out_and_an_exact_boundary_is_kept(fair_inputs, python, java, fair, unfair):
    assert fair_inputs((python, java), [*fair, *unfair]) == fair


def test_the_order_of_a_set_is_noticed_however_it_is_met(fair_inputs):
    expressions = ORDERS[fair_inputs.language]
    assert {each: fair_inputs((each, each), [1]) for each in expressions} == dict.fromkeys(expressions, "order")


@pytest.mark.parametrize(("flaw", "python", "java"), FLAWS)
def test_chance_and_the_clock_count_where_the_answer_hangs_on_them(fair_inputs, flaw, python, java):
    assert fair_inputs((python, java), [1]) == (flaw or [1])


def test_an_overflow_is_left_out_unless_an_example_has_one(tmp_path):
    solution = {
        "Lab.java": dedent("""
            class Lab {
                static final int SIDE = 'a' + 2;
                static boolean isBulky(int length, int width, int height) {
                    assert length > 0 && width > 0 && height > 0;
                    char narrowed = SIDE * 1;
                    int volume = length * width;
                    volume *= height;
                    return volume > 6000;
                }
                static int hash(String word) {
                    int sum = 0;
                    for (char each : word.toCharArray()) sum = 31 * sum + each;
                    return Math.floorMod(sum, 97);
                }
            }
        """)
    }
    folder, said = derived(tmp_path, solution, 'isBulky(10, 20, 40)\nhash("wraps round")', "--hidden", "0")
    assert said.count("hangs on an int that overflows") == 1
    changed = edit(solution, "int volume", "long volume", "int sum", "long sum")
    assert lost(grade(changed, folder)) == {"hash"}

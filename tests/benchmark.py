"""Time the grader beside plain pytest and plain javac, in one run: make benchmark. docs/figures.md has the results."""

import random
import statistics
import sys
import threading
from contextlib import suppress
from itertools import chain, cycle

import psutil
from benchmark_commands import commands
from benchmark_course import course
from support import GRADER, edit, files_in, results_in, variant, variants
from timing import empty_the_cache, folder, seconds

TWENTY_EXAMPLES = """
import pytest
from card import Card
from hand import Hand

@pytest.mark.parametrize("size", range(1, 21))
def test_fill(size):
    hand = Hand(size)
    for _ in range(size):
        hand.add_card(Card(2, Card.CLUBS))
    assert hand.play_card(0).get_rank() == 2
"""
KINDS_OF_FAULT = 20


def grade(files, assignment="hand"):
    return seconds(*GRADER, "grade", folder(files), "-a", assignment)


def from_empty(measure):
    def emptied():
        empty_the_cache()
        return measure()

    return emptied


def wrong_variants(language):
    return [v for v in variants("hand").values() if v.language == language and v.loses and not v.repaired]


def grade_varied_class(size=24):
    """Seconds for each student. A third write Java. Each has up to three faults, so few share all of theirs."""
    chance, files = random.Random(0), {}
    for number in range(size):
        language = "python" if number % 3 else "java"
        work = variant("plain", language)
        for wrong in chance.sample([v for v in wrong_variants(language) if v.edits], 3):
            with suppress(AssertionError):  # An earlier fault has changed the same lines.
                work = edit(work, *chain.from_iterable(wrong.edits))
        files |= {f"{number:04}/{path}": text for path, text in work.items()}
    return seconds(*GRADER, "class", folder(files), "-a", "hand", "--out", folder({})) / size


def grade_class(language, size):
    """Seconds for each student, half of them faulty; and the most memory that all processes held at once, in MB."""
    faulty = cycle(random.Random(0).sample(wrong_variants(language), KINDS_OF_FAULT))
    chosen = [next(faulty) if n % 2 else variants("hand")[language, "plain"] for n in range(size)]
    comment = {"python": "#", "java": "//"}[language]
    files = {f"{n:04}/{f.path}": f"{f.text}{comment} {n}\n" for n, v in enumerate(chosen) for f in v.files}
    download, out, peak, done = folder(files), folder({}), [0], threading.Event()

    def watch():
        while not done.wait(1):
            with suppress(psutil.Error):
                peak.append(sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))

    threading.Thread(target=watch).start()
    try:
        took = seconds(*GRADER, "class", download, "-a", "hand", "--out", out)
    finally:
        done.set()
    lost = [
        {item["id"] for item in result["items"] if item["status"] != "passed"} for result in results_in(out).values()
    ]
    assert lost == [each.loses for each in chosen]
    return took / size, max(peak) >> 20


def speed():
    python, java = files_in("reference/hand", "python"), files_in("reference/hand", "java")
    plain, sources = folder(python | {"test_plain.py": TWENTY_EXAMPLES}), folder(java)

    def pytest():
        return seconds(sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", cwd=plain)

    def javac():
        return seconds("javac", "Hand.java", "Card.java", cwd=sources)

    def row(work, measure, baseline, times=1):
        """The baseline is taken beside each measure, so that a machine that speeds up or slows changes both."""
        pairs = [(baseline(), measure(), baseline()) for _ in range(times)]
        ratio = statistics.median(2 * ours / (before + after) for before, ours, after in pairs)
        print(
            f"| {work} | {statistics.median(pair[1] for pair in pairs):.2f} s | {ratio:.2f} x {baseline.__name__} |",
            flush=True,
        )

    pytest()
    print("From an empty cache")
    row("`hand`, Python", from_empty(lambda: grade(python)), pytest, 5)
    row("`hand`, Java", from_empty(lambda: grade(java)), javac)
    row("A Python class of 100, each", from_empty(lambda: grade_class("python", 100)[0]), pytest)
    row("A Java class of 40, each", from_empty(lambda: grade_class("java", 40)[0]), javac)
    row("A class of 24 with varied faults, each", from_empty(grade_varied_class), pytest)
    print("With a cache that has met the same faults")
    row("`hand`, Python", lambda: grade(python), pytest, 5)
    row("`hand`, Java", lambda: grade(java), javac, 3)
    for language, baseline in (("python", pytest), ("java", javac)):
        games = files_in("reference/games", language)
        grade(games, "games")
        row(f"`games`, {language.title()}", lambda games=games: grade(games, "games"), baseline, 3)


def scale():
    # What the first student with each fault costs does not grow with a class.
    grade_class("python", 2 * KINDS_OF_FAULT)
    for size in (20, 200):
        print("| A Python class of {} | {:.2f} s each | {} MB |".format(size, *grade_class("python", size)), flush=True)
    header = "    def {}(self, *arguments):\n        while True:\n            pass\n"
    names = [line.split()[1].partition("(")[0] for line in variant("plain")["hand.py"].split("\n") if " def " in line]
    for label, start in (("every method", 0), ("every method but the constructor", 1)):
        loops = variant("plain")["hand.py"] + "".join(map(header.format, names[start:]))
        print(f"| A loop in {label} | {grade({'hand.py': loops}):.1f} s | |", flush=True)


if __name__ == "__main__":
    empty_the_cache()
    parts = {part.__name__: part for part in (speed, scale, commands, course)}
    for name in sys.argv[1:] or parts:
        parts[name]()

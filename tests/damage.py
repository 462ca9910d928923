"""Damage single tokens of the reference, and see what that costs. Run it for the figures: make damage."""

import random
import re
import sys
from contextlib import closing

from support import close_graders, files_in, grade, lost

from grader.languages.base import Languages
from grader.model.submission import SourceFile
from grader.sandbox.launcher import Launcher

FILES = {"python": "hand.py", "java": "Hand.java"}
THROW = {"python": "{indent}def {name}(*args): raise KeyError", "java": "{header}{{ throw new Error(); }}"}
COMMENTS = re.compile(r'""".*?"""|/\*.*?\*/|(?:#|//)[^\n]*', re.DOTALL)


def damaged_files(language, count, seed=0):
    """Each is the text, and the line on which one token was deleted or replaced."""
    text = files_in("reference/hand", language)[FILES[language]]
    code = COMMENTS.sub(lambda comment: " " * len(comment[0]), text)
    tokens = list(re.finditer(r"\w+|[<>=!+-]=|\+\+|--|\|\||&&|->|\S", code))
    chance = random.Random(seed)
    for token in chance.sample(tokens, count):
        new = chance.choice(["", "", "", "oops", ")", "(", "{", "}", ";", '"', ":"])
        yield text[: token.start()] + new + text[token.end() :], text.count("\n", 0, token.start()) + 1


def items_at_stake(language, line):
    """What is lost when the method on that line merely throws; None if the line is in no method."""
    text = files_in("reference/hand", language)[FILES[language]]
    with closing(Launcher()) as launcher:
        methods = Languages(launcher)[language].outline(SourceFile(FILES[language], text)).methods
    for method in methods:
        if method.first_line <= line <= method.last_line:
            lines = text.split("\n")
            header = "\n".join(lines[method.first_line - 1 : method.last_line]).partition("{")[0]
            lines[method.first_line - 1 : method.last_line] = [
                THROW[language].format(indent="    ", name=method.name, header=header)
            ]
            return lost(grade({FILES[language]: "\n".join(lines)}))
    return None


def measure(language, count):
    """Of the damage inside methods: how much cost only that method's items, and how much there was."""
    at_stake, confined, inside = {}, 0, 0
    for text, line in damaged_files(language, count):
        result = grade({FILES[language]: text})
        assert not result.undecided, text
        if line not in at_stake:
            at_stake[line] = items_at_stake(language, line)
        if at_stake[line] is not None:
            inside += 1
            confined += lost(result) <= at_stake[line]
            if not lost(result) <= at_stake[line]:
                print(f"  spread from line {line}: {text.splitlines()[line - 1].strip()}")
    return confined, inside


if __name__ == "__main__":
    for name in sys.argv[2:] or FILES:
        print("{}: {} of {} faults in a method cost only its items".format(name, *measure(name, int(sys.argv[1]))))
    close_graders()

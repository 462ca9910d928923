"""Edited Python reuses the code of the functions that did not change, and must still run as it is written."""

import ast

import pytest

from grader.languages.python.worker.unedited import UneditedFunctions

TEXT = '''
class Base:
    def size(self):
        return 1
class Pile(Base):
    __step = 2
    def size(self):
        """Documented."""
        return super().size() + self.__step
    @property
    def items(self):
        yield from range(self.size())
def total(start=0):
    found = start + sum(Pile().items)
    found += 10
    return found
answer = total(), Pile.size.__doc__
'''


def answer_of(code):
    namespace = {}
    exec(code, namespace)
    return namespace["answer"]


@pytest.mark.parametrize(
    ("old", "new", "reused"),
    [
        ("return 1", "return 5", 3),
        ("__step = 2", "__step = 3", 4),
        ("start=0", "start=7", 3),
        ("    return found\n", "", 3),
        ("        return 1\n", "        one = 4\n        return one\n", 0),
    ],
)
def test_an_edit_takes_effect_and_the_rest_is_reused(old, new, reused):
    loaded, edited = compile(TEXT, "lab.py", "exec"), TEXT.replace(old, new)
    functions, tree = UneditedFunctions(TEXT, ast.parse(TEXT), [loaded]), ast.parse(edited)
    functions.empty_them(edited, tree)
    bodies = [ast.unparse(node.body) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    assert sum(body in ("None", "__class__") for body in bodies) == reused
    assert answer_of(functions.filled(compile(tree, "lab.py", "exec"))) == answer_of(edited) != answer_of(loaded)

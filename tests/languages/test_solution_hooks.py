"""What a language does only to an author's solution to keep its preconditions."""

from contextlib import closing
from unittest import mock

from support import lab, run

from grader.assignment.load import load_assignment
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.languages.capabilities.fairness import FairInputs
from grader.model.result import Person
from grader.model.submission import SourceFile

HALF = 'class Lab {\n  static int half(int n) {\n    assert n % 2 == 0 : "odd";\n    return n / 2;\n  }\n}\n'


def passes(folder, file, enforce=False):
    with closing(Grader(load_assignment(folder), cache=False)) as grader:
        java = grader.languages["java"]
        prepare = java.prepare

        def prepare_and_enforce(*arguments):
            program = prepare(*arguments)
            java.need(FairInputs).enforce_assertions(program)
            return program

        with mock.patch.object(java, "prepare", prepare_and_enforce if enforce else prepare):
            return grader.grade(submission_of([file]), Person("1", "Test Student")).total == 1


def test_java_runs_asserts_only_when_told(tmp_path):
    checks = '''
        @check("all")
        def odd(student):
            """half refuses"""
            with raises("AssertionError"):
                student.half(3)
        '''
    folder = lab(tmp_path, 'functions = ["int half(int n)"]', checks, {"java/Lab.java": HALF})
    assert run("cases", folder).returncode == 1  # It is graded as a student's code is, with its asserts off.
    file = SourceFile("Lab.java", HALF)
    assert passes(folder, file, enforce=True)
    assert not passes(folder, file)

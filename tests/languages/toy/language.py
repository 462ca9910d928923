"""Toy, a language that has only the core. A program is the body of C's `main`."""

import re

from grader.languages.base import CrashReport
from grader.languages.executable import Build, BuildFailed, ExecutableLanguage
from grader.languages.repairs import CompileError
from grader.model.errors import GraderError
from grader.sandbox.executables.settings import Executable
from grader.sandbox.protocol.messages import Accident, Frame
from grader.sandbox.tools import find_tool, run_tool

FLAGS = ["-fsanitize=undefined", "-fno-sanitize-recover=all"]
WRAPPER = """#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
#line 1 "it"
%s
}
"""


def compiler():
    return find_tool(["gcc"], "Install it.")


class Toy(ExecutableLanguage):
    name = "toy"

    def examine(self):
        return run_tool(self.launcher, [compiler(), "--version"], {}).output.partition("\n")[0]

    def build(self, name, files, assignment, coverage):
        command = [compiler(), *FLAGS, *assignment.options["toy"]["flags"], "main.c", "-o", name]
        done = run_tool(self.launcher, command, {"main.c": (WRAPPER % files[0].text).encode()}, [name])
        if done.status == 0:
            return Build(Executable([f"./{name}"], done.files), files)
        if error := re.search(r"(?m)^it:(\d+):\d+: (?:fatal )?error: (.*)", done.output):
            raise BuildFailed(files[0], CompileError(int(error[1]), error[2]))
        if done.status is None or "undefined reference" in done.output:
            raise BuildFailed(files[0], CompileError(1, "The compiler could not finish with this code."))
        raise GraderError(f"gcc does not work. {done.output}")

    def read_crash(self, stderr, program, name):
        if found := re.search(r"(?m)^it:(\d+):\d+: runtime error: (.*)", stderr):
            main = program.compiled_from[name].files[0]
            return CrashReport(Accident("crash", found[2], [Frame(main.path, int(found[1]), "")]), found.start())
        return None

"""Small faults for a Java file. The compiler's own parser finds the places."""

from grader.languages.base import Mutations, Preparation
from grader.languages.java.compiler import warm_compiler
from grader.model.submission import SourceFile


def mutations(file: SourceFile, preparation: Preparation) -> Mutations:
    return warm_compiler(preparation).mutations(file.text)

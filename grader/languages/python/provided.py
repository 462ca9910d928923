"""Find the file of a class that the author provides. Loading an assignment does this, so it starts no process."""

import ast

from grader.languages.python.syntax import parsed
from grader.model.submission import SourceFile


def file_defining(name: str, files: list[SourceFile]) -> SourceFile | None:
    return next((file for file in files if _defines(file.text, name)), None)


def _defines(text: str, name: str) -> bool:
    if f"class {name}" not in text:
        return False
    tree = parsed(text)
    # Of a file that does not compile, grading will tell more than "not found" would.
    return tree is None or any(isinstance(node, ast.ClassDef) and node.name == name for node in tree.body)

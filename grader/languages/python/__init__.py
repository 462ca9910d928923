"""Python submissions."""

from collections.abc import Sequence

from grader.languages.python import binding, mutations, outline, prepare
from grader.languages.python.repro import PythonDialect
from grader.languages.repro import Dialect

_EXCEPTIONS = {
    "IllegalArgumentException": "ValueError",
    "IllegalStateException": "RuntimeError",
    "ArithmeticException": "ArithmeticError",
    "IndexOutOfBoundsException": "IndexError",
    "NoSuchElementException": "LookupError",
    "NumberFormatException": "ValueError",
}


class Python:
    name = "python"
    dialect: type[Dialect] = PythonDialect
    outline = staticmethod(outline.outline)
    prepare = staticmethod(prepare.prepare)
    mutations = staticmethod(mutations.mutations)
    bind = staticmethod(binding.bind)
    undeclared_getters = staticmethod(binding.undeclared_getters)

    def exception_name(self, kind: str) -> str:
        return _EXCEPTIONS.get(kind, kind)

    def is_kind(self, lineage: Sequence[str], kind: str) -> bool:
        return not self.is_stub(lineage) and (kind in lineage or self.exception_name(kind) in lineage)

    def is_stub(self, lineage: Sequence[str]) -> bool:
        return "NotImplementedError" in lineage

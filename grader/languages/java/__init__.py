"""Java submissions."""

from collections.abc import Sequence

from grader.languages.java import binding, mutations, outline, prepare
from grader.languages.java.repro import JavaDialect
from grader.languages.repro import Dialect


class Java:
    name = "java"
    dialect: type[Dialect] = JavaDialect
    outline = staticmethod(outline.outline)
    prepare = staticmethod(prepare.prepare)
    mutations = staticmethod(mutations.mutations)
    bind = staticmethod(binding.bind)
    undeclared_getters = staticmethod(binding.undeclared_getters)

    def exception_name(self, kind: str) -> str:
        return kind

    def is_kind(self, lineage: Sequence[str], kind: str) -> bool:
        return kind in lineage

    def is_stub(self, lineage: Sequence[str]) -> bool:
        return "UnsupportedOperationException" in lineage

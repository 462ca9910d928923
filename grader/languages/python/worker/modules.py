"""Load the student's files as modules, whatever they are called and wherever they lay.

The files are never written to disk. Student code gets an `__import__` of its own, which finds them by their names and
leaves everything else to Python. A module runs one statement at a time, so that one that fails takes nothing with it.
"""

import __future__

import ast
import builtins
import importlib
import posixpath
import re
import sys
from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby, takewhile
from types import CodeType, ModuleType
from typing import Any

from grader.languages.python.running.wire import Home, ModuleFile
from grader.languages.python.worker import ipython, piecemeal
from grader.languages.python.worker.accidents import FAILED_IMPORTS, Interruption, describe_error
from grader.languages.python.worker.tick_writer import TickWriter
from grader.languages.python.worker.ticks import Ticks
from grader.languages.python.worker.unedited import UneditedFunctions
from grader.languages.python.worker.variables import Rerun
from grader.languages.python_nodes import imported_as
from grader.sandbox.protocol.messages import Accident, Raised

# Importing these does something, or takes long, so they wait until the student's code asks.
_NOT_AHEAD = {"antigravity", "this", "idlelib", "turtle", "turtledemo", "tkinter", "__main__"}
# Python has these before it looks at any file, on every system.
_ALWAYS_THE_LIBRARY = {"sys", "time", "itertools", "builtins", "os", "io", "abc", "codecs", "gc", "errno"}


_real_import, _real_build_class = builtins.__import__, builtins.__build_class__


def _loose(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


class Unit:
    """One file, compiled but not run."""

    def __init__(self, file: ModuleFile, folder: str, has_declared_functions: bool, ticks: Ticks) -> None:
        self.path, self.module_name, self.provided = file.path, file.module, file.provided
        self.left_out, self.cells = file.left_out, file.cells
        self.filename = f"{folder}/{self.module_name}.py"
        self.text = self._loaded_text = file.text
        self._writer = None if file.provided else TickWriter(file.path, ticks.number_of)
        self._recorder = None if file.provided else ticks.recorder
        self._has_declared_functions = has_declared_functions
        self.write_hooks: Callable[[ast.Module], None] | None = None
        """For the twin of a solution."""
        self._unedited: UneditedFunctions | None = None

    def patch(self, text: str | None) -> None:
        """With None, it has its own text again."""
        text = self._loaded_text if text is None else text
        if text != self.text:
            self.text = text
            for compiled in ("_tree", "whole", "statements"):
                vars(self).pop(compiled, None)

    @cached_property
    def _tree(self) -> ast.Module:
        tree = ast.parse(self.text, self.filename)
        if self._unedited:
            self._unedited.empty_them(self.text, tree)
        if self._recorder:
            self._recorder.write_into(tree, self.path)
        if self.write_hooks:
            self.write_hooks(tree)
        if self._writer:
            self._writer.write_into(tree)
        for node in tree.body if self._has_declared_functions else ():
            if isinstance(node, ast.FunctionDef):  # Functions have no hook like __build_class__, so this makes one.
                hook = ast.copy_location(ast.Name("__on_function__", ast.Load()), next(iter(node.decorator_list), node))
                node.decorator_list.insert(0, hook)
        return tree

    @cached_property
    def whole(self) -> CodeType:
        return self.compiled(self._tree.body, lazy_annotations=False)

    @cached_property
    def statements(self) -> list[tuple[ast.stmt, CodeType]]:
        futures = [node for node in self._tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        lazy = any(alias.name == "annotations" for node in futures for alias in node.names)
        return [(node, self.compiled([node], lazy)) for node in self._tree.body]

    def compiled(self, nodes: list[ast.stmt], lazy_annotations: bool) -> CodeType:
        flags = __future__.annotations.compiler_flag if lazy_annotations else 0
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if self.cells else 0
        nodes = self._writer.top_level(nodes) if self._writer else nodes
        code: CodeType = compile(ast.Module(nodes, []), self.filename, "exec", flags, dont_inherit=True)
        return self._unedited.filled(code) if self._unedited else code

    def warm_up(self, is_main: bool, importable: Collection[str]) -> None:
        """Compile and import once, before forking, what every check would otherwise do again."""
        self._unedited = UneditedFunctions(self.text, self._tree, [code for _, code in self.statements])
        if is_main:
            _ = self.whole
        # A package takes longer to import than a call may, so it is looked for inside functions too.
        for node in ast.walk(self._tree) if importable else self._tree.body:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.module:
                names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            for name in names:
                is_standard = name in sys.stdlib_module_names and name not in _NOT_AHEAD
                if is_standard or (name.partition(".")[0] in importable and "__main__" not in name):
                    with suppress(Exception):
                        importlib.import_module(name)


def _set_aside(name: str) -> Interruption:
    return Interruption("does-not-compile", name)


class Modules:
    """One fresh copy of the student's program."""

    def __init__(
        self, units: Sequence[Unit], homes: dict[str, Home], importable: Collection[str], ticks: Ticks
    ) -> None:
        self._units = {unit.path: unit for unit in units}
        self._by_name = {_loose(unit.module_name): unit for unit in reversed(units)}
        self._homes, self._libraries = homes, {*sys.stdlib_module_names, *importable}
        self._loaded: dict[str, ModuleType] = {}
        self._folders: dict[str, ModuleType] = {}
        """The packages that have no code of their own."""
        self._filenames = {unit.filename for unit in units}
        self._is_under_test = False
        self._being_run: set[str] = set()
        self._variables: dict[str, ModuleType] = {}
        self._reserved: Collection[str] = ()
        self.load_mode = 0
        self.on_statement: Callable[[], None] = lambda: None
        self.paths = {unit.filename: unit.path for unit in units if not unit.provided}
        """For the name of each of the student's files, its path in the upload."""
        self._errors: list[Raised | Accident] = []
        self.on_class: Callable[[type], None] = lambda cls: None
        self.on_function: Callable[[str, Any], Any] = lambda path, function: function
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "__build_class__": self._build_class,
            "__set_aside__": _set_aside,
            "__on_function__": self._on_function,
            piecemeal.ON_ERROR: self._on_error,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        self.ticks = ticks
        ticks.install(self._builtins)

    @property
    def load_errors(self) -> list[Raised]:
        """Up to any accident. After a demo has been refused its input, for one, the rest of it is bound to fail."""
        return list(takewhile(lambda error: isinstance(error, Raised), self._errors))  # type: ignore[arg-type]

    def owner(self, name: str, load: bool = True) -> Any:
        """The declared class of that name, the module that stands for it or holds that function, or None."""
        home = self._homes.get(name)
        if home is None or not (load or home.path in self._loaded):
            return None
        if home.inputs is not None:
            return self._holder_of_a_variable(name, self._units[home.path], home.inputs)
        module = self._module(self._units[home.path])
        if not home.name or home.name in vars(module):
            return vars(module)[home.name] if home.name else module
        outer_classes = [value for value in vars(module).values() if isinstance(value, type)]
        return next((vars(cls)[home.name] for cls in outer_classes if home.name in vars(cls)), None)

    def _holder_of_a_variable(self, name: str, unit: Unit, inputs: list[str]) -> ModuleType:
        """A module in which the variable's name stands for a function that works it out."""
        if name not in self._variables:
            self._variables[name] = holder = ModuleType(unit.module_name)
            source = lambda: (unit.text, [code for _, code in unit.statements])  # noqa: E731  # It may yet be patched.
            setattr(holder, name, Rerun(name, inputs, source, partial(self.furnish, unit), self.ticks))
        return self._variables[name]

    def run_main(self, path: str, arguments: list[str]) -> Raised | Accident | None:
        """A notebook goes on with the next cell after an exception, and the first of those is returned."""
        unit = self._units[path]
        namespace = vars(self._new_module(unit, "__main__"))
        sys.argv[:] = [unit.module_name + ".py", *arguments]
        if not unit.cells:
            exec(unit.whole, namespace)
            return None
        for _, cell in groupby(unit.statements, lambda statement: bisect(unit.cells, statement[0].lineno)):
            try:
                for _, code in cell:
                    ipython.execute(code, namespace)
            except Exception as error:
                self._on_error(error)
        return next(iter(self._errors), None)

    def forget(self) -> None:
        """Let go of the student's modules, so that their objects are finalised."""
        for module in self._loaded.values():
            if sys.modules.get(module.__name__) is module:
                del sys.modules[module.__name__]
        self._loaded.clear()

    def start_over(self) -> None:
        """Be as new, apart from whatever the student's code has done to the library."""
        self.forget()
        self._errors, self._variables, self._folders = [], {}, {}
        self.on_class, self.on_function = lambda cls: None, lambda path, function: function

    def patch(self, texts: dict[str, str]) -> None:
        for path, unit in self._units.items():
            unit.patch(texts.get(path))

    def share_the_builtins(self, reserved: Collection[str]) -> None:
        """A test that patches `builtins.input` must reach the student's code, so the two can have no separate ones.

        `reserved` are the names of the suite's modules, which stay the suite's if the student has such a file too.
        """
        self._reserved = reserved
        self._filenames = {unit.filename for unit in self._units.values() if unit.module_name not in reserved}
        vars(builtins).update(self._builtins)
        self._builtins, self._is_under_test = vars(builtins), True
        self.ticks.install(self._builtins)

    def unit(self, path: str) -> Unit:
        return self._units[path]

    def loaded(self, path: str) -> ModuleType | None:
        return self._loaded.get(path)

    def holds(self, namespace: object) -> bool:
        """Whether these are the globals of one of its modules."""
        return any(vars(module) is namespace for module in self._loaded.values())

    def _new_module(self, unit: Unit, name: str) -> ModuleType:
        module = self.adopt(unit, ModuleType(name))
        if (name not in self._libraries and name not in self._reserved) or name == "__main__":
            sys.modules[name] = module  # dataclasses and typing look a class's module up there.
        return module

    def adopt(self, unit: Unit, module: ModuleType) -> ModuleType:
        """Make the module ready for that file's code."""
        self._loaded[unit.path] = module
        self.furnish(unit, vars(module))
        return module

    def furnish(self, unit: Unit, namespace: dict[str, Any]) -> None:
        """Add what that file's code finds there from the start."""
        namespace.update(__builtins__=self._builtins, __file__=unit.filename)
        if unit.cells:
            namespace["__shell__"] = ipython.Shell(namespace, self._run_file)

    def _run_file(self, name: str, namespace: dict[str, Any]) -> None:
        """For a notebook's `%run`."""
        unit = self._by_name.get(_loose(posixpath.basename(name).partition(".")[0]))
        if unit is None:
            raise FileNotFoundError(f"{name} is not in the upload.")
        if unit.path not in self._being_run:
            self._being_run.add(unit.path)
            if "__builtins__" not in namespace:
                self.furnish(unit, namespace)
            try:
                self.run_statements(unit, namespace)
            finally:
                self._being_run.remove(unit.path)

    def _module(self, unit: Unit) -> ModuleType:
        package = self._units.get(posixpath.join(posixpath.dirname(unit.path), "__init__.py"))
        if package and package.path not in self._loaded and package is not unit:
            self._module(package)  # As in Python, it runs before any of its modules.
        if unit.path not in self._loaded:
            self.run_statements(unit, vars(self._new_module(unit, unit.module_name)))
        return self._loaded[unit.path]

    def run_statements(self, unit: Unit, namespace: dict[str, Any]) -> None:
        for index, (node, code) in enumerate(unit.statements):
            if index in unit.left_out[self.load_mode]:
                continue
            self.on_statement()
            try:
                ipython.execute(code, namespace)
            except BaseException as error:
                self._on_error(error)
                if isinstance(node, ast.Import | ast.ImportFrom) and isinstance(error, ModuleNotFoundError):
                    names = map(imported_as, node.names)
                    namespace.setdefault(FAILED_IMPORTS, {}).update(dict.fromkeys(names, error))
                if isinstance(node, ast.ClassDef | ast.FunctionDef):
                    # Annotations are left unevaluated, as they are from Python 3.14 on.
                    exec(unit.compiled([piecemeal.guarded(node)], lazy_annotations=True), namespace)

    def _on_function(self, function: Any) -> Any:
        return self.on_function(self.paths.get(sys._getframe(1).f_code.co_filename, ""), function)

    def _on_error(self, error: BaseException) -> Callable[..., Any]:
        self._errors.append(describe_error(error, self.paths))
        return piecemeal.raising(error)

    def _build_class(self, body: Any, name: str, *bases: Any, **keywords: Any) -> Any:
        home = self._homes.get(name)
        if home and self._units[home.path].provided and body.__code__.co_filename in self.paths:
            return self.owner(name)  # Grading uses the assignment's copy, even where the student pasted one in.
        cls = _real_build_class(body, name, *bases, **keywords)
        self.on_class(cls)
        return cls

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if self._is_under_test and (globals or {}).get("__file__") not in self._filenames and not self.holds(globals):
            return _real_import(name, globals, locals, fromlist, level)
        parts = name.split(".")
        own = self._by_name.get(_loose(parts[-1]))
        if level == 0 and parts[0] in self._libraries and not self._hides_the_library(own, name, globals):
            return _real_import(name, globals, locals, fromlist)
        if parts[0] == "IPython" and "__shell__" in (globals or {}):
            return globals["__shell__"].package(name, fromlist or ())
        if own is None and not (own := self._package(parts[-1] or self._folder_above(globals, level))):
            return self._stand_in(name, fromlist or ())
        module = self._module(own)
        for item in (fromlist or ()) if own.module_name.endswith(".__init__") else ():
            if not hasattr(module, item):  # It may be one of the package's modules.
                with suppress(ModuleNotFoundError, AttributeError):
                    setattr(module, item, getattr(self._stand_in(name, [item]), item))
        if not fromlist:
            for outer, inner in zip(parts[-2::-1], parts[:0:-1], strict=True):
                unit = self._package(outer)
                package = self._module(unit) if unit else self._folders.setdefault(outer, ModuleType(outer))
                setattr(package, inner, module)
                module = package
        return module

    def _package(self, folder: str) -> Unit | None:
        """The `__init__.py` of the folder of that name."""
        return next((unit for unit in self._units.values() if unit.module_name == f"{folder}.__init__"), None)

    def _folder_above(self, importer: dict[str, Any] | None, level: int) -> str:
        """The name of the one that so many dots stand for."""
        folders = self.paths.get((importer or {}).get("__file__", ""), "").split("/")[:-1]
        return folders[-level] if 0 < level <= len(folders) else ""

    def _hides_the_library(self, own: Unit | None, name: str, importer: dict[str, Any] | None) -> bool:
        """As in Python, only a file of exactly that name beside the importing one does, and never a built-in module."""
        if own is None or own.module_name != name or name in _ALWAYS_THE_LIBRARY:
            return False
        path = self.paths.get((importer or {}).get("__file__", ""))
        if own.provided or path is None:
            return own.provided
        return path != own.path and posixpath.dirname(path) == posixpath.dirname(own.path)

    def _stand_in(self, name: str, wanted: Sequence[str]) -> ModuleType:
        """For a package, or a file that was renamed: it offers what is declared, and the student's modules."""
        module = ModuleType(name)
        for owner, home in self._homes.items():
            if _loose(owner) == _loose(name.rpartition(".")[2]):
                return self._module(self._units[home.path])
        for item in wanted:
            if item in self._homes:
                found = self.owner(item)
                setattr(module, item, getattr(found, item, found) if isinstance(found, ModuleType) else found)
            elif _loose(item) in self._by_name:
                setattr(module, item, self._module(self._by_name[_loose(item)]))
        if not any(hasattr(module, item) for item in wanted):
            reason = "It is not in the upload, and not available for this assignment."
            raise ModuleNotFoundError(f"No module named {name!r}. {reason}", name=name)
        return module

"""NumPy's arrays and pandas' tables as the judge holds them, with neither package imported.

They keep what a list or a dict would lose, the index and the dtypes, so that a worker can build them again and two can
be compared fairly. A check still gets each result `plain`. A dtype is empty where the package would infer it.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from grader.model.values import mapped


class Tabular:
    """An array, a series or a data frame. It is no `ABC`, which would slow down the test of every result's type."""

    @abstractmethod
    def plain(self) -> Any:
        """As a list or a dict."""

    @abstractmethod
    def source(self, write: Callable[[Any], str], is_whole: bool) -> str:
        """An expression for it. Unless `is_whole`, that leaves out what no comparison looks at."""


@dataclass(frozen=True)
class Array(Tabular):
    """A NumPy array. Its `values` are nested for more dimensions."""

    values: list[Any]
    dtype: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.values, list) or not isinstance(self.dtype, str):
            raise TypeError('An Array takes a list and the name of a dtype, as in Array([1, 2], "uint8")')

    def plain(self) -> list[Any]:
        return self.values

    def source(self, write: Callable[[Any], str], is_whole: bool) -> str:
        return f"np.array({write(self.values)}{_options(write, dtype=is_whole and self.dtype)})"


class Indexed(Tabular):
    """What a series and a data frame share. With no `index`, the rows are numbered from 0."""

    index: list[Any] | None
    index_names: list[Any] | None
    """One for each level of the index, if any has a name."""

    @property
    @abstractmethod
    def by_column(self) -> dict[Any, list[Any]]: ...

    def __post_init__(self) -> None:
        if not isinstance(self.by_column, dict) or not isinstance(self.index_names or [], list):
            raise TypeError('A DataFrame takes a dict of columns, as in DataFrame({"sold": [3, 5]})')
        lists = [*self.by_column.values(), *([] if self.index is None else [self.index])]
        if not all(isinstance(each, list) and len(each) == len(lists[0]) for each in lists):
            raise TypeError(f"The columns and the index of a {type(self).__name__} must be lists of one length")
        hash(tuple(self.index or ()))

    @property
    def labels(self) -> list[Any]:
        return list(range(len(next(iter(self.by_column.values()), ())))) if self.index is None else self.index

    @property
    def is_labelled(self) -> bool:
        """Whether its index says something. Whole numbers without a name are only where the rows once stood."""
        return bool(self.index_names) or any(type(label) is not int for label in self.index or ())

    def _renaming(self, write: Callable[[Any], str], is_whole: bool) -> str:
        names = self.index_names
        return f".rename_axis({write(names if len(names) > 1 else names[0])})" if is_whole and names else ""


@dataclass(frozen=True)
class Series(Indexed):
    """A pandas series."""

    values: list[Any]
    index: list[Any] | None = None
    index_names: list[Any] | None = None
    name: Any = None
    dtype: str = ""

    @property
    def by_column(self) -> dict[Any, list[Any]]:
        return {None: self.values}

    def plain(self) -> dict[Any, Any]:
        return dict(zip(self.labels, self.values, strict=True))

    def source(self, write: Callable[[Any], str], is_whole: bool) -> str:
        index = self.index if is_whole or self.is_labelled else None
        is_a_dict = index is not None and len(set(index)) == len(index)
        given = write(self.plain()) if is_a_dict else write(self.values) + _options(write, index=index)
        options = _options(write, name=is_whole and self.name, dtype=is_whole and self.dtype)
        return f"pd.Series({given}{options}){self._renaming(write, is_whole)}"


@dataclass(frozen=True)
class DataFrame(Indexed):
    """A pandas data frame."""

    columns: dict[Any, list[Any]]
    index: list[Any] | None = None
    index_names: list[Any] | None = None
    dtypes: dict[Any, str] = field(default_factory=dict)

    @property
    def by_column(self) -> dict[Any, list[Any]]:
        return self.columns

    def plain(self) -> dict[Any, list[Any]]:
        return self.columns

    def source(self, write: Callable[[Any], str], is_whole: bool) -> str:
        index = _options(write, index=(is_whole or self.is_labelled) and self.index)
        if is_whole and self.index and isinstance(self.index[0], tuple):
            index = f", index=pd.Index({write(self.index)})"
        converting = f".astype({write(self.dtypes)})" if is_whole and self.dtypes else ""
        return f"pd.DataFrame({write(self.columns)}{index}){converting}{self._renaming(write, is_whole)}"


TABULAR_FORMS: dict[str, type[Tabular]] = {"ndarray": Array, "series": Series, "dataframe": DataFrame}
"""By the name of the form, which holds the fields in their order."""


def _options(write: Callable[[Any], str], **options: Any) -> str:
    return "".join(f", {name}={write(value)}" for name, value in options.items() if value)


def plain(value: Any) -> Any:
    """With a list or a dict in place of each array and table in it."""
    return mapped(value, lambda part: part.plain() if isinstance(part, Tabular) else part)


def is_missing(cell: Any) -> bool:
    """None stands for pandas' NA and NaT."""
    return cell is None or (isinstance(cell, float) and cell != cell)

"""The cells of a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, Protocol, TypeGuard

from typeind.core import normalise
from typeind.errors import InputError, Place
from typeind.formats.grid import Grid, number_text


class DataFrame(Protocol):
    """A table from pandas, which typeind does not import."""

    columns: Any
    index: Any

    def reset_index(self, *, allow_duplicates: bool) -> DataFrame: ...
    def isna(self) -> DataFrame: ...
    def itertuples(self, *, index: bool, name: None) -> Iterable[tuple[Any, ...]]: ...


def is_frame(source: object) -> TypeGuard[DataFrame]:
    return hasattr(source, "columns") and hasattr(source, "itertuples")


def grid_of_frame(frame: DataFrame) -> Grid:
    """The header is row 1. A named index is a column, and levels of headers make a path."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def place(row: int, column: int) -> Place:
        return Place("<DataFrame>", row + 1, column + 1)

    def text(value: object, row: int, column: int) -> str:
        if isinstance(value, str):
            return normalise(value)
        if isinstance(value, Collection):
            cause = "a cell holds several values; frame.to_dict('records') keeps lists and dicts"
            raise InputError(cause, place(row, column))
        return number_text(value) if isinstance(value, float) else str(value)

    levels = (name if isinstance(name, tuple) else (name,) for name in frame.columns)
    rows = [[normalise(".".join(filter(None, map(str, own)))) for own in levels]]
    values, gaps = (own.itertuples(index=False, name=None) for own in (frame, frame.isna()))
    for row, pairs in enumerate(map(zip, values, gaps), 1):
        rows.append(["" if gap else text(v, row, n) for n, (v, gap) in enumerate(pairs)])
    return Grid("<DataFrame>", rows, place)

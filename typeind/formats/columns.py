"""How a whole column is read. The table writer asks too, to know what it may leave plain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from typeind.core import Path, Slot
from typeind.errors import InputError
from typeind.formats.cells import Value, may_be_structure, parse_cell, parse_notation
from typeind.formats.grid import Column
from typeind.formats.headers import STEM, is_marked
from typeind.formats.string_paths import are_mostly_distinct, is_named_as_string, without_list_steps


class CellError(Exception):
    """A cell cannot be read. The table knows where it is."""

    def __init__(self, cell: str, cause: InputError) -> None:
        self.cell, self.cause = cell, cause


def mothers_among(paths: Iterable[Path]) -> frozenset[Path]:
    """The paths that begin another.

    >>> mothers_among([("HEAD", "AGR"), ("STEM",), ("HEAD",)])
    frozenset({('HEAD',)})
    """
    return frozenset(a for a, b in pairwise(sorted(paths)) if b[: len(a)] == a)


def expects_strings(path: Path, mothers: frozenset[Path], *, has_own_stem: bool) -> bool | None:
    """Whether the headers say that plain cells are strings; `None` if the values must decide."""
    if not path or path in mothers:
        return False
    is_orth = has_own_stem and without_list_steps(path) == STEM
    return is_orth or is_named_as_string(path) or None


def parse_column(column: Column, strings: bool | None) -> tuple[dict[str, Value], bool]:
    """The cells that are in AVM notation, and whether the others are strings."""
    if is_marked(column.header):
        return _parse_each(column.distinct, parse_notation), False
    candidates = (c for c in column.distinct if may_be_structure(c, among_strings=bool(strings)))
    parsed = _parse_each(candidates, parse_cell)
    if strings is None and are_mostly_distinct(*_count_plain(column, parsed)):
        return parse_column(column, True)
    return parsed, bool(strings)


def parse_ids(column: Column) -> Sequence[str]:
    """Under a marked header, an id in quotes is read as a string."""
    if not is_marked(column.header):
        return column.cells
    parsed = _parse_each((cell for cell in column.distinct if cell[0] == '"'), parse_notation)
    for cell, value in parsed.items():
        if value.description != [Slot(0)] or not value.strings[0]:
            raise CellError(cell, InputError("an id in quotes must be one string, and not empty"))
    return [parsed[cell].strings[0] if cell in parsed else cell for cell in column.cells]


def _count_plain(column: Column, parsed: dict[str, Value]) -> tuple[int, int]:
    """How many cells are neither empty nor parsed, and how many of these differ."""
    cells = len(column.cells) - column.cells.count("")
    cells -= sum(map(parsed.__contains__, column.cells)) if parsed else 0
    return cells, len(column.distinct) - len(parsed)


def _parse_each(cells: Iterable[str], parse: Callable[[str], Value | None]) -> dict[str, Value]:
    parsed = {}
    for cell in cells:
        try:
            if value := parse(cell):
                parsed[cell] = value
        except InputError as error:
            raise CellError(cell, error) from None
    return parsed

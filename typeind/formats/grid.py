"""Rows of cells, and the table that lies in them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, zip_longest
from typing import NamedTuple, SupportsFloat

from typeind.core import INVISIBLE, trim
from typeind.errors import InputError, LimitError, Place, Problem
from typeind.formats.headers import names_lemmas

MOST_IMPLIED_CELLS = 50_000_000
"""Short rows are filled up, so a small file can span many. This bounds the memory for them."""

REPEATED_HEADER = "this row repeats the header and is left out"

_DIGITS_THAT_COUNT = 15
"""A spreadsheet's precision; the digits after these are noise from binary fractions."""

_PADDING = re.compile(rf"[\s{INVISIBLE}](?:\0|(?<=\0.))", re.DOTALL)


@dataclass(frozen=True)
class Grid:
    """The cells of a file or a sheet as they were saved. Rows may differ in length."""

    name: str
    rows: Sequence[Sequence[str]]
    place: Callable[[int, int], Place]
    """Where the cell with this row and column, counted from 0, is."""
    warnings: tuple[Problem, ...] = ()

    @cached_property
    def table(self) -> Table:
        return find_table(self)


@dataclass(frozen=True)
class Column:
    """A header and the cells below it, without padding."""

    position: int
    header: str
    cells: Sequence[str]

    @cached_property
    def distinct(self) -> list[str]:
        """The cells that are not empty, each once, in the order of their first use."""
        return list(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def filled(self) -> list[int]:
        """The entries whose cells are not empty."""
        return list(compress(range(len(self.cells)), self.cells))


@dataclass(frozen=True)
class Table:
    """The columns of a grid, without its titles, blank rows and blank columns."""

    grid: Grid
    header_row: int
    entry_rows: Sequence[int]
    columns: Sequence[Column]
    warnings: tuple[Problem, ...]

    def header_place(self, column: Column) -> Place:
        return self.grid.place(self.header_row, column.position)

    def place(self, entry: int, column: Column) -> Place:
        return self.grid.place(self.entry_rows[entry], column.position)


class FilledRow(NamedTuple):
    number: int
    cells: list[tuple[int, str]]
    """Each cell's column in the file, and its text."""


def find_table(grid: Grid) -> Table:
    """The table in a grid. Raises `InputError` if there is none, or a value has no header."""
    lengths = list(map(len, grid.rows))
    check_span(len(lengths), max(lengths, default=0), sum(lengths), grid.name)
    header_row, titles = find_header(grid)
    header = [" ".join(trim(cell).split()) for cell in grid.rows[header_row]]
    body = grid.rows[header_row + 1 :]
    cells = [_trim_all(column) for column in zip_longest(*body, fillvalue="")]
    kept = list(map(any, zip(*cells, strict=True)))
    warnings = [
        Problem("this line is taken as a title and left out", grid.place(row, 0), "warning")
        for row in titles
    ]
    for repeat in _repeats(header, cells):
        kept[repeat] = False
        place = grid.place(header_row + 1 + repeat, 0)
        warnings.append(Problem(REPEATED_HEADER, place, "warning"))
    if not any(kept):
        raise InputError("the table has a header but no entries", grid.place(header_row, 0))
    entry_rows = list(compress(range(header_row + 1, len(grid.rows)), kept))
    if not all(kept):
        cells = [list(compress(column, kept)) for column in cells]
    cells += [[""] * len(entry_rows)] * (len(header) - len(cells))
    header += [""] * (len(cells) - len(header))
    columns = [
        Column(position, name, column)
        for position, (name, column) in enumerate(zip(header, cells, strict=True))
        if name or any(column)
    ]
    if not columns[0].header and all(columns[0].cells):
        # The corner above the names of the rows is often left empty.
        columns[0] = replace(columns[0], header=f"column {columns[0].position + 1}")
    table = Table(grid, header_row, entry_rows, columns, (*grid.warnings, *warnings))
    _check_headers(table)
    return table


def check_span(height: int, width: int, stored: int, name: str) -> None:
    if height * width - stored > MOST_IMPLIED_CELLS:
        cause = (
            f"the table spans {height:,} rows and {width:,} columns, and more than "
            f"{MOST_IMPLIED_CELLS:,} of these cells are not in the file; look for a stray cell"
        )
        raise LimitError(cause, Place(name))


def find_header(grid: Grid) -> tuple[int, list[int]]:
    """The row of the header, and the rows of the titles above it.

    A title is one cell, or a few cells that a blank row sets off from a much wider table.
    """
    titles: list[int] = []
    for row, cells in enumerate(grid.rows):
        width = _filled(cells)
        if width > 1 and not _is_set_off(grid, row, width):
            return row, titles
        if width:
            titles.append(row)
    if not titles:
        raise InputError("the table is empty", Place(grid.name, 1))
    # Under any other first line, that may be a word, or a header with an unknown separator.
    if names_lemmas("".join(grid.rows[titles[0]])):
        return titles[0], []
    raise InputError(
        "the table has only one column; if it is a list of words, head it 'word', "
        "and otherwise put commas, semicolons or tabs between the columns of a text file",
        grid.place(titles[0], 0),
    )


def filled_rows(grid: Grid) -> list[FilledRow]:
    """The grid without padding, blank rows and blank columns."""
    rows = [[cell.strip() for cell in row] for row in grid.rows]
    columns = sorted({column for row in rows for column, text in enumerate(row) if text})
    return [
        FilledRow(
            number, [(column, row[column] if column < len(row) else "") for column in columns]
        )
        for number, row in enumerate(rows)
        if any(row)
    ]


def number_text(number: SupportsFloat) -> str:
    """A number as it was typed.

    >>> number_text(3.0), number_text(0.1 + 0.2)
    ('3', '0.3')
    """
    if isinstance(number, int):
        return str(number)
    value = float(number)
    is_exact = value.is_integer() and abs(value) <= 2**53
    return str(int(value)) if is_exact else f"{value:.{_DIGITS_THAT_COUNT}g}"


def _trim_all(cells: Sequence[str]) -> Sequence[str]:
    distinct = set(cells)
    if not _PADDING.search("\0".join(["", *distinct, ""])):
        return cells
    trimmed = {cell: trim(cell) for cell in distinct}
    return list(map(trimmed.__getitem__, cells))


def _is_set_off(grid: Grid, row: int, width: int) -> bool:
    gap = False
    for cells in map(grid.rows.__getitem__, range(row + 1, len(grid.rows))):
        filled = _filled(cells)
        if filled > width:
            return gap and filled >= 2 * width
        gap = gap or not filled
        if filled == width:
            break
    return False


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if trim(cell))


def _repeats(header: list[str], columns: list[Sequence[str]]) -> list[int]:
    """The rows that equal the header, as when two files have been joined."""
    first = next(position for position, name in enumerate(header) if name)
    if first >= len(columns) or header[first] not in columns[first]:
        return []
    pairs = list(zip_longest(header, columns))
    return [
        row
        for row, cell in enumerate(columns[first])
        if cell == header[first]
        and all((name or "") == (column[row] if column else "") for name, column in pairs)
    ]


def _check_headers(table: Table) -> None:
    last = max(column.position for column in table.columns if column.header)
    for column in table.columns:
        if not column.header:
            entry, value = next(pair for pair in enumerate(column.cells) if pair[1])
            line = table.header_place(column).line
            cause = f"'{value}' is in column {column.position + 1}, which has no header"
            advice = f"name the column in line {line}"
            if column.position > last:
                cause = f"the row is longer than the header: {cause}"
                advice += " (delete the line if it is a title), or quote a cell with a separator"
            raise InputError(f"{cause}; {advice}", table.place(entry, column))

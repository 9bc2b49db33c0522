"""Rows of cells, the CSV and TSV text that they come from, and the table that lies in them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice, zip_longest
from typing import Any, NamedTuple, Protocol, SupportsFloat, TypeGuard

from typeind.core import INVISIBLE, normalise, trim
from typeind.errors import InputError, LimitError, Place, Problem, Source

MOST_IMPLIED_CELLS = 50_000_000
"""Short rows are filled up, so a small file can span many. This bounds the memory for them."""

_DIGITS_THAT_COUNT = 15
"""A spreadsheet's precision; the digits after these are noise from binary fractions."""

_PADDING = re.compile(rf"[\s{INVISIBLE}](?:\0|(?<=\0.))", re.DOTALL)

_SEPARATORS = ("\t", ";", ",")
_SAMPLE_LINES = 200
"""Enough to outvote any titles, and quick in a large file. Chosen by judgement."""
_DECLARATION = re.compile(r'\s*"?sep=([^\w\n" ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = r'"[^"]*(?:""[^"]*)*'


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


class DataFrame(Protocol):
    """A table from pandas, which typeind does not import."""

    columns: Any
    index: Any

    def reset_index(self, *, allow_duplicates: bool) -> DataFrame: ...
    def isna(self) -> DataFrame: ...
    def itertuples(self, *, index: bool, name: None) -> Iterable[tuple[Any, ...]]: ...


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
        warnings.append(Problem("this row repeats the header and is left out", place, "warning"))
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
    raise InputError(
        "the table has only one column, but needs one for the words and one for each feature; "
        "in a text file, put commas, semicolons or tabs between them",
        grid.place(titles[0], 0),
    )


def split_rows(source: Source) -> Grid:
    """The cells of a CSV or TSV file. The separator is that of a `sep=` line, or else is found.

    >>> split_rows(Source("example", 'word;gloss\\nsee;"look, watch"')).rows
    [('word', 'gloss'), ('see', 'look, watch')]
    """
    if declared := _DECLARATION.match(source.text):
        text = _DelimitedText(source, declared[1], declared.end())
    else:
        text = _DelimitedText(source, _find_separator(source.text), 0)
    return Grid(source.name, text.rows(), text.place)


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


def _find_separator(text: str) -> str:
    """The separator that splits the most lines, and then most evenly.

    `csv.Sniffer` does not serve: it is misled by titles, short rows and cells such as `N;SG`.
    """
    lines = list(islice((line for line in io.StringIO(text) if line.strip()), _SAMPLE_LINES))
    sample = re.sub(rf'(?<![^,;\t\n ]){_QUOTED}"', "quoted", "".join(lines)).split("\n")

    def merit(separator: str) -> tuple[int, int]:
        # A tab that follows a comma or a semicolon only lines the columns up.
        rows = (re.sub(r"(?<=\w)([,;])\t+", r"\1", line).split(separator) for line in sample)
        widths = Counter(len(row) for row in rows if sum(map(bool, map(str.strip, row))) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[0] else max(_SEPARATORS, key=text.count)


class _DelimitedText:
    """`csv` splits the text, but knows no positions; those come from a pattern for one cell."""

    def __init__(self, source: Source, separator: str, start: int) -> None:
        self.source = source
        self.separator = separator
        self.start = start
        self.ends = re.escape(separator) + r"\n"
        self.cell = re.compile(rf' *(?:{_QUOTED}"?)?[^{self.ends}]*')

    def rows(self) -> list[tuple[str, ...]]:
        with suppress(csv.Error):
            return list(map(tuple, self._split(io.StringIO(self.source.text), strict=True)))
        self._check_quotes()
        try:
            return list(map(tuple, self._split(io.StringIO(self.source.text))))
        except csv.Error:
            cause = f"a cell is longer than {csv.field_size_limit():,} characters"
            raise LimitError(cause, self.source.place(self._row_starts[-1])) from None

    def _check_quotes(self) -> None:
        """Find the stray quote that strict `csv` objects to, unless it only minds padding."""
        advice = 'to keep a quote as text, double it inside quotes: """like this"""'
        quoted = re.compile(rf'(?<![^{self.ends}]) *({_QUOTED})("?)([^{self.ends}]*)')
        for cell in quoted.finditer(self.source.text, self.start):
            if not cell[2]:
                cause = "this quote is never closed"
            elif not cell[3].strip():
                continue
            elif "\n" in cell[1]:
                cause = "this quote is not closed in its line"
            else:
                cause = "the cell begins with a quote, but goes on after the closing one"
            raise InputError(f"{cause}; {advice}", self.source.place(cell.start(1)))

    def place(self, row: int, column: int) -> Place:
        offset = self._row_starts[row]
        for _ in range(column):
            cell = self.cell.match(self.source.text, offset)
            offset = cell.end() if cell else offset
            offset += self.source.text.startswith(self.separator, offset)
        return self.source.place(offset)

    def _split(self, lines: io.StringIO, *, strict: bool = False) -> Iterator[list[str]]:
        lines.seek(self.start)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    @cached_property
    def _row_starts(self) -> list[int]:
        """The offset of each row, up to the first that cannot be read."""
        lines = io.StringIO(self.source.text)
        starts = [self.start]
        with suppress(csv.Error):
            starts.extend(lines.tell() for _ in self._split(lines))
        return starts

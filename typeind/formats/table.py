"""Tables: a row for each entry, a column for each path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from typeind.core import (
    Description,
    Entry,
    Lexicon,
    ListNotation,
    Mark,
    Path,
    Slot,
    Structure,
    build,
    nest,
    terms_of,
)
from typeind.errors import InputError, Place, Source, UnificationError
from typeind.formats.cells import Values, in_row, read_values
from typeind.formats.columns import (
    CellError,
    expects_strings,
    mothers_among,
    parse_column,
    parse_ids,
)
from typeind.formats.delimited import split_rows
from typeind.formats.grid import Column, Grid, Table, find_table
from typeind.formats.headers import STEM, Layout, read_layout
from typeind.formats.options import ReadOptions
from typeind.formats.string_paths import note_strings, without_list_steps
from typeind.formats.table_checks import check_cells, doubt_ids, find_warnings


def read_table(source: Source, options: ReadOptions) -> Lexicon:
    """The entries of a CSV or TSV file.

    >>> read_table(Source("example", "word,AGR.NUM\\ndog,sg\\ncats,pl"), ReadOptions())
    <Lexicon of 2 entries>
    """
    return read_grid(split_rows(source), options)


def read_grid(grid: Grid, options: ReadOptions) -> Lexicon:
    """The entries in rows of cells, whatever kind of file these come from."""
    table = find_table(grid)
    layout = read_layout(table, options)
    check_cells(table, layout)
    values: dict[Path, Values] = {}
    guessed: list[str] = []
    mothers = mothers_among(layout.columns)
    for path, column in layout.columns.items():
        values[path], is_guess = _read_column(table, layout, path, mothers)
        if is_guess:
            guessed.append(column.header)
    warnings = [*table.warnings, *find_warnings(table, layout, values)]
    if options.id_column is None:
        warnings += doubt_ids(table, layout)
    warnings += note_strings(guessed, Place(grid.name))
    entries = tuple(_entries(table, layout, values))
    return Lexicon(entries, _orth(layout, values), layout.spellings, tuple(warnings))


def _read_column(
    table: Table, layout: Layout, path: Path, mothers: frozenset[Path]
) -> tuple[Values, bool]:
    """The values of a column, and whether they are taken as strings without the user's word."""
    column = layout.columns[path]
    chosen = path in layout.strings if path in layout.strings | layout.atoms else None
    is_named = expects_strings(path, mothers, has_own_stem=layout.id_path is None)
    with _placing(table, column):
        parsed, strings = parse_column(column, is_named if chosen is None else chosen)
    is_guess = chosen is None and strings and len(parsed) < len(column.distinct)
    return read_values(column, parsed, strings=strings), is_guess


def _ids(table: Table, layout: Layout) -> Sequence[str]:
    with _placing(table, layout.ids):
        return parse_ids(layout.ids)


@contextmanager
def _placing(table: Table, column: Column) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        place = table.place(column.cells.index(error.cell), column)
        raise type(error.cause)(error.cause.problems[0].message, place) from None


def _orth(layout: Layout, values: Mapping[Path, Values]) -> Path | None:
    if layout.id_path is not None:
        return layout.id_path
    spelled = (without_list_steps(path) for path, column in values.items() if column.strings)
    return STEM if STEM in spelled else None


def _entries(table: Table, layout: Layout, values: Mapping[Path, Values]) -> Iterator[Entry]:
    ids = _ids(table, layout)
    columns = dict(values)
    if layout.id_path is not None:
        spelling = ListNotation().chain([[Slot(0)]], [Mark.NULL])
        columns[layout.id_path] = Values([""] * len(ids), {"": spelling}, list(zip(ids)))
    all_forms = zip(*(column.forms for column in columns.values()), strict=True)
    all_strings = _join([c.strings for c in columns.values() if c.strings], len(ids))
    built: dict[tuple[str, ...], tuple[Structure, tuple[int, ...] | None]] = {}
    shapes: dict[Structure, Structure] = {}
    for entry, (name, forms, strings) in enumerate(zip(ids, all_forms, all_strings, strict=True)):
        known = built.get(forms)
        if known is None:
            try:
                shape, slots = build(_describe(columns, forms), strings)
            except UnificationError as conflict:
                place = table.place(entry, layout.ids)
                raise InputError(f"in '{name}': {conflict}", place) from None
            in_order = slots == tuple(range(len(strings)))
            known = shapes.setdefault(shape, shape), None if in_order else slots
            # Where two strings met in one node, the next row's strings must be compared again.
            if len(slots) == len(strings):
                built[forms] = known
        shape, order = known
        yield Entry(name, shape, strings if order is None else tuple([strings[i] for i in order]))


def _join(columns: list[Sequence[tuple[str, ...]]], height: int) -> Sequence[tuple[str, ...]]:
    """All the strings of each row, from left to right."""
    if len(columns) < 2:
        return columns[0] if columns else [()] * height
    return list(map(tuple, map(chain.from_iterable, zip(*columns, strict=True))))


def _describe(columns: Mapping[Path, Values], forms: Sequence[str]) -> Description:
    description: Description = []
    slots = 0
    for position, ((path, column), form) in enumerate(zip(columns.items(), forms, strict=True)):
        if value := column.descriptions[form]:
            description += nest(path, in_row(value, position, slots))
            if column.strings:
                slots += sum(isinstance(term, Slot) for term in terms_of(value))
    return description

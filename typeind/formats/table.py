"""Tables: a row for each entry, a column for each path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from typeind.avm.build import ConflictError, build
from typeind.avm.description import Description, ListNotation, Slot, nest, terms_of
from typeind.avm.lexicon import Entry, Lexicon
from typeind.avm.structure import Mark, Path, Structure
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.cells import (
    Value,
    Values,
    may_be_structure,
    parse_cell,
    read_values,
    shift_slots,
)
from typeind.formats.delimited import split_rows
from typeind.formats.grid import Column, Grid, Table, find_table
from typeind.formats.headers import STEM, Layout, read_layout
from typeind.formats.options import ReadOptions
from typeind.formats.string_paths import (
    are_mostly_distinct,
    is_named_as_string,
    without_list_steps,
)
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
    for path, column in layout.columns.items():
        values[path], is_guess = _read_column(table, layout, path)
        if is_guess:
            guessed.append(f"'{column.header}'")
    warnings = [*table.warnings, *find_warnings(table, layout, values)]
    if options.id_column is None:
        warnings += doubt_ids(table, layout)
    if guessed:
        note = f"taken as strings, which stay on their entries: {', '.join(guessed)}"
        warnings.append(Problem(f"{note} (--atoms overrides this)", Place(grid.name), "note"))
    entries = tuple(_entries(table, layout, values))
    return Lexicon(entries, _orth(layout, values), layout.spellings, tuple(warnings))


def _read_column(table: Table, layout: Layout, path: Path) -> tuple[Values, bool]:
    """The values of a column, and whether they are taken as strings without the user's word."""
    column = layout.columns[path]
    labels_a_node = any(other[: len(path)] == path != other for other in layout.columns)
    undecided = not (labels_a_node or path in layout.strings or path in layout.atoms)
    is_orth = layout.id_path is None and without_list_steps(path) == STEM
    strings = path in layout.strings or (undecided and (is_orth or is_named_as_string(path)))
    parsed = _parse_structures(table, column, among_strings=strings)
    distinct = len(column.distinct) - len(parsed)
    plain = len(column.cells) - column.cells.count("")
    plain -= sum(map(parsed.__contains__, column.cells)) if parsed else 0
    if undecided and not strings and are_mostly_distinct(plain, distinct):
        strings = True
        parsed = _parse_structures(table, column, among_strings=True)
    values = read_values(column, parsed, strings=strings)
    return values, undecided and strings and plain > 0


def _parse_structures(table: Table, column: Column, *, among_strings: bool) -> dict[str, Value]:
    parsed = {}
    for cell in column.distinct:
        try:
            if may_be_structure(cell, among_strings=among_strings) and (value := parse_cell(cell)):
                parsed[cell] = value
        except LimitError as error:
            place = table.place(column.cells.index(cell), column)
            raise LimitError(error.problems[0].message, place) from None
    return parsed


def _orth(layout: Layout, values: Mapping[Path, Values]) -> Path | None:
    if layout.id_path is not None:
        return layout.id_path
    spelled = (without_list_steps(path) for path, column in values.items() if column.strings)
    return STEM if STEM in spelled else None


def _entries(table: Table, layout: Layout, values: Mapping[Path, Values]) -> Iterator[Entry]:
    ids = layout.ids.cells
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
            except ConflictError as conflict:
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
    for (path, column), form in zip(columns.items(), forms, strict=True):
        value = column.descriptions[form]
        if column.strings:
            value = shift_slots(value, slots)
            slots += sum(isinstance(term, Slot) for term in terms_of(value))
        if value:
            description += nest(path, value)
    return description

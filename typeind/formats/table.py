"""Tables: a row for each entry, a column for each path."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from typeind.core import (
    Description,
    FieldRole,
    Lexicon,
    LexiconBuilder,
    Path,
    Slot,
    nest,
    terms_of,
    tracked,
)
from typeind.errors import InputError, Place, UnificationError
from typeind.formats.columns import ColumnValues, in_row, parse_ids, placing, read_values
from typeind.formats.grid import Grid, Table
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, header_path, note_strings, without_list_steps
from typeind.formats.roles import STRING_ROLES, ColumnRoles, assign_roles
from typeind.formats.sets import note_sets, read_sets
from typeind.formats.table_checks import check_cells, find_warnings


def read_grid(grid: Grid, options: ReadOptions) -> Lexicon:
    """The entries in rows of cells, whatever kind of file these come from.

    >>> from typeind.errors import Source
    >>> from typeind.formats.delimited import split_rows
    >>> read_grid(split_rows(Source("example", "word,AGR.NUM\\ndog,sg\\ncats,pl")), ReadOptions())
    <Lexicon of 2 entries>
    """
    table = grid.table
    roles = assign_roles(table, options, has_forms=False)
    check_cells(table, roles)
    values: dict[Path, ColumnValues] = {}
    texts: list[str] = []
    sets: list[str] = []
    spellings = roles.spellings
    asked = set(map(header_path, options.strings))
    for path, role in tracked(roles.roles.items(), "columns read"):
        column = roles.columns[path]
        if role is FieldRole.SET:
            values[path], members = read_sets(column)
            spellings |= {name: text for name, text in members.items() if name not in spellings}
            sets += [column.header] * (path not in roles.chosen)
            continue
        parsed, strings = roles.parse(path, role in STRING_ROLES)
        values[path] = read_values(column, parsed, strings=strings, are_words=column is roles.words)
        is_asked = role is FieldRole.WORD or any(path[: len(own)] == own for own in asked)
        if strings and not is_asked and len(parsed) < len(column.distinct):
            texts.append(column.header)
    warnings = [*table.warnings, *find_warnings(table, roles, values)]
    warnings += [*note_strings(texts, Place(grid.name)), *note_sets(sets, Place(grid.name))]
    lexicon = _build(table, roles, values).lexicon(_orth(roles, values), spellings, warnings)
    return replace(lexicon, reading=roles.reading)


def _orth(roles: ColumnRoles, values: Mapping[Path, ColumnValues]) -> Path | None:
    if roles.id_path is not None:
        return roles.id_path
    if own := [path for path, column in roles.columns.items() if column is roles.words]:
        return without_list_steps(own[0])
    spelled = (without_list_steps(path) for path, column in values.items() if column.strings)
    return STEM if STEM in spelled else None


def _build(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> LexiconBuilder[Sequence[str]]:
    with placing(table, roles.ids):
        ids = parse_ids(roles.ids)
    columns = dict(values)
    if roles.id_path is not None:
        words = replace(roles.ids, cells=ids)
        columns[roles.id_path] = read_values(words, {}, strings=True, are_words=True)
    all_forms = zip(*(column.forms for column in columns.values()), strict=True)
    all_strings = _join([c.strings for c in columns.values() if c.strings], len(ids))
    builder = LexiconBuilder(partial(_describe, columns))
    try:
        rows = zip(tracked(ids, "entries built"), all_forms, all_strings, strict=True)
        for name, forms, strings in rows:
            builder.add(name, forms, strings)
    except UnificationError as conflict:
        place = table.place(len(builder.entries), roles.ids)
        raise InputError(f"in '{name}': {conflict}", place) from None
    return builder


def _join(columns: list[Sequence[tuple[str, ...]]], height: int) -> Sequence[tuple[str, ...]]:
    """All the strings of each row, from left to right."""
    if len(columns) < 2:
        return columns[0] if columns else [()] * height
    return list(map(tuple, map(chain.from_iterable, zip(*columns, strict=True))))


def _describe(columns: Mapping[Path, ColumnValues], forms: Sequence[str]) -> Description:
    description: Description = []
    slots = 0
    for position, ((path, column), form) in enumerate(zip(columns.items(), forms, strict=True)):
        if value := column.descriptions[form]:
            description += nest(path, in_row(value, position, slots))
            if column.strings:
                slots += sum(isinstance(term, Slot) for term in terms_of(value))
    return description

"""Lexemes as a reader of paradigms finds them, and how those of several files come together."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from typeind.core import Reading, feature_name, grouped
from typeind.errors import Place, Problem
from typeind.formats.grid import Grid
from typeind.formats.options import ReadOptions
from typeind.morphology import Lexeme


class LexemeTable(NamedTuple):
    """The lexemes of a grid, before their forms become patterns."""

    grid: Grid
    lexemes: Sequence[Lexeme]
    cells: Sequence[str]
    """In the order that the entries will have them."""
    options: ReadOptions
    """Those that are still to be applied, to the table of patterns."""
    remarks: Sequence[Problem]
    reading: Reading | None = None
    """The roles of the file's own columns, if its cells are among them."""


def stacked(grids: Sequence[Grid], *, has_header: bool = False) -> Grid:
    """One grid below the other. A header that they share is kept only at the top."""
    if len(grids) == 1:
        return grids[0]
    skipped = [
        has_header and n > 0 and g.rows[:1] == grids[0].rows[:1] for n, g in enumerate(grids)
    ]
    parts = [grid.rows[skip:] for grid, skip in zip(grids, skipped, strict=True)]
    starts = [0, *accumulate(map(len, parts[:-1]))]

    def place(row: int, column: int) -> Place:
        part = bisect_right(starts, row) - 1
        return grids[part].place(row - starts[part] + skipped[part], column)

    warnings = tuple(warning for grid in grids for warning in grid.warnings)
    return Grid(grids[0].name, [row for part in parts for row in part], place, warnings)


def merged(tables: Sequence[LexemeTable]) -> LexemeTable:
    """A lexeme goes on in a later file, unless it is a homonym there."""
    if len(tables) == 1:
        return tables[0]
    lexemes: list[Lexeme] = []
    spelled: dict[str, str] = {}
    offset = 0
    for table in tables:
        earlier = grouped(lexemes, lambda lexeme: lexeme.lemma)
        headers = {*table.cells, *(name for own in table.lexemes for name in own.values)}
        names = {name: spelled.get(feature_name(name), name) for name in headers}
        spelled |= {feature_name(name): name for name in names.values()}
        for lexeme in table.lexemes:
            cells = {names[cell]: forms for cell, forms in lexeme.cells.items()}
            values = {names[name]: value for name, value in lexeme.values.items() if value}
            own = replace(lexeme, row=lexeme.row + offset, cells=cells, values=values)
            if not any(_continue(first, own) for first in earlier.get(own.lemma, ())):
                lexemes.append(own)
        offset += len(table.grid.rows)
    used = {cell for lexeme in lexemes for cell in lexeme.cells}
    order = (own for t in tables for c in t.cells for own in (c, spelled[feature_name(c)]))
    readings = [table.reading for table in tables if table.reading]
    return LexemeTable(
        stacked([table.grid for table in tables]),
        lexemes,
        [cell for cell in dict.fromkeys(order) if cell in used],
        replace(tables[0].options, reading=joined_readings([t.options.reading for t in tables])),
        [remark for table in tables for remark in table.remarks],
        joined_readings(readings) if len(readings) == len(tables) else None,
    )


def joined_readings(readings: Sequence[Reading]) -> Reading:
    return Reading(
        tuple({use[:2]: use for reading in readings for use in reading.fields}.values()),
        next(filter(None, (reading.writing_system for reading in readings)), None),
    )


def note_rows(grid: Grid, rows: Sequence[int], what: str) -> list[Problem]:
    """One note for all these rows, placed at the first."""
    more = f" (and {len(rows) - 1:,} more like it)" * (len(rows) > 1)
    return [Problem(f"this row {what}{more}", grid.place(row, 0), "note") for row in rows[:1]]


def note_repeats(grid: Grid, rows: Sequence[int]) -> list[Problem]:
    return note_rows(grid, rows, "repeats an earlier one and counts once")


def note_left_out(grid: Grid, headers: Sequence[str]) -> list[Problem]:
    listed = ", ".join(f"'{header}'" for header in headers)
    note = f"columns that do not classify lexemes are left out: {listed}"
    return [Problem(note, Place(grid.name), "note")] if headers else []


def _continue(first: Lexeme, later: Lexeme) -> bool:
    """Adds the later part to the first, unless it has other values or fills most cells anew."""
    shared = first.cells.keys() & later.cells.keys()
    is_anew = 2 * len(shared) > max(len(first.cells), len(later.cells))
    if is_anew and any({*first.cells[cell]} != {*later.cells[cell]} for cell in shared):
        return False
    if any(first.values.get(name, value) != value for name, value in later.values.items()):
        return False
    first.values |= later.values
    for cell, forms in later.cells.items():
        first.cells[cell] = list(dict.fromkeys([*first.cells.get(cell, ()), *forms]))
    return True

"""Wide tables: a row for each lexeme, a column for each cell, and full word forms in them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from typeind.core import Lexicon, Path, trim
from typeind.errors import InputError, Place, Problem, UsageError
from typeind.formats.grid import Column, Grid, find_table
from typeind.formats.headers import STEM, Layout, header_path, is_marked, read_layout
from typeind.formats.options import ReadOptions
from typeind.formats.paradigms.tabulation import note_repeats, tabulate
from typeind.formats.string_paths import is_named_as_string
from typeind.formats.table_checks import check_cells
from typeind.morphology import Lexeme, read_cell, resembles

_SAMPLE = 100
_ANCHORS = 6
_DASHES = frozenset(["-", "--", "–", "—", "#DEF#"])
_BETWEEN_FORMS = re.compile(r"[,;/~|\n]")
_WORD = re.compile(r"(?![<\[⟨_#]).*[^\W\d_].*", re.DOTALL)
# The shares of a column's cells that resemble another form of their row.
_SURELY_FORMS, _MAYBE_FORMS = 0.6, 0.3


def has_word_forms(grid: Grid) -> bool:
    """Whether two columns or more hold forms of each row's word, by the first rows."""
    try:
        table = find_table(replace(grid, rows=grid.rows[:_SAMPLE]))
        layout = read_layout(table, ReadOptions())
    except (InputError, UsageError):
        return False
    for column in table.columns:
        if is_marked(column.header) or 2 * sum(map(_is_pattern, column.cells)) > len(column.cells):
            return False
    shares, _ = _likeness(layout)
    sure = [layout.columns[path] for path, share in shares.items() if share >= _SURELY_FORMS]
    sure = [column for column in sure if len(column.distinct) > 1]
    return len({tuple(column.cells) for column in sure}) > 1


def read_forms(grid: Grid, options: ReadOptions) -> Lexicon:
    """An entry for each row. Columns that hold no forms, such as gender, are read as in a table."""
    table = find_table(grid)
    layout = read_layout(table, options)
    check_cells(table, layout)
    shares, ids_are_forms = _likeness(layout)
    cells = [layout.columns[path] for path, share in shares.items() if share >= _MAYBE_FORMS]
    if not cells:
        cause = "no column holds forms of the words; `format='csv'` reads the cells as values"
        raise InputError(cause, table.header_place(layout.ids))
    others = [column for column in layout.columns.values() if column not in cells]
    lexemes: dict[tuple[str, ...], Lexeme] = {}
    repeats = []
    texts = zip(*(column.cells for column in table.columns), strict=True)
    for entry, (row, text) in enumerate(zip(table.entry_rows, texts, strict=True)):
        if text in lexemes:
            repeats.append(row)
            continue
        forms = {c.header: _split(c.cells[entry]) for c in cells if c.cells[entry]}
        values = {column.header: column.cells[entry] for column in others}
        lexemes[text] = Lexeme(layout.ids.cells[entry], row, forms, values)
    note = "read as word forms and turned into patterns (`format='csv'` keeps them): "
    note += ", ".join(f"'{column.header}'" for column in cells)
    remarks = [*table.warnings, Problem(note, Place(grid.name), "note")]
    return tabulate(
        grid,
        list(lexemes.values()),
        [column.header for column in cells],
        ReadOptions(strings=_headers(layout, layout.strings), atoms=_headers(layout, layout.atoms)),
        [*remarks, *note_repeats(grid, repeats)],
        ids_are_forms=ids_are_forms,
    )


def _headers(layout: Layout, paths: frozenset[Path]) -> tuple[str, ...]:
    return tuple(column.header for path, column in layout.columns.items() if path in paths)


def _split(cell: str) -> list[str]:
    forms = dict.fromkeys(map(trim, _BETWEEN_FORMS.split(cell)))
    return [form for form in forms if form and form not in _DASHES]


def _is_pattern(cell: str) -> bool:
    return "*" in cell and bool(read_cell(cell))


def _likeness(layout: Layout) -> tuple[Mapping[Path, float], bool]:
    """How far each column resembles the ids, or else another column; and whether it is the ids."""
    candidates = {
        path: column
        for path, column in layout.columns.items()
        if path not in layout.strings | layout.atoms and _may_hold_forms(column, layout.ids)
    }

    def shares(anchor: Column) -> dict[Path, float]:
        return {path: _share_alike(anchor, column) for path, column in candidates.items()}

    def count(found: Mapping[Path, float]) -> int:
        return sum(share >= _MAYBE_FORMS for share in found.values())

    by_ids = shares(layout.ids)
    if count(by_ids) == len(candidates):
        return by_ids, True
    by_column = max(map(shares, islice(candidates.values(), _ANCHORS)), key=count)
    # A column always resembles itself.
    if count(by_column) > max(1, 2 * count(by_ids)):
        return by_column, False
    return by_ids, True


def _may_hold_forms(column: Column, ids: Column) -> bool:
    """Values recur from word to word, and forms do not."""
    path = header_path(column.header)
    if not path or path[:1] == STEM or is_named_as_string(path):
        return False
    pairs = _filled(ids, column)
    words = {cell for _, cell in pairs if _WORD.fullmatch(cell)}
    return 3 * len(words) > 2 * len({name for name, _ in pairs})


def _share_alike(anchor: Column, column: Column) -> float:
    pairs = _filled(anchor, column)
    alike = (any(resembles(a, b) for a in _split(one) for b in _split(cell)) for one, cell in pairs)
    return sum(alike) / max(1, len(pairs))


def _filled(first: Column, second: Column) -> Sequence[tuple[str, str]]:
    pairs = zip(first.cells, second.cells, strict=True)
    return list(islice((p for p in pairs if all(p) and _DASHES.isdisjoint(p)), _SAMPLE))

"""Long tables: a row for each form, with its lemma and the features of its cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from typeind.core import grouped, tracked
from typeind.errors import InputError, Place, Problem
from typeind.formats.form_cells import NO_FORM, forms_in
from typeind.formats.grid import Column, Table
from typeind.formats.lexeme_tables import LexemeTable, note_left_out, note_repeats
from typeind.formats.long_layout import LongLayout, may_be_inherent, varies
from typeind.formats.options import ReadOptions
from typeind.morphology import Lexeme, cell_name, headword, split_tags

_NO_VALUE = NO_FORM | {"", "_", "NA"}
_FLAG = re.compile(r"\+|yes|no|true|false", re.IGNORECASE)
_FEATURE_NAME = re.compile(r"(?<![^|,; ])\w+=")
_NOUN = re.compile(r"n\.?|noun|propn|subst\w*", re.IGNORECASE)


def long_lexemes(layout: LongLayout, options: ReadOptions) -> LexemeTable:
    """A lexeme for each lemma and part of speech, and each homonym that a column tells apart."""
    table, lemmas = layout.table, layout.lemmas
    check_filled(table, lemmas)
    ignored = {name.lower() for name in options.ignore}
    others = [column for column in layout.others if column.header.lower() not in ignored]
    inherent = list(filter(may_be_inherent, others))
    left_out = [c for c in others if not may_be_inherent(c) and varies(c, lemmas)]
    properties = [c for c in others if all(c is not own for own in (*inherent, *left_out))]
    parts_of_speech, tags = _tags(layout)
    heading = layout.part_of_speech.header if layout.part_of_speech else "POS"
    names = _CellNames()
    lexemes, repeats = [], []
    words = grouped(range(len(tags)), lambda row: (lemmas.cells[row], parts_of_speech[row]))
    for (lemma, part_of_speech), all_rows in tracked(words.items(), "paradigms gathered"):
        agreeing = [c for c in inherent if _inflects(c, all_rows, layout, part_of_speech)]
        own = [*(c for c in inherent if all(c is not a for a in agreeing)), *properties]
        cells = {
            row: names.of((*tags[row], *(c.cells[row].upper() for c in agreeing)))
            for row in all_rows
        }
        for rows in _homonyms(cells, own):
            values = {heading: part_of_speech} | {c.header: _value(c, rows) for c in own}
            values = {header: value for header, value in values.items() if value}
            lexeme = Lexeme(lemma, table.entry_rows[rows[0]], {}, values)
            for row in rows:
                if not _add(lexeme, cells[row], layout.forms.cells[row]):
                    repeats.append(table.entry_rows[row])
            lexeme.word = headword(lexeme)
            lexemes.append(lexeme)
    note = (
        f"read as paradigms, with the lemmas in '{lemmas.header}' and their forms in "
        f"'{layout.forms.header}' (`format='csv'` makes an entry of each row)"
    )
    remarks = [
        *table.warnings,
        Problem(note, Place(table.grid.name), "note"),
        *note_repeats(table.grid, sorted(repeats)),
        *note_left_out(table.grid, [column.header for column in left_out]),
    ]
    done = {column.header.lower() for column in layout.others}
    options = replace(options, ignore=tuple(n for n in options.ignore if n.lower() not in done))
    order = list(dict.fromkeys(cell for lexeme in lexemes for cell in lexeme.cells))
    return LexemeTable(table.grid, lexemes, order, options, remarks)


def check_filled(table: Table, column: Column) -> None:
    if "" in column.cells:
        place = table.place(column.cells.index(""), column)
        raise InputError(f"the row has no {column.header}", place)


class _CellNames:
    """Different tags never get the same name."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        self._taken: set[str] = set()

    def of(self, tags: tuple[str, ...]) -> str:
        if (key := tuple(filter(None, tags))) not in self._names:
            name = plain = cell_name(_FEATURE_NAME.sub("", tag) for tag in key)
            numbers = count(2)
            while name in self._taken:
                name = f"{plain}-{next(numbers)}"
            self._names[key] = name
            self._taken.add(name)
        return self._names[key]


def _tags(layout: LongLayout) -> tuple[Sequence[str], list[tuple[str, ...]]]:
    """Each row's part of speech, and the tags of its cell."""
    uses = Counter(value for column in layout.features for value in column.distinct)
    orders: dict[frozenset[str], tuple[str, ...]] = {}

    @cache
    def split(header: str, value: str) -> tuple[str, tuple[str, ...]]:
        if value in _NO_VALUE:
            return "", ()
        if ";" in value:
            part_of_speech, own = split_tags(value)
            return part_of_speech, orders.setdefault(frozenset(own), own)
        # Alone, the 1 of a subject could not be told from that of an object.
        is_vague = uses[value] > 1 or _FLAG.fullmatch(value)
        return "", ((f"{header} {value}" if is_vague else value).upper(),)

    rows = list(zip(*([split(c.header, v) for v in c.cells] for c in layout.features), strict=True))
    tags = [tuple(tag for _, own in row for tag in own) for row in rows]
    if layout.part_of_speech:
        return layout.part_of_speech.cells, tags
    return [max(row)[0].lower() for row in rows], tags


def _inflects(column: Column, rows: Sequence[int], layout: LongLayout, part_of_speech: str) -> bool:
    """Der See and die See are two nouns, but gato and gata are one: only one has the lemma."""
    values = {column.cells[row] for row in rows} - _NO_VALUE
    if not _NOUN.fullmatch(part_of_speech):
        is_partial = bool(part_of_speech) and not all(column.cells[row] for row in rows)
        return len(values) > 1 or is_partial
    cited = (row for row in rows if layout.forms.cells[row] == layout.lemmas.cells[row])
    return len(values) > 1 and not values <= {column.cells[row] for row in cited}


def _homonyms(cells: dict[int, str], columns: Sequence[Column]) -> Iterator[list[int]]:
    """The rows of each word. Words differ in some column, and fill most of the same cells."""
    parts = grouped(cells, lambda row: tuple(column.cells[row] for column in columns)).values()
    filled = sum(len({cells[row] for row in rows}) for rows in parts)
    yield from parts if 2 * filled > 3 * len(set(cells.values())) else [list(cells)]


def _value(column: Column, rows: Sequence[int]) -> str:
    """It may be given in only one of a lexeme's rows."""
    return "; ".join(filter(None, dict.fromkeys(column.cells[row] for row in rows)))


def _add(lexeme: Lexeme, cell: str, text: str) -> bool:
    """Returns whether the row is no mere repeat."""
    # A lemma may itself be a dash or a question mark.
    if (forms := [text] if text == lexeme.lemma else forms_in(text, lexeme.lemma)) is None:
        return True
    lexeme.cells.setdefault(cell, [])
    added = [lexeme.add(cell, form) for form in forms]
    return any(added) or not added

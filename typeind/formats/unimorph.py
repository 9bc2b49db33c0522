"""UniMorph: a line for each form, with lemma, form and tags between tabs."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

from typeind.core import Lexicon, grouped, tracked, trim
from typeind.errors import InputError, Place, Source
from typeind.formats.delimited import split_rows
from typeind.formats.form_cells import NOT_FORMS, UNKNOWN_FORM
from typeind.formats.grid import Grid
from typeind.formats.lexeme_tables import LexemeTable, note_repeats, note_rows, stacked
from typeind.formats.options import ReadOptions
from typeind.formats.paradigms import tabulate
from typeind.morphology import GENDERS, Lexeme, cell_name, cell_order, headword, split_tags

_SAMPLE_LINES = 50
"""This bounds the effort of recognising UniMorph. Chosen by judgement, not fitted."""
_HEADER = re.compile(r"(lemma|lexeme)\t\w* ?form\t(tags?|features?|msd)", re.IGNORECASE)


class _TaggedForm(NamedTuple):
    row: int
    lemma: str
    part_of_speech: str
    tags: tuple[str, ...]
    form: str


def is_unimorph(source: Source) -> bool:
    """Whether the first lines have a lemma, a form, and tags with a part of speech."""
    lines = list(islice(filter(str.strip, io.StringIO(source.text)), _SAMPLE_LINES))
    try:
        rows = list(filter(None, map(_fields, _unimorph_grid(Source("", "".join(lines))).rows)))
    except InputError:
        return False
    tagged = [len(row) > 2 and are_tags(row[2]) for row in rows]
    # Under a header of its own, a column of tags is a column of values.
    first = next((row for row in rows if len(row) > 2 and row[2]), None)
    is_headed = first is not None and not (split_tags(first[2])[0] or _is_header(first))
    # Further named columns, or the forms before their lemmas, make it a long table.
    has_more = first is not None and _is_header(first) and any(first[3:])
    lemmas, forms = ({row[n] for row in rows if len(row) > 2} for n in (0, 1))
    is_turned = len(lemmas) >= 2 * len(forms) > 2
    return 2 * sum(tagged) > len(tagged) and not (is_headed or has_more or is_turned)


def read_unimorph(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """An entry for each lemma and part of speech, whichever files its lines are in.

    >>> read_unimorph([Source("example", "ox\\tox\\tN;SG\\nox\\toxen\\tN;PL")], ReadOptions())
    <Lexicon of 1 entries>
    """
    return tabulate(unimorph_lexemes(stacked(list(map(_unimorph_grid, sources))), options))


def unimorph_lexemes(grid: Grid, options: ReadOptions) -> LexemeTable:
    homonyms: dict[tuple[str, str], list[list[_TaggedForm]]] = {}
    for key, block in groupby(_tagged_forms(grid), lambda line: line[1:3] if line else None):
        if key:
            _file_block(list(filter(None, block)), homonyms.setdefault(key, []))
    paradigms = sorted(
        part for group in homonyms.values() for lines in group for part in _by_gender(lines)
    )
    names: dict[frozenset[str], str] = {}

    @cache
    def name(tags: tuple[str, ...], gender: str) -> str:
        own = [tag for tag in tags if tag != gender]
        return names.setdefault(frozenset(own), cell_name(own))

    lexemes, repeats = [], []
    for lines in tracked(paradigms, "paradigms gathered"):
        gender = _inherent_gender(lines)
        values = {"POS": lines[0].part_of_speech.lower(), "GENDER": gender.lower()}
        lexeme = Lexeme(lines[0].lemma, lines[0].row, {}, {k: v for k, v in values.items() if v})
        for line in lines:
            cell = name(line.tags, gender)
            if line.form in NOT_FORMS and line.form != line.lemma:
                # Here an empty form is defective, since an unknown one has no line.
                if not line.form or line.form not in UNKNOWN_FORM:
                    lexeme.cells.setdefault(cell, [])
            elif not lexeme.add(cell, line.form):
                repeats.append(line.row)
        # Files of segmentations list only the forms that are made from the lemma.
        is_segmented = any("|" in "".join(grid.rows[line.row][3:4]) for line in lines)
        lexeme.word = headword(lexeme) or lexeme.lemma * is_segmented
        lexemes.append(lexeme)
    longer = [row for row, cells in enumerate(grid.rows) if len(cells) > 3 and any(cells[3:])]
    remarks = [
        *grid.warnings,
        *note_repeats(grid, sorted(repeats)),
        *note_rows(grid, longer, "has more than lemma, form and tags; the rest is left out"),
    ]
    cells = sorted(set(names.values()), key=cell_order)
    return LexemeTable(grid, lexemes, cells, options, remarks)


def _unimorph_grid(source: Source) -> Grid:
    """UniMorph knows no quoting, but a spreadsheet may have saved the file."""
    if "\t" not in source.text or source.text.startswith(('"', "sep=")):
        return split_rows(source)
    rows = [line.split("\t") for line in source.text.split("\n")]

    def place(row: int, column: int) -> Place:
        before = sum(len(cell) + 1 for cell in rows[row][:column])
        return source.place(source.line_starts[row] + before)

    return Grid(source.name, rows, place)


def _fields(cells: Sequence[str]) -> list[str]:
    fields = list(map(trim, cells))
    return fields if any(fields) else []


def are_tags(text: str) -> bool:
    return (";" in text or "|" in text) and bool(split_tags(text)[0])


def _is_header(fields: Sequence[str]) -> bool:
    return _HEADER.fullmatch("\t".join(fields[:3])) is not None


def _tagged_forms(grid: Grid) -> Iterator[_TaggedForm | None]:
    """`None` for a blank line."""
    split = cache(split_tags)
    for row, fields in enumerate(map(_fields, tracked(grid.rows, "lines read"))):
        if not fields or _is_header(fields):
            yield None
        elif len(fields) < 3 or not (fields[0] and fields[2]):
            cause = "expected a lemma, a form and tags such as N;PL, with tabs between them"
            raise InputError(cause, grid.place(row, 0))
        else:
            yield _TaggedForm(row, fields[0], *split(fields[2]), fields[1])


def _file_block(block: list[_TaggedForm], paradigms: list[list[_TaggedForm]]) -> None:
    """Lines go on with their lemma's last paradigm, unless they fill most of its cells anew."""
    if len(block) > 1 and paradigms:
        forms = {(line.tags, line.form) for line in block}
        for earlier in paradigms:
            if forms <= {(line.tags, line.form) for line in earlier}:
                earlier += block
                return
        cells = {line.tags for line in paradigms[-1]}
        again = len(cells.intersection(line.tags for line in block))
        if again > 1 and 2 * again > len(cells):
            paradigms.append([])
    if not paradigms:
        paradigms.append([])
    paradigms[-1] += block


def _by_gender(lines: list[_TaggedForm]) -> list[list[_TaggedForm]]:
    """Der See and die See are two nouns, but gato and gata are one: only one has the lemma."""
    if not any(tag in GENDERS for tag in lines[0].tags):
        return [lines]
    parts = grouped(lines, lambda line: _inherent_gender([line]))
    are_nouns = all(any(line.form == line.lemma for line in part) for part in parts.values())
    return list(parts.values()) if are_nouns and "" not in parts else [lines]


def _inherent_gender(lines: Sequence[_TaggedForm]) -> str:
    """That which all forms of a noun have is no part of their cells."""
    genders = GENDERS if lines[0].part_of_speech in ("N", "PROPN") else ()
    return next((gender for gender in genders if all(gender in line.tags for line in lines)), "")

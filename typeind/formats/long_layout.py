"""Whether a table has a row for each form, and which columns have lemma, form and cell.

Headers are believed first, and the cells must bear them out. The lists of headers were written from
common formats and data sets, and the shares were chosen by judgement; nothing is fitted.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from typeind.core import grouped, trim
from typeind.formats.form_cells import NOT_FORMS
from typeind.formats.form_columns import is_transcription, sampled
from typeind.formats.grid import REPEATED_HEADER, Column, Grid, Table
from typeind.formats.headers import (
    LEMMA_HEADER,
    names_cell,
    names_key,
    names_text,
    word_rank,
    words_of,
)
from typeind.formats.paths import is_marked
from typeind.morphology import resembles, split_tags

_FORM = re.compile(
    r"((word|inflected|surface|full|orth|phon|conjugated|declined|target) ?)?form[ae]?"
    r"|inflected( word)?|surface|wortform|(слово)?форма"
)
_CELL = re.compile(
    r"(paradigm )?(cell|slot)( id| name)?|msd|(morph\w* |gram\w* |unimorph )?(tags|features?|feats)"
    r"|unimorph|morph(ology)?|analysis|parse|(feature )?bundle"
)
_FEATURE = re.compile(
    r"case|kasus|cas|caso|num(ber|erus|ero)?|nombre|número|per(s|son|sona|sonne)?|tense|tempus|temps"
    r"|tiempo|mood|modus|mod[eo]|voice|polarity|def(initeness)?|degree|possessor|verb ?form|tam"
)
_MAY_BE_INHERENT = re.compile(r"gender|gend?|genus|genre|género|aspect|animacy")
_PART_OF_SPEECH = re.compile(r"u?pos( tag)?|part of speech|word ?class|cat(egory)?|wortart")
_BOOKKEEPING = re.compile(r"(.* )?(freq(uency)?|count|source|comments?|notes?|segment\w*)")
_MOST_GUESSED = 8
"""A bound on effort: without headers, each pair of columns is tried as lemma and form."""


class LongLayout(NamedTuple):
    table: Table
    lemmas: Column
    forms: Column
    features: Sequence[Column]
    """Together they name the cell."""
    part_of_speech: Column | None
    others: Sequence[Column]


def find_layout(grid: Grid, *, is_known: bool) -> LongLayout | None:
    """`None` if this is no long table. If it `is_known` to hold forms, headers are enough."""
    table = grid.table
    if any(is_marked(column.header) for column in table.columns):
        return None
    if _lacks_header(table):
        table = _with_header(table)
    lemmas, forms = (_headed(table.columns, pattern) for pattern in (LEMMA_HEADER, _FORM))
    word = next((c for c in table.columns if word_rank(c.header) == 0 and c is not forms), None)
    if word and lemmas and not forms:
        # `word,lemma,number` is a lexicon of full forms, whose words are its entries.
        if not (is_known or lemmas.position < word.position or _headed(table.columns, _CELL)):
            return None
        forms = word
    elif word and forms and not lemmas:
        lemmas = word
    is_headed = bool(lemmas and forms)
    pairs = [(lemmas, forms)] if lemmas and forms else _likely_pairs(table, lemmas, forms)
    for lemmas, forms in pairs:
        if not ((is_known and is_headed) or _are_inflected(lemmas, forms)):
            continue
        layout = _layout(table, lemmas, forms)
        if layout.features and (is_headed or _bears_out_guess(layout)):
            return layout
    return None


def may_be_inherent(column: Column) -> bool:
    """Gender is a noun's own, but part of an adjective's cell."""
    return _MAY_BE_INHERENT.fullmatch(words_of(column.header)) is not None


def varies(column: Column, lemmas: Column) -> bool:
    """Whether most of the lemmas with several values here have different ones."""
    groups = grouped(column.filled, lemmas.cells.__getitem__).values()
    differ = [len({column.cells[row] for row in rows}) > 1 for rows in groups if len(rows) > 1]
    return 2 * sum(differ) > len(differ)


def _layout(table: Table, lemmas: Column, forms: Column) -> LongLayout:
    rest = [column for column in table.columns if column is not lemmas and column is not forms]
    part_of_speech = _headed(rest, _PART_OF_SPEECH)
    if part_of_speech and varies(part_of_speech, lemmas) and not _headed(rest, _CELL, _FEATURE):
        part_of_speech = None  # Tags such as NN and NNS.
    rest = [column for column in rest if column is not part_of_speech]
    cell = _headed(rest, _CELL)

    def is_feature(column: Column) -> bool:
        name = words_of(column.header)
        if column is cell or _FEATURE.fullmatch(name):
            is_serial = len(column.distinct) == len(column.cells) and column.cells[0].isdecimal()
            return not is_serial
        if cell or names_text(name) or names_key(name) or _BOOKKEEPING.fullmatch(name):
            return False
        recurs = 2 * len(column.distinct) <= len(column.cells) or _holds_tags(column)
        return recurs and not may_be_inherent(column) and varies(column, lemmas)

    features = list(filter(is_feature, rest))
    others = [column for column in rest if all(column is not own for own in features)]
    return LongLayout(table, lemmas, forms, features, part_of_speech, others)


def _headed(columns: Sequence[Column], *patterns: re.Pattern[str]) -> Column | None:
    found = (c for p in patterns for c in columns if p.fullmatch(words_of(c.header)) and c.distinct)
    return next(found, None)


def _likely_pairs(
    table: Table, lemmas: Column | None, forms: Column | None
) -> list[tuple[Column, Column]]:
    """In a wide table, the headers name cells; in a long one, the values do."""
    columns = table.columns
    if len(columns) > _MOST_GUESSED or sum(bool(names_cell(c.header)) for c in columns) > 1:
        return []
    if not any(map(_holds_tags, columns)):
        return []
    if not (lemmas or forms):
        lemmas = next((c for c in columns if word_rank(c.header) is not None), None)
    free = [c for c in columns if not names_text(c.header) and not _holds_tags(c)]
    free = [c for c in free if not _mostly(c, lambda cell: "|" in cell)]  # Segmentations.
    return [
        (one, other)
        for one, other in permutations(free, 2)
        if one is (lemmas or one) and other is (forms or other)
        if len(one.distinct) < len(other.distinct) and word_rank(other.header) != 0
    ]


def _bears_out_guess(layout: LongLayout) -> bool:
    """Tags tell a lemma's forms apart, and these are spelled like it or transcribed."""
    lemmas, forms = layout.lemmas.cells, layout.forms.cells
    if not (all(lemmas) and any(map(_holds_tags, layout.features))):
        return False
    cells = set(zip(lemmas, *(column.cells for column in layout.features), strict=True))
    alike = [resembles(lemmas[row], forms[row]) for row in sampled(layout.forms.filled)]
    is_alike = 2 * sum(alike) > len(alike) or is_transcription(layout.forms, layout.lemmas)
    is_varied = 2 * len(layout.forms.distinct) > len(layout.lemmas.distinct) * 3
    return is_varied and 3 * len(cells) > 2 * len(lemmas) and is_alike


def _are_inflected(lemmas: Column, forms: Column) -> bool:
    """Lemmas have several forms, which resemble each other if not the lemma."""
    if 3 * len(lemmas.distinct) > 2 * len(lemmas.cells):
        return False
    groups = list(grouped(forms.filled, lemmas.cells.__getitem__).items())
    alike = []
    for lemma, rows in sampled(groups):
        own = dict.fromkeys(forms.cells[row] for row in rows[:_MOST_GUESSED])
        spelled = [form for form in own if form not in NOT_FORMS]
        alike += [resembles(a, b) or resembles(lemma, b) for a, b in pairwise(spelled)]
    return 2 * sum(alike) > len(alike) and _mostly(forms, lambda form: "*" not in form)


def _is_tag(text: str) -> bool:
    return bool(names_cell(text.replace(".", " ")) or (";" in text and split_tags(text)[0]))


def _holds_tags(column: Column) -> bool:
    return _mostly(column, _is_tag)


def _mostly(column: Column, test: Callable[[str], bool]) -> bool:
    cells = sampled(column.distinct)
    return 2 * sum(map(test, cells)) > len(cells)


def _lacks_header(table: Table) -> bool:
    """The first row has a tag above tags, and a value that comes again."""
    columns = table.columns
    if len(columns) > _MOST_GUESSED or (_headed(columns, LEMMA_HEADER) and _headed(columns, _FORM)):
        return False
    if any(word_rank(c.header) is not None and c.header not in c.cells for c in columns):
        return False
    has_tag = any(_is_tag(column.header) and _holds_tags(column) for column in columns)
    return has_tag and any(column.header in column.cells for column in columns)


def _with_header(table: Table) -> Table:
    first = table.grid.rows[table.header_row]
    columns = [
        Column(n, f"column {n + 1}", [trim("".join(first[n : n + 1])), *column.cells])
        for column in table.columns
        for n in [column.position]
    ]
    rows = [table.header_row, *table.entry_rows]
    # A row that is like the first is no repeated header, and counts once like any other.
    warnings = tuple(own for own in table.warnings if own.message != REPEATED_HEADER)
    return Table(table.grid, table.header_row, rows, columns, warnings)

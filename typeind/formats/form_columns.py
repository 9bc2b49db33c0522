"""Which columns of a table are the cells of a paradigm.

A translation or a transcription may look like its word too. So a column must also be headed like a
cell, or else differ from the words in the same few ways from row to row.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import TypeVar

from typeind.formats.form_cells import NOT_FORMS, forms_in
from typeind.formats.grid import Column
from typeind.formats.headers import names_cell
from typeind.formats.paths import STEM, header_path, is_marked
from typeind.morphology import common_start, read_cell, resembles

# These bound the effort: the rows that are compared, from all over the table, and the columns that
# the others are compared with. Chosen by judgement, not fitted.
_SAMPLE, _ANCHORS = 100, 6
_COMPARED = 16
"""How many columns are compared with each of those, to choose one."""
# The shares of a column's cells that resemble another form of their row: enough to take the table
# for one of forms, and then enough to take a column for one. Chosen by judgement, not fitted.
_SURELY_FORMS, _MAYBE_FORMS = 0.6, 0.3
_IPA_LETTER = re.compile("[\u0250-\u02af\u02c8\u02d0]")
_WORD = re.compile(r"(?![<\[⟨_#])(?!.*: ).*[^\W\d_].*", re.DOTALL)
_Item = TypeVar("_Item")


def find_forms(words: Column, columns: Sequence[Column], *, is_known: bool) -> list[Column]:
    """The columns of forms: none unless two surely are, or it `is_known` that there are some."""
    if not is_known and any(map(_rules_out_forms, [words, *columns])):
        return []
    candidates = [column for column in columns if _may_hold_forms(column, words)]
    anchor = _anchor(words, candidates)
    alike = [column for column in candidates if _share_alike(anchor, column) >= _MAYBE_FORMS]
    cells = [c for c in alike if names_cell(c.header) or _is_regular(anchor, c)]
    sure = [c for c in cells if len(c.distinct) > 1 and _share_alike(anchor, c) >= _SURELY_FORMS]
    # Words that are headed like a cell are one of the two, as in `singular,plural`.
    is_pair = names_cell(words.header) and any(names_cell(column.header) for column in sure)
    if is_pair or any(column.cells != sure[0].cells for column in sure):
        # An alternation hides the regularity, but not beside a cell that has it too.
        cells = [
            c for c in alike if c in cells or any(_is_regular(own, c) for own in sure[:_ANCHORS])
        ]
        # Headers in another language tell nothing, and the irregular columns are cells too.
        is_unnamed = not any(names_cell(column.header) for column in cells)
        found = alike if is_unnamed and 2 * len(cells) > len(alike) + 1 else cells
        # Among other cells, the header is enough: the forms may be suppletive, or all lacking.
        named = (c for c in columns if c in candidates or NOT_FORMS.issuperset(c.cells))
        positions = {c.position for c in (*found, *(c for c in named if names_cell(c.header)))}
        return [column for column in columns if column.position in positions]
    return [c for c in candidates if c in alike or names_cell(c.header)] if is_known else []


def find_named_cells(words: Column, columns: Sequence[Column]) -> list[Column]:
    """The columns that are headed like cells and vary like forms, however these are spelled."""
    return [
        column for column in columns if names_cell(column.header) and _may_hold_forms(column, words)
    ]


def are_forms_of(words: Column, forms: Sequence[Column]) -> bool:
    """Whether the forms are spelled like these words, and not only like each other."""
    return _anchor(words, forms) is words


def _rules_out_forms(column: Column) -> bool:
    cells = sampled(column.cells)
    patterns = sum("*" in cell and bool(read_cell(cell)) for cell in cells)
    return is_marked(column.header) or 2 * patterns > len(cells)


def _anchor(words: Column, candidates: Sequence[Column]) -> Column:
    """The words, unless far more columns resemble one of the others."""
    compared = candidates[:: -(-len(candidates) // _COMPARED) or 1]

    @cache
    def count(position: int) -> int:
        anchor = candidates[position] if position >= 0 else words
        return sum(_share_alike(anchor, column) >= _MAYBE_FORMS for column in compared)

    transcribed = sum(is_transcription(column, words) for column in compared)
    if transcribed > max(1, len(compared) / 2):
        return candidates[max(range(min(len(candidates), _ANCHORS)), key=count)]
    if 2 * count(-1) >= len(compared):
        return words
    best = max(range(min(len(candidates), _ANCHORS)), key=count)
    # A column always resembles itself.
    return candidates[best] if count(best) > max(1, 2 * count(-1)) else words


def is_transcription(column: Column, words: Column) -> bool:
    """Whether many of the cells have IPA letters, and the words have none."""
    shown = [bool(_IPA_LETTER.search(cell)) for cell in sampled(column.distinct)]
    is_phonetic = sum(shown) >= _MAYBE_FORMS * len(shown)
    return is_phonetic and not any(map(_IPA_LETTER.search, sampled(words.distinct)))


def _may_hold_forms(column: Column, words: Column) -> bool:
    """Values recur from word to word, and forms do not."""
    if header_path(column.header)[:1] == STEM or names_cell(column.header) is False:
        return False
    pairs = _filled(words, column)
    forms = {cell for _, cell in pairs if _WORD.fullmatch(cell)}
    return 3 * len(forms) > 2 * len({word for word, _ in pairs})


def _share_alike(anchor: Column, column: Column) -> float:
    pairs = _filled(anchor, column)
    alike = (
        any(resembles(a, b) for a in forms_in(one) or () for b in forms_in(cell) or ())
        for one, cell in pairs
    )
    return sum(alike) / max(1, len(pairs))


def _is_regular(anchor: Column, column: Column) -> bool:
    """Whether half of the cells that differ from the anchor do so as another cell does."""
    changes = Counter(_change(*pair) for pair in set(_filled(anchor, column)) if pair[0] != pair[1])
    return 2 * sum(count for count in changes.values() if count > 1) >= changes.total()


def _change(word: str, form: str) -> tuple[str, str]:
    """What is left of both without their common beginning and end."""
    for _ in range(2):
        shared = len(common_start([word, form]))
        word, form = word[shared:][::-1], form[shared:][::-1]
    return word, form


def _filled(first: Column, second: Column) -> Collection[tuple[str, str]]:
    pairs = ((first.cells[row], second.cells[row]) for row in sampled(second.filled))
    return [pair for pair in pairs if NOT_FORMS.isdisjoint(pair)]


def sampled(items: Sequence[_Item]) -> Sequence[_Item]:
    return items[:: -(-len(items) // _SAMPLE) or 1]

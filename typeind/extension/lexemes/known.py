"""Tell the forms of new words from their other values, however few forms there are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from typeind.core import Entry, FieldRole, Lexicon, Structure, dotted, feature_name, grouped
from typeind.errors import InputError
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.target import WordFact
from typeind.extension.words import NewWord, WordTranslator, advice_to_ignore, facts_of_shape
from typeind.formats import forms_in, pattern_forms
from typeind.morphology import DEFECTIVE, read_cell
from typeind.parsing import Inflector
from typeind.tdl import Namespace

CellForms = Mapping[str, tuple[str, ...]]
"""By the cell's name in the grammar's first input. A defective cell has no forms."""


class NewLexeme(NamedTuple):
    word: NewWord
    """Its lemma, and all that it says but its forms."""
    forms: CellForms


class LexemeReader:
    def __init__(self, given: WordsAndGrammar, inflector: Inflector, free: Namespace) -> None:
        self._given, self._cells = given, inflector.cell_paths
        self._lemma_cells = inflector.lemma_cells
        self._by_tags = grouped(self._cells, lambda cell: tuple(sorted(_tags(cell))))
        self._cell = cache(self._find_cell)
        words = given.words
        # A few rows are too few to be recognised as a long table.
        if not self._has_cells(words) and (again := given.as_forms()) and self._has_cells(again):
            words = given.words = again
        self.words = words
        self.translator = WordTranslator(
            words, given.target, given.respellings, given.locate, self._other_facts, free
        )

    def lexemes(self) -> Iterator[NewLexeme]:
        words = self.words
        roles = {use.role for use in words.reading.fields}
        # In a table of patterns, the word is only what the patterns start from.
        is_named_by_id = FieldRole.FORM in roles and not {FieldRole.ID, FieldRole.WORD} <= roles
        for entry, (_, made) in zip(words, pattern_forms(words), strict=True):
            lemma = entry.id if is_named_by_id else words.word(entry)
            forms = dict.fromkeys(self._lemma_cells, (words.word(entry),)) | dict(
                self._plain_forms(entry)
            )
            forms |= {self._required_cell(name): own for name, own in made.items()}
            word = self.translator.word(entry)._replace(tokens=(lemma,), id=entry.id)
            yield NewLexeme(word, forms)

    def _plain_forms(self, entry: Entry) -> Iterator[tuple[str, tuple[str, ...]]]:
        for path, value in facts_of_shape(entry.shape):
            if (cell := self._cell(dotted(path))) and not isinstance(value, tuple):
                text = value if isinstance(value, str) else entry.strings[value.index]
                if (forms := forms_in(text, self.words.word(entry))) is not None:
                    yield cell, tuple(forms)

    def _other_facts(self, shape: Structure) -> Iterator[WordFact]:
        for fact in facts_of_shape(shape):
            is_pattern = isinstance(own := fact.value, str) and (own == DEFECTIVE or read_cell(own))
            if not (is_pattern or self._cell(dotted(fact.path))):
                yield fact

    def _has_cells(self, words: Lexicon) -> bool:
        return any(self._cell(dotted(path)) for shape in words.shapes for path in shape.paths())

    def _find_cell(self, name: str) -> str | None:
        """The order of the tags counts only where it tells two cells apart."""
        alike = self._by_tags.get(tuple(sorted(_tags(name))), [])
        same = (cell for cell in alike if len(alike) == 1 or _tags(cell) == _tags(name))
        return name if name in self._cells else next(same, None)

    def _required_cell(self, name: str) -> str:
        if cell := self._cell(name):
            return cell
        advice = advice_to_ignore(name, self._cells)
        raise InputError(
            f"the grammar has no cell {name}; {advice}, or induce the grammar again "
            "with these words",
            self._given.locate(name),
        )


def _tags(cell: str) -> list[str]:
    return re.findall(r"[^\s.;,_-]+", feature_name(cell))

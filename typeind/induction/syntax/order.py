"""Word order, in the typologists' abbreviations."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from typeind.core import read_unicode
from typeind.errors import InputError, UsageError, keyword
from typeind.induction.terms.glossary import Glossary, shipped_glossary
from typeind.induction.terms.signs import POS
from typeind.tdl import RULES_FILE

_CHOICES = {
    "clause": ["".join(order) for order in permutations("SVO")],
    "determiner": ["DN", "ND"],
    "adjective": ["AN", "NA"],
}
_REMARK = "Starter rules for the word order "


class WordOrder(NamedTuple):
    clause: str = "SVO"
    determiner: str = "DN"
    adjective: str = "AN"

    @classmethod
    def of(cls, text: str) -> WordOrder:
        """
        >>> WordOrder.of("vso, NA")
        WordOrder(clause='VSO', determiner='DN', adjective='NA')
        """
        given: dict[str, str] = {}
        for word in re.findall(r"\w+", text.upper()):
            field = next((field for field, own in _CHOICES.items() if word in own), None)
            if field is None or given.setdefault(field, word) != word:
                choices = "; ".join(", ".join(own) for own in _CHOICES.values())
                raise UsageError(
                    f"{keyword('word_order', text)}: give at most one of each kind: {choices}"
                )
        return cls(**given)

    @classmethod
    def in_folder(cls, folder: Path) -> WordOrder | None:
        """The order that an earlier run wrote its rules for."""
        with suppress(InputError, UsageError):
            if found := re.search(rf"{_REMARK}([\w,]+)", read_unicode(folder / RULES_FILE).text):
                return cls.of(found[1])
        return None

    @property
    def remark(self) -> str:
        """The heading of the rules, by which a later run knows their order."""
        return f"{_REMARK}{','.join(self)}."

    def __str__(self) -> str:
        """
        >>> str(WordOrder.of("NA"))
        'SVO,NA'
        """
        return ",".join([self.clause, *(own for own in self[1:] if own not in WordOrder())])

    def follows_verb(self, argument: str) -> bool:
        return self.clause.index(argument) > self.clause.index("V")

    def glossary(self) -> Glossary:
        """The shipped terms. A bare `p`, or a guessed adposition, stands where the verb does."""
        shipped = shipped_glossary()
        if self.follows_verb("O"):
            return shipped
        values = {**shipped.values, POS: {**shipped.values[POS], "p": "postposition"}}
        guesses = {
            name: term._replace(name="postposition") if name == "preposition" else term
            for name, term in shipped.parts_of_speech.items()
        }
        return replace(shipped, values=values, parts_of_speech=guesses)

    @property
    def splits_verb_phrase(self) -> bool:
        return self.clause[1] == "S"

"""Word order, in the typologists' abbreviations."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from typeind.errors import UsageError, keyword
from typeind.induction.terms.glossary import Glossary, shipped_glossary
from typeind.induction.terms.signs import POS

_CHOICES = {
    "clause": ["".join(order) for order in permutations("SVO")],
    "determiner": ["DN", "ND"],
    "adjective": ["AN", "NA"],
}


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

    def __str__(self) -> str:
        return ",".join(self)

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

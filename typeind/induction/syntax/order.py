"""Word order, in the typologists' abbreviations."""

from __future__ import annotations

import re
from itertools import permutations
from typing import NamedTuple

from typeind.errors import UsageError, keyword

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

    @property
    def splits_verb_phrase(self) -> bool:
        return self.clause[1] == "S"

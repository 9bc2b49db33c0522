"""The frame that `induce` writes for paradigms, which is there for the next word too.

That all -ar verbs so far have no second stem change is an accident of the sample. To state it on
their type would keep out the first verb that has one. Nor is the status `defective` needless just
because no word has it yet.
"""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from typeind.core import LEMMA, PARADIGM, Grammar
from typeind.parsing import has_inflection

_OF_WORDS_AND_RULES = ("CELL", "DTR")
_FOR_LISTED_FORMS = "irregular-rule"


class InflectionFrame(NamedTuple):
    """Both are empty for any other grammar."""

    features: Set[str] = frozenset()
    """Those of stems, words and inflectional rules, and of their values."""
    types: Set[str] = frozenset()
    """Their values, such as inflection classes, stem changes and cases."""


def inflection_frame(grammar: Grammar) -> InflectionFrame:
    if not has_inflection(grammar):
        return InflectionFrame()
    system, below, settings = grammar.system, grammar.hierarchy.descendants, grammar.settings
    holders = set(map(system.introducers.get, (PARADIGM, *_OF_WORDS_AND_RULES)))
    features = [feature for feature, type_ in system.introducers.items() if type_ in holders]
    general = {*below[system.introducers[LEMMA]], settings.top, settings.list, settings.string}
    types = {_FOR_LISTED_FORMS} & below.keys()
    for feature in features:
        sort = system.appropriate[feature]
        if sort in below and sort not in general and sort not in types:
            types |= below[sort]
            features += system.features_of(sort)
    return InflectionFrame(set(features), types)

"""The names that rules use, and which of them a written grammar has.

A name gives way where the input has one like it, so `DTR` may be `DTR-2` in some grammar.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice

from typeind.core import LEMMA, PARADIGM, Fact, TypeSystem, feature_name
from typeind.induction.editing import OF_VALUE, names_like
from typeind.morphology import Bundle, in_order

REGULAR, IRREGULAR, MISSING = "regular", "irregular", "missing"
DAUGHTER, CELL, IRREGULAR_RULE = "DTR", "CELL", "irregular-rule"
OF_STATUS = "-cell"
"""What is added to the name of a status if that is taken."""
_MOST_TRIED = 20
"""A bound on effort: no name gives way to so many others."""


def irregular_status(number: int) -> str:
    """Homographs with different irregular forms need a status each."""
    return f"{IRREGULAR}-{number}" if number > 1 else IRREGULAR


def value_name(feature: str, values: Collection[str]) -> str:
    """Such as `dat+abl`."""
    return "+".join(in_order(feature, values))


def irregular_rule_name(user: str, cell_feature: str) -> str:
    """`user` is the status of the words that it serves, or the id of the only one."""
    return f"{user}-{cell_feature}_irule".lower()


class RuleVocabulary:
    """Finds each name among the types or features that stand in its place."""

    def __init__(self, system: TypeSystem) -> None:
        self._system, self._below = system, system.hierarchy.descendants
        self.irregular_rule = _type(IRREGULAR_RULE, self._below[system.introducers[LEMMA]])
        of_rules = {*system.features_of(self.irregular_rule)}
        of_rules -= {*system.features_of(system.introducers[PARADIGM])}
        self.daughter, self._cell = _feature(DAUGHTER, of_rules), _feature(CELL, of_rules)

    def status(self, name: str, sort: str) -> str:
        """The type for a status such as `missing`. `sort` is the type of all statuses."""
        return _type(name, self._below[sort], OF_STATUS)

    def cell_facts(self, bundle: Bundle) -> Iterator[Fact[str]]:
        """A cell's person, number and so on, as far as the grammar has types for them."""
        system = self._system
        features = system.features_of(system.appropriate[self._cell])
        for name, values in bundle.items():
            if (feature := _feature(name, features)) in features:
                below = self._below[system.appropriate[feature]]
                type_ = _type(value_name(name, values), below, OF_VALUE)
                if type_ in below:
                    yield Fact((self._cell, feature), type_)


def _type(name: str, among: Collection[str], or_else: str = "") -> str:
    names = islice(names_like(name.lower(), or_else), _MOST_TRIED)
    return next((own for own in names if own in among), name)


def _feature(name: str, among: Collection[str]) -> str:
    names = map(feature_name, islice(names_like(name), _MOST_TRIED))
    return next((own for own in names if own in among), name)

"""State each ending of a class once, for all the cells, subclasses and harmonies that have it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from typeind.core import grouped
from typeind.morphology.alternations import Environment
from typeind.morphology.classes import EndingSet, InflectionClass
from typeind.morphology.features import Bundle, rectangles
from typeind.morphology.inflection import InflectedWord
from typeind.morphology.stems import Exponent

_ODD_WORDS = 0.1
"""Two cells are still stated as one if this share of the words tell them apart. By judgement."""


class Ending(NamedTuple):
    exponent: Exponent
    cells: list[str]
    bundle: Bundle
    sets: tuple[EndingSet, ...]
    harmonies: frozenset[str]
    """Empty if it is for any."""
    environments: frozenset[Environment]
    """Those of the class's alternations that hold here."""

    def is_for(self, word: InflectedWord) -> bool:
        return word.ending_set in self.sets and (
            not self.harmonies or word.harmony in self.harmonies
        )


class _EndingUse(NamedTuple):
    cell: str
    exponent: Exponent
    environments: frozenset[Environment]


def endings_of(
    class_: InflectionClass, words: Sequence[InflectedWord], bundles: Mapping[str, Bundle]
) -> list[Ending]:
    """`words` are the class's. One that has only some cells of an ending gets them all listed."""
    uses = list(_scopes(class_, words))
    endings = []
    for (exponent, environments, sets, harmonies), own in grouped(
        uses, lambda pair: (pair[0].exponent, pair[0].environments, *pair[1])
    ).items():
        whole = Ending(exponent, [], {}, sets, harmonies, environments)
        users = list(filter(whole.is_for, words))
        for alike in _had_alike([use.cell for use, _ in own], users):
            found = rectangles({cell: bundles[cell] for cell in alike})
            endings += [whole._replace(cells=cells, bundle=bundle) for cells, bundle in found]
    joint = [ending for ending in endings if len(ending.cells) > 1]
    for word in words:
        own_cells = [ending.cells for ending in joint if ending.is_for(word)]
        while partial := [c for c in own_cells if 0 < len(word.regular.intersection(c)) < len(c)]:
            for cell in word.regular.intersection(partial[0]):
                word.list_all(cell)
    return endings


def _scopes(
    class_: InflectionClass, words: Sequence[InflectedWord]
) -> Iterator[tuple[_EndingUse, tuple[tuple[EndingSet, ...], frozenset[str]]]]:
    """Each ending of each cell, with the sets and harmonies that have it."""
    environments = {own.environment for word in words for own in word.alternations}
    harmonies: dict[_EndingUse, dict[EndingSet, set[str]]] = {}
    for ending_set in class_.sets:
        for harmony, cell in _cells_with_rules(ending_set, words):
            exponents = ending_set.by_harmony[harmony][cell]
            holding = frozenset(e for e in environments if e.holds(cell, exponents[0].suffix))
            for exponent in exponents:
                by_set = harmonies.setdefault(_EndingUse(cell, exponent, holding), {})
                by_set.setdefault(ending_set, set()).add(harmony)
    every = {harmony for own in class_.sets for harmony in own.by_harmony}
    for use in sorted(harmonies, key=lambda own: (own[:2], _first(harmonies[own], class_))):
        restrictions = {
            own: frozenset(() if having == every else having)
            for own in class_.sets
            if (having := harmonies[use].get(own))
        }
        for restriction, sets in grouped(restrictions, restrictions.__getitem__).items():
            yield use, (tuple(sets), restriction)


def _cells_with_rules(own: EndingSet, words: Sequence[InflectedWord]) -> Iterator[tuple[str, str]]:
    """Each with its harmony. One that none of the set's words has gets its rules for new words."""
    regular: dict[str, set[str]] = {}
    for word in words:
        if word.ending_set is own:
            regular.setdefault(word.harmony, set()).update(word.regular)
    anywhere = set().union(*regular.values())
    for harmony, endings in own.by_harmony.items():
        yield from ((harmony, cell) for cell in regular.get(harmony, anywhere) & endings.keys())


def _first(by_set: Mapping[EndingSet, set[str]], class_: InflectionClass) -> tuple[int, str]:
    return min((class_.sets.index(own), min(harmonies)) for own, harmonies in by_set.items())


def _had_alike(cells: Sequence[str], words: Sequence[InflectedWord]) -> list[list[str]]:
    """Groups of cells such that nearly every word has all or none of a group."""
    groups: list[list[str]] = []
    for cell in cells:
        for group in groups:
            odd = sum((cell in word.regular) != (group[0] in word.regular) for word in words)
            if odd <= _ODD_WORDS * sum(cell in word.regular for word in words):
                group.append(cell)
                break
        else:
            groups.append([cell])
    return groups

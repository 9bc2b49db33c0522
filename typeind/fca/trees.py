"""Classification trees, cut out of the lattice (Osswald & Petersen 2002, 4.3)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from typeind.fca.clarified import Clarified
from typeind.fca.order import ConceptOrder
from typeind.fca.sets import as_key, members

_MOST_SEARCHED = 10
"""Up to this many distinct objects, every feature is tried at every node.

The search is exponential. The bound was chosen by judgement.
"""


class _Feature(NamedTuple):
    is_fixed: bool
    columns: list[int]


def classification_tree(
    clarified: Clarified, features: Sequence[Sequence[int]], fixed_order: int, min_weight: int
) -> ConceptOrder:
    """A classification tree, in which each node is split by the values of one feature.

    Objects that have none of them stay at the node, unless a value of a later feature belongs to
    them alone. So every node is a concept. An attribute that none of `features` lists is a feature
    of its own.
    """
    original = clarified.original
    columns: dict[int, int] = {}
    for twins, column in zip(clarified.twins, clarified.context.columns, strict=True):
        columns |= dict.fromkeys(members(twins), column)
    listed = {attribute for feature in features for attribute in feature}
    singles = [[m] for m in range(len(original.attributes)) if m not in listed]
    usable = [
        _Feature(number < fixed_order, [columns[attribute] for attribute in feature])
        for number, feature in enumerate([*features, *singles])
    ]
    search = _TreeSearch()
    nodes = [(clarified.all_objects, usable)]
    for extent, usable in nodes:
        usable = _within(extent, usable)
        children = search.best_split(extent, usable)
        nodes += [(child, usable) for child in children if clarified.is_frequent(child, min_weight)]
    return clarified.order(
        [clarified.context.intent_mask(extent) for extent, _ in nodes], "tree", min_weight
    )


class _TreeSearch:
    def __init__(self) -> None:
        self._known: dict[bytes, tuple[int, int, list[int]]] = {}

    def best_split(self, extent: int, features: list[_Feature]) -> list[int]:
        if not features:
            return []
        if extent.bit_count() <= _MOST_SEARCHED:
            return self._smallest(extent, features)[2]
        return _split(max(_choices(features), key=_promise), features)

    def _smallest(self, extent: int, features: list[_Feature]) -> tuple[int, int, list[int]]:
        """The best subtree's objects that stop at an inner node, its size, and its first split."""
        if extent.bit_count() == 1:
            return 0, 1, []
        key = as_key(extent)
        if key not in self._known:
            features = _within(extent, features)
            options = []
            for feature in _choices(features):
                children = _split(feature, features)
                below = [self._smallest(child, features) for child in children]
                stopped = (extent ^ sum(children)).bit_count() + sum(b[0] for b in below)
                options.append((stopped, 1 + sum(b[1] for b in below), children))
            self._known[key] = min(options, key=lambda option: option[:2])
        return self._known[key]


def _within(extent: int, features: list[_Feature]) -> list[_Feature]:
    """The features that split the extent, each way of splitting once, largest parts first."""
    distinct: dict[tuple[int, ...], _Feature] = {}
    for is_fixed, columns in features:
        if parts := [part for column in columns if (part := column & extent) and part != extent]:
            parts.sort(key=lambda part: (-part.bit_count(), part))
            distinct.setdefault(tuple(parts), _Feature(is_fixed, parts))
    return list(distinct.values())


def _choices(features: list[_Feature]) -> list[_Feature]:
    return features[:1] if features[0].is_fixed else features


def _promise(feature: _Feature) -> tuple[int, int, int]:
    """A feature should place all objects, on many branches, and leave no branch large."""
    parts = _disjoint(feature.columns)
    return sum(parts).bit_count(), len(parts), -parts[0].bit_count()


def _split(chosen: _Feature, features: list[_Feature]) -> list[int]:
    others = [part for feature in features for part in feature.columns]
    return _disjoint([*chosen.columns, *sorted(others, key=int.bit_count, reverse=True)])


def _disjoint(parts: list[int]) -> list[int]:
    taken, kept = 0, []
    for part in parts:
        if not part & taken:
            taken |= part
            kept.append(part)
    return kept

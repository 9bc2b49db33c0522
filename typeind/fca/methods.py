"""The hierarchy that each method makes of a context (Osswald & Petersen 2002).

The class of rules that one believes decides the hierarchy: the fewer rules, the more combinations
of attributes remain possible. A classification tree (their section 4.3) is cut out of the lattice.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from typeind.errors import LimitError, UsageError, keyword
from typeind.fca.context import Context
from typeind.fca.inheritance import inheritance_universe
from typeind.fca.lattices import MAX_CONCEPTS, aoc_poset, lattice
from typeind.fca.order import Clarified, ConceptOrder
from typeind.fca.sets import as_key, members

ORDER_METHODS = (
    "lattice",
    "aoc",
    "inheritance",
    "inheritance-exclusion",
    "horn",
    "observational",
    "tree",
    "auto",
)
# Horn shows every generalisation; the weaker theories only add nodes that say the same again.
_MOST_INFORMATIVE_FIRST = ("horn", "aoc", "observational")
_SMALLER = {
    "inheritance": "`method='inheritance-exclusion'`, horn or aoc",
    "inheritance-exclusion": "`method='horn'` or aoc",
    "lattice": "`method='aoc'` or tree",
    "horn": "`method='aoc'` or tree",
}


TYPE_LIMIT = 50_000
"""The most concepts that become types. The LKB needs minutes for that many."""


_MOST_SEARCHED = 10
"""Up to this many distinct objects, every feature is tried at every node.

The search is exponential. The bound was chosen by judgement.
"""


def implied_method(has_order: bool, max_types: int | None) -> str | None:
    """The method that is meant where an option belongs to just one."""
    return "tree" if has_order else None if max_types is None else "auto"


def order_of(
    context: Context,
    method: str,
    *,
    limit: int = MAX_CONCEPTS,
    weights: Sequence[int] | None = None,
    min_weight: int = 0,
    features: Sequence[Sequence[int]] = (),
    fixed_order: int = 0,
    max_concepts: int | None = None,
) -> ConceptOrder:
    """The hierarchy by one of the `ORDER_METHODS`, less what weighs under `min_weight`.

    `features` lists the attributes of each feature; a tree splits on the first `fixed_order` of
    them in that order. `limit` stops the methods that can explode, and `max_concepts` any method,
    with `LimitError`; `auto` takes the most informative theory that stays within both.

    >>> context = Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101))
    >>> order_of(context, "auto", max_concepts=2).method
    'observational'
    """
    if method not in ORDER_METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(ORDER_METHODS)}")
    if max_concepts is not None or method == "auto":
        limit = max_concepts = limit if max_concepts is None else min(limit, max_concepts)
    build = partial(_build, context, limit, weights, min_weight, features, fixed_order)
    if method == "auto":
        for candidate in _MOST_INFORMATIVE_FIRST:
            with suppress(LimitError):
                if len(order := build(candidate)) <= limit:
                    return order
        raise LimitError(
            f"no theory has at most {limit:,} concepts: the smallest has {len(order):,}; "
            "raise `max_types`, or leave out rare concepts with `min_entries`"
        )
    try:
        order = build(method)
        if max_concepts is not None and len(order) > max_concepts:
            raise LimitError(f"the {method} hierarchy has more than {max_concepts:,} concepts")
    except LimitError as error:
        advice = f"use {_SMALLER.get(method, keyword('method', 'auto'))}"
        raise LimitError(
            f"{error}; {advice}, or leave out rare concepts with `min_entries`"
        ) from None
    return order


def _build(
    context: Context,
    limit: int,
    weights: Sequence[int] | None,
    min_weight: int,
    features: Sequence[Sequence[int]],
    fixed_order: int,
    method: str,
) -> ConceptOrder:
    if method in ("horn", "inheritance-exclusion"):
        min_weight = max(min_weight, 1)
    if method in ("lattice", "horn"):
        return replace(lattice(context, limit, weights, min_weight), method=method)
    if method == "aoc":
        return aoc_poset(context, weights, min_weight)
    clarified = Clarified(context, weights)
    if method == "observational":
        return clarified.order(clarified.context.rows, method, min_weight)
    if method == "tree":
        return _tree(clarified, features, fixed_order, min_weight)
    return inheritance_universe(clarified, method, limit, min_weight)


class _Feature(NamedTuple):
    is_fixed: bool
    columns: list[int]


def _tree(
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

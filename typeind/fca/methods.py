"""The hierarchy that each method makes of a context (Osswald & Petersen 2002).

The class of rules that one believes decides the hierarchy: the fewer rules, the more combinations
of attributes remain possible.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from typeind.errors import LimitError, UsageError, keyword
from typeind.fca.clarified import Clarified
from typeind.fca.context import Context
from typeind.fca.inheritance import inheritance_universe
from typeind.fca.lattices import MAX_CONCEPTS, aoc_poset, lattice
from typeind.fca.order import ConceptOrder
from typeind.fca.trees import classification_tree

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
    on_count: Callable[[int], None] = lambda count: None,
) -> ConceptOrder:
    """The hierarchy by one of the `ORDER_METHODS`, less what weighs under `min_weight`.

    `features` lists the attributes of each feature; a tree splits on the first `fixed_order` of
    them in that order. `limit` stops the methods that can explode, and `max_concepts` any method,
    with `LimitError`; `auto` takes the most informative theory that stays within both. While a
    large lattice is being found, `on_count` gets the number of concepts so far.

    >>> context = Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101))
    >>> order_of(context, "auto", max_concepts=2).method
    'observational'
    """
    if method not in ORDER_METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(ORDER_METHODS)}")
    if max_concepts is not None or method == "auto":
        limit = max_concepts = limit if max_concepts is None else min(limit, max_concepts)

    def build(method: str) -> ConceptOrder:
        # These two classes of rules exclude what no object has.
        least = max(min_weight, 1) if method in ("horn", "inheritance-exclusion") else min_weight
        if method in ("lattice", "horn"):
            return replace(lattice(context, limit, weights, least, on_count), method=method)
        if method == "aoc":
            return aoc_poset(context, weights, least)
        clarified = Clarified(context, weights)
        if method == "observational":
            return clarified.order(clarified.context.rows, method, least)
        if method == "tree":
            return classification_tree(clarified, features, fixed_order, least)
        return inheritance_universe(clarified, method, limit, least)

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

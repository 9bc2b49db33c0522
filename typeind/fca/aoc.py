"""The AOC-poset, or Galois sub-hierarchy (Godin & Mili 1993): attribute and object concepts."""

from __future__ import annotations

from functools import partial

from typeind.fca.bits import as_key, mask_of, members
from typeind.fca.context import Context
from typeind.fca.order import ConceptOrder, upper_covers


def aoc_poset(context: Context) -> ConceptOrder:
    """The concepts that introduce an attribute or an object, with no top or bottom added.

    >>> aoc_poset(Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101)))
    <ConceptOrder of 3 concepts and 2 edges>
    """
    merged, attributes = context.clarified()
    closed = [*merged.rows, *map(merged.intent, merged.columns)]
    intents = list({as_key(intent): intent for intent in closed}.values())
    uppers: list[int] = []
    lowers: list[int] = []
    # A larger intent is a lower concept.
    for upper, below in enumerate(upper_covers(intents)):
        uppers += [upper] * len(below)
        lowers += below
    extents = partial(_extents, context, attributes, intents)
    return ConceptOrder(context, len(intents), uppers, lowers, extents)


def _extents(context: Context, attributes: list[int], intents: list[int]) -> list[int]:
    return [
        context.extent(mask_of(attributes[merged] for merged in members(intent)))
        for intent in intents
    ]

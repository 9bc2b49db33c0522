"""The AOC-poset, or Galois sub-hierarchy (Godin & Mili 1993): attribute and object concepts."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.fca.context import Context
from typeind.fca.merged import Merged
from typeind.fca.order import ConceptOrder


def aoc_poset(
    context: Context, weights: Sequence[int] | None = None, min_weight: int = 0
) -> ConceptOrder:
    """The concepts that introduce an attribute or an object, with no top or bottom added.

    >>> aoc_poset(Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101)))
    <ConceptOrder of 3 concepts and 2 edges>
    """
    merged = Merged(context, weights)
    table = merged.context
    return merged.order([*table.rows, *map(table.intent_mask, table.columns)], "aoc", min_weight)

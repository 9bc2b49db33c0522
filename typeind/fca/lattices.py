"""The concept lattice, and its AOC-poset or Galois sub-hierarchy (Godin & Mili 1993)."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import partial

from typeind.errors import LimitError
from typeind.fca.context import Context
from typeind.fca.descent import Descent, descend
from typeind.fca.order import Clarified, ConceptOrder

# Bounds on time and memory, chosen by judgement. They are stated in docs/limits.md.
MAX_CONCEPTS = 1_000_000
MAX_EDGES = 20_000_000

# Up to here, interpreting the descent takes about as long as loading its compiled form.
# The values are rough, and change no result.
_SMALL_CONCEPTS = 5_000
_SMALL_EDGES = 80_000
_SMALL_ATTRIBUTES = 1_000


def lattice(
    context: Context,
    limit: int = MAX_CONCEPTS,
    weights: Sequence[int] | None = None,
    min_weight: int = 0,
) -> ConceptOrder:
    """All concepts of the context, from the top down to a bottom that may have no objects.

    Concepts whose objects weigh less than `min_weight` are never visited.
    Raises `LimitError` on finding more than `limit` concepts or `MAX_EDGES` edges.

    >>> lattice(Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101)))
    <ConceptOrder of 4 concepts and 4 edges>
    """
    clarified = Clarified(context, weights)
    if not clarified.is_frequent(clarified.all_objects, min_weight):
        return clarified.order([], "lattice")
    digits = clarified.weight.digits if min_weight > 0 else []
    size, edges, found = _descend_within(clarified.context, digits, max(min_weight, 0), limit)
    uppers, lowers = found.uppers[:edges], found.lowers[:edges]
    parents, generators = found.parents[1:size], found.generators[1:size]
    extents = partial(_extents, context, clarified.representatives, parents, generators)
    return ConceptOrder(context, "lattice", size, uppers, lowers, extents)


def aoc_poset(
    context: Context, weights: Sequence[int] | None = None, min_weight: int = 0
) -> ConceptOrder:
    """The concepts that introduce an attribute or an object, with no top or bottom added.

    >>> aoc_poset(Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101)))
    <ConceptOrder of 3 concepts and 2 edges>
    """
    clarified = Clarified(context, weights)
    table = clarified.context
    return clarified.order([*table.rows, *map(table.intent_mask, table.columns)], "aoc", min_weight)


def _descend_within(
    context: Context, digits: list[int], min_support: int, limit: int
) -> tuple[int, int, Descent]:
    """Descend in the interpreter while the lattice may be small, and start again if it is not."""
    # No two rows of a clarified context have the same concept, nor have two columns.
    size = 1 if min_support else max(1, len(context.objects), len(context.attributes))
    small = min(limit, _SMALL_CONCEPTS)
    is_small = max(len(context.objects), size) <= _SMALL_CONCEPTS and size <= limit
    if is_small and len(context.attributes) <= _SMALL_ATTRIBUTES:
        size, edges, found = _descend_interpreted(context, digits, min_support, small, _SMALL_EDGES)
        if size <= small and edges <= _SMALL_EDGES:
            return size, edges, found
    if size <= limit:
        from typeind.fca.compiled import descend_compiled

        # Each concept but the top takes an edge, so the edges run out before more room would.
        size, edges, found = descend_compiled(
            context, digits, min_support, min(limit, MAX_EDGES + 2), MAX_EDGES
        )
        if edges > MAX_EDGES:
            raise LimitError(f"the concept lattice has more than {MAX_EDGES:,} edges")
    if size > limit:
        raise LimitError(f"the concept lattice has more than {limit:,} concepts")
    return size, edges, found


def _descend_interpreted(
    context: Context, digits: list[int], min_support: int, concepts: int, edges: int
) -> tuple[int, int, Descent]:
    found = Descent(*(array("I", [0]) * room for room in (edges, edges, concepts, concepts)))
    all_objects = (1 << len(context.objects)) - 1
    table, width = [*context.columns, *digits], len(context.attributes)
    counts = descend(
        table, range(width), [0], [all_objects], found, range(width, len(table)), min_support
    )
    return *counts, found


def _extents(
    context: Context, attributes: list[int], parents: Sequence[int], generators: Sequence[int]
) -> list[int]:
    columns = [context.columns[attribute] for attribute in attributes]
    extents = [(1 << len(context.objects)) - 1]
    for parent, generator in zip(parents, generators, strict=True):
        extents.append(extents[parent] & columns[generator])
    return extents

"""The concept lattice, and its AOC-poset or Galois sub-hierarchy (Godin & Mili 1993)."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from typeind.errors import LimitError
from typeind.fca.clarified import Clarified
from typeind.fca.context import Context
from typeind.fca.descent import Descent, descend, room_for
from typeind.fca.order import ConceptOrder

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
    on_count: Callable[[int], None] = lambda count: None,
) -> ConceptOrder:
    """All concepts of the context, from the top down to a bottom that may have no objects.

    Concepts whose objects weigh less than `min_weight` are never visited. While a large lattice
    is being found, `on_count` gets the number of concepts so far.
    Raises `LimitError` on finding more than `limit` concepts or `MAX_EDGES` edges.

    >>> lattice(Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101)))
    <ConceptOrder of 4 concepts and 4 edges>
    """
    clarified = Clarified(context, weights)
    if not clarified.is_frequent(clarified.all_objects, min_weight):
        return clarified.order([], "lattice")
    digits = clarified.weight.digits if min_weight > 0 else []
    found = _descend_within(clarified.context, digits, max(min_weight, 0), limit, on_count)
    size, edges = map(int, found.totals)
    uppers, lowers = _copied(found.uppers[:edges]), _copied(found.lowers[:edges])
    parents, generators = _copied(found.parents[1:size]), _copied(found.generators[1:size])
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
    context: Context,
    digits: list[int],
    min_support: int,
    limit: int,
    on_count: Callable[[int], None],
) -> Descent:
    """Descend in the interpreter while the lattice may be small, and start again if it is not."""
    height, width = len(context.objects), len(context.attributes)
    # No two rows of a clarified context have the same concept, nor have two columns.
    size = 1 if min_support else max(1, height, width)
    if size <= limit and max(height, size) <= _SMALL_CONCEPTS and width <= _SMALL_ATTRIBUTES:
        found = room_for(min(limit, _SMALL_CONCEPTS), _SMALL_EDGES, array("I", [0]).__mul__)
        table, all_objects = [*context.columns, *digits], (1 << height) - 1
        digit_columns = range(width, len(table))
        descend(table, range(width), [0], [all_objects], found, digit_columns, min_support)
        size, edges = found.totals
        if size <= len(found.parents) and edges <= len(found.uppers):
            return found
    if size <= limit:
        from typeind.fca.compiled import descend_compiled

        # Each concept but the top takes an edge, so the edges run out before more room would.
        room = min(limit, MAX_EDGES + 2), MAX_EDGES
        found = descend_compiled(context, digits, min_support, *room, on_count)
        size, edges = map(int, found.totals)
        if edges > MAX_EDGES:
            raise LimitError(f"the concept lattice has more than {MAX_EDGES:,} edges")
    if size > limit:
        raise LimitError(f"the concept lattice has more than {limit:,} concepts")
    return found


def _copied(numbers: Any) -> Sequence[int]:
    """Part of a `Descent`, without its spare room and without a need for NumPy."""
    copy = array("I")
    copy.frombytes(memoryview(numbers).cast("B"))
    return copy


def _extents(
    context: Context, attributes: list[int], parents: Sequence[int], generators: Sequence[int]
) -> list[int]:
    columns = [context.columns[attribute] for attribute in attributes]
    extents = [(1 << len(context.objects)) - 1]
    for parent, generator in zip(parents, generators, strict=True):
        extents.append(extents[parent] & columns[generator])
    return extents

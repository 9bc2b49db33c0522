"""The concept lattice with its cover relation."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import partial

from typeind.errors import LimitError
from typeind.fca.context import Context
from typeind.fca.descent import descend
from typeind.fca.order import ConceptOrder

MAX_CONCEPTS = 2_000_000


def lattice(context: Context, limit: int = MAX_CONCEPTS) -> ConceptOrder:
    """All concepts, with top and bottom. Raises `LimitError` if there are more than `limit`."""
    merged, attributes = context.clarified()
    room = min(limit, 300_000)
    uppers, lowers, parents, generators = (array("i", [0]) * (room * n) for n in (16, 16, 1, 1))
    everything = [(1 << len(merged.objects)) - 1]
    size, edges = descend(
        merged.columns, len(attributes), everything, room, uppers, lowers, parents, generators
    )
    if size > room or edges > len(uppers):
        raise LimitError(f"the concept lattice has more than {room:,} concepts")
    extents = partial(_extents, context, attributes, parents[:size], generators[:size])
    return ConceptOrder(context, size, uppers[:edges], lowers[:edges], extents)


def _extents(
    context: Context, attributes: list[int], parents: Sequence[int], generators: Sequence[int]
) -> list[int]:
    extents = [(1 << len(context.objects)) - 1]
    for parent, generator in zip(parents[1:], generators[1:], strict=True):
        extents.append(extents[parent] & context.columns[attributes[generator]])
    return extents

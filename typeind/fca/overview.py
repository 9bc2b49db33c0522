"""A few attributes that stand for a context whose lattice is too large to look at."""

from __future__ import annotations

from collections.abc import Callable

from typeind.fca.bits import as_key
from typeind.fca.context import Context
from typeind.fca.scales import from_columns

_MOST_CANDIDATES = 600
_MOST_REFUSALS = 8
_NEARLY_ALL = 0.9


def overview(context: Context, fits: Callable[[Context], bool]) -> Context:
    """Greedily, the attributes whose concepts cover the most crosses, while the result `fits`.

    The top of a real lattice will not do: it is what all but a few odd objects have.

    >>> context = Context(tuple("abcd"), ("noun", "count", "verb"), (0b011, 0b011, 0b001, 0b100))
    >>> overview(context, lambda part: len(part.attributes) <= 1).attributes
    ('count',)
    """
    names: dict[bytes, list[str]] = {}
    for name, column in zip(context.attributes, context.columns, strict=True):
        names.setdefault(as_key(column), []).append(name)
    distinct = {as_key(column): column for column in context.columns}.values()
    most = len(context.objects) * _NEARLY_ALL
    by_size = sorted(distinct, key=lambda extent: (extent.bit_count() > most, -extent.bit_count()))
    waiting = [(extent, context.intent(extent)) for extent in by_size[:_MOST_CANDIDATES]]
    chosen: list[tuple[int, int]] = []
    common = context.intent((1 << len(context.objects)) - 1)

    def gain(concept: tuple[int, int]) -> int:
        extent, intent = concept
        objects, attributes = extent, intent & ~common
        for other_extent, other_intent in chosen:
            shared = (extent & other_extent).bit_count()
            if shared >= extent.bit_count() * _NEARLY_ALL:
                attributes &= ~other_intent
            elif shared >= other_extent.bit_count() * _NEARLY_ALL:
                objects &= ~other_extent
        return objects.bit_count() * attributes.bit_count() * (extent.bit_count() <= most)

    def part(extents: list[int]) -> Context:
        columns = ((name, extent) for extent in extents for name in names[as_key(extent)])
        return from_columns(context.objects, columns)

    refusals = 0
    while waiting and refusals < _MOST_REFUSALS:
        best = max(waiting, key=gain)
        waiting.remove(best)
        if fits(part([extent for extent, _ in (*chosen, best)])):
            chosen.append(best)
        else:
            refusals += 1
    return part([extent for extent, _ in chosen])

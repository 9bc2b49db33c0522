"""Contexts made from others: scales, neighbourhoods and overviews.

A conceptual scale (Ganter & Wille 1989) shows a context through a few chosen attributes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from typeind.fca.context import Context, union_of
from typeind.fca.sets import as_key, mask_of, members, transpose

NamedColumn = tuple[str, int]
"""An attribute, and the mask of the objects that have it."""

# An overview weighs so many attributes, gives up after so many that do not fit, and takes this
# share of a set for all of it. All three were chosen by judgement, not fitted.
_MOST_CANDIDATES = 600
_MOST_REFUSALS = 8
_NEARLY_ALL = 0.9


def from_columns(objects: tuple[str, ...], columns: Iterable[NamedColumn]) -> Context:
    """A context with these attributes. One that is given twice counts once."""
    distinct = list(dict.fromkeys(columns))
    rows = transpose([extent for _, extent in distinct], len(objects))
    return Context(objects, tuple(name for name, _ in distinct), tuple(rows))


def columns_of(context: Context) -> list[NamedColumn]:
    return list(zip(context.attributes, context.columns, strict=True))


def ordinal_scale(values: Sequence[str]) -> Context:
    """Each value is at least itself and all before it.

    >>> scale = ordinal_scale(["small", "large"])
    >>> scale.attributes, scale.rows
    (('≥small', '≥large'), (1, 3))
    """
    rows = tuple((2 << rank) - 1 for rank in range(len(values)))
    return Context(tuple(values), tuple(f"≥{value}" for value in values), rows)


def scaled(holders: Mapping[str, int], scale: Context) -> list[NamedColumn]:
    """The scale's attributes, each with the holders of the values that have it.

    >>> scaled({"small": 0b01, "large": 0b10}, ordinal_scale(["small", "large"]))
    [('≥small', 3), ('≥large', 2)]
    """
    extents = [0] * len(scale.attributes)
    for value, row in zip(scale.objects, scale.rows, strict=True):
        for attribute in members(row):
            extents[attribute] |= holders.get(value, 0)
    return list(zip(scale.attributes, extents, strict=True))


def subcontext(context: Context, objects: Sequence[int], attributes: Sequence[int]) -> Context:
    """The rows and columns at these positions."""
    rows = transpose([context.columns[a] for a in attributes], len(context.objects))
    return Context(
        tuple(context.objects[o] for o in objects),
        tuple(context.attributes[a] for a in attributes),
        tuple(rows[o] for o in objects),
    )


# Wille 1993, as Priss 2005 describes it.
def neighbourhood(context: Context, centre: Sequence[int], *, wide: bool) -> tuple[int, int]:
    """The objects that share an attribute with the centre, and the attributes to describe them by.

    Those are the centre's own or, if `wide`, those of all its neighbours.

    >>> context = Context(("over", "above", "up"), ("higher", "north"), (0b01, 0b11, 0b10))
    >>> neighbourhood(context, [0], wide=False), neighbourhood(context, [0], wide=True)
    ((3, 1), (3, 3))
    """
    own = union_of(context.rows, centre)
    neighbours = union_of(context.columns, members(own)) | mask_of(centre)
    return neighbours, union_of(context.rows, members(neighbours)) if wide else own


def overview(context: Context, fits: Callable[[Context], bool]) -> Context:
    """Greedily, the attributes whose concepts cover the most crosses, while the result `fits`.

    The top of a real lattice will not do: it is what all but a few odd objects have.

    >>> context = Context(tuple("abcd"), ("noun", "count", "verb"), (0b011, 0b011, 0b001, 0b100))
    >>> overview(context, lambda part: len(part.attributes) <= 1).attributes
    ('count',)
    """
    attributes_with = context.equal_attributes()
    distinct = {as_key(column): column for column in context.columns}.values()
    most = len(context.objects) * _NEARLY_ALL
    by_size = sorted(distinct, key=lambda extent: (extent.bit_count() > most, -extent.bit_count()))
    waiting = [(extent, context.intent_mask(extent)) for extent in by_size[:_MOST_CANDIDATES]]
    chosen: list[tuple[int, int]] = []
    common = context.intent_mask((1 << len(context.objects)) - 1)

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
        columns = (
            (name, extent)
            for extent in extents
            for name in context.attributes_in(attributes_with[as_key(extent)])
        )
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

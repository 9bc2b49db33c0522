"""Conceptual scales (Ganter & Wille 1989): a context seen through a few chosen attributes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from typeind.fca.bits import members, transpose
from typeind.fca.context import Context

Column = tuple[str, int]
"""An attribute, and the mask of the objects that have it."""


def from_columns(objects: tuple[str, ...], columns: Iterable[Column]) -> Context:
    """A context with these attributes. One that is given twice counts once."""
    distinct = list(dict.fromkeys(columns))
    rows = transpose([extent for _, extent in distinct], len(objects))
    return Context(objects, tuple(name for name, _ in distinct), tuple(rows))


def columns_of(context: Context) -> list[Column]:
    return list(zip(context.attributes, context.columns, strict=True))


def ordinal_scale(values: Sequence[str]) -> Context:
    """Each value is at least itself and all before it.

    >>> scale = ordinal_scale(["small", "large"])
    >>> scale.attributes, scale.rows
    (('≥small', '≥large'), (1, 3))
    """
    rows = tuple((2 << rank) - 1 for rank in range(len(values)))
    return Context(tuple(values), tuple(f"≥{value}" for value in values), rows)


def scaled(holders: Mapping[str, int], scale: Context) -> list[Column]:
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

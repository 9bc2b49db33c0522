"""The neighbourhood of a word (Wille 1993, as Priss 2005 describes it)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from typeind.fca.bits import mask_of, members
from typeind.fca.context import Context


def neighbourhood(context: Context, centre: Sequence[int], *, wide: bool) -> tuple[int, int]:
    """The objects that share an attribute with the centre, and the attributes to describe them by.

    Those are the centre's own or, if `wide`, those of all its neighbours.

    >>> context = Context(("over", "above", "up"), ("higher", "north"), (0b01, 0b11, 0b10))
    >>> neighbourhood(context, [0], wide=False), neighbourhood(context, [0], wide=True)
    ((3, 1), (3, 3))
    """
    own = _union(context.rows, centre)
    neighbours = _union(context.columns, members(own)) | mask_of(centre)
    return neighbours, _union(context.rows, members(neighbours)) if wide else own


def _union(masks: Sequence[int], chosen: Iterable[int]) -> int:
    union = 0
    for index in chosen:
        union |= masks[index]
    return union

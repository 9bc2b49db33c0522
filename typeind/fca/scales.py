"""Contexts made from others: scales, neighbourhoods, overviews and joint contexts.

A conceptual scale (Ganter & Wille 1989) shows a context through a few chosen attributes. A joint
context (Kipke & Wille 1987) has two in one, and shows what only one of them has an object for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from typeind.fca.context import Context
from typeind.fca.sets import as_key, mask_of, members, transpose

NamedColumn = tuple[str, int]
"""An attribute, and the mask of the objects that have it."""


# An overview weighs so many attributes, gives up after so many that do not fit, and takes this
# share of a set for all of it. All three were chosen by judgement, not fitted.
_MOST_CANDIDATES = 600
_MOST_REFUSALS = 8
_NEARLY_ALL = 0.9


Pair = tuple[int | None, int | None]
"""A position in A and one in B. None says that this side has no counterpart."""
JoinSide = Literal["A", "B"]


_DIRECTIONS: tuple[tuple[JoinSide, JoinSide], ...] = (("A", "B"), ("B", "A"))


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
    own = _union(context.rows, centre)
    neighbours = _union(context.columns, members(own)) | mask_of(centre)
    return neighbours, _union(context.rows, members(neighbours)) if wide else own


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


@dataclass(frozen=True)
class Gap:
    """A meaning that one lexicon has words for, and the other none."""

    missing_in: JoinSide
    words: tuple[str, ...]
    attributes: tuple[str, ...]
    broader: tuple[str, ...] = ()
    narrower: tuple[str, ...] = ()
    """The nearest words that the other lexicon does have, above and below."""


@dataclass(frozen=True)
class JointContext:
    """Two contexts in one, with the meanings that only one of them has an object for."""

    context: Context
    sides: tuple[JoinSide | None, ...]
    """Where each object comes from; None for a pair of translations."""
    gaps: tuple[Gap, ...]


def join_attributes(a: Context, b: Context, pairs: Sequence[Pair]) -> JointContext:
    """The objects of both, described by the paired attributes.

    >>> english = Context(("river", "canal"), ("natural",), (1, 0))
    >>> french = Context(("fleuve",), ("naturel",), (1,))
    >>> join_attributes(english, french, [(0, 0)]).gaps
    (Gap(missing_in='B', words=('canal',), attributes=(), broader=(), narrower=('fleuve',)),)
    """
    columns = [
        (
            _paired_name(a.attributes, b.attributes, pair),
            _mask(a.columns, pair[0]) | _mask(b.columns, pair[1]) << len(a.objects),
        )
        for pair in pairs
    ]
    context = from_columns(a.objects + _told_apart(b.objects, a.objects), columns)
    sides: list[JoinSide] = ["A" for _ in a.objects]
    sides += ["B" for _ in b.objects]
    meanings = _meanings(context, sides)
    gaps = [
        Gap(
            missing_in,
            tuple(words),
            context.attributes_in(row),
            _nearest(row, meanings[missing_in], above=True),
            _nearest(row, meanings[missing_in], above=False),
        )
        for side, missing_in in _DIRECTIONS
        for row, words in meanings[side].items()
        if row not in meanings[missing_in]
    ]
    return JointContext(context, tuple(sides), tuple(gaps))


def join_objects(a: Context, b: Context, pairs: Sequence[Pair]) -> JointContext:
    """Each pair of translations with the attributes of both. A word in no pair is a gap."""
    whole = [(left, right) for left, right in dict.fromkeys(pairs) if None not in (left, right)]
    in_a, in_b = {left for left, _ in whole}, {right for _, right in whole}
    objects: list[Pair] = [
        *whole,
        *((left, None) for left in range(len(a.objects)) if left not in in_a),
        *((None, right) for right in range(len(b.objects)) if right not in in_b),
    ]
    context = Context(
        tuple(_paired_name(a.objects, b.objects, pair) for pair in objects),
        a.attributes + _told_apart(b.attributes, a.attributes),
        tuple(_mask(a.rows, x) | _mask(b.rows, y) << len(a.attributes) for x, y in objects),
    )
    sides: list[JoinSide | None] = [
        "B" if left is None else "A" if right is None else None for left, right in objects
    ]
    meanings = _meanings(context, sides)
    gaps = [
        Gap(missing_in, tuple(words), context.attributes_in(row))
        for side, missing_in in _DIRECTIONS
        for row, words in meanings[side].items()
    ]
    return JointContext(context, tuple(sides), tuple(gaps))


def _union(masks: Sequence[int], chosen: Iterable[int]) -> int:
    union = 0
    for index in chosen:
        union |= masks[index]
    return union


def _meanings(
    context: Context, sides: Sequence[JoinSide | None]
) -> dict[JoinSide, dict[int, list[str]]]:
    """For each side, its words by their rows."""
    meanings: dict[JoinSide, dict[int, list[str]]] = {"A": {}, "B": {}}
    for word, row, side in zip(context.objects, context.rows, sides, strict=True):
        if side:
            meanings[side].setdefault(row, []).append(word)
    return meanings


def _nearest(row: int, others: dict[int, list[str]], *, above: bool) -> tuple[str, ...]:
    differences = {
        row ^ other: other for other in others if row & other == (other if above else row)
    }
    least: list[int] = []
    for difference in sorted(differences, key=int.bit_count):
        if not any(smaller & difference == smaller for smaller in least):
            least.append(difference)
    return tuple(word for difference in least for word in others[differences[difference]])


def _mask(masks: Sequence[int], position: int | None) -> int:
    return 0 if position is None else masks[position]


def _paired_name(a: Sequence[str], b: Sequence[str], pair: Pair) -> str:
    names = (
        own[position] for own, position in zip((a, b), pair, strict=True) if position is not None
    )
    return " / ".join(dict.fromkeys(names))


def _told_apart(names: Sequence[str], taken: Sequence[str]) -> tuple[str, ...]:
    clashes = set(taken)
    return tuple(f"{name} (B)" if name in clashes else name for name in names)

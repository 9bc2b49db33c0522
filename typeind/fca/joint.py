"""Two contexts in one lattice, and what only one has an object for (Kipke & Wille 1987)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typeind.fca.bits import members
from typeind.fca.context import Context
from typeind.fca.scales import from_columns

Pair = tuple[int | None, int | None]
"""A position in A and one in B. None says that this side has no counterpart."""
Side = Literal["A", "B"]


@dataclass(frozen=True)
class Gap:
    """A meaning that one lexicon has words for, and the other none."""

    missing_in: Side
    words: tuple[str, ...]
    attributes: tuple[str, ...]
    broader: tuple[str, ...] = ()
    narrower: tuple[str, ...] = ()
    """The nearest words that the other lexicon does have, above and below."""


@dataclass(frozen=True)
class Joint:
    context: Context
    sides: tuple[Side | None, ...]
    """Where each object comes from; None for a pair of translations."""
    gaps: tuple[Gap, ...]


def join_attributes(a: Context, b: Context, pairs: Sequence[Pair]) -> Joint:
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
    sides: list[Side] = ["A" for _ in a.objects]
    sides += ["B" for _ in b.objects]
    meanings = _meanings(context, sides)
    gaps = [
        Gap(
            missing_in,
            tuple(words),
            _names(context, row),
            _nearest(row, meanings[missing_in], above=True),
            _nearest(row, meanings[missing_in], above=False),
        )
        for side, missing_in in _DIRECTIONS
        for row, words in meanings[side].items()
        if row not in meanings[missing_in]
    ]
    return Joint(context, tuple(sides), tuple(gaps))


def join_objects(a: Context, b: Context, pairs: Sequence[Pair]) -> Joint:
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
    sides: list[Side | None] = [
        "B" if left is None else "A" if right is None else None for left, right in objects
    ]
    meanings = _meanings(context, sides)
    gaps = [
        Gap(missing_in, tuple(words), _names(context, row))
        for side, missing_in in _DIRECTIONS
        for row, words in meanings[side].items()
    ]
    return Joint(context, tuple(sides), tuple(gaps))


_DIRECTIONS: tuple[tuple[Side, Side], ...] = (("A", "B"), ("B", "A"))


def _meanings(context: Context, sides: Sequence[Side | None]) -> dict[Side, dict[int, list[str]]]:
    """For each side, its words by their rows."""
    meanings: dict[Side, dict[int, list[str]]] = {"A": {}, "B": {}}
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


def _names(context: Context, row: int) -> tuple[str, ...]:
    return tuple(context.attributes[attribute] for attribute in members(row))


def _paired_name(a: Sequence[str], b: Sequence[str], pair: Pair) -> str:
    names = (
        own[position] for own, position in zip((a, b), pair, strict=True) if position is not None
    )
    return " / ".join(dict.fromkeys(names))


def _told_apart(names: Sequence[str], taken: Sequence[str]) -> tuple[str, ...]:
    clashes = set(taken)
    return tuple(f"{name} (B)" if name in clashes else name for name in names)

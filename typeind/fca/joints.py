"""Joint contexts (Kipke & Wille 1987).

A joint context has two in one, and shows what only one of them has an object for.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typeind.fca.context import Context
from typeind.fca.scales import from_columns

Pair = tuple[int | None, int | None]
"""A position in A and one in B. None says that this side has no counterpart."""
JoinSide = Literal["A", "B"]
_DIRECTIONS: tuple[tuple[JoinSide, JoinSide], ...] = (("A", "B"), ("B", "A"))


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

"""Families of sets: which are alike, and which overlap."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import Generic, TypeVar

from typeind.fca.bits import as_key, members, transpose

_POOL = 48


def neighbour_meets(sets: Sequence[int], count: int) -> Iterator[int]:
    """What each set has in common with the `count` sets most like it."""
    return (sets[one] & sets[other] for one, other in neighbours(sets, count))


def neighbours(sets: Sequence[int], count: int) -> Iterator[tuple[int, int]]:
    """The position of each set, with those of the `count` sets most like it.

    Likeness is only measured against a small pool: the sets that share its rarest members.
    """
    columns = transpose(sets, max(sets, default=0).bit_length())
    distinct = sorted({as_key(c): c for c in columns if c & (c - 1)}.values(), key=int.bit_count)
    holders = [members(column) for column in distinct]
    for index, rarest_first in enumerate(transpose(distinct, len(sets))):
        pool: set[int] = set()
        while rarest_first and len(pool) < _POOL:
            lowest = rarest_first & -rarest_first
            rarest_first ^= lowest
            others = holders[lowest.bit_length() - 1]
            start = max(bisect_left(others, index) - _POOL // 2, 0)
            pool.update(others[start : start + _POOL])
        pool.discard(index)
        own = sets[index]
        for _, other in nsmallest(count, [((own ^ sets[o]).bit_count(), o) for o in pool]):
            yield index, other


_Key = TypeVar("_Key", bound=Hashable)


class Partition(Generic[_Key]):
    def __init__(self) -> None:
        self._above: dict[_Key, _Key] = {}

    def find(self, key: _Key) -> _Key:
        while key in self._above:
            above = self._above[key]
            self._above[key] = self._above.get(above, above)
            key = above
        return key

    def unite(self, keys: Iterable[_Key]) -> None:
        first, *others = dict.fromkeys(map(self.find, keys))
        self._above.update(dict.fromkeys(others, first))

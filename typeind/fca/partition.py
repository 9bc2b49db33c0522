"""Disjoint sets. Importing those of networkx takes longer than inducing a small lexicon."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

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

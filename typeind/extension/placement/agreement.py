"""Test a word's statements against all precedents at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from typeind.core import Forest, Hierarchy, Label, Mark, Path, PathIndex, Slot, is_literal, type_of
from typeind.extension.placement.precedents import Precedent
from typeind.extension.placement.statements import Statement

Counts = NDArray[np.int32]
_HOLDS, _OPEN, _CLASHES = 1, 0, -1


class Agreement:
    def __init__(self, precedents: Sequence[Precedent], hierarchy: Hierarchy) -> None:
        shapes = {shape: n for n, shape in enumerate(dict.fromkeys(p.shape for p in precedents))}
        self._rows = np.array([shapes[precedent.shape] for precedent in precedents])
        self._size = len(shapes)
        self._forest = Forest(shapes)
        self._index = PathIndex(self._forest, self._forest.roots)
        self._hierarchy = hierarchy
        self._verdicts = cache(self._judge)
        self._nodes = cache(self._nodes_at)

    def count(self, stated: Sequence[Statement]) -> tuple[Counts, Counts]:
        """For each precedent, how many statements hold of it, and how many plainly clash."""
        table = np.array([self._verdicts(s) for s in stated]).reshape(-1, self._size)
        holding, clashing = ((table == v).sum(0, dtype=np.int32) for v in (_HOLDS, _CLASHES))
        return holding[self._rows], clashing[self._rows]

    def _nodes_at(self, path: Path) -> Counts:
        found = self._index.nodes_at(path)
        nodes = np.full(self._size, -1, np.int32)
        nodes[list(found)] = list(found.values())
        return nodes

    def _judge(self, statement: Statement) -> NDArray[np.int8]:
        path, value = statement
        if isinstance(value, tuple):
            nodes = self._nodes(path)
            shared: NDArray[np.bool_] = (nodes >= 0) & (nodes == self._nodes(value))
            return shared.astype(np.int8)
        verdicts = np.zeros(self._size, np.int8)
        for label, owners in self._index.by_label(path).items():
            verdicts[owners] = self._verdict(label, value)
        return verdicts

    def _verdict(self, label: Label, value: str | Slot) -> int:
        wanted = type_of(value)
        if isinstance(label, Mark) and is_literal(wanted):
            return _HOLDS
        known = label if isinstance(label, str) else '""'
        meet = self._hierarchy.meets[known, wanted]
        return _CLASHES if meet is None else _HOLDS if meet == known else _OPEN

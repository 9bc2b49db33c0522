"""A layered layout for small orders (after Sugiyama), where a figure must know its positions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

_SWEEPS = 4


@dataclass(frozen=True)
class Layers:
    """Numbers past the order's own are bends, where a long edge passes through a layer."""

    rows: list[list[int]]
    edges: list[tuple[int, int]]


def layers(size: int, edges: Sequence[tuple[int, int]]) -> Layers:
    """Lay out the nodes below `size`. The edges are sorted, and lead to higher numbers.

    >>> layers(3, [(0, 1), (0, 2)]).rows
    [[0], [1, 2]]
    """
    ranks = [0] * size
    for upper, lower in edges:
        ranks[lower] = max(ranks[lower], ranks[upper] + 1)
    short: list[tuple[int, int]] = []
    for upper, lower in edges:
        passed = range(ranks[upper] + 1, ranks[lower])
        short += pairwise([upper, *range(len(ranks), len(ranks) + len(passed)), lower])
        ranks += passed
    rows = [[n for n, own in enumerate(ranks) if own == rank] for rank in range(max(ranks) + 1)]
    for _ in range(_SWEEPS):
        _sweep(rows[::-1], [(lower, upper) for upper, lower in short])
        _sweep(rows, short)
    return Layers(rows, short)


def _sweep(rows: list[list[int]], arrows: list[tuple[int, int]]) -> None:
    """Sort each row by the mean place of its neighbours in the row before."""
    for fixed, row in pairwise(rows):
        means = {}
        for node in row:
            places = [fixed.index(source) for source, target in arrows if target == node]
            means[node] = sum(places) / max(len(places), 1)
        row.sort(key=means.__getitem__)

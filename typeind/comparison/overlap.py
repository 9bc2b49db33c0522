"""The best one-to-one match between two families of sets."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

_WEIGHT_SCALE = 10**6


def jaccard(a: int, b: int) -> float:
    return (a & b).bit_count() / (a | b).bit_count()


def best_matching(a: Iterable[int], b: Iterable[int]) -> dict[int, int]:
    """Pairs that share at least half of their union, with the greatest sum of such shares.

    >>> best_matching([0b0111, 0b1000], [0b0011, 0b1111])
    {7: 15}
    """
    left, right = sorted(a), sorted(b, key=lambda mask: (mask.bit_count(), mask))
    sizes = [mask.bit_count() for mask in right]
    edges = []
    for one, mask in enumerate(left):
        size = mask.bit_count()
        for other in range(bisect_left(sizes, size / 2), bisect_right(sizes, 2 * size)):
            common = (mask & right[other]).bit_count()
            union = size + sizes[other] - common
            if 2 * common >= union:
                edges.append((one, ~other, _WEIGHT_SCALE * common // union))
    return {left[one]: right[~other] for other, one in sorted(map(sorted, _heaviest(edges)))}


def _heaviest(edges: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    pairs = [(one, other) for one, other, _ in edges]
    if len({node for pair in pairs for node in pair}) == 2 * len(pairs):
        return pairs  # nothing competes
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from(edges)
    # The algorithm is cubic, and most components are a single edge.
    parts = (graph.subgraph(nodes).copy() for nodes in nx.connected_components(graph))
    return [pair for part in parts for pair in nx.max_weight_matching(part)]

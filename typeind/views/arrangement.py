"""Which way a hierarchy grows, and where its unconnected families go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import networkx as nx
import pydot

from typeind.core import parents_first
from typeind.views.dot import new_graph

_SHELF = 8

Family = dict[str, int]
"""Connected nodes, each with its rank."""


def arranged(
    parents: Mapping[str, Sequence[str]], most_abreast: int = 6, gap: float = 0.3
) -> pydot.Dot:
    """An empty graph for these nodes. It grows downwards or, if wide and shallow, to the right."""
    families = _families(parents)
    if any(_breadth(own) > max(most_abreast, 0.75 * max(own.values())) for own in families):
        graph = new_graph(rankdir="LR", ranksep=0.9, nodesep=0.1)
        graph.set_edge_defaults(tailport="e", headport="w")
    else:
        graph = new_graph(ranksep=gap)
        _shelve(graph, families, {parent for above in parents.values() for parent in above})
    return graph


def _families(parents: Mapping[str, Sequence[str]]) -> list[Family]:
    """Largest first. Two hierarchies laid over each other may have a cycle, which gets rank 0."""
    ranks = dict.fromkeys(parents, 0)
    for node, above in parents_first(parents).items():
        ranks[node] = max((ranks[parent] + 1 for parent in above), default=0)
    graph = nx.from_dict_of_lists(dict(parents))
    parts = sorted(nx.connected_components(graph), key=len, reverse=True)
    return [{node: rank for node, rank in ranks.items() if node in part} for part in parts]


def _breadth(family: Family) -> int:
    return max(Counter(family.values()).values())


def _shelve(graph: pydot.Dot, families: list[Family], mothers: set[str]) -> None:
    """Set the largest family on top and the others in rows below it, by invisible edges."""
    shelves: list[list[Family]] = []
    alone = [family for family in families[:1] if len(family) > 1]
    for family in families[len(alone) :]:
        if not shelves or sum(map(_breadth, [*shelves[-1], family])) > _SHELF:
            shelves.append([])
        shelves[-1].append(family)
    for number, (upper, lower) in enumerate(pairwise(filter(None, [alone, *shelves]))):
        hub = f"shelf{number}"
        graph.add_node(pydot.Node(hub, shape="point", width=0, style="invis"))
        ranks = {node: rank for family in upper for node, rank in family.items()}
        lowest = max(ranks.values())
        for node, rank in ranks.items():
            if node not in mothers:
                graph.add_edge(pydot.Edge(node, hub, style="invis", minlen=lowest - rank + 1))
        for root in (node for family in lower for node, rank in family.items() if not rank):
            graph.add_edge(pydot.Edge(hub, root, style="invis"))

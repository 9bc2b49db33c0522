"""Which part of a large hierarchy to draw."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Generic, TypeVar

from typeind.core import children_of
from typeind.errors import UsageError
from typeind.fca import Names, not_found

_Node = TypeVar("_Node", bound=Hashable)

WHOLE = 80
"""Up to this many nodes are drawn in full, unless their edges are a tangle."""
PART = 30
"""How many nodes are drawn of anything larger."""
_EDGES_PER_NODE = 1.6
"""More edges than this count as a tangle. The value was chosen by judgement, not fitted."""
_MOST_CHILDREN = 7


@dataclass(frozen=True)
class Cut:
    """The part to draw: what lies within `depth` steps of `around`, up to `max_nodes`."""

    around: str | None = None
    depth: int | None = None
    max_nodes: int | None = None

    def is_clear(self, edges: int, room: int) -> bool:
        """Are these few enough edges for so many nodes? Who sets `max_nodes` accepts any."""
        return self.max_nodes is not None or edges <= room * _EDGES_PER_NODE

    def centre(self, names: Sequence[str], what: str) -> list[int]:
        """The positions of the name to draw around; none if there is no such wish."""
        if self.around is None:
            return []
        if not (found := Names(names).find(self.around)):
            raise UsageError(f"`around`: {not_found(self.around, what, names)}")
        return found


class Poset(Generic[_Node]):
    """Nodes with their parents and children."""

    def __init__(self, parents: Mapping[_Node, Sequence[_Node]]) -> None:
        self.parents = parents
        self.children = children_of(parents)

    def within(self, centre: Sequence[_Node], depth: int | None) -> dict[_Node, int]:
        """The steps to each node straight above or below the centre, or else below the top."""
        start = centre or [node for node, above in self.parents.items() if not above]
        found: dict[_Node, int] = {}
        for neighbours in (self.parents, self.children):
            steps = dict.fromkeys(start, 0)
            reached = list(steps)
            for node in reached:
                for other in neighbours[node] if steps[node] != depth else ():
                    if other not in steps:
                        steps[other] = steps[node] + 1
                        reached.append(other)
            found |= steps
        return found

    def fits(self, cut: Cut, nodes: Collection[_Node]) -> bool:
        """Can all of these be drawn?"""
        edges = sum(parent in nodes for node in nodes for parent in self.parents[node])
        return len(nodes) <= (cut.max_nodes or WHOLE) and cut.is_clear(edges, WHOLE)

    def choose(
        self, cut: Cut, centre: Sequence[_Node], weight: Callable[[_Node], int]
    ) -> list[_Node]:
        """All nodes in reach if they fit; else the heaviest that hang together, nearest first."""
        steps = self.within(centre, cut.depth)
        if self.fits(cut, steps):
            return [node for node in self.parents if node in steps]
        rank = {node: position for position, node in enumerate(self.parents) if node in steps}
        nodes = {position: node for node, position in rank.items()}
        room = cut.max_nodes or PART
        waiting: list[tuple[int, int, int]] = []

        def offer(node: _Node) -> None:
            heappush(waiting, (steps[node] if centre else 0, -weight(node), rank[node]))

        for node in steps:
            if not steps[node]:
                offer(node)
        chosen: set[_Node] = set()
        edges = 0
        while waiting and len(chosen) < room:
            node = nodes[heappop(waiting)[2]]
            links = sum(other in chosen for other in (*self.parents[node], *self.children[node]))
            if node in chosen or not cut.is_clear(edges + links, room):
                continue
            chosen.add(node)
            edges += links
            for others in (self.parents[node], self.children[node]):
                further = [other for other in others if steps.get(other, -1) > steps[node]]
                further.sort(key=weight, reverse=True)
                for other in further[: None if cut.max_nodes else _MOST_CHILDREN]:
                    offer(other)
        return [node for node in rank if node in chosen]

    def hidden(self, node: _Node, shown: Container[_Node]) -> tuple[int, int]:
        """How many of a node's parents, and of its children, are not drawn."""
        above, below = self.parents[node], self.children[node]
        return sum(n not in shown for n in above), sum(n not in shown for n in below)

"""Feature structures as immutable graphs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

FIRST, REST, LIST, LAST = "FIRST", "REST", "LIST", "LAST"


class Mark(IntEnum):
    """The labels that are not atoms."""

    STRING = 1
    """A string. Its text is kept on the entry, so that entries can share one structure."""
    NULL = 2
    """The empty list."""
    OPEN_LIST = 3
    """A list of which nothing more is known."""


Label = str | Mark | None
Path = tuple[str, ...]
Arcs = tuple[tuple[str, int], ...]


class CycleError(Exception):
    """A node contains itself."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"the structure is cyclic: the value of {dotted(path)} contains itself")


def dotted(path: Path) -> str:
    return ".".join(path) or "the root"


@dataclass(frozen=True)
class Structure:
    """A rooted acyclic graph: node 0 is the root, and each node has a label and arcs.

    Nodes are numbered canonically, so that equal structures compare equal, and every arc leads
    to a higher number, so that one loop visits mothers before daughters. Get one from `freeze`.
    """

    labels: tuple[Label, ...]
    arcs: tuple[Arcs, ...]

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.labels, self.arcs))

    @cached_property
    def string_nodes(self) -> tuple[int, ...]:
        """The nodes that hold strings, in the order of an entry's `strings`."""
        return tuple(node for node, label in enumerate(self.labels) if label is Mark.STRING)

    def follow(self, path: Path, node: int = 0) -> int | None:
        """The node at the end of a path, if the structure has that path."""
        for feature in path:
            found = dict(self.arcs[node]).get(feature)
            if found is None:
                return None
            node = found
        return node

    def paths(self) -> list[Path]:
        """The shortest path to each node."""
        paths: dict[int, Path] = {0: ()}
        reached = [0]
        for node in reached:
            for feature, value in self.arcs[node]:
                if value not in paths:
                    paths[value] = (*paths[node], feature)
                    reached.append(value)
        return [paths[node] for node in range(len(self.labels))]

    def all_arcs(self) -> Iterator[tuple[int, str, int]]:
        """Each arc as (mother, feature, daughter), mothers first."""
        for node, arcs in enumerate(self.arcs):
            for feature, value in arcs:
                yield node, feature, value

    def shared_nodes(self) -> set[int]:
        """The nodes that more than one arc leads to."""
        values = sorted(value for arcs in self.arcs for _, value in arcs)
        return {value for value, following in pairwise(values) if value == following}

    def count_statements(self) -> int:
        """Values, plus each arc into a node after its first."""
        values = len(self.labels) - self.labels.count(None) - self.labels.count(Mark.OPEN_LIST)
        return values + sum(map(len, self.arcs)) - (len(self.arcs) - 1)

    def pruned(self, labels: Sequence[Label]) -> tuple[Structure, list[int]]:
        """Relabel the nodes and drop those that then say nothing. Returns what `freeze` does."""
        telling = self.shared_nodes()
        leaves = (node for node, own in enumerate(self.arcs) if not own and labels[node] is None)
        if telling.issuperset(leaves) and all(
            own == tuple(sorted(own)) for own in self.arcs if own
        ):
            return Structure(tuple(labels), self.arcs), list(range(len(labels)))
        arcs: list[dict[str, int]] = [{}] * len(labels)
        for node in reversed(range(len(labels))):
            if self.arcs[node]:
                arcs[node] = {f: value for f, value in self.arcs[node] if value in telling}
            if arcs[node] or labels[node] is not None:
                telling.add(node)
        return freeze(labels, arcs)


def freeze(
    labels: Sequence[Label], arcs: Sequence[Mapping[str, int]], root: int = 0
) -> tuple[Structure, list[int]]:
    """The structure below `root`, and for each of its nodes the number that it had before.

    >>> freeze([None, "sing", "third"], [{"PERS": 2, "NUM": 1}, {}, {}])[0].labels
    (None, 'sing', 'third')
    """
    order = mothers_first(arcs, root)
    number = {node: position for position, node in enumerate(order)}
    frozen = [
        tuple([(feature, number[value]) for feature, value in sorted(own.items())]) if own else ()
        for own in map(arcs.__getitem__, order)
    ]
    return Structure(tuple(map(labels.__getitem__, order)), tuple(frozen)), order


def mothers_first(arcs: Sequence[Mapping[str, int]], root: int = 0) -> list[int]:
    """The nodes below `root` in a canonical topological order. Raises `CycleError`."""
    finished: dict[int, None] = {}
    open_nodes = {root: ""}
    stack = [(root, sorted(arcs[root].items()))]
    while stack:
        node, remaining = stack[-1]
        while remaining:
            feature, value = remaining.pop()
            if value in finished:
                continue
            if not arcs[value]:
                finished[value] = None
                continue
            if value in open_nodes:
                raise CycleError(tuple(open_nodes.values())[1 : list(open_nodes).index(value) + 1])
            open_nodes[value] = feature
            stack.append((value, sorted(arcs[value].items())))
            break
        else:
            stack.pop()
            del open_nodes[node]
            finished[node] = None
    return list(reversed(finished))

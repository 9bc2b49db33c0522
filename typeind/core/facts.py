"""Structures as sets of facts: path:value and path=path."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from typeind.core.forest import Forest
from typeind.core.structure import Label, Mark, Path


class Fact(NamedTuple):
    """The path has this label, or shares its node with that other path; with None, it exists."""

    path: Path
    value: Label | Path

    def __str__(self) -> str:
        path, value = ".".join(self.path), self.value
        if isinstance(value, tuple):
            return f"{path}={'.'.join(value)}"
        if value is None:
            return path
        return f"{path}:{'< >' if value is Mark.NULL else value}" if path else str(value)


def flatten(
    forest: Forest, root: int, opaque: Container[int] = ()
) -> Iterator[tuple[Fact, int | tuple[int, str]]]:
    """Each value at its shortest path, and an equation for each further arc into a node.

    With each fact comes its node, or its arc as (mother, feature). Strings are no facts, and nor
    is anything in an `opaque` node.
    """
    paths: dict[int, Path] = {root: ()}
    reached = [root]
    for node in reached:
        if node in opaque:
            continue
        path, label = paths[node], forest.labels[node]
        if isinstance(label, str) or label is Mark.NULL:
            yield Fact(path, label), node
        for feature, value in forest.arcs[node].items():
            if value in paths:
                yield Fact(paths[value], (*path, feature)), (node, feature)
            else:
                paths[value] = (*path, feature)
                reached.append(value)


class PathIndex:
    """Which node each of many structures has at a path. Structures go by their position."""

    def __init__(self, forest: Forest, roots: Sequence[int]) -> None:
        self._forest = forest
        self._nodes: dict[Path, dict[int, int]] = {(): dict(enumerate(roots))}

    def nodes_at(self, path: Path) -> dict[int, int]:
        known = len(path)
        while path[:known] not in self._nodes:
            known -= 1
        nodes, arcs = self._nodes[path[:known]], self._forest.arcs
        for length, feature in enumerate(path[known:], known + 1):
            nodes = self._nodes[path[:length]] = {
                owner: arcs[node][feature] for owner, node in nodes.items() if feature in arcs[node]
            }
        return nodes

    def by_label(self, path: Path) -> dict[Label, list[int]]:
        owners: dict[Label, list[int]] = {}
        for owner, node in self.nodes_at(path).items():
            owners.setdefault(self._forest.labels[node], []).append(owner)
        return owners

    def sharing(self, path: Path, other: Path) -> list[int]:
        fewer, more = sorted((self.nodes_at(path), self.nodes_at(other)), key=len)
        return [owner for owner, node in fewer.items() if more.get(owner) == node]

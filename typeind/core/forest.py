"""Many structures under one numbering, so that their nodes can be compared and generalised."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from typeind.core.grouping import grouped
from typeind.core.labels import Label, Path
from typeind.core.structure import Structure, mothers_first

_NO_ARCS: dict[str, int] = {}


class Generalisation(NamedTuple):
    """What some structures have in common. Node 0 is the root."""

    originals: list[tuple[int, ...]]
    """For each node, the node that it stands for in each of the structures."""
    arcs: list[dict[str, int]]

    def mothers_first(self) -> list[int]:
        return mothers_first(self.arcs)

    def follow(self, path: Path, node: int | None = 0) -> int | None:
        for feature in path:
            node = None if node is None else self.arcs[node].get(feature)
        return node

    def untie(self, path: Path, other: Path) -> None:
        """Take out the last arc of `other`, if that is what makes it lead where `path` does."""
        node, mother = self.follow(path), self.follow(other[:-1])
        if mother is not None and node is not None and self.follow(other) == node:
            del self.arcs[mother][other[-1]]
            if self.follow(path) is None:
                self.arcs[mother][other[-1]] = node


class Forest:
    """The nodes of several structures, one structure after another."""

    def __init__(self, structures: Iterable[Structure]) -> None:
        self.roots: list[int] = []
        self.labels: list[Label] = []
        self.arcs: list[dict[str, int]] = []
        self.owners: list[int] = []
        """For each node, the position of its structure."""
        self._structures = list(structures)
        for position, structure in enumerate(self._structures):
            root = len(self.labels)
            self.roots.append(root)
            self.labels += structure.labels
            self.owners += [position] * len(structure.labels)
            self.arcs += [
                {feature: root + value for feature, value in arcs} if arcs else _NO_ARCS
                for arcs in structure.arcs
            ]

    @cached_property
    def _layouts(self) -> list[int]:
        numbers: dict[object, int] = {}
        return [numbers.setdefault(own.arcs, len(numbers)) for own in self._structures]

    def layout_at(self, node: int) -> tuple[int, int]:
        """Nodes with equal results have the same arcs below them, but for a shift in numbering."""
        owner = self.owners[node]
        return self._layouts[owner], node - self.roots[owner]

    def follow(self, nodes: Iterable[int], path: Iterable[str]) -> list[int]:
        """The nodes at the end of the path, from each of those that have it."""
        found, arcs = list(nodes), self.arcs
        for feature in path:
            found = [arcs[node][feature] for node in found if feature in arcs[node]]
        return found

    def generalise(self, nodes: Sequence[int]) -> Generalisation:
        """Anti-unification: keep the paths that all nodes have, and the sharing that all have."""
        originals = [tuple(nodes)]
        numbers: dict[tuple[int, ...], int] = {}
        result: list[dict[str, int]] = []
        for group in originals:
            own: dict[str, int] = {}
            result.append(own)
            if self.arcs[group[0]]:
                members = list(map(self.arcs.__getitem__, group))
                for feature in members[0]:
                    try:
                        values = tuple(map(itemgetter(feature), members))
                    except KeyError:
                        continue
                    own[feature] = numbers.setdefault(values, len(originals))
                    if own[feature] == len(originals):
                        originals.append(values)
        return Generalisation(originals, result)


class PathIndex:
    """Which of many structures have what at a path. Structures go by their position.

    Most have the same arcs as some other, and a path is followed only in the first of those.
    """

    def __init__(self, forest: Forest, roots: Sequence[int]) -> None:
        self._forest, self._roots = forest, roots
        alike = grouped(range(len(roots)), lambda owner: forest.layout_at(roots[owner]))
        self._alike = {owners[0]: owners for owners in alike.values()}
        self._below: dict[Path, dict[str, dict[int, int]]] = {}
        self._top = {first: roots[first] for first in self._alike}

    def nodes_at(self, path: Path) -> dict[int, int]:
        roots = self._roots
        return {
            owner: roots[owner] + node - roots[first]
            for first, node in self._in_firsts(path).items()
            for owner in self._alike[first]
        }

    def by_label(self, path: Path) -> dict[Label, list[int]]:
        owners: dict[Label, list[int]] = defaultdict(list)
        labels, roots = self._forest.labels, self._roots
        for first, node in self._in_firsts(path).items():
            offset = node - roots[first]
            for owner in self._alike[first]:
                owners[labels[roots[owner] + offset]].append(owner)
        return dict(owners)

    def sharing(self, path: Path, other: Path) -> list[int]:
        fewer, more = sorted((self._in_firsts(path), self._in_firsts(other)), key=len)
        firsts = [first for first, node in fewer.items() if more.get(first) == node]
        return list(chain.from_iterable(map(self._alike.__getitem__, firsts)))

    def _in_firsts(self, path: Path) -> dict[int, int]:
        if not path:
            return self._top
        known = len(path) - 1
        while known and path[:known] not in self._below:
            known -= 1
        nodes = self._top
        for length, feature in enumerate(path[known:], known):
            if (mother := path[:length]) not in self._below:
                self._below[mother] = self._daughters(nodes)
            nodes = self._below[mother][feature]
        return nodes

    def _daughters(self, nodes: dict[int, int]) -> dict[str, dict[int, int]]:
        """For all features at once, since fetching a node's arcs is most of the cost."""
        by_feature: dict[str, dict[int, int]] = defaultdict(dict)
        arcs = self._forest.arcs
        for owner, node in nodes.items():
            for feature, value in arcs[node].items():
                by_feature[feature][owner] = value
        return by_feature

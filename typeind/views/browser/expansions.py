"""Every expansion of a grammar in one table of nodes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple, TypeVar

from typeind.core import Defaults, Forest, Grammar, Instance, Structure

_Key = TypeVar("_Key", bound=Hashable)


class Numbering(dict[_Key, int]):
    """Gives each key the next number when it is first asked for."""

    def __missing__(self, key: _Key) -> int:
        number = self[key] = len(self)
        return number


class ExpandedNode(NamedTuple):
    label: str
    is_default: bool
    tag: int
    """0 if the node is not shared."""
    arcs: tuple[tuple[str, int], ...]


class Expansions:
    """Equal substructures are one row.

    A tag is the number of a path to its node, so that it is the same in all structures that have
    the same sharing.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.nodes: list[ExpandedNode] = []
        self._system, self._hierarchy = grammar.system, grammar.hierarchy
        self._defaults = Defaults(grammar.system)
        self._rows: dict[ExpandedNode, int] = {}
        self._paths: Numbering[tuple[int, str]] = Numbering()

    def of_type(self, type_: str) -> int:
        """The row of what an entry of this type is if it says nothing itself."""
        return self.of_instance(Instance(self._system.constraints[type_], None))[0]

    def of_instance(self, instance: Instance) -> tuple[int, Structure]:
        """The row of an entry's or a rule's expansion, and that expansion."""
        structure = hard = self._system.unfold(instance.workspace)
        soft: set[int] = set()
        above = self._hierarchy.ancestors[instance.workspace.types[0]]
        if instance.own_defaults or not above.isdisjoint(self._system.with_defaults):
            structure = self._defaults.resolve(instance.workspace, instance.own_defaults)
            soft = _defaulted(structure, hard)
        return self._add(structure, soft), structure

    def _add(self, structure: Structure, soft: set[int]) -> int:
        labels = list(map(str, structure.labels))
        tags = self._tags(structure)
        rows = [0] * len(labels)
        for node in reversed(range(len(labels))):
            own = structure.arcs[node]
            arcs = tuple([(feature, rows[value]) for feature, value in own]) if own else ()
            row = ExpandedNode(labels[node], node in soft, tags.get(node, 0), arcs)
            rows[node] = self._rows.setdefault(row, len(self.nodes))
            if rows[node] == len(self.nodes):
                self.nodes.append(row)
        return rows[0]

    def _tags(self, structure: Structure) -> dict[int, int]:
        paths = {0: 0}
        tags = {}
        for node, arcs in enumerate(structure.arcs):
            for feature, value in arcs:
                if value in paths:
                    tags[value] = paths[value]
                else:
                    paths[value] = self._paths[paths[node], feature] + 1
        return tags


def _defaulted(structure: Structure, hard: Structure) -> set[int]:
    """The nodes whose labels the hard structure does not have."""
    forest = Forest([structure, hard])
    pairs = forest.generalise(forest.roots).originals
    kept = {node for node, other in pairs if forest.labels[node] == forest.labels[other]}
    return set(range(len(structure.labels))) - kept

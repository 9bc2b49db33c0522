"""Every expansion of a grammar in one table of nodes, each with the source of its value.

Equal substructures are one row. A tag is the number of a path to its node, so that it is the same
in all structures that have the same sharing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from typeind.core import Defaults, Forest, Grammar, Instance, Structure, is_glb

_Key = TypeVar("_Key", bound=Hashable)


class Numbering(dict[_Key, int]):
    """Gives each key the next number when it is first asked for."""

    def __missing__(self, key: _Key) -> int:
        number = self[key] = len(self)
        return number


class Node(NamedTuple):
    label: str
    source: str | None
    """The type in whose definition the value first holds, or None for the entry itself."""
    is_default: bool
    tag: int
    """0 if the node is not shared."""
    arcs: tuple[tuple[str, int], ...]


class Expansions:
    def __init__(self, grammar: Grammar) -> None:
        self.nodes: list[Node] = []
        self._system, self._hierarchy = grammar.system, grammar.hierarchy
        self._defaults = Defaults(grammar.system)
        self._rows: dict[Node, int] = {}
        self._arcs: list[dict[str, int]] = []
        self._paths: Numbering[tuple[int, str]] = Numbering()
        self.of_type = cache(self._of_type)
        self._hard = cache(self._add_hard)
        # In this order a type comes after those that it needs, so the recursion stays shallow.
        for type_ in list(self._system.constraints):
            if type_ in self._hierarchy.parents:
                self.of_type(type_)

    def of_entry(self, instance: Instance) -> tuple[int, Structure]:
        """The row of an entry's expansion, and that expansion."""
        type_ = instance.workspace.types[0]
        structure = self._defaults.resolve(instance.workspace, instance.own_defaults)
        soft: set[int] = set()
        if instance.own_defaults or self._inherits_defaults(type_):
            soft = _defaulted(structure, self._system.unfold(instance.workspace))
        return self._add(structure, None, [self._hard(type_), self.of_type(type_)], soft), structure

    def parents(self, type_: str) -> Sequence[str]:
        return type_.split("&") if is_glb(type_) else self._hierarchy.parents[type_]

    def _inherits_defaults(self, type_: str) -> bool:
        return not self._hierarchy.ancestors[type_].isdisjoint(self._system.with_defaults)

    def _add_hard(self, type_: str) -> int:
        structure = self._system.unfold(self._system.constraints[type_])
        return self._add(structure, type_, map(self._hard, self.parents(type_)), set())

    def _of_type(self, type_: str) -> int:
        """The row of what an entry of this type is if it says nothing itself."""
        if not self._inherits_defaults(type_):
            return self._hard(type_)
        constraint = self._system.constraints[type_]
        structure = self._defaults.resolve(constraint, None)
        inherited = [self._hard(type_), *map(self.of_type, self.parents(type_))]
        soft = _defaulted(structure, self._system.unfold(constraint))
        return self._add(structure, type_, inherited, soft)

    def _add(
        self, structure: Structure, owner: str | None, inherited: Iterable[int], soft: set[int]
    ) -> int:
        labels = list(map(str, structure.labels))
        sources = self._sources(structure, owner, inherited, soft)
        tags = self._tags(structure)
        rows = [0] * len(labels)
        for node in reversed(range(len(labels))):
            own = structure.arcs[node]
            arcs = tuple([(feature, rows[value]) for feature, value in own]) if own else ()
            row = Node(labels[node], sources[node], node in soft, tags.get(node, 0), arcs)
            rows[node] = self._rows.setdefault(row, len(self.nodes))
            if rows[node] == len(self.nodes):
                self.nodes.append(row)
                self._arcs.append(dict(arcs))
        return rows[0]

    def _sources(
        self, structure: Structure, owner: str | None, inherited: Iterable[int], soft: set[int]
    ) -> list[str | None]:
        """A value has the source that it has in a parent, or in the type of a node around it.

        A node's witnesses are its counterparts in all those structures, innermost first.
        """
        nodes, arcs_of = self.nodes, self._arcs
        sources = [owner] * len(structure.labels)
        witnesses: list[list[int]] = [[] for _ in structure.labels]
        witnesses[0] += inherited
        for node, label in enumerate(structure.labels):
            found = witnesses[node]
            for witness in found:
                known = nodes[witness]
                if known.label == label and known.is_default == (node in soft):
                    sources[node] = known.source
                    break
            if arcs := structure.arcs[node]:
                if node:
                    found.insert(0, self._hard(label))
                for witness in dict.fromkeys(found):
                    if theirs := arcs_of[witness]:
                        for feature, value in arcs:
                            if feature in theirs:
                                witnesses[value].append(theirs[feature])
        return sources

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

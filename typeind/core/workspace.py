"""Unification of typed feature structures.

Most of an expanded structure only repeats the constraints of its types, so it is left unsaid:

- a node whose arcs are None stands for the whole constraint of its type;
- a missing arc stands for the feature's appropriate value.

A node is opened only when something must be said inside it. Dictionaries of arcs are shared
between workspaces and never changed in place, which makes a copy two list copies.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from typeind.core.description import Default, Description, Slot, Tag
from typeind.core.structure import Path

if TYPE_CHECKING:
    from typeind.core.system import TypeSystem

_NO_ARCS: dict[str, int] = {}


class UnificationError(Exception):
    """The workspace is inconsistent at `nodes`, and of no further use but to say why."""

    def __init__(self, workspace: Workspace, *nodes: int) -> None:
        self.workspace = workspace
        self.nodes = nodes


class ClashError(UnificationError):
    """Two types have no common subtype."""

    def __init__(self, workspace: Workspace, types: tuple[str, str], *nodes: int) -> None:
        super().__init__(workspace, *nodes)
        self.types = types


class FeatureClashError(ClashError):
    """A node cannot have a feature; the second type is the one that introduces it."""

    feature: str


class CyclicError(UnificationError):
    """A node contains itself."""


class Workspace:
    """A typed feature structure that grows by unification and stays well-formed. The root is 0."""

    __slots__ = ("_linked", "_merges", "_refined", "arcs", "merged_into", "system", "types")

    def __init__(self, system: TypeSystem, type_: str) -> None:
        self.system = system
        self.types = [type_]
        self.arcs: list[dict[str, int] | None] = [_NO_ARCS]
        self.merged_into: dict[int, int] = {}
        self._merges: list[tuple[int, int]] = []
        self._refined: list[int] = []  # open nodes that still lack their new type's constraint
        self._linked: list[int] = []  # every new cycle passes through one of these

    def copy(self) -> Workspace:
        copy = Workspace(self.system, "")
        copy.types = self.types.copy()
        copy.arcs = self.arcs.copy()
        copy.merged_into = self.merged_into.copy()
        return copy

    def find(self, node: int) -> int:
        """The node that this one has become."""
        while node in self.merged_into:
            node = self.merged_into[node]
        return node

    def type_of(self, node: int) -> str:
        return self.types[self.find(node)]

    def follow(self, node: int, feature: str) -> int:
        """The value of a feature. The node's type is narrowed until it has that feature."""
        while node in self.merged_into:
            node = self.merged_into[node]
        arcs = self.arcs[node]
        if arcs is not None and feature in arcs:
            return arcs[feature]
        system = self.system
        introducer = system.introducers[feature]
        narrowed = system.hierarchy.meets[self.types[node], introducer]
        if narrowed is None:
            clash = FeatureClashError(self, (self.types[node], introducer), node)
            clash.feature = feature
            raise clash
        if arcs is None or narrowed != self.types[node]:
            self.types[node] = narrowed
            self.inherit(node, system.constraints[narrowed])
            node = self.find(node)
            arcs = self.arcs[node] or _NO_ARCS
            if feature in arcs:
                return arcs[feature]
        self.arcs[node] = {**arcs, feature: len(self.types)}
        self.types.append(system.appropriate.get(feature, system.hierarchy.top))
        self.arcs.append(None)
        return len(self.types) - 1

    def follow_path(self, path: Path, node: int = 0) -> int:
        for feature in path:
            node = self.follow(node, feature)
        return node

    def constrain(self, node: int, type_: str) -> None:
        """Unify a node with a type."""
        node = self.find(node)
        narrowed = self.system.hierarchy.meets[self.types[node], type_]
        if narrowed is None:
            raise ClashError(self, (self.types[node], type_), node)
        if narrowed != self.types[node]:
            constraint = self.system.constraints[narrowed]
            self.types[node] = narrowed
            if self.arcs[node] is not None:
                self.inherit(node, constraint)

    def equate(self, node: int, other: int) -> None:
        """Unify two nodes."""
        self._merges.append((node, other))
        self._settle()

    def inherit(self, node: int, constraint: Workspace) -> None:
        """Unify a node with the constraint of its type, or of one of that type's supertypes."""
        self._absorb(node, constraint)
        if self._merges or self._refined:
            self._settle()

    def describe(self, description: Description, literals: Sequence[str]) -> list[Default]:
        """Unify the root with the hard part of a description. Returns the defaults in it."""
        tagged: dict[str, int] = {}
        defaults = []
        stack = [(0, description)]
        while stack:
            node, terms = stack.pop()
            for term in terms:
                if isinstance(term, tuple):
                    stack.append((self.follow(node, term[0]), term[1]))
                elif isinstance(term, str):
                    self.constrain(node, term)
                elif isinstance(term, Tag):
                    if tagged.setdefault(term.name, node) != node:
                        self.equate(tagged[term.name], node)
                elif isinstance(term, Slot):
                    self.constrain(node, literals[term.index])
                elif isinstance(term, Default):
                    defaults.append(term)
        self.check_acyclic()
        return defaults

    def _settle(self) -> None:
        while self._merges or self._refined:
            if self._merges:
                self._merge(*map(self.find, self._merges.pop()))
            else:
                node = self.find(self._refined.pop())
                self._absorb(node, self.system.constraints[self.types[node]])

    def _merge(self, kept: int, gone: int) -> None:
        if kept == gone:
            return
        types, arcs = self.types, self.arcs
        if arcs[kept] is None or not gone:
            kept, gone = gone, kept
        meet = self.system.hierarchy.meets[types[kept], types[gone]]
        if meet is None:
            raise ClashError(self, (types[kept], types[gone]), kept, gone)
        own, other = arcs[kept], arcs[gone]
        if own is None:
            self.system.constraints[meet]
        elif meet != types[kept] and (other is None or meet != types[gone]):
            self._refined.append(kept)
        types[kept] = meet
        self.merged_into[gone] = kept
        self._linked.append(kept)
        if other and own is not None:
            arcs[kept] = other | own
            self._merges += [(own[f], value) for f, value in other.items() if f in own]

    def _absorb(self, root: int, source: Workspace) -> None:
        """Add what `source` says. Merges and further constraints are left for `_settle`."""
        types, arcs, merged_into = self.types, self.arcs, self.merged_into
        source_types, source_arcs, source_merged = source.types, source.arcs, source.merged_into
        meets, constraints = self.system.hierarchy.meets, self.system.constraints
        images = {0: root}
        stack = [(root, source_arcs[0] or _NO_ARCS)]
        while stack:
            node, wanted = stack.pop()
            own = shared = arcs[node] or _NO_ARCS
            arcs[node] = own
            for feature, original in wanted.items():
                while original in source_merged:
                    original = source_merged[original]
                value = own.get(feature)
                if value is None:
                    if own is shared:
                        own = arcs[node] = own.copy()
                    if original in images:
                        own[feature] = images[original]
                        self._linked.append(images[original])
                        continue
                    own[feature] = images[original] = len(types)
                    inner = source_arcs[original]
                    if inner:
                        stack.append((len(types), inner))
                    types.append(source_types[original])
                    arcs.append(None if inner is None else _NO_ARCS)
                    continue
                while value in merged_into:
                    value = merged_into[value]
                if original in images:
                    if images[original] != value:
                        self._merges.append((images[original], value))
                    continue
                images[original] = value
                old, new, inner = types[value], source_types[original], source_arcs[original]
                meet = old if old is new else meets[old, new]
                if meet is None:
                    raise ClashError(self, (old, new), value)
                types[value] = meet
                if arcs[value] is not None:
                    if meet != old and (inner is None or meet != new):
                        self._refined.append(value)
                elif inner is not None:
                    arcs[value] = _NO_ARCS
                    if meet != new:
                        self._refined.append(value)
                elif meet != old:
                    constraints[meet]
                if inner:
                    stack.append((value, inner))

    def check_acyclic(self) -> None:
        arcs, merged_into = self.arcs, self.merged_into
        is_finished: dict[int, bool] = {}
        stack = self._linked
        while stack:
            node = stack.pop()
            if node < 0:
                is_finished[~node] = True
                continue
            while node in merged_into:
                node = merged_into[node]
            if own := arcs[node]:
                finished = is_finished.get(node)
                if finished is None:
                    is_finished[node] = False
                    stack.append(~node)
                    stack += own.values()
                elif not finished:
                    raise CyclicError(self, node)

    def open_arcs(self) -> Iterator[tuple[int, str, int]]:
        """The arcs that have been spelled out, breadth first from the root."""
        reached, seen = [0], {0}
        for node in reached:
            for feature, value in (self.arcs[node] or _NO_ARCS).items():
                value = self.find(value)
                yield node, feature, value
                if value not in seen:
                    seen.add(value)
                    reached.append(value)

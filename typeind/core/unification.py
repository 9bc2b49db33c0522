"""Unification of typed feature structures.

Most of an expanded structure only repeats the constraints of its types, so it is left unsaid:

- a node whose arcs are None stands for the whole constraint of its type;
- a missing arc stands for the feature's appropriate value.

A node is opened only when something must be said inside it. Dictionaries of arcs are shared
between workspaces and never changed in place, which makes a copy two list copies.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import dropwhile

from typeind.core.description import Default, Description, Part, Slot, Tag
from typeind.core.hierarchy import Hierarchy
from typeind.core.labels import Path, is_glb, is_literal
from typeind.core.on_demand import OnDemand
from typeind.core.structure import Arcs, Structure, freeze
from typeind.errors import LimitError

_NO_ARCS: dict[str, int] = {}


class WorkspaceError(Exception):
    """The workspace is inconsistent at `nodes`, and of no further use but to say why."""

    def __init__(self, workspace: Workspace, *nodes: int) -> None:
        self.workspace = workspace
        self.nodes = nodes


class ClashError(WorkspaceError):
    """Two types have no common subtype."""

    def __init__(self, workspace: Workspace, types: tuple[str, str], *nodes: int) -> None:
        super().__init__(workspace, *nodes)
        self.types = types


class FeatureClashError(ClashError):
    """A node cannot have a feature; the second type is the one that introduces it."""

    feature: str


class CyclicError(WorkspaceError):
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

    def reach(self, path: Path) -> int | None:
        """The node at a path that the structure has. Nodes are opened, but nothing new is said."""
        node = 0
        for feature in path:
            if feature not in self.system.features_of(self.type_of(node)):
                return None
            node = self.follow(node, feature)
        return self.find(node)

    def peek(self, node: int, feature: str) -> tuple[Workspace, int]:
        """Where the value that a feature has, or would have, is said. Nothing is changed."""
        arcs, system = self.arcs[node], self.system
        if arcs is None:
            return system.constraints[self.types[node]].peek(0, feature)
        if feature in arcs:
            return self, self.find(arcs[feature])
        return system.constraints[system.appropriate.get(feature, system.hierarchy.top)], 0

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

    def unify(self, node: int, other: Workspace) -> None:
        """Unify a node with another structure."""
        node = self.find(node)
        own, new = self.types[node], other.types[0]
        meet = self.system.hierarchy.meets[own, new]
        if meet is None:
            raise ClashError(self, (own, new), node)
        if meet != new and (meet != own or self.arcs[node] is None):
            self._refined.append(node)
        self.types[node] = meet
        self.inherit(node, other)
        self.check_acyclic()

    def part(
        self, node: int = 0, without: Container[str] = (), nowhere: Container[str] = ()
    ) -> Workspace:
        """The structure at a node, less some of that node's features, and less all unused nodes.

        What it says at the features `nowhere` is dropped at any depth, so it becomes more general.
        """
        types, arcs, merged_into = self.types, self.arcs, self.merged_into
        node = self.find(node)
        if (top := arcs[node]) is None:
            return self.system.constraints[types[node]].part(0, without, nowhere)
        part = Workspace(self.system, types[node])
        new_types, new_arcs = part.types, part.arcs
        images = {node: 0}
        waiting = [(0, {f: value for f, value in top.items() if f not in without})]
        for image, old in waiting:
            new = new_arcs[image] = {}
            for feature, value in old.items():
                if feature in nowhere:
                    continue
                while value in merged_into:
                    value = merged_into[value]
                if value in images:
                    new[feature] = images[value]
                    continue
                new[feature] = images[value] = len(new_types)
                if inner := arcs[value]:
                    waiting.append((len(new_types), inner))
                new_types.append(types[value])
                new_arcs.append(inner)
        return part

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


NODE_LIMIT = 1_000_000
"""The most nodes in one expanded structure. Nested types can double the number at each level."""


class BrokenError(Exception):
    """Something that this needs has a fault of its own, which is on record."""


class SelfEmbeddingError(Exception):
    """A type's constraint needs that very constraint. `chain` leads from the type back to it."""

    def __init__(self, chain: list[str]) -> None:
        self.chain = chain


class TypeSystem:
    """Expands types as they are asked for: `constraints[type]`."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        introducers: Mapping[str, str],
        parts: Mapping[str, Sequence[Part]],
    ) -> None:
        self.hierarchy = hierarchy
        self.introducers: dict[str, str] = {}
        """The most general type that has each feature."""
        self.parts = parts
        self.appropriate: dict[str, str] = {}
        """Each feature's value on its introducer, once that is expanded."""
        self.constraints = OnDemand(self._expand)
        self.broken: set[str] = set()
        self.failures: dict[str, WorkspaceError | SelfEmbeddingError] = {}
        """Why a type is broken, for those that do not merely depend on a broken one."""
        self.with_defaults: set[str] = set()
        self._expanding: dict[str, None] = {}
        self._features = OnDemand(self._appropriate_features)
        self._frozen_arcs = OnDemand(_freeze_arcs)
        self._introduced: dict[str, list[str]] = {}
        for feature, type_ in introducers.items():
            self.introduce(feature, type_)

    def introduce(self, feature: str, type_: str) -> None:
        """Add a feature to a type that has not been expanded yet."""
        self.introducers[feature] = type_
        self._introduced.setdefault(type_, []).append(feature)

    def features_of(self, type_: str) -> tuple[str, ...]:
        """The features that are appropriate for a type."""
        return self._features[type_]

    def _appropriate_features(self, type_: str) -> tuple[str, ...]:
        introducers = self.hierarchy.ancestors[type_] & self._introduced.keys()
        features = (feature for t in introducers for feature in self._introduced[t])
        return () if is_literal(type_) else tuple(sorted(features))

    def inherited(self, type_: str) -> Workspace:
        """What a type has from its parents alone."""
        names = self.hierarchy.parents_of(type_)
        parents = [self.constraints[parent] for parent in names]
        parents.sort(key=lambda parent: len(parent.types))
        workspace = parents.pop().copy() if parents else Workspace(self, type_)
        workspace.types[0] = type_
        for parent in parents:
            workspace.inherit(0, parent)
        workspace.check_acyclic()
        return workspace

    def instantiate(self, part: Part) -> tuple[Workspace, bool]:
        """The structure of an entry or a rule, and whether it has defaults of its own."""
        types = (term for term in part.description if isinstance(term, str))
        workspace = self.constraints[next(types, self.hierarchy.top)].copy()
        return workspace, bool(workspace.describe(*part))

    def _expand(self, type_: str) -> Workspace:
        if is_literal(type_):
            return Workspace(self, type_)
        if type_ in self._expanding:
            self._blame_embedding(type_)
        if type_ in self.broken or type_ in self._expanding:
            raise BrokenError
        self._expanding[type_] = None
        try:
            # Going down from the top keeps the recursion shallow in a deep hierarchy.
            waiting = [t for t in self.hierarchy.ancestors[type_] if t not in self.constraints]
            for ancestor in sorted(waiting, key=self.hierarchy.rank.__getitem__):
                if ancestor != type_:
                    self.constraints[ancestor]
            workspace = self.inherited(type_)
            for part in self.parts.get(type_, ()):
                if workspace.describe(*part):
                    self.with_defaults.add(type_)
        except (WorkspaceError, BrokenError) as error:
            self.broken.add(type_)
            if isinstance(error, WorkspaceError):
                self.failures[type_] = error
            raise BrokenError from None
        finally:
            del self._expanding[type_]
        if type_ in self._introduced:
            self._declare(workspace, self._introduced[type_])
        return workspace

    def _blame_embedding(self, type_: str) -> None:
        """A glb type has no definition to report on, so the first written type takes the blame."""
        cycle = list(dropwhile(type_.__ne__, self._expanding))
        start = next(position for position, name in enumerate(cycle) if not is_glb(name))
        self.failures[cycle[start]] = SelfEmbeddingError(cycle[start:] + cycle[: start + 1])

    def _declare(self, workspace: Workspace, features: list[str]) -> None:
        """Record appropriate values, and drop the arcs that then go without saying."""
        values = {feature: workspace.find(workspace.follow(0, feature)) for feature in features}
        arcs_into = Counter(value for _, _, value in workspace.open_arcs())
        arcs = dict(workspace.arcs[0] or {})
        for feature, value in values.items():
            self.appropriate[feature] = workspace.types[value]
            if workspace.arcs[value] is None and arcs_into[value] == 1:
                del arcs[feature]
        workspace.arcs[0] = arcs

    def fold(self, structure: Structure) -> Workspace:
        """The way back from `unfold`."""
        workspace = Workspace(self, "")
        workspace.types = list(map(str, structure.labels))
        workspace.arcs = [dict(own) for own in structure.arcs]
        return workspace

    def unfold(
        self, workspace: Workspace, is_blank: Callable[[str], bool] | None = None
    ) -> Structure:
        """The structure with everything spelled out, and with types as labels.

        What goes without saying is left out where `is_blank` holds of its type.
        """
        labels = [workspace.types[0]]
        walk: list[_Mother] = []
        stack: list[tuple[int, Workspace, int, dict[int, int]]] = [(0, workspace, 0, {})]
        features_of, appropriate, constraints = self._features, self.appropriate, self.constraints
        while stack:
            node, source, original, images = stack.pop()
            types, arcs, merged_into = source.types, source.arcs, source.merged_into
            given, features = arcs[original] or _NO_ARCS, features_of[types[original]]
            if is_blank:
                features = tuple(
                    [f for f in features if f in given or not is_blank(appropriate[f])]
                )
            daughters = []
            for feature in features:
                value, new = given.get(feature), len(labels)
                if value is None:
                    type_ = appropriate[feature]
                else:
                    while value in merged_into:
                        value = merged_into[value]
                    if value in images:
                        daughters.append(images[value])
                        continue
                    images[value], type_ = new, types[value]
                daughters.append(new)
                labels.append(type_)
                if not features_of[type_]:
                    continue
                if value is not None and arcs[value] is not None:
                    stack.append((new, source, value, images))
                elif not (is_blank and is_blank(type_)):
                    stack.append((new, constraints[type_], 0, {}))
            walk.append((node, features, tuple(daughters)))
            if len(labels) > NODE_LIMIT:
                raise LimitError(f"'{labels[0]}' expands to more than {NODE_LIMIT:,} nodes")
        frozen, order = self._frozen_arcs[tuple(walk)]
        return Structure(tuple(map(labels.__getitem__, order)), frozen)


_Mother = tuple[int, tuple[str, ...], tuple[int, ...]]
"""A node, its features and their values."""


def _freeze_arcs(mothers: tuple[_Mother, ...]) -> tuple[tuple[Arcs, ...], list[int]]:
    """Most structures of a grammar differ only in their labels, so this is worth remembering."""
    size = 1 + max([max(daughters, default=0) for _, _, daughters in mothers])
    arcs = [_NO_ARCS] * size
    for node, features, daughters in mothers:
        arcs[node] = dict(zip(features, daughters, strict=True))
    structure, order = freeze([None] * size, arcs)
    return structure.arcs, order


def are_alike(one: Workspace, other: Workspace) -> bool:
    """Do they have the same types and sharing below their roots?

    The roots must have the same features. Where neither structure says more than a node's type,
    the comparison stops, so across two grammars it proves something once every type has passed.
    """
    if (one.types, one.arcs, one.merged_into) == (other.types, other.arcs, other.merged_into):
        return True
    one, other = one.copy(), other.copy()
    images, taken = {0: 0}, {0}
    stack = [(0, 0)]
    while stack:
        node, image = stack.pop()
        for feature in (one.arcs[node] or {}) | (other.arcs[image] or {}):
            value = one.find(one.follow(node, feature))
            twin = other.find(other.follow(image, feature))
            if value in images:
                if images[value] != twin:
                    return False
            elif twin in taken or one.types[value] != other.types[twin]:
                return False
            else:
                images[value] = twin
                taken.add(twin)
                if one.arcs[value] or other.arcs[twin]:
                    stack.append((value, twin))
    return True

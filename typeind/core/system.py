"""A hierarchy together with the constraint of each type."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from typeind.core.description import Description
from typeind.core.hierarchy import Hierarchy, is_glb, is_literal
from typeind.core.structure import Label, Structure, freeze
from typeind.core.workspace import UnificationError, Workspace
from typeind.errors import LimitError

NODE_LIMIT = 1_000_000
"""The most nodes in one expanded structure. Nested types can double the number at each level."""


class Part(NamedTuple):
    """A definition's or an addendum's description, with the types that fill its slots."""

    description: Description
    literals: Sequence[str] = ()


class BrokenError(Exception):
    """Something that this needs has a fault of its own, which is on record."""


class SelfEmbeddingError(Exception):
    """A type's constraint needs that very constraint. `chain` leads from the type back to it."""

    def __init__(self, chain: list[str]) -> None:
        self.chain = chain


class _Constraints(dict[str, Workspace]):
    expand: Callable[[str], Workspace]

    def __missing__(self, type_: str) -> Workspace:
        return self.expand(type_)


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
        self.constraints = _Constraints()
        self.constraints.expand = self._expand
        self.broken: set[str] = set()
        self.failures: dict[str, UnificationError | SelfEmbeddingError] = {}
        """Why a type is broken, for those that do not merely depend on a broken one."""
        self.with_defaults: set[str] = set()
        self._expanding: dict[str, None] = {}
        self._features: dict[str, tuple[str, ...]] = {}
        self._introduced: dict[str, list[str]] = {}
        for feature, type_ in introducers.items():
            self.introduce(feature, type_)

    def introduce(self, feature: str, type_: str) -> None:
        """Add a feature to a type that has not been expanded yet."""
        self.introducers[feature] = type_
        self._introduced.setdefault(type_, []).append(feature)

    def features_of(self, type_: str) -> tuple[str, ...]:
        """The features that are appropriate for a type."""
        if type_ not in self._features:
            introducers = self.hierarchy.ancestors[type_] & self._introduced.keys()
            features = (feature for t in introducers for feature in self._introduced[t])
            self._features[type_] = () if is_literal(type_) else tuple(sorted(features))
        return self._features[type_]

    def inherited(self, type_: str) -> Workspace:
        """What a type has from its parents alone."""
        names = type_.split("&") if is_glb(type_) else self.hierarchy.parents[type_]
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
        except (UnificationError, BrokenError) as error:
            self.broken.add(type_)
            if isinstance(error, UnificationError):
                self.failures[type_] = error
            raise BrokenError from None
        finally:
            del self._expanding[type_]
        if type_ in self._introduced:
            self._declare(workspace, self._introduced[type_])
        self.constraints[type_] = workspace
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

    def unfold(
        self, workspace: Workspace, is_blank: Callable[[str], bool] | None = None
    ) -> Structure:
        """The structure with everything spelled out, and with types as labels.

        What goes without saying is left out where `is_blank` holds of its type.
        """
        labels: list[Label] = [workspace.types[0]]
        arcs: list[dict[str, int]] = [{}]
        stack: list[tuple[int, Workspace, int, dict[int, int]]] = [(0, workspace, 0, {})]
        while stack:
            node, source, original, images = stack.pop()
            type_, given = source.types[original], source.arcs[original] or {}
            own = arcs[node] = {}
            for feature in self.features_of(type_):
                value = given.get(feature)
                if value is None:
                    value_type, is_open = self.appropriate[feature], False
                    if is_blank and is_blank(value_type):
                        continue
                else:
                    while value in source.merged_into:
                        value = source.merged_into[value]
                    if value in images:
                        own[feature] = images[value]
                        continue
                    images[value] = len(labels)
                    value_type, is_open = source.types[value], source.arcs[value] is not None
                own[feature] = len(labels)
                if is_open and value is not None:
                    stack.append((len(labels), source, value, images))
                elif self.features_of(value_type) and not (is_blank and is_blank(value_type)):
                    stack.append((len(labels), self.constraints[value_type], 0, {}))
                labels.append(value_type)
                arcs.append({})
            if len(labels) > NODE_LIMIT:
                raise LimitError(f"'{labels[0]}' expands to more than {NODE_LIMIT:,} nodes")
        return freeze(labels, arcs)[0]

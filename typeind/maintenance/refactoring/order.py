"""The hierarchy as it grows, and what a new supertype would do to its glbs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from typeind.core import GLB_LIMIT, Hierarchy, find_glbs
from typeind.errors import LimitError


class Order:
    """Each type and glb is known by its extent: a mask of the old types at or below it.

    A new type goes below all that is above all its children. That keeps the order and the common
    subtypes of the old types, and so leaves one danger: to come above an old glb.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        glbs = find_glbs(hierarchy)
        if glbs is None:
            raise LimitError(f"the hierarchy needs more than {GLB_LIMIT:,} glb types")
        self._extents = {name: 1 << rank for name, rank in hierarchy.rank.items()}
        for name in reversed(hierarchy.rank):
            for parent in hierarchy.parents[name]:
                self._extents[parent] |= self._extents[name]
        self._above = {name: hierarchy.ancestors[name] - {name} for name in hierarchy.rank}
        self._old_glbs = {self._extent(hierarchy.greatest_junctions(glb)) for glb in glbs}
        self._written = {extent for extent in self._extents.values() if extent & (extent - 1)}
        self._known = self._written | self._old_glbs
        self._listed = list(self._known)
        self._inside: dict[str, tuple[int, list[int]]] = {}

    def _extent(self, names: Iterable[str]) -> int:
        return reduce(or_, map(self._extents.__getitem__, names))

    def common_ancestors(self, children: Sequence[str]) -> frozenset[str]:
        return frozenset.intersection(*map(self._above.__getitem__, children))

    def most_specific(self, names: frozenset[str]) -> list[str]:
        return sorted(names.difference(*map(self._above.__getitem__, names)))

    def spoilers(self, children: Sequence[str], parents: Sequence[str]) -> list[str]:
        """The children of which one must be left out, lest an old glb inherit from the new type."""
        extent = self._extent(children)
        if extent in self._written:
            return list(children)
        own = [self._extents[child] for child in children]
        spoilt = [
            glb
            for glb in self._below(parents)
            if glb & extent == glb and glb in self._old_glbs and all(glb & o != glb for o in own)
        ]
        return [child for child in children if self._extents[child] & min(spoilt, default=0)]

    def forced(self, children: Sequence[str], parents: Sequence[str]) -> set[int]:
        """The glbs that a new type above the children would add."""
        extent = self._extent(children)
        shared = {extent & other for other in self._below(parents)} - self._known - {extent}
        return {glb for glb in shared if glb & (glb - 1)}

    def add(self, name: str, children: Sequence[str], parents: Sequence[str]) -> None:
        extent = self._extent(children)
        added = self.forced(children, parents) | ({extent} - self._known)
        self._known |= added
        self._listed += added
        self._written.add(extent)
        self._above[name] = self.common_ancestors(children)
        for other, above in self._above.items():
            if other in children or not above.isdisjoint(children):
                self._above[other] = above | {name}
        self._extents[name] = extent

    def _below(self, parents: Sequence[str]) -> list[int]:
        """The known extents inside the narrowest parent; any other overlaps as one of them does."""
        parent = min(parents, key=lambda name: self._extents[name].bit_count())
        whole = self._extents[parent]
        seen, inside = self._inside.get(parent, (0, []))
        inside += [extent for extent in self._listed[seen:] if extent & whole == extent]
        self._inside[parent] = len(self._listed), inside
        return inside

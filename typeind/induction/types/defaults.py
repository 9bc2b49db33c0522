"""State values on types, given that subtypes and entries may override them.

The result is written as TDL's defaults, or by `datr.py` as a DATR theory.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from typeind.core import Default, Description, PackedLexicon, Part, Path, Term, nest, tracked
from typeind.induction.types.draft import Draft

_Value = TypeVar("_Value", bound=Hashable)
_VARIOUS = object()
"""Stands for the values of a path at which the entries of a type differ."""


class DefaultValues(Generic[_Value]):
    """A type's values are those of the commonest kind of entry below it.

    Each is stated where that saves statements. An entry cannot cancel a value, so a type has one
    only at a path where all its entries do.
    """

    def __init__(
        self,
        draft: Draft,
        values: Sequence[Mapping[Path, _Value]],
        may_state: Callable[[str, Path], bool] = lambda type_, path: True,
    ) -> None:
        """`values` has those of each shape."""
        self._draft, self._values = draft, values
        self._parents = {
            type_: [parent for parent in parents if parent in draft.shapes]
            for type_, parents in draft.parents.items()
            if type_ in draft.shapes
        }
        self.overridden: set[tuple[str, Path]] = set()
        """Where not all of a type's entries have the same value."""
        self.of_types: dict[str, dict[Path, _Value]] = {}
        """What each type states."""
        self.holding: dict[str, dict[Path, _Value]] = {}
        """What each type states or inherits."""
        typical = self._typical()
        savings = self._savings(typical)
        for type_, parents in self._parents.items():
            inherited, saved = self.holding[parents[0]] if parents else {}, savings[type_]
            has_several_entries = draft.packed.weight(draft.shapes[type_][:2]) > 1
            self.of_types[type_] = {
                path: value
                for path, value in typical.get(type_, {}).items()
                if has_several_entries
                and saved[path, value]
                > (saved[path, inherited[path]] + 1 if path in inherited else 0)
                and may_state(type_, path)
            }
            self.holding[type_] = inherited | self.of_types[type_]
        at_home = (self.holding.get(home, {}) for home in draft.homes)
        self.of_shapes = [
            {path: value for path, value in own.items() if holding.get(path) != value}
            for own, holding in zip(values, at_home, strict=True)
        ]
        """What the entries of each shape state."""

    def _typical(self) -> dict[str, dict[Path, _Value]]:
        """The values that each type could state. Finds where they are `overridden`."""
        draft, parents = self._draft, self._parents
        # Defaults from two parents could conflict, so none stands above a junction.
        above_junctions = set().union(
            *(draft.hierarchy.ancestors[t] - {t} for t in parents if len(parents[t]) > 1)
        )
        # The values of a type's own shapes, and those that each subtype has throughout.
        below: dict[str, list[Mapping[Path, object]]] = defaultdict(list)
        for own, home in zip(self._values, draft.homes, strict=True):
            below[home].append(own)
        typical = {}
        for type_ in (t for t in reversed(parents) if t not in above_junctions):
            commonest = self._values[max(draft.shapes[type_], key=draft.packed.weights.__getitem__)]
            throughout: dict[Path, object] = {}
            for path, value in commonest.items():
                found = {own.get(path) for own in below[type_]}
                if None not in found:
                    throughout[path] = value if found == {value} else _VARIOUS
            typical[type_] = {path: commonest[path] for path in throughout}
            self.overridden.update((type_, p) for p, v in throughout.items() if v is _VARIOUS)
            for parent in parents[type_]:
                below[parent].append(throughout)
        return typical

    def _savings(
        self, typical: Mapping[str, Mapping[Path, _Value]]
    ) -> dict[str, Counter[tuple[Path, _Value]]]:
        """How many statements of its own entries and subtypes each value would save a type."""
        savings: dict[str, Counter[tuple[Path, _Value]]] = defaultdict(Counter)
        draft = self._draft
        for own, home, weight in zip(self._values, draft.homes, draft.packed.weights, strict=True):
            savings[home].update(own.items() if weight == 1 else dict.fromkeys(own.items(), weight))
        for type_, own in typical.items():
            for parent in self._parents[type_]:
                savings[parent].update(own.items())
        return savings


def open_atoms(packed: PackedLexicon, node_types: Sequence[str]) -> list[dict[Path, str]]:
    """Each shape's atoms, at the paths that are never shared and never hold anything else."""
    atoms: list[dict[Path, str]] = []
    not_atomic: set[Path] = set()
    shared_paths: set[Path] = set()
    for shape, root in zip(packed.shapes, packed.forest.roots, strict=True):
        shared, own = shape.shared_nodes(), {}
        waiting: list[tuple[int, Path]] = [(0, ())]
        for node, path in waiting:
            if node in shared:
                shared_paths.add(path)
            elif node and isinstance(shape.labels[node], str) and not shape.arcs[node]:
                own[path] = node_types[root + node]
            elif shape.arcs[node] or shape.labels[node]:
                not_atomic.add(path)
                waiting += [(value, (*path, feature)) for feature, value in shape.arcs[node]]
        atoms.append(own)
    closed = not_atomic.union(
        path
        for path in set().union(*atoms)
        if any(path[:length] in shared_paths for length in range(1, len(path) + 1))
    )
    return [{path: atom for path, atom in own.items() if path not in closed} for own in atoms]


def use_defaults(draft: Draft, atoms: Sequence[Mapping[Path, str]]) -> None:
    """Restate these atoms. One that something below it overrides is a default; others are hard."""
    ancestors, order = draft.hierarchy.ancestors, draft.packed.feature_order
    placement = DefaultValues(
        draft, atoms, lambda t, path: draft.introducers[path[0]] in ancestors[t]
    )
    paths = set().union(*atoms)

    def restated(description: Description, terms: Mapping[Path, Term]) -> Description:
        kept = _without(description, paths, draft.signature.is_value)
        added = [term for path, value in terms.items() for term in nest(path, [value])]
        return sorted(
            [*kept, *added], key=lambda term: order[term[0]] if isinstance(term, tuple) else -1
        )

    for type_, stated in placement.of_types.items():
        terms: dict[Path, Term] = {
            path: Default([atom]) if (type_, path) in placement.overridden else atom
            for path, atom in stated.items()
        }
        draft.parts[type_] = [Part(restated(draft.description(type_), terms))]
    draft.entries = list(
        map(restated, tracked(draft.entries, "shapes restated"), placement.of_shapes)
    )
    draft.has_defaults = True


def _without(
    description: Description, paths: set[Path], is_value: Callable[[str], bool]
) -> Description:
    """The description without its atoms at these paths, and without the arcs that this empties."""
    result: Description = []
    waiting: list[tuple[Description, Description, Path]] = [(result, description, ())]
    for copy, terms, path in waiting:
        for term in terms:
            if isinstance(term, tuple):
                inner: Description = []
                copy.append((term[0], inner))
                waiting.append((inner, term[1], (*path, term[0])))
            elif not (path in paths and isinstance(term, str) and is_value(term)):
                copy.append(term)
    for copy, _, _ in reversed(waiting):
        copy[:] = [term for term in copy if not isinstance(term, tuple) or term[1]]
    return result

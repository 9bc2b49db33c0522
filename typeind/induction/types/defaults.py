"""State values on types, given that subtypes and entries may override them.

The result is written as TDL's defaults, or by `datr.py` as a DATR theory.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from typeind.core import Default, Description, PackedLexicon, Part, Path, Term, nest
from typeind.induction.types.draft import Draft

_Value = TypeVar("_Value", bound=Hashable)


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
        types = [type_ for type_ in draft.parents if type_ in draft.shapes]
        parents = {t: [p for p in draft.parents[t] if p in draft.shapes] for t in types}
        weights = draft.packed.weights
        # Defaults from two parents could conflict, so none stands above a junction.
        above_junctions = set().union(
            *(draft.hierarchy.ancestors[t] - {t} for t in types if len(parents[t]) > 1)
        )

        self.overridden: set[tuple[str, Path]] = set()
        """Where not all of a type's entries have the same value."""
        typical: dict[str, dict[Path, _Value]] = {type_: {} for type_ in types}
        # How many statements of its own entries and subtypes each value would save a type.
        savings: dict[str, Counter[tuple[Path, _Value]]] = {type_: Counter() for type_ in types}
        for own, home, weight in zip(values, draft.homes, weights, strict=True):
            savings.setdefault(home, Counter()).update(dict.fromkeys(own.items(), weight))
        for type_ in (t for t in reversed(types) if t not in above_junctions):
            shapes = draft.shapes[type_]
            for path, value in values[max(shapes, key=weights.__getitem__)].items():
                found = {values[shape].get(path) for shape in shapes}
                if None not in found:
                    typical[type_][path] = value
                    self.overridden |= {(type_, path)} if len(found) > 1 else set()
            for parent in parents[type_]:
                savings[parent].update(typical[type_].items())

        self.of_types: dict[str, dict[Path, _Value]] = {}
        holding: dict[str, dict[Path, _Value]] = {}
        self.holding = holding
        """What each type states or inherits."""
        for type_ in types:
            inherited, saved = holding[parents[type_][0]] if parents[type_] else {}, savings[type_]
            self.of_types[type_] = {
                path: value
                for path, value in typical[type_].items()
                if saved[path, value]
                > (saved[path, inherited[path]] + 1 if path in inherited else 0)
                and draft.packed.weight(draft.shapes[type_][:2]) > 1
                and may_state(type_, path)
            }
            holding[type_] = inherited | self.of_types[type_]
        self.of_shapes = [
            {path: value for path, value in own.items() if holding.get(home, {}).get(path) != value}
            for own, home in zip(values, draft.homes, strict=True)
        ]


def open_atoms(packed: PackedLexicon, node_types: Sequence[str]) -> list[dict[Path, str]]:
    """Each shape's atoms, at the paths that are never shared and never hold anything else."""
    atoms: list[dict[Path, str]] = []
    closed: set[Path] = set()
    for shape, root in zip(packed.shapes, packed.forest.roots, strict=True):
        shared, own = shape.shared_nodes(), {}
        waiting: list[tuple[int, Path]] = [(0, ())]
        for node, path in waiting:
            if node in shared:
                closed.add((*path, ""))
            elif node and isinstance(shape.labels[node], str) and not shape.arcs[node]:
                own[path] = node_types[root + node]
            elif shape.arcs[node] or shape.labels[node]:
                closed.add(path)
                waiting += [(value, (*path, feature)) for feature, value in shape.arcs[node]]
        atoms.append(own)
    everything_below = {path[:-1] for path in closed if path[-1:] == ("",)}
    paths = {path for own in atoms for path in own} - closed
    paths = {p for p in paths if not any(p[:n] in everything_below for n in range(1, len(p) + 1))}
    return [{path: atom for path, atom in own.items() if path in paths} for own in atoms]


def use_defaults(draft: Draft, atoms: Sequence[Mapping[Path, str]]) -> None:
    """Restate these atoms. One that something below it overrides is a default; others are hard."""
    ancestors, order = draft.hierarchy.ancestors, draft.packed.feature_order
    placement = DefaultValues(
        draft, atoms, lambda t, path: draft.introducers[path[0]] in ancestors[t]
    )
    paths = {path for own in atoms for path in own}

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
    draft.entries = list(map(restated, draft.entries, placement.of_shapes))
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

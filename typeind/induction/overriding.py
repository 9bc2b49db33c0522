"""State each value where that takes fewest statements, given that subtypes may override it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from typeind.avm.description import Default, Description, Term, nest
from typeind.avm.structure import Path
from typeind.induction.draft import Draft
from typeind.induction.material import Material
from typeind.tfs.system import Part

_Value = TypeVar("_Value", bound=Hashable)


class Placement(Generic[_Value]):
    """Small parsimony (Hartigan 1973), for each path on its own.

    An entry cannot cancel a value, so a type has one only at a path where all its entries do.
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
        # Defaults from two parents could conflict, so none stands above a junction.
        above_junctions = set().union(
            *(draft.hierarchy.ancestors[t] - {t} for t in types if len(parents[t]) > 1)
        )
        votes: dict[str, dict[Path, Counter[_Value]]] = {type_: {} for type_ in types}
        covered: dict[str, Counter[Path]] = {type_: Counter() for type_ in types}
        self.occurring: dict[str, dict[Path, set[_Value]]] = {type_: {} for type_ in types}
        for own, home, weight in zip(values, draft.homes, draft.material.weights, strict=True):
            for path, value in own.items():
                votes[home].setdefault(path, Counter())[value] += weight
                covered[home][path] += 1
                self.occurring[home].setdefault(path, set()).add(value)
        for type_ in reversed(types):
            size = len(draft.shapes[type_])
            is_open = type_ not in above_junctions
            votes[type_] = {
                p: v for p, v in votes[type_].items() if is_open and covered[type_][p] == size
            }
            for parent in parents[type_]:
                for path, counts in votes[type_].items():
                    most = max(counts.values())
                    favourites = [value for value, count in counts.items() if count == most]
                    votes[parent].setdefault(path, Counter()).update(favourites)
                    covered[parent][path] += size
                    self.occurring[parent].setdefault(path, set()).update(
                        self.occurring[type_][path]
                    )

        self.of_types: dict[str, dict[Path, _Value]] = {}
        holding: dict[str, dict[Path, _Value]] = {}
        for type_ in types:
            inherited = holding[parents[type_][0]] if parents[type_] else {}
            stated = self.of_types[type_] = {}
            for path, counts in votes[type_].items():
                ((best, most),) = counts.most_common(1)
                now = counts[inherited[path]] if path in inherited else 0
                if most > now + 1 and may_state(type_, path):
                    stated[path] = best
            holding[type_] = inherited | stated
        self.of_shapes = [
            {path: value for path, value in own.items() if holding[home].get(path) != value}
            for own, home in zip(values, draft.homes, strict=True)
        ]


def open_atoms(material: Material, node_types: Sequence[str]) -> list[dict[Path, str]]:
    """Each shape's atoms, at the paths that are never shared and never hold anything else."""
    atoms: list[dict[Path, str]] = []
    closed: set[Path] = set()
    for shape, root in zip(material.shapes, material.forest.roots, strict=True):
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
    ancestors, order = draft.hierarchy.ancestors, draft.material.feature_order
    placement = Placement(draft, atoms, lambda t, path: draft.introducers[path[0]] in ancestors[t])
    paths = {path for own in atoms for path in own}

    def restated(description: Description, terms: Mapping[Path, Term]) -> Description:
        kept = _without(description, paths, draft.ontology.is_value)
        added = [term for path, value in terms.items() for term in nest(path, [value])]
        return sorted(
            [*kept, *added], key=lambda term: order[term[0]] if isinstance(term, tuple) else -1
        )

    for type_, stated in placement.of_types.items():
        terms: dict[Path, Term] = {
            path: Default([atom]) if len(placement.occurring[type_][path]) > 1 else atom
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

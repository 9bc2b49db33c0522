"""Structures as a formal context whose attributes are facts."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from typeind.core.facts import Fact, PathIndex, flatten
from typeind.core.forest import Forest
from typeind.core.hierarchy import Hierarchy, is_glb
from typeind.core.lexicon import Lexicon
from typeind.core.packed import Material
from typeind.core.structure import Label, Mark, Path
from typeind.fca.bits import mask_of, transpose
from typeind.fca.context import Context


@dataclass(frozen=True)
class Encoding:
    """Objects go by their position, and sets of objects or of facts are masks."""

    facts: tuple[Fact, ...]
    columns: tuple[int, ...]
    """For each fact, the objects of which it is true."""
    rows: tuple[int, ...]
    """For each object, the facts that are true of it."""
    stated: tuple[int, ...]
    """For each object, the facts that it takes to describe it; the rest follow from these."""

    def context(self) -> Context:
        return Context(
            tuple(map(str, range(len(self.rows)))), tuple(map(str, self.facts)), self.rows
        )


def context_of(lexicon: Lexicon, hierarchy: Hierarchy | None = None) -> Context:
    """The entries as objects and their facts as attributes."""
    material = Material(lexicon)
    forest = material.forest
    encoding = encode(forest, forest.roots, opaque=material.orth_nodes, hierarchy=hierarchy)
    rows = dict(zip(material.shapes, encoding.rows, strict=True))
    return Context(
        tuple(entry.id for entry in lexicon.entries),
        tuple(map(str, encoding.facts)),
        tuple(rows[entry.shape] for entry in lexicon.entries),
    )


def encode(
    forest: Forest,
    roots: Sequence[int],
    *,
    opaque: Container[int] = (),
    hierarchy: Hierarchy | None = None,
    needed: Container[int | tuple[int, str]] | None = None,
    singletons: Container[int] = (),
    with_features: bool = False,
) -> Encoding:
    """Collect the facts of each structure, and then test every structure against all of them.

    With a `hierarchy`, labels are types: a value brings its supertypes, and the root's is ignored.
    `needed` has the nodes and arcs whose facts do not follow from others; by default, all.
    A fact that holds of nothing but one of the `singletons` is left out.
    `with_features` makes a fact of having a feature at the root.
    """
    found: dict[Path, dict[Label | Path, None]] = {}
    stated: list[list[Fact]] = []
    for root in roots:
        stated.append([])
        for fact, origin in flatten(forest, root, opaque):
            if fact.path or not hierarchy:
                found.setdefault(fact.path, {})[fact.value] = None
                if needed is None or origin in needed:
                    stated[-1].append(fact)
        for feature in forest.arcs[root] if with_features else ():
            if forest.arcs[root][feature] not in opaque:
                found.setdefault((feature,), {})[None] = None

    index = PathIndex(forest, roots)
    columns = {
        Fact(path, value): mask_of(owners)
        for path, values in found.items()
        for value, owners in _test(index, path, values, hierarchy)
        if len(owners) > 1 or owners[0] not in singletons
    }
    bits = {fact: bit for bit, fact in enumerate(columns)}
    return Encoding(
        tuple(columns),
        tuple(columns.values()),
        tuple(transpose(list(columns.values()), len(roots))),
        tuple(mask_of([bits[fact] for fact in own if fact in bits]) for own in stated),
    )


def _test(
    index: PathIndex, path: Path, values: dict[Label | Path, None], hierarchy: Hierarchy | None
) -> Iterator[tuple[Label | Path, list[int]]]:
    """The facts about one path, each with the objects of which it is true."""
    labelled: dict[Label, list[int]] = {}
    if any(isinstance(value, str | Mark) for value in values):
        labelled = index.by_label(path)
        if hierarchy:
            labelled = _with_supertypes(labelled, hierarchy)
            values = values | dict.fromkeys(labelled)
    for value in values:
        if isinstance(value, tuple):
            yield value, index.sharing(path, value)
        else:
            yield value, labelled[value] if value else list(index.nodes_at(path))


def _with_supertypes(
    labelled: dict[Label, list[int]], hierarchy: Hierarchy
) -> dict[Label, list[int]]:
    """Add each supertype that gathers a new set of objects; of equals, the most specific."""
    types = [label for label in labelled if isinstance(label, str)]
    if len(labelled) == 1:
        return labelled
    below: dict[str, list[Label]] = {}
    for label in labelled:
        ancestors = hierarchy.ancestors
        for ancestor in ancestors[label] if isinstance(label, str) else ancestors.of_strings:
            below.setdefault(ancestor, []).append(label)
    for glb in filter(is_glb, types):
        below[glb] = [type_ for type_ in types if hierarchy.is_below(type_, glb)]
    seen = {tuple(below[type_]) for type_ in types}
    for type_ in sorted(below.keys() - types, key=hierarchy.rank.__getitem__, reverse=True):
        if tuple(below[type_]) not in seen:
            seen.add(tuple(below[type_]))
            types.append(type_)
    return {t: [owner for label in below[t] for owner in labelled[label]] for t in types}

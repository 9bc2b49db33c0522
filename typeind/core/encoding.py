"""A lexicon as a formal context: each shape is an object, and its facts are the attributes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import nsmallest
from typing import Any

from typeind.core.facts import Fact, flatten
from typeind.core.forest import Forest, PathIndex
from typeind.core.hierarchy import Hierarchy
from typeind.core.labels import FIRST, LIST, Label, Mark, Path, is_glb
from typeind.core.lexicon import Lexicon, holder_of
from typeind.core.progress import tracked
from typeind.fca import Context, mask_of, transpose


class PackedLexicon:
    """A lexicon with each shape once, weighted by its number of entries.

    Shapes go by their position in `shapes`, and their nodes by their number in `forest`.
    """

    def __init__(self, lexicon: Lexicon, feature_rank: Callable[[str], Any] | None = None) -> None:
        """With `feature_rank`, nothing depends on the order of the input's rows and columns."""
        self.lexicon = lexicon
        self.shapes = list(lexicon.shapes)
        self.entries = list(lexicon.shapes.values())
        """For each shape, the positions of its entries in the lexicon."""
        features = list(lexicon.feature_order)
        if feature_rank:
            shown = cache(repr)
            self.shapes.sort(key=lambda s: (len(s.arcs), s.arcs, list(map(shown, s.labels))))
            self.entries = [sorted(lexicon.shapes[s], key=self._spelling) for s in self.shapes]
            if not lexicon.is_typed:
                features.sort(key=lambda feature: (feature_rank(feature), feature))
        self.weights = [len(entries) for entries in self.entries]
        self.forest = Forest(self.shapes)
        self.orth = lexicon.orthography
        self.orth_holder = holder_of(self.orth) if self.orth else ()
        self.orth_nodes = frozenset(
            self.forest.follow(self.forest.roots, self.orth_holder) if self.orth else ()
        )
        """Spellings are each entry's own: not even their length makes a class."""
        leading = (*self.orth_holder[:1], FIRST, LIST)
        features.sort(key=lambda feature: feature not in leading)
        self.feature_order = {feature: rank for rank, feature in enumerate(features)}
        self._words: dict[int, str] = {}

    def _spelling(self, position: int) -> tuple[str, tuple[str, ...]]:
        entry = self.lexicon.entries[position]
        return entry.id, entry.strings

    @cached_property
    def heights(self) -> list[int]:
        """The length of the longest path from each node."""
        heights = [0] * len(self.forest.arcs)
        for node in reversed(range(len(heights))):
            if arcs := self.forest.arcs[node]:
                heights[node] = 1 + max(map(heights.__getitem__, arcs.values()))
        return heights

    def weight(self, shapes: Iterable[int]) -> int:
        return sum(map(self.weights.__getitem__, shapes))

    def examples(self, shapes: Iterable[int], count: int = 4) -> tuple[str, ...]:
        """A few words, from the commonest of these shapes."""
        common = nsmallest(count, shapes, key=lambda shape: (-self.weights[shape], shape))
        each = -(-count // max(len(common), 1))
        positions = []
        for entries in map(self.entries.__getitem__, common):
            # A sorted lexicon starts with numbers and abbreviations, so take words from all over.
            step = max(len(entries) // (each + 1), 1)
            positions += entries[step if len(entries) > 2 * count else 0 :: step][:each]
        return tuple(dict.fromkeys(map(self._word, positions[:count])))

    def _word(self, position: int) -> str:
        if position not in self._words:
            self._words[position] = self.lexicon.word(self.lexicon.entries[position])
        return self._words[position]


@dataclass(frozen=True)
class Encoding:
    """Objects go by their position, and sets of objects or of facts are masks."""

    facts: tuple[Fact[Label], ...]
    columns: tuple[int, ...]
    """For each fact, the objects of which it is true."""
    rows: tuple[int, ...]
    """For each object, the facts that are true of it."""
    stated: tuple[int, ...]
    """For each object, the facts that it takes to describe it; the rest follow from these."""

    def context(self) -> Context:
        return Context(
            tuple(map(str, range(len(self.rows)))),
            tuple(fact.attribute for fact in self.facts),
            self.rows,
        )


def context_of(lexicon: Lexicon, hierarchy: Hierarchy | None = None) -> Context:
    """The entries as objects and their facts as attributes."""
    packed = PackedLexicon(lexicon)
    forest = packed.forest
    encoding = encode(forest, forest.roots, opaque=packed.orth_nodes, hierarchy=hierarchy)
    rows = dict(zip(packed.shapes, encoding.rows, strict=True))
    return Context(
        tuple(entry.id for entry in lexicon.entries),
        tuple(fact.attribute for fact in encoding.facts),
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
    further: Mapping[Fact[Label], Sequence[int]] | None = None,
    with_features: bool = False,
) -> Encoding:
    """Collect the facts of each structure, and then test every structure against all of them.

    With a `hierarchy`, labels are types: a value brings its supertypes, and the root's is ignored.
    `needed` has the nodes and arcs whose facts do not follow from others; by default, all.
    A fact that holds of nothing but one of the `singletons` is left out.
    `further` has more facts, each with the structures of which it is true.
    `with_features` makes a fact of having a feature at the root.
    """
    found: dict[Path, dict[Label | Path, None]] = defaultdict(dict)
    stated: list[list[Fact[Label]]] = []
    for root in tracked(roots, "shapes taken apart"):
        stated.append([])
        for fact, origin in flatten(forest, root, opaque):
            if fact.path or not hierarchy:
                found[fact.path][fact.value] = None
                if needed is None or origin in needed:
                    stated[-1].append(fact)
        for feature in forest.arcs[root] if with_features else ():
            if forest.arcs[root][feature] not in opaque:
                found[feature,][None] = None

    index = PathIndex(forest, roots)
    columns = {
        Fact(path, value): mask_of(owners)
        for path, values in tracked(found.items(), "paths tested")
        for value, owners in _test(index, path, values, hierarchy)
        if len(owners) > 1 or owners[0] not in singletons
    }
    for fact, owners in (further or {}).items():
        columns[fact] = mask_of(owners)
        for owner in owners:
            stated[owner].append(fact)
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

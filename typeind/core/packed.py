"""A lexicon, laid out for induction: each shape once, with its weight."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from heapq import nsmallest

from typeind.core.forest import Forest
from typeind.core.lexicon import Lexicon
from typeind.core.orthography import find_orthography, holder_of, word_of
from typeind.core.structure import FIRST, LIST


class Material:
    """Shapes go by their position in `shapes`, and their nodes by their number in `forest`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.shapes = list(lexicon.shapes)
        self.entries = list(lexicon.shapes.values())
        """For each shape, the positions of its entries in the lexicon."""
        self.weights = [len(entries) for entries in self.entries]
        self.forest = Forest(self.shapes)
        self.orth = find_orthography(lexicon)
        self.orth_holder = holder_of(self.orth) if self.orth else ()
        self.orth_nodes = frozenset(
            self.forest.follow(self.forest.roots, self.orth_holder) if self.orth else ()
        )
        """Spellings are each entry's own: not even their length makes a class."""
        ranks = lexicon.feature_order
        leading = (*self.orth_holder[:1], FIRST, LIST)
        ordered = sorted(ranks, key=lambda feature: (feature not in leading, ranks[feature]))
        self.feature_order = {feature: rank for rank, feature in enumerate(ordered)}
        self._words: dict[int, str] = {}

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
        return tuple(dict.fromkeys(map(self._word, sorted(positions[:count]))))

    def _word(self, position: int) -> str:
        if position not in self._words:
            self._words[position] = word_of(self.lexicon.entries[position], self.orth)
        return self._words[position]

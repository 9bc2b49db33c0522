"""Concepts ordered by generality, and the cover relation of any family of sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from typeind.errors import LimitError
from typeind.fca.bits import as_key, members, transpose
from typeind.fca.context import Context

if TYPE_CHECKING:
    import networkx as nx

MAX_LISTED_BITS = 8 << 30


@dataclass(frozen=True, slots=True)
class Concept:
    """Attributes and the objects that have them, as masks over a context.

    Only under the inheritance methods can those objects have more attributes in common.
    """

    extent: int
    intent: int


@dataclass(frozen=True, eq=False, repr=False)
class ConceptOrder:
    """The concepts of a context that `method` keeps, and their cover relation.

    `len(order)` and `edge_count` cost nothing; all else is worked out when first asked for,
    and raises `LimitError` if the concepts' masks would take more than `MAX_LISTED_BITS`.
    """

    context: Context
    method: str
    # What an algorithm found, in its own numbering.
    _size: int
    _uppers: Sequence[int]
    _lowers: Sequence[int]
    _find_extents: Callable[[], list[int]]
    # Not needed where each attribute's concept is there to inherit it from.
    _find_intents: Callable[[], list[int]] | None = None

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<ConceptOrder of {len(self)} concepts and {self.edge_count} edges>"

    @property
    def edge_count(self) -> int:
        """The number of pairs in the cover relation."""
        return len(self._uppers)

    @cached_property
    def concepts(self) -> tuple[Concept, ...]:
        """The concepts by falling number of objects, so each comes after all that lie above it."""
        extents, intents, _ = self._ranking
        if self._find_intents:
            return tuple(map(Concept, extents, intents))
        attributes_with: dict[bytes, int] = {}
        for attribute, column in enumerate(self.context.columns):
            key = as_key(column)
            attributes_with[key] = attributes_with.get(key, 0) | 1 << attribute
        intents = [attributes_with.get(as_key(extent), 0) for extent in extents]
        for upper, lower in self.edges:
            intents[lower] |= intents[upper]
        return tuple(map(Concept, extents, intents))

    @cached_property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """The cover relation as sorted (upper, lower) pairs of indices into `concepts`."""
        _, _, rank = self._ranking
        pairs = zip(self._uppers, self._lowers, strict=True)
        return tuple(sorted((rank[upper], rank[lower]) for upper, lower in pairs))

    def own_objects(self, index: int) -> int:
        """The mask of the objects that this concept has and no concept below it."""
        return self._own_objects[index]

    def own_attributes(self, index: int) -> int:
        """The mask of the attributes that this concept has and no concept above it."""
        return self._own_attributes[index]

    def to_networkx(self) -> nx.DiGraph[int]:
        """A graph of concept indices with edges pointing down.

        Each node has its `concept`, and the names of its own `objects` and `attributes`.
        """
        import networkx as nx

        objects, attributes = self.context.objects, self.context.attributes
        graph: nx.DiGraph[int] = nx.DiGraph()
        for index, concept in enumerate(self.concepts):
            graph.add_node(
                index,
                concept=concept,
                objects=tuple(objects[own] for own in members(self.own_objects(index))),
                attributes=tuple(attributes[own] for own in members(self.own_attributes(index))),
            )
        graph.add_edges_from(self.edges)
        return graph

    @cached_property
    def _ranking(self) -> tuple[list[int], list[int], list[int]]:
        """Extents and any intents in their final order, and the place there of each as found."""
        objects, attributes = len(self.context.objects), len(self.context.attributes)
        if len(self) * (objects + attributes) > MAX_LISTED_BITS:
            raise LimitError(
                f"{len(self):,} concepts over {objects:,} objects and {attributes:,} attributes "
                f"can be counted, but listing them would take over {MAX_LISTED_BITS >> 33} GiB"
            )
        extents = self._find_extents()
        intents = self._find_intents() if self._find_intents else [0] * len(self)
        found = sorted(
            range(len(self)), key=lambda i: (-extents[i].bit_count(), extents[i], intents[i])
        )
        rank = sorted(range(len(self)), key=found.__getitem__)
        return [extents[index] for index in found], [intents[index] for index in found], rank

    @cached_property
    def _own_objects(self) -> list[int]:
        upwards = ((lower, upper) for upper, lower in self.edges)
        return _not_passed_on([concept.extent for concept in self.concepts], upwards)

    @cached_property
    def _own_attributes(self) -> list[int]:
        return _not_passed_on([concept.intent for concept in self.concepts], self.edges)


def _not_passed_on(masks: Sequence[int], arrows: Iterable[tuple[int, int]]) -> list[int]:
    """Each mask without the members of those that have an arrow to it."""
    received = [0] * len(masks)
    for source, target in arrows:
        received[target] |= masks[source]
    return [mask ^ old for mask, old in zip(masks, received, strict=True)]


def upper_covers(extents: Sequence[int]) -> list[list[int]]:
    """For each of a family of distinct sets, the ascending indices of its minimal proper supersets.

    >>> upper_covers([0b111, 0b001, 0b011, 0b101])
    [[], [2, 3], [0], [0]]
    """
    sizes = [extent.bit_count() for extent in extents]
    original = sorted(range(len(extents)), key=sizes.__getitem__, reverse=True)
    sets = [extents[index] for index in original]
    holders = transpose(sets, max(sets, default=0).bit_length())
    covers: list[list[int]] = [[] for _ in sets]
    not_above: list[int] = []
    size = -1
    larger = 0
    for rank, (index, subset) in enumerate(zip(original, sets, strict=True)):
        if sizes[index] != size:
            size, larger = sizes[index], (1 << rank) - 1
        above = untried = larger
        found = covers[index]
        # The smallest untried set is either a cover, which rules out all above it, or lacks
        # a member, which rules out all others that lack it.
        while untried:
            smallest = untried.bit_length() - 1
            shared = subset & sets[smallest]
            if shared == subset:
                found.append(original[smallest])
                untried &= not_above[smallest]
            else:
                above &= holders[(subset ^ shared).bit_length() - 1]
                untried &= above
        found.sort()
        not_above.append(((1 << rank) - 1) ^ above)
    return covers

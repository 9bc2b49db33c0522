"""Concepts ordered by generality, and the cover relation of any family of sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, overload

from typeind.errors import LimitError
from typeind.fca.bits import as_key, transpose
from typeind.fca.context import Context

if TYPE_CHECKING:
    import networkx as nx

MAX_LISTED_BITS = 8 << 30
"""1 GiB of masks: a bound on memory, chosen by judgement."""
_MOST_SHOWN = 6


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Concept:
    """Attributes and the objects that have them: the concept at `index` of a `ConceptOrder`.

    Only under the inheritance methods can those objects have more attributes in common.
    Two concepts are equal if they have the same extent and intent.
    """

    order: ConceptOrder
    index: int

    def __repr__(self) -> str:
        return f"<Concept {{{_abridged(self.extent)}}} with [{_abridged(self.intent)}]>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        return self.intent == other.intent and self.extent == other.extent

    def __hash__(self) -> int:
        return hash((self.extent, self.intent))

    @property
    def extent(self) -> tuple[str, ...]:
        """The names of its objects."""
        return self.order.context.objects_in(self.order.extent_masks[self.index])

    @property
    def intent(self) -> tuple[str, ...]:
        """The names of its attributes."""
        return self.order.context.attributes_in(self.order.intent_masks[self.index])

    @property
    def own_objects(self) -> tuple[str, ...]:
        """The objects that it has and no concept below it."""
        return self.order.context.objects_in(self.order.own_object_masks[self.index])

    @property
    def own_attributes(self) -> tuple[str, ...]:
        """The attributes that it has and no concept above it."""
        return self.order.context.attributes_in(self.order.own_attribute_masks[self.index])

    @property
    def parents(self) -> tuple[Concept, ...]:
        """The concepts directly above it."""
        return tuple(self.order[upper] for upper in self.order.parent_indices[self.index])

    @property
    def children(self) -> tuple[Concept, ...]:
        """The concepts directly below it."""
        return tuple(self.order[lower] for lower in self.order.child_indices[self.index])


@dataclass(frozen=True, eq=False, repr=False)
class ConceptOrder:
    """The concepts of a context that `method` keeps, and their cover relation.

    It iterates and indexes like a tuple of `Concept`s, from the most general down.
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

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Concept, ...]: ...
    def __getitem__(self, index: int | slice) -> Concept | tuple[Concept, ...]:
        return self.concepts[index]

    def __repr__(self) -> str:
        return f"<ConceptOrder of {len(self)} concepts and {self.edge_count} edges>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConceptOrder):
            return NotImplemented
        is_alike = (self.method, self.context) == (other.method, other.context)
        return is_alike and self.intent_masks == other.intent_masks

    def __hash__(self) -> int:
        return hash((self.method, len(self)))

    @property
    def edge_count(self) -> int:
        """The number of pairs in the cover relation."""
        return len(self._uppers)

    @cached_property
    def concepts(self) -> tuple[Concept, ...]:
        """The concepts by falling number of objects, so each comes after all that lie above it."""
        return tuple(Concept(self, index) for index in range(len(self.extent_masks)))

    @cached_property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """The cover relation as sorted (upper, lower) pairs of indices into `concepts`."""
        _, _, rank = self._ranking
        pairs = zip(self._uppers, self._lowers, strict=True)
        return tuple(sorted((rank[upper], rank[lower]) for upper, lower in pairs))

    @cached_property
    def parent_indices(self) -> list[list[int]]:
        """For each concept, the ascending indices of those directly above it."""
        return _targets(len(self), ((lower, upper) for upper, lower in self.edges))

    @cached_property
    def child_indices(self) -> list[list[int]]:
        """For each concept, the ascending indices of those directly below it."""
        return _targets(len(self), self.edges)

    @property
    def extent_masks(self) -> list[int]:
        """For each concept, its objects as a mask over the context."""
        return self._ranking[0]

    @cached_property
    def intent_masks(self) -> list[int]:
        """For each concept, its attributes as a mask over the context."""
        extents, intents, _ = self._ranking
        if self._find_intents:
            return intents
        attributes_with = self.context.equal_attributes()
        intents = [attributes_with.get(as_key(extent), 0) for extent in extents]
        for upper, lower in self.edges:
            intents[lower] |= intents[upper]
        return intents

    @cached_property
    def own_object_masks(self) -> list[int]:
        """For each concept, the mask of the objects that no concept below it has."""
        return _not_passed_on(self.extent_masks, ((lower, upper) for upper, lower in self.edges))

    @cached_property
    def own_attribute_masks(self) -> list[int]:
        """For each concept, the mask of the attributes that no concept above it has."""
        return _not_passed_on(self.intent_masks, self.edges)

    def to_networkx(self) -> nx.DiGraph[int]:
        """A graph of concept indices with edges pointing down.

        Each node has its `concept`, and the names of its own `objects` and `attributes`.
        """
        import networkx as nx

        graph: nx.DiGraph[int] = nx.DiGraph()
        for concept in self:
            labels = {"objects": concept.own_objects, "attributes": concept.own_attributes}
            graph.add_node(concept.index, concept=concept, **labels)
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


def _abridged(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_SHOWN
    return ", ".join(names[:_MOST_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")


def _targets(size: int, arrows: Iterable[tuple[int, int]]) -> list[list[int]]:
    targets: list[list[int]] = [[] for _ in range(size)]
    for source, target in arrows:
        targets[source].append(target)
    return targets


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

"""Concepts ordered by generality."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, overload

from typeind.errors import LimitError, abridged
from typeind.fca.context import Context, union_of
from typeind.fca.sets import as_key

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
        extent, intent = (abridged(names, _MOST_SHOWN) for names in (self.extent, self.intent))
        return f"<Concept {{{extent}}} with [{intent}]>"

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
        return self.order.context.objects_in(self.order._own_objects(self.index))

    @property
    def own_attributes(self) -> tuple[str, ...]:
        """The attributes that it has and no concept above it."""
        return self.order.context.attributes_in(self.order._own_attributes(self.index))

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
    # What an algorithm found, in its own numbering. The functions must pickle, so no closures.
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
        below = enumerate(self.child_indices)
        return tuple([(upper, lower) for upper, lowers in below for lower in lowers])

    @cached_property
    def parent_indices(self) -> list[list[int]]:
        """For each concept, the ascending indices of those directly above it."""
        return self._targets(self._lowers, self._uppers)

    @cached_property
    def child_indices(self) -> list[list[int]]:
        """For each concept, the ascending indices of those directly below it."""
        return self._targets(self._uppers, self._lowers)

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
        for lower, uppers in enumerate(self.parent_indices):
            intents[lower] |= union_of(intents, uppers)
        return intents

    @cached_property
    def own_object_masks(self) -> list[int]:
        """For each concept, the mask of the objects that no concept below it has."""
        return list(map(self._own_objects, range(len(self))))

    @cached_property
    def own_attribute_masks(self) -> list[int]:
        """For each concept, the mask of the attributes that no concept above it has."""
        return list(map(self._own_attributes, range(len(self))))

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

    def _own_objects(self, index: int) -> int:
        return self.extent_masks[index] ^ union_of(self.extent_masks, self.child_indices[index])

    def _own_attributes(self, index: int) -> int:
        return self.intent_masks[index] ^ union_of(self.intent_masks, self.parent_indices[index])

    def _targets(self, sources: Sequence[int], targets: Sequence[int]) -> list[list[int]]:
        """For each concept, the ascending indices of those that the edges lead to from it."""
        _, _, rank = self._ranking
        reached: list[list[int]] = [[] for _ in rank]
        for source, target in zip(sources, targets, strict=True):
            reached[rank[source]].append(rank[target])
        for indices in reached:
            indices.sort()
        return reached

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

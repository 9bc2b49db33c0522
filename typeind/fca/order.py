"""Concepts ordered by generality, and the clarified context in which the methods find them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, overload

from typeind.errors import InputError, LimitError, abridged
from typeind.fca.context import Context
from typeind.fca.sets import as_key, mask_of, members, transpose, upper_covers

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


class Weigher:
    """The total weight of a set of objects, without a loop over them."""

    def __init__(self, weights: Sequence[int]) -> None:
        self.digits = transpose(weights, max(weights, default=0).bit_length())
        """For each binary digit, the objects whose weight has it."""

    def __call__(self, extent: int) -> int:
        return sum([(extent & own).bit_count() << digit for digit, own in enumerate(self.digits)])

    def reaches(self, extent: int, min_weight: int) -> bool:
        return bool(extent) and self(extent) >= min_weight


def weighted_rows(context: Context, weights: Sequence[int] | None) -> list[tuple[int, int]]:
    """Each distinct row, in order of appearance, with the weight of its objects."""
    totals: dict[bytes, int] = {}
    for row, weight in zip(context.rows, weights or [1] * len(context.rows), strict=True):
        key = as_key(row)
        totals[key] = totals.get(key, 0) + weight
    return [(int.from_bytes(key, "little"), weight) for key, weight in totals.items()]


class Clarified:
    """A context with equal rows and equal columns merged, and the way back to the original.

    Masks are over `context` unless a name says `original`. An object weighs 1 by default.
    """

    def __init__(self, original: Context, weights: Sequence[int] | None = None) -> None:
        if weights is not None and (len(weights) != len(original.rows) or min([0, *weights]) < 0):
            raise InputError("each object needs one weight, and no weight can be negative")
        self.original = original
        self._given_weights = weights
        self.context, self.representatives = original.clarified()
        self.all_objects = (1 << len(self.context.objects)) - 1

    @cached_property
    def weight(self) -> Weigher:
        return Weigher([weight for _, weight in weighted_rows(self.original, self._given_weights)])

    def is_frequent(self, extent: int, min_weight: int) -> bool:
        return min_weight <= 0 or self.weight.reaches(extent, min_weight)

    @cached_property
    def twins(self) -> list[int]:
        """For each attribute, the mask of the original attributes that it stands for."""
        return list(self.original.equal_attributes().values())

    def order(self, intents: Sequence[int], method: str, min_weight: int = 0) -> ConceptOrder:
        """The frequent ones of these sets of attributes, ordered by inclusion."""
        distinct = list({as_key(intent): intent for intent in intents}.values())
        if min_weight > 0:
            distinct = [
                i for i in distinct if self.weight(self.context.extent_mask(i)) >= min_weight
            ]
        uppers: list[int] = []
        lowers: list[int] = []
        # A larger intent is a lower concept.
        for upper, below in enumerate(upper_covers(distinct)):
            uppers += [upper] * len(below)
            lowers += below
        return self.order_with_edges(distinct, uppers, lowers, method)

    def order_with_edges(
        self, intents: Sequence[int], uppers: Sequence[int], lowers: Sequence[int], method: str
    ) -> ConceptOrder:
        finders = partial(self._original_extents, intents), partial(self._original_intents, intents)
        return ConceptOrder(self.original, method, len(intents), uppers, lowers, *finders)

    def _original_extents(self, intents: Sequence[int]) -> list[int]:
        firsts = (mask_of(self.representatives[m] for m in members(intent)) for intent in intents)
        return list(map(self.original.extent_mask, firsts))

    def _original_intents(self, intents: Sequence[int]) -> list[int]:
        return [sum([self.twins[m] for m in members(intent)]) for intent in intents]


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

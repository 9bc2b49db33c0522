"""A context without repeats, in which the methods find their concepts, and weights of objects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

from typeind.errors import InputError
from typeind.fca.context import Context
from typeind.fca.order import ConceptOrder
from typeind.fca.sets import as_key, mask_of, members, transpose, upper_covers


class Weigher:
    """The total weight of a set of objects, without a loop over them."""

    def __init__(self, weights: Sequence[int]) -> None:
        self.digits = transpose(weights, max(weights, default=0).bit_length())
        """For each binary digit, the objects whose weight has it."""

    def __call__(self, extent: int) -> int:
        return sum([(extent & own).bit_count() << digit for digit, own in enumerate(self.digits)])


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
        return min_weight <= 0 or self.weight(extent) >= min_weight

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

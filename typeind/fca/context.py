"""Formal contexts: which objects have which attributes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from typeind.errors import InputError
from typeind.fca.bits import as_key, members, transpose


@dataclass(frozen=True)
class Context:
    """A cross table. Bit `m` of `rows[g]` says that object `g` has attribute `m`.

    >>> context = Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101))
    >>> bin(context.intent(0b11)), bin(context.extent(0b100))
    ('0b1', '0b10')
    """

    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    rows: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.rows) != len(self.objects):
            raise InputError(f"a context has {len(self.objects)} objects but {len(self.rows)} rows")
        width = len(self.attributes)
        if self.rows and (min(self.rows) < 0 or max(self.rows).bit_length() > width):
            raise InputError(f"a row is not a mask over the context's {width} attributes")

    def __repr__(self) -> str:
        return f"<Context of {len(self.objects)} objects and {len(self.attributes)} attributes>"

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """For each attribute, the mask of the objects that have it."""
        return tuple(transpose(self.rows, len(self.attributes)))

    def intent(self, extent: int) -> int:
        """The attributes that all of these objects have."""
        return _shared(self.rows, extent, len(self.attributes))

    def extent(self, intent: int) -> int:
        """The objects that have all of these attributes."""
        return _shared(self.columns, intent, len(self.objects))

    def clarified(self) -> tuple[Context, list[int]]:
        """The context with only the first of equal rows and columns, whose lattice is the same.

        With it comes the index that each remaining attribute had here.
        """
        objects = _first_occurrences(self.rows)
        rows = [self.rows[index] for index in objects]
        columns = transpose(rows, len(self.attributes))
        attributes = _first_occurrences(columns)
        if len(attributes) < len(columns):
            rows = transpose([columns[index] for index in attributes], len(objects))
        merged = Context(
            tuple(self.objects[index] for index in objects),
            tuple(self.attributes[index] for index in attributes),
            tuple(rows),
        )
        return merged, attributes


def _shared(masks: Sequence[int], chosen: int, width: int) -> int:
    shared = (1 << width) - 1
    for index in members(chosen):
        shared &= masks[index]
    return shared


def _first_occurrences(masks: Sequence[int]) -> list[int]:
    first: dict[bytes, int] = {}
    for index, mask in enumerate(masks):
        first.setdefault(as_key(mask), index)
    return list(first.values())

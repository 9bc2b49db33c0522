"""Formal contexts, which say which objects have which attributes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from typeind.errors import InputError, UsageError
from typeind.fca.names import Names, as_names
from typeind.fca.sets import as_key, mask_of, members, transpose


@dataclass(frozen=True)
class Context:
    """A cross table, which says which objects have which attributes.

    >>> context = Context.from_names({"he": ["third", "sing"], "they": ["third", "plur"]})
    >>> context.intension(["he", "they"]), context.extension(["plur"])
    (('third',), ('they',))

    The algorithms work on masks: bit `m` of `rows[g]` says that object `g` has attribute `m`.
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

    @classmethod
    def from_names(cls, attributes_of: Mapping[str, Iterable[str]]) -> Context:
        """The context in which each object has the attributes listed for it, in order of mention.

        Raises `UsageError` for anything but a mapping from a name to names.
        """
        if not isinstance(attributes_of, Mapping):
            raise UsageError("a context is made from a mapping of objects to their attributes")
        bits: dict[str, int] = {}
        rows = tuple(
            mask_of(bits.setdefault(name, len(bits)) for name in as_names(own, "attributes"))
            for own in attributes_of.values()
        )
        return cls(as_names(attributes_of, "objects"), tuple(bits), rows)

    def intension(self, objects: Iterable[str]) -> tuple[str, ...]:
        """The attributes that all of these objects have. Raises `UnknownNameError`."""
        return self.attributes_in(self.intent_mask(self._object_names.mask(objects, "object")))

    def extension(self, attributes: Iterable[str]) -> tuple[str, ...]:
        """The objects that have all of these attributes. Raises `UnknownNameError`."""
        intent = self._attribute_names.mask(attributes, "attribute")
        return self.objects_in(self.extent_mask(intent))

    def objects_in(self, mask: int) -> tuple[str, ...]:
        return tuple([self.objects[index] for index in members(mask)])

    def attributes_in(self, mask: int) -> tuple[str, ...]:
        return tuple([self.attributes[index] for index in members(mask)])

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """For each attribute, the mask of the objects that have it."""
        return tuple(transpose(self.rows, len(self.attributes)))

    def intent_mask(self, extent: int) -> int:
        """The mask of the attributes that all objects of a mask have."""
        return _shared(self.rows, extent, len(self.attributes))

    def extent_mask(self, intent: int) -> int:
        """The mask of the objects that have all attributes of a mask."""
        return _shared(self.columns, intent, len(self.objects))

    def equal_attributes(self) -> dict[bytes, int]:
        """For the key of each distinct column, the mask of the attributes that have that column."""
        masks: dict[bytes, int] = {}
        for attribute, column in enumerate(self.columns):
            key = as_key(column)
            masks[key] = masks.get(key, 0) | 1 << attribute
        return masks

    def clarified(self) -> tuple[Context, list[int]]:
        """The context with only the first of equal rows and columns, whose lattice is the same.

        With it comes the index that each remaining attribute had here.
        """
        objects = _first_occurrences(self.rows)
        rows = [self.rows[index] for index in objects]
        columns = transpose(rows, len(self.attributes))
        attributes = _first_occurrences(columns)
        if len(attributes) < len(columns):
            columns = [columns[index] for index in attributes]
            rows = transpose(columns, len(objects))
        distinct = Context(
            tuple(self.objects[index] for index in objects),
            tuple(self.attributes[index] for index in attributes),
            tuple(rows),
        )
        vars(distinct)["columns"] = tuple(columns)  # where `cached_property` looks
        return distinct, attributes

    @cached_property
    def _object_names(self) -> Names:
        return Names(self.objects)

    @cached_property
    def _attribute_names(self) -> Names:
        return Names(self.attributes)


def union_of(masks: Sequence[int], chosen: Iterable[int]) -> int:
    """The union of the masks at the chosen positions."""
    union = 0
    for index in chosen:
        union |= masks[index]
    return union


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

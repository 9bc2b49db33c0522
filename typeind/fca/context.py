"""Formal contexts, which say which objects have which attributes, and the lookup of names."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from typeind.errors import InputError, UnknownNameError, UsageError
from typeind.fca.sets import as_key, mask_of, members, transpose

_MOST_LISTED = 12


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


class Names:
    """Looks names up as they are spelled, and failing that in any case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._folded: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._folded.setdefault(unicodedata.normalize("NFC", name).casefold(), []).append(
                position
            )

    def find(self, name: str) -> list[int]:
        name = unicodedata.normalize("NFC", name)
        found = self._folded.get(name.casefold(), [])
        return [position for position in found if self.names[position] == name] or found

    def mask(self, names: Iterable[str], what: str) -> int:
        """The positions of all that bear one of the names. Raises `UnknownNameError`."""
        positions = []
        for name in as_names(names, f"{what}s"):
            if not (found := self.find(name)):
                raise UnknownNameError(not_found(name, what, self.names))
            positions += found
        return mask_of(positions)


def as_names(given: Iterable[str], what: str) -> tuple[str, ...]:
    """One text is one name, not a row of letters. Raises `UsageError` for what are no names."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    names = tuple(given) if is_many else (given,)
    texts = tuple(name for name in names if isinstance(name, str))
    if len(texts) < len(names):
        raise UsageError(f"{what} are given by their names, as a text or a list of texts")
    return texts


def not_found(name: str, what: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and what may have been meant.

    >>> not_found("rivr", "word", ["river", "lake"])
    "'rivr' is no word; did you mean 'river'?"
    """
    folded = {other.casefold(): other for other in known}
    message = f"'{name}' is no {what}"
    if close := get_close_matches(name.casefold(), folded, 1):
        return f"{message}; did you mean '{folded[close[0]]}'?"
    if 0 < len(folded) <= _MOST_LISTED:
        return f"{message}; there are: {', '.join(folded.values())}"
    return message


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

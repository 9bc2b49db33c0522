"""From descriptions to a lexicon whose entries share their shapes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from typeind.core.description import Description
from typeind.core.labels import Path
from typeind.core.lexicon import Entry, Lexicon
from typeind.core.structure import Structure, build
from typeind.errors import Problem

_Form = TypeVar("_Form")


class LexiconBuilder(Generic[_Form]):
    """Collects the entries that a reader finds, and builds each distinct shape once.

    A *form* is what a file says of an entry apart from its strings, such as the atoms in a row of a
    table. `describe` turns it into a description whose slots point into the entry's strings.

    >>> from typeind.core.description import Slot
    >>> builder = LexiconBuilder(lambda cat: [("CAT", [cat]), ("ORTH", [Slot(0)])])
    >>> for word, cat in [("dog", "n"), ("run", "v"), ("cat", "n")]:
    ...     builder.add(word, cat, [word])
    >>> len(builder.lexicon()), len(builder.shapes)
    (3, 2)
    """

    def __init__(self, describe: Callable[[_Form], Description]) -> None:
        self.entries: list[Entry] = []
        self.shapes: dict[Structure, Structure] = {}
        self._describe = describe
        self._built: dict[object, tuple[Structure, tuple[int, ...] | None]] = {}
        """For each form, its shape and the order of its strings; None if they are in order."""

    def add(self, id_: str, form: _Form, strings: Sequence[str], key: Hashable = None) -> None:
        """Add an entry. `key` stands in for a form that cannot be compared with others.

        Raises `UnificationError` if the description contradicts itself.
        """
        key = form if key is None else key
        if (known := self._built.get(key)) is None:
            shape, slots = build(self._describe(form), strings)
            in_order = slots == tuple(range(len(strings)))
            known = self.shapes.setdefault(shape, shape), None if in_order else slots
            # Where two strings met in one node, the next entry's strings must be compared again.
            if len(slots) == len(strings):
                self._built[key] = known
        shape, order = known
        own = tuple(strings if order is None else [strings[slot] for slot in order])
        self.entries.append(Entry(id_, shape, own))

    def lexicon(
        self,
        orth: Path | None = None,
        spellings: Mapping[str, str] | None = None,
        warnings: Iterable[Problem] = (),
    ) -> Lexicon:
        return Lexicon(tuple(self.entries), orth, spellings or {}, tuple(warnings))


def with_shared_shapes(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Entries that were built elsewhere, with one object for equal shapes."""
    shapes: dict[Structure, Structure] = {}
    return tuple(Entry(id_, shapes.setdefault(shape, shape), own) for id_, shape, own in entries)

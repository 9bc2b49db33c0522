"""Entries and lexicons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from typeind.core.structure import Path, Structure
from typeind.errors import Problem


class Entry(NamedTuple):
    """One word. Entries that differ only in id and strings have the same `shape`."""

    id: str
    shape: Structure
    strings: tuple[str, ...] = ()
    """The text of each of the shape's `string_nodes`."""


@dataclass(frozen=True)
class Lexicon:
    """Entries in input order. Homographs from a table have equal ids."""

    entries: tuple[Entry, ...]
    orth: Path | None = None
    """The path of the orthography, if the format says where it is."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Features are kept in upper case; this gives the input's own spelling, in its own order."""
    warnings: tuple[Problem, ...] = ()

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.entries)} entries>"

    @cached_property
    def shapes(self) -> dict[Structure, list[int]]:
        """Each distinct shape, with the positions of the entries that have it."""
        shapes: dict[Structure, list[int]] = {}
        for position, entry in enumerate(self.entries):
            shapes.setdefault(entry.shape, []).append(position)
        return shapes

    @cached_property
    def feature_order(self) -> dict[str, int]:
        """The rank of each feature that occurs: as the input has them, as far as that is known."""
        used = {feature for shape in self.shapes for arcs in shape.arcs for feature, _ in arcs}
        ordered = [feature for feature in self.spellings if feature in used]
        return {f: rank for rank, f in enumerate(ordered + sorted(used.difference(ordered)))}

    def count_statements(self) -> int:
        """What it takes to say all this without types."""
        return sum(shape.count_statements() * len(own) for shape, own in self.shapes.items())


def feature_name(spelling: str) -> str:
    """A feature as lexicons keep it: in upper case, but for letters such as ß that have none.

    >>> feature_name("größe")
    'GRÖßE'
    """
    if spelling.isascii():
        return spelling.upper()
    return "".join(c.upper() if c.upper().lower() == c else c for c in spelling)

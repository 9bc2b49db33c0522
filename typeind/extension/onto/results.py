"""What inducing onto a grammar returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from typeind.errors import Problem
from typeind.extension.placement.results import AddedEntry, Duplicate
from typeind.induction import InducedType


@dataclass(frozen=True)
class NewFeature:
    feature: str
    type: str
    """The type that introduces it."""
    value: str


@dataclass(frozen=True)
class NewValue:
    name: str
    parent: str


@dataclass(frozen=True)
class Extension:
    """New types and entries that have been read back and expanded together with the grammar."""

    features: tuple[NewFeature, ...]
    values: tuple[NewValue, ...]
    types: tuple[InducedType, ...]
    """The new lexical types, parents first."""
    entries: tuple[AddedEntry, ...]
    duplicates: tuple[Duplicate, ...]
    files: Mapping[str, str] = field(repr=False)
    """The text of each output file, by its name."""
    warnings: tuple[Problem, ...] = field(repr=False)

    def __repr__(self) -> str:
        return f"<Extension of {len(self.types)} lexical types and {len(self.entries)} entries>"

"""What a comparison returns. Fields called `a` and `b` hold each grammar's own names."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from typeind.comparison.classes import Score
from typeind.core import NOTHING_LEFT_OUT, LeftOut

Names = tuple[str, ...]
Kind = Literal["value", "sharing", "default", "parent", "affix"]
Scope = Literal["grammar", "lexicon", "values"]

_SCOPE_NOTES = {
    "grammar": "",
    "lexicon": "Rules, and types without entries, are not compared.",
    "values": "Rules, types without entries, and the types of inner nodes are not compared.",
}


@dataclass(frozen=True)
class Change:
    """What A and B have at a path, or None. For sharing, that is the other path."""

    kind: Kind
    path: str
    a: str | None
    b: str | None

    def __str__(self) -> str:
        if self.kind == "sharing":
            return f"{self.path} = {self.a or self.b} only in {'A' if self.a else 'B'}"
        subject = f"{'' if self.kind == 'value' else self.kind} {self.path}".strip()
        note = " (another type of that name)" if self.a == self.b else ""
        return f"{subject}: {self.a or '(none)'} → {self.b or '(none)'}{note}"


@dataclass(frozen=True)
class Match:
    """A type, rule, entry or feature of A, and its counterpart in B."""

    a: str
    b: str
    entries: int = 0
    """How many entries are below both."""
    only_in_a: Names = ()
    only_in_b: Names = ()
    """Entries that both grammars have, but only one has below this type."""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Regrouping:
    """One type on one side, whose entries several types on the other side divide up."""

    a: Names
    b: Names
    entries: int


@dataclass(frozen=True)
class Unmatched:
    name: str
    parents: Names
    entries: int
    examples: Names
    same_entries_as: str | None
    """A type of the other grammar that has just these entries, but another counterpart."""


@dataclass(frozen=True)
class Move:
    """Entries that are of type `a` in A, and in B of a type `b` that is not its counterpart."""

    a: str
    b: str
    entries: Names


@dataclass(frozen=True)
class EntryChange:
    change: Change
    entries: Names
    cause: str | None
    """The type of A whose changed constraint brings this about, if there is one."""
    moved: bool
    """The entries are among the moved ones."""


@dataclass(frozen=True)
class Suggestion:
    """Entries that share something which A says in several places, and B in one."""

    induced_type: str
    existing_type: str | None
    """The type of A that has just these entries, and so could say it."""
    entries: Names
    examples: Names
    types: Names
    """The entries' own types in A, commonest first."""
    shared: Names
    stated_by_types: Names
    stated_by_entries: int
    repeats: int
    """How many statements of what is shared repeat another."""
    weight: float
    """The repeats, with n entries counting as log2(1 + n) types."""


@dataclass(frozen=True)
class Inventory:
    """How the entries, rules or features of the grammars correspond."""

    common: int = 0
    only_in_a: Names = ()
    only_in_b: Names = ()
    renamed: tuple[Match, ...] = ()
    changed: tuple[Match, ...] = ()

    @property
    def differs(self) -> bool:
        return any((self.only_in_a, self.only_in_b, self.renamed, self.changed))


@dataclass(frozen=True)
class PartialScore:
    nodes: Score
    pairs: Score
    """Attribute-value pairs."""


@dataclass(frozen=True)
class ClassCounts:
    a: int
    b: int
    common: int


@dataclass(frozen=True)
class Diff:
    """How grammar B differs from the reference, A. Each list has the weightiest finding first."""

    precision: float
    recall: float
    f: float
    partial: PartialScore = field(repr=False)
    classes: ClassCounts
    scope: Scope
    """Everything; the lexical types and entries; or those, without the types of inner nodes."""
    suggestions: tuple[Suggestion, ...] = field(repr=False)
    same: tuple[Match, ...] = field(repr=False)
    renamed: tuple[Match, ...] = field(repr=False)
    nearly_same: tuple[Match, ...] = field(repr=False)
    split: tuple[Regrouping, ...] = field(repr=False)
    merged: tuple[Regrouping, ...] = field(repr=False)
    only_in_a: tuple[Unmatched, ...] = field(repr=False)
    only_in_b: tuple[Unmatched, ...] = field(repr=False)
    moved: tuple[Move, ...] = field(repr=False)
    changed_entries: tuple[EntryChange, ...] = field(repr=False)
    entries: Inventory = field(repr=False)
    rules: Inventory = field(repr=False)
    features: Inventory = field(repr=False)
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""

    @property
    def scope_note(self) -> str:
        """A sentence on what the `scope` leaves out; empty if everything is compared."""
        return _SCOPE_NOTES[self.scope]

    @property
    def differs(self) -> bool:
        of_types = (self.renamed, self.nearly_same, self.split, self.merged)
        others = (self.only_in_a, self.only_in_b, self.moved, self.changed_entries)
        inventories = (self.entries, self.rules, self.features)
        return any((*of_types, *others)) or any(own.differs for own in inventories)

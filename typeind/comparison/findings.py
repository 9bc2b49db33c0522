"""What a comparison returns. Fields called `a` and `b` hold each grammar's own names."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal, NamedTuple

from typeind.comparison.classes import Score
from typeind.core import NOTHING_LEFT_OUT, LeftOut

if TYPE_CHECKING:
    from typeind.parsing import SentenceEvidence

Names = tuple[str, ...]
Kind = Literal[
    "value",
    "sharing",
    "default",
    "parent",
    "redundant parent",
    "kind",
    "affix",
    "letter set",
    "irregular form",
    "parameter",
]
Action = Literal["lift", "inherit", "new type"]
Scope = Literal["grammar", "lexicon", "values"]
Side = Literal["a", "b"]
NameKind = Literal["type", "entry", "rule", "feature"]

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

    @property
    def paths(self) -> Names:
        """The places in a structure that it is about."""
        if self.kind == "sharing":
            return self.path, str(self.a or self.b)
        return (self.path,) if self.kind in ("value", "default") else ()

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
    brings: Names = ()
    """Its own entries, rules and features, as far as the other grammar lacks them."""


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
class Mention:
    """A type or entry, and where it is defined."""

    name: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.name} ({PurePath(self.file).name}:{self.line})"


@dataclass(frozen=True)
class Suggestion:
    """An edit that lets A say once what it says in several places. It changes no entry."""

    induced_type: str
    """The name proposed for a new type; otherwise B's type with these entries, if it has one."""
    existing_type: str | None
    """The type of A that could say it. Without one, a new type is needed."""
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
    """The repeats, with n entries counting as log2(1 + n) types; halved for a new type."""
    action: Action
    parents: Names
    """The parents that the `writers` give up for the new or existing type; none for a lift."""
    tdl: str
    """The new type's definition, or else what the `writers` no longer need to say."""
    place: Mention
    """The existing type, or the type beside which the new one belongs."""
    writers: tuple[Mention, ...]
    exceptions: Names
    """The one or two siblings of a new type that could have its constraints too, but do not."""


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
    parsing: tuple[Change, ...] = field(default=(), repr=False)
    """Changes to letter sets, irregular forms and parameters such as the roots."""
    sentences: SentenceEvidence | None = field(default=None, repr=False, kw_only=True)
    """Those whose number of parses differs, if sentences were given."""
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""

    @property
    def scope_note(self) -> str:
        """A sentence on what the `scope` leaves out; empty if everything is compared."""
        return _SCOPE_NOTES[self.scope]

    @property
    def differs(self) -> bool:
        of_types = (self.renamed, self.nearly_same, self.split, self.merged)
        others = (self.only_in_a, self.only_in_b, self.moved, self.changed_entries, self.parsing)
        inventories = (self.entries, self.rules, self.features)
        sentences = self.sentences and self.sentences.changes
        return any((*of_types, *others, sentences)) or any(own.differs for own in inventories)


class Detail(NamedTuple):
    """A line of a finding. The `names` follow its text as a list, which may be of any length."""

    text: str
    names: Names = ()
    is_tdl: bool = False


class Involved(NamedTuple):
    """Definitions of one grammar that a finding is about."""

    side: Side
    kind: NameKind
    names: Names
    role: str = ""
    """Their part in a suggestion."""


@dataclass(frozen=True)
class DiffFinding:
    headline: str
    reason: str = ""
    effects: tuple[Detail, ...] = ()
    """What follows from an edit, or the steps of a suggestion."""
    involved: tuple[Involved, ...] = ()
    """The most telling first."""
    entries: Names = ()
    paths: Names = ()
    """Where to look in the structures of what is involved."""

    @property
    def types_in_a(self) -> Names:
        return self._types_in("a")

    @property
    def types_in_b(self) -> Names:
        return self._types_in("b")

    def _types_in(self, side: Side) -> Names:
        groups = (own for own in self.involved if (own.side, own.kind) == (side, "type"))
        return tuple(dict.fromkeys(name for group in groups for name in group.names))

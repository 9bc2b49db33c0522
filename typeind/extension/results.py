"""What `add` and `induce_onto` return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from immutabledict import immutabledict

from typeind.core import NOTHING_LEFT_OUT, LeftOut
from typeind.errors import Problem

if TYPE_CHECKING:
    from typeind.induction import InducedType
    from typeind.parsing import SentenceEvidence

MOST_RIVALS = 4
"""So many are named for a word. Chosen by judgement."""


@dataclass(frozen=True)
class Guess:
    """A value that the input did not give."""

    path: str
    value: str
    evidence: str


@dataclass(frozen=True)
class Rival:
    """Another type that fits the word."""

    type: str
    evidence: str


@dataclass(frozen=True)
class SettlingForm:
    """The cell whose form would best tell a word's rival classes apart."""

    cell: str
    forms: tuple[str, ...]
    """What they have there, the guessed form first."""

    def __str__(self) -> str:
        return f"give the {self.cell}: {' or '.join(self.forms)}"


@dataclass(frozen=True)
class AddedEntry:
    word: str
    id: str
    type: str
    evidence: str
    """Why it has this type."""
    rivals: tuple[Rival, ...]
    """The best few, best first."""
    guesses: tuple[Guess, ...]
    gaps: tuple[str, ...]
    """Paths left open, at which comparable entries each have a value of their own."""
    gloss: str | None
    tdl: str
    is_type_guessed: bool = False
    question: SettlingForm | None = None
    irregular: tuple[str, ...] = ()
    """The forms that its inflection class does not make."""


@dataclass(frozen=True)
class Duplicate:
    """A word that the grammar has already, as the entry `id`."""

    word: str
    id: str
    beyond: tuple[str, ...] = ()
    """What the input says of it that the entry does not."""


@dataclass(frozen=True)
class Misfit:
    """A word that no lexical type fits."""

    word: str
    nearest: str
    """Empty if it is the word's label that no type stands for."""
    clashes: tuple[str, ...]
    proposal: str | None
    """TDL for the types that would take it in, and its entry; None if no new type could."""


def without_type(word: str, cause: str) -> Misfit:
    """A misfit that is near no type."""
    return Misfit(word, "", (cause,), None)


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
class Addition:
    """New entries that have been read back and expanded together with the grammar."""

    entries: tuple[AddedEntry, ...]
    duplicates: tuple[Duplicate, ...]
    misfits: tuple[Misfit, ...]
    tdl: str = field(repr=False)
    warnings: tuple[Problem, ...] = field(repr=False)
    features: tuple[NewFeature, ...] = ()
    values: tuple[NewValue, ...] = ()
    types: tuple[InducedType, ...] = ()
    """The new leaf types, parents first."""
    types_tdl: str = field(default="", repr=False)
    """The declarations of these three, which must be loaded with the grammar's types."""
    supplements: Mapping[str, str] = field(default=immutabledict(), repr=False, kw_only=True)
    """The lines that files such as `irregs.tab` need for the new words, by the file's name."""
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""
    sentences: SentenceEvidence | None = field(default=None, repr=False, kw_only=True)
    """What the new entries do to the test sentences, if any were given."""

    def __repr__(self) -> str:
        counts = map(len, (self.entries, self.duplicates, self.misfits))
        return "<Addition: {} added, {} known, {} without a type>".format(*counts)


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
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""
    guesses: tuple[Guess, ...] = ()
    """The lines of a drafted mapping. The `path` of each is its column, or its cells."""
    misfits: tuple[Misfit, ...] = ()
    """The words that the mapping gives no type."""
    sentences: SentenceEvidence | None = field(default=None, repr=False, kw_only=True)
    """What the new entries do to the test sentences, if any were given."""

    def __repr__(self) -> str:
        return f"<Extension of {len(self.types)} lexical types and {len(self.entries)} entries>"

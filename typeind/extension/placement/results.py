"""What adding words returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from typeind.errors import Problem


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


@dataclass(frozen=True)
class Duplicate:
    """A word that would expand exactly as the entry `id` does."""

    word: str
    id: str


@dataclass(frozen=True)
class Misfit:
    """A word that no lexical type fits."""

    word: str
    nearest: str
    clashes: tuple[str, ...]
    proposal: str | None
    """TDL for the types that would take it in, and its entry; None if no new type could."""


@dataclass(frozen=True)
class Addition:
    """New entries that have been read back and expanded together with the grammar."""

    entries: tuple[AddedEntry, ...]
    duplicates: tuple[Duplicate, ...]
    misfits: tuple[Misfit, ...]
    tdl: str = field(repr=False)
    warnings: tuple[Problem, ...] = field(repr=False)

    def __repr__(self) -> str:
        counts = map(len, (self.entries, self.duplicates, self.misfits))
        return "<Addition: {} added, {} known, {} without a type>".format(*counts)

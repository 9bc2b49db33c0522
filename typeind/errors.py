"""What can go wrong, and where.

A message names an option as Python has it, in backquotes: `min_entries` or `method='aoc'`. The
command respells these as its flags when it prints the message.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal
from unicodedata import category

_EXCERPT_WIDTH = 100


def printable(text: str, instead: str = " ", *, kept: str = "") -> str:
    """The user's text without control characters, which a terminal or a parser would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in kept else instead for c in text)


def counted(number: int, plural: str = "entries") -> str:
    """A number with its noun.

    >>> counted(1), counted(1, "types"), counted(2000)
    ('1 entry', '1 type', '2,000 entries')
    """
    singular = plural[:-3] + "y" if plural.endswith("ies") else plural[:-1]
    return f"{number:,} {singular if number == 1 else plural}"


def and_more(number: int) -> str:
    return f"and {number:,} more"


def abridged(items: Sequence[object], most: int) -> str:
    """The first few items, and how many more there are.

    >>> abridged("ab", 3), abridged("abcde", 3)
    ('a, b', 'a, b, c and 2 more')
    """
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} {and_more(len(items) - most)}" if len(items) > most else shown


def listed(items: Sequence[object], most: int = 3) -> str:
    """The same within a sentence, where a whole list has an "and" too.

    >>> listed("a"), listed("abc"), listed("abcde")
    ('a', 'a, b and c', 'a, b, c and 2 more')
    """
    if 1 < len(items) <= most:
        return f"{abridged(items[:-1], most)} and {items[-1]}"
    return abridged(items, most)


def exemplified(examples: Sequence[str], total: int) -> str:
    """Examples of so many things, with dots for the others.

    >>> exemplified("ab", 2), exemplified("ab", 9)
    ('a, b', 'a, b, ...')
    """
    return ", ".join(examples) + ", ..." * (total > len(examples))


def captioned(sentence: str, caption: str) -> str:
    """A sentence with what is said of it. A colon does not follow other punctuation.

    >>> captioned("she sleeps", "1 parse"), captioned("She sleeps.", "1 parse")
    ('she sleeps: 1 parse', 'She sleeps. — 1 parse')
    """
    is_punctuated = any(category(last).startswith("P") for last in sentence.rstrip()[-1:])
    return f"{sentence} — {caption}" if is_punctuated else f"{sentence}: {caption}"


def keyword(name: str, value: object) -> str:
    """An option with its value, for a message."""
    return f"`{name}={value!r}`"


@dataclass(frozen=True)
class Place:
    """A spot in a file. Lines and columns count from 1; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> str:
        """The line, cut to a readable width, with a caret under the column."""
        start = max(0, self.column - _EXCERPT_WIDTH * 3 // 4)
        shown = printable(self.text[start:][:_EXCERPT_WIDTH])
        if not shown.strip():
            return ""
        return f"{shown}\n{' ' * (self.column - 1 - start)}^" if self.column else shown


@dataclass(frozen=True, eq=False)
class Source:
    """The text of a file. Readers keep offsets and ask for a `Place` only when they need one."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"Source({self.name!r})"

    def place(self, offset: int) -> Place:
        line = bisect_right(self.line_starts, offset)
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        text = self.text[start:] if end < 0 else self.text[start:end]
        return Place(self.name, line, offset - start + 1, text.rstrip("\r"))

    def place_of(self, key: str) -> Place:
        """Where a TOML key starts a line, or else first stands; `tomllib` keeps no places."""
        starts = (self.text.find(line) + 1 for line in (f'\n"{key}"', f"\n{key} "))
        return self.place(next(filter(None, starts), max(self.text.find(key), 0)))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]


@dataclass(frozen=True)
class Problem:
    """An error or a warning about the input."""

    message: str
    place: Place | None = None
    severity: Literal["error", "warning", "note"] = "error"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class TypeindError(Exception):
    """The base of every error that typeind raises. `problems` holds each cause with its place."""

    def __init__(self, cause: str | Iterable[Problem], place: Place | None = None) -> None:
        self.problems = (Problem(cause, place),) if isinstance(cause, str) else tuple(cause)
        super().__init__("\n".join(map(str, self.problems)))


class InputError(TypeindError):
    """The input is malformed or inconsistent."""


class LimitError(InputError):
    """The input is past one of the stated limits."""


class UsageError(TypeindError):
    """The call is wrong: an unknown option value, or options that do not go together."""


class UnknownOptionError(UsageError, TypeError):
    """The function has no such keyword."""


class UnknownNameError(UsageError, KeyError):
    """There is no such type, feature, path or entry."""

    __str__ = UsageError.__str__


class UnificationError(TypeindError):
    """Structures do not unify at `path`. `values` has the two that clash, unless it is a cycle."""

    def __init__(
        self, cause: str, path: tuple[str, ...] = (), values: tuple[str, ...] = ()
    ) -> None:
        super().__init__(cause)
        self.path, self.values = path, values


class OutputError(TypeindError):
    """The result could not be written, or would have replaced the user's own work."""


class VerificationError(TypeindError):
    """The result did not expand to the input. This is a fault in typeind; nothing was written."""

    PREFACE = "the output is wrong, so nothing was written; this is a fault in typeind"


@contextmanager
def nesting_limit() -> Iterator[None]:
    """Each type that stands inside another's constraint takes a few frames of Python's stack."""
    try:
        yield
    except RecursionError:
        raise LimitError("types nest in each other's constraints over 100 deep") from None

"""Paths, and all that can label a node.

A label is an atom or a type, as a plain string, or else a `Mark`. Unification looks types up in
dictionaries millions of times, so the kinds of type that nobody writes are strings too. Each has a
form that no TDL name can have, and only this module knows the forms:

    "dog"       a literal: the type of one string (or ^pattern$)
    "0          a stand-in for whatever string an entry has in that slot
    noun&verb   a glb type, by its most specific written supertypes
    %class-3    a type that induction has made and not yet named
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

FIRST, REST, LIST, LAST = "FIRST", "REST", "LIST", "LAST"

QUALIFIER = "QUALIFIER"
"""Holds the `nom` of `NP[nom]`."""

ARGS = "ARGS"
"""The list of a rule's daughters, unless a grammar's settings name another."""

LEMMA, PARADIGM = "LEMMA", "PARADIGM"
"""By these features a grammar that was induced from paradigms is known."""


class Mark(IntEnum):
    """The labels that are not atoms."""

    STRING = 1
    """A string. Its text is kept on the entry, so that entries can share one structure."""
    NULL = 2
    """The empty list."""
    OPEN_LIST = 3
    """A list of which nothing more is known."""


Label = str | Mark | None
Path = tuple[str, ...]


class Regex(str):
    """A `^pattern$` in the place of a string."""

    __slots__ = ()


def dotted(path: Path) -> str:
    return ".".join(path) or "the root"


def feature_name(spelling: str) -> str:
    """A feature as lexicons keep it: in upper case, but for letters such as ß that have none.

    >>> feature_name("größe")
    'GRÖßE'
    """
    if spelling.isascii():
        return spelling.upper()
    return "".join(c.upper() if c.upper().lower() == c else c for c in spelling)


def literal(text: str) -> str:
    """A string or a pattern as a type."""
    return text if isinstance(text, Regex) else f'"{text}"'


def is_literal(type_: str) -> bool:
    """Is this type a string, a pattern or a stand-in?"""
    return type_[0] in '"^'


def is_pattern(type_: str) -> bool:
    return type_[0] == "^"


def is_quoted(label: Label) -> bool:
    """Is this a whole string? Unlike a type, an atom may merely begin with a quote."""
    return isinstance(label, str) and len(label) > 1 and label[0] == label[-1] == '"'


def text_of(literal: str) -> str:
    """The string or pattern that a literal stands for."""
    return literal if is_pattern(literal) else literal[1:-1]


def stand_in(slot: int) -> str:
    """A literal for the string in a slot. It unifies with no other string."""
    return f'"{slot}'


def filler_of(literal: str) -> str | int:
    """The text of a literal, or the slot of a stand-in."""
    return text_of(literal) if literal[-1] in '"$' else int(literal[1:])


def glb_name(supertypes: Iterable[str]) -> str:
    return "&".join(sorted(supertypes))


def is_glb(type_: str) -> bool:
    return "&" in type_ and not is_literal(type_)


def conjuncts(type_: str) -> list[str]:
    """The types that one writes to get this one: itself, unless it is a glb.

    >>> conjuncts(glb_name(["verb", "noun"])), conjuncts('"R&D"')
    (['noun', 'verb'], ['"R&D"'])
    """
    return type_.split("&") if is_glb(type_) else [type_]


def unnamed(kind: str, number: int = 0) -> str:
    """What a new type goes by until it is named."""
    return f"%{kind}-{number}"


def is_unnamed(type_: str) -> bool:
    return type_[0] == "%"

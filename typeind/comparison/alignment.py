"""Which entries and features of two grammars are the same ones."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from typeind.core import Entry, Grammar, feature_name

_Item = TypeVar("_Item", bound=Hashable)


@dataclass(frozen=True)
class Operand:
    """A grammar to compare."""

    grammar: Grammar
    is_induced: bool = False
    respelled: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The original of each respelled name, by its kind and the name in lower case."""

    def original(self, kind: str, name: str) -> str:
        return self.respelled.get((kind, name.lower()), name)


def pair_by_key(
    a: Iterable[tuple[_Item, Hashable]], b: Iterable[tuple[_Item, Hashable]], *, unique: bool
) -> dict[_Item, _Item]:
    """Pair items that have equal keys. Several pair up in order, unless they must be `unique`.

    >>> pair_by_key([("a", 1), ("b", 2), ("c", 2)], [("x", 2), ("y", 1)], unique=True)
    {'a': 'y'}
    """
    groups: dict[Hashable, tuple[list[_Item], list[_Item]]] = {}
    for side, items in enumerate((a, b)):
        for item, key in items:
            groups.setdefault(key, ([], []))[side].append(item)
    return {
        one: other
        for left, right in groups.values()
        if len(left) == len(right) and (len(left) == 1 or not unique)
        for one, other in zip(left, right, strict=True)
    }


def align_entries(a: Operand, b: Operand) -> list[tuple[Entry, Entry]]:
    """By the id before any respelling, then by the id, then by an expansion unlike any other."""
    keys: tuple[tuple[Callable[[Operand, Entry], Hashable], bool], ...] = (
        (lambda side, entry: side.original("id", entry.id), False),
        (lambda side, entry: side.original("id", entry.id).lower(), False),
        (lambda side, entry: entry.id.lower(), False),
        (lambda side, entry: (entry.strings or side is a, entry.shape), True),
    )
    left, right = a.grammar.lexicon.entries, b.grammar.lexicon.entries
    pairs: dict[int, int] = {}
    for key, unique in keys:
        taken = set(pairs.values())
        pairs |= pair_by_key(
            [(n, key(a, entry)) for n, entry in enumerate(left) if n not in pairs],
            [(n, key(b, entry)) for n, entry in enumerate(right) if n not in taken],
            unique=unique,
        )
    return [(left[one], right[other]) for one, other in sorted(pairs.items())]


def align_features(a: Operand, b: Operand) -> dict[str, str]:
    """The name in A of each feature of B: by name, by its role in lists, or by its declaration."""

    def role(side: Operand, feature: str) -> Hashable:
        own = side.grammar.settings
        roles = (own.first, own.rest, own.items, own.last)
        return roles.index(feature) if feature in roles else feature

    def declaration(side: Operand, feature: str) -> Hashable:
        system = side.grammar.system
        introducer = system.introducers[feature]
        return introducer, len(system.features_of(introducer)), system.appropriate[feature]

    keys: tuple[Callable[[Operand, str], Hashable], ...] = (
        lambda side, feature: feature_name(side.original("feature", feature)),
        role,
        declaration,
    )
    pairs: dict[str, str] = {}
    for key in keys:
        taken = set(pairs.values())
        pairs |= pair_by_key(
            [(f, key(b, f)) for f in b.grammar.system.introducers if f not in pairs],
            [(f, key(a, f)) for f in a.grammar.system.introducers if f not in taken],
            unique=True,
        )
    return pairs

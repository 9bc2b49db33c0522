"""Match types that have no entries: by what they say, where they stand and where they are used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

from typeind.comparison.pairing import Pairing
from typeind.comparison.side import Side
from typeind.comparison.statements import Statement
from typeind.core import is_literal

Profiles = dict[str, frozenset[Hashable]]

_LEAST_SIMILARITY = 0.5
_MOST_HOLDERS = 50
"""A trait that more types have is too common to propose a pair."""


def pair_identical(pairing: Pairing, *, unique: bool) -> None:
    """Each new pair tells its neighbours apart, so go on until nothing more is found."""
    while profiles := _profiles(pairing):
        if not pairing.add_by_key(lambda side, t: profiles[side].get(t), unique=unique):
            return


def pair_similar(pairing: Pairing) -> None:
    """The most similar first."""
    if not (profiles := _profiles(pairing)):
        return
    left, right = profiles[pairing.a], profiles[pairing.b]
    holders: dict[Hashable, list[str]] = {}
    for type_, traits in right.items():
        for trait in traits:
            holders.setdefault(trait, []).append(type_)
    candidates = []
    for one, traits in left.items():
        groups = (holders.get(trait, ()) for trait in traits)
        for other in {t for group in groups if len(group) <= _MOST_HOLDERS for t in group}:
            similarity = len(traits & right[other]) / len(traits | right[other])
            if similarity > _LEAST_SIMILARITY:
                candidates.append((-similarity, one, other))
    pairing.add((one, other) for _, one, other in sorted(candidates))


def _profiles(pairing: Pairing) -> dict[Side, Profiles]:
    """The traits of each free type without entries; nothing if either side has no such type."""
    free = {
        side: [type_ for type_ in pairing.free(side) if not side.extent(type_)]
        for side in (pairing.a, pairing.b)
    }
    if not all(free.values()):
        return {}
    return {side: _profiles_of(pairing, side, types) for side, types in free.items()}


def _profiles_of(pairing: Pairing, side: Side, types: list[str]) -> Profiles:
    traits: dict[str, Counter[Hashable]] = {type_: Counter() for type_ in types}
    for type_, own in traits.items():
        for path, value, persistence in side.said_by(type_):
            is_type = isinstance(value, str) and not is_literal(value)
            own[path, pairing.name_in_a(side, str(value)) if is_type else value, persistence] += 1
    for user, said in _users(pairing, side):
        for path, value, _ in said:
            if isinstance(value, str) and value in traits:
                traits[value]["used by", user, path] += 1
    return {type_: frozenset(own.items()) for type_, own in traits.items()}


def _users(pairing: Pairing, side: Side) -> Iterator[tuple[Hashable, list[Statement]]]:
    for type_ in side.hierarchy.parents:
        yield pairing.name_in_a(side, type_), side.said_by(type_)
    for name, rule in side.rules.items():
        yield ("rule", name), side.statements([rule.part])
    for positions, said in side.bodies:
        yield positions[0], said

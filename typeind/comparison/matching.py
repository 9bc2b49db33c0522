"""Find each type's counterpart, from the surest evidence to the weakest.

A type with entries is known by its extent, the set of entries below it. One without is known by
its profile: what it says, where it stands and where it is used. docs/diff.md lists the steps.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from operator import or_

from typeind.comparison.alignment import ComparedGrammar, StatedFact, pair_by_key
from typeind.comparison.findings import Regrouping
from typeind.core import grouped, is_literal, tracked
from typeind.fca import mask_of, members, transpose

_Profiles = dict[str, frozenset[Hashable]]
_LEAST_SIMILARITY = 0.5
"""Similar profiles share more than they do not. Chosen by judgement, not fitted."""
_MOST_HOLDERS = 50
"""A property that more types have proposes no pair. It bounds the effort; chosen by judgement."""
_WEIGHT_SCALE = 10**6
"""Weights are whole numbers, with which the matching is exact."""


class TypePairing:
    """The types of two grammars that have been found to correspond, one to one."""

    def __init__(self, a: ComparedGrammar, b: ComparedGrammar) -> None:
        self.a, self.b = a, b
        self.partners: dict[ComparedGrammar, dict[str, str]] = {a: {}, b: {}}

    def other(self, side: ComparedGrammar) -> ComparedGrammar:
        return self.b if side is self.a else self.a

    def add(self, pairs: Iterable[tuple[str, str]]) -> bool:
        """Take each pair whose types are both still free. Was there any?"""
        forward, backward = self.partners[self.a], self.partners[self.b]
        before = len(forward)
        for one, other in pairs:
            if one not in forward and other not in backward:
                forward[one], backward[other] = other, one
        return len(forward) > before

    def add_by_key(
        self, key: Callable[[ComparedGrammar, str], Hashable | None], *, unique: bool = True
    ) -> bool:
        """Pair free types that have equal keys, other than None."""
        left, right = (
            [(t, found) for t in self.free(side) if (found := key(side, t)) is not None]
            for side in (self.a, self.b)
        )
        return self.add(pair_by_key(left, right, unique=unique).items())

    def free(self, side: ComparedGrammar) -> list[str]:
        return [type_ for type_ in side.hierarchy.parents if type_ not in self.partners[side]]

    def namesakes(self) -> list[tuple[str, str]]:
        """The free types that are called the same."""
        in_b = {self.b.name(type_): type_ for type_ in self.free(self.b)}
        return [(t, in_b[self.a.name(t)]) for t in self.free(self.a) if self.a.name(t) in in_b]

    def name_in_a(self, side: ComparedGrammar, type_: str) -> str | None:
        """None for a free type."""
        partner = self.partners[side].get(type_)
        return type_ if partner and side is self.a else partner


def match_types(
    a: ComparedGrammar, b: ComparedGrammar, *, are_versions: bool
) -> tuple[TypePairing, list[Regrouping]]:
    """The pairs, and the splits and merges. Only in versions does a name count as evidence."""
    pairing = TypePairing(a, b)
    pairing.add(_built_in_types(a, b))
    pairing.add(
        (one, other) for one, other in pairing.namesakes() if 0 < a.extent(one) == b.extent(other)
    )
    if are_versions:
        pairing.add(pair for pair in pairing.namesakes() if _say_the_same(a, b, *pair))
    _pair_equal_extents(pairing, are_versions)
    if are_versions:
        _pair_identical(pairing, unique=True)
        pairing.add(pair for pair in pairing.namesakes() if _share_more_than_a_name(pairing, *pair))
        _pair_identical(pairing, unique=True)
        _pair_identical(pairing, unique=False)
        _pair_similar(pairing)
    taken: dict[ComparedGrammar, set[str]] = {a: set(), b: set()}
    regroupings = [found for side in (a, b) for found in _regroupings(pairing, side, taken)]
    left, right = (_unmatched_extents(pairing, side, taken[side]) for side in (a, b))
    pairing.add((left[one], right[other]) for one, other in best_matching(left, right).items())
    return pairing, regroupings


def best_matching(a: Iterable[int], b: Iterable[int]) -> dict[int, int]:
    """Pairs that share at least half of their union, with the greatest sum of such shares.

    >>> best_matching([0b0111, 0b1000], [0b0011, 0b1111])
    {7: 15}
    """
    left, right = sorted(a), sorted(b, key=lambda mask: (mask.bit_count(), mask))
    sizes = [mask.bit_count() for mask in right]
    holders = transpose(right, max([0, *left, *right]).bit_length())
    edges = []
    for one, mask in enumerate(tracked(left, "classes matched")):
        size = mask.bit_count()
        near = (1 << bisect_right(sizes, 2 * size)) - (1 << bisect_left(sizes, size / 2))
        # What has half of a set's members has one of any that are more than half.
        near &= reduce(or_, map(holders.__getitem__, members(mask)[: size // 2 + 1]), 0)
        for other in members(near):
            common = (mask & right[other]).bit_count()
            union = size + sizes[other] - common
            if 2 * common >= union:
                edges.append((one, ~other, _WEIGHT_SCALE * common // union))
    return {left[one]: right[~other] for other, one in sorted(map(sorted, _heaviest(edges)))}


def jaccard(a: int, b: int) -> float:
    return (a & b).bit_count() / (a | b).bit_count()


def _heaviest(edges: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    pairs = [(one, other) for one, other, _ in edges]
    if len({node for pair in pairs for node in pair}) == 2 * len(pairs):
        return pairs  # nothing competes
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from(edges)
    # The algorithm is cubic, and most components are a single edge.
    parts = (graph.subgraph(nodes).copy() for nodes in nx.connected_components(graph))
    return [pair for part in parts for pair in nx.max_weight_matching(part)]


def _built_in_types(a: ComparedGrammar, b: ComparedGrammar) -> Iterator[tuple[str, str]]:
    yield a.hierarchy.top, b.hierarchy.top
    for role in ("string", "list", "null", "diff_list"):
        one, other = (getattr(side.grammar.settings, role) for side in (a, b))
        if one in a.hierarchy.parents and other in b.hierarchy.parents:
            yield one, other


def _say_the_same(a: ComparedGrammar, b: ComparedGrammar, one: str, other: str) -> bool:
    """Types without entries need only constrain the same paths, as values may be renamed."""
    if a.extent(one) or b.extent(other):
        return a.stated_by(one) == b.stated_by(other)
    return a.paths_stated_by(one) == b.paths_stated_by(other)


def _share_more_than_a_name(pairing: TypePairing, one: str, other: str) -> bool:
    """Is there more in common than the name: an entry, a parent or a constrained path?"""
    a, b = pairing.a, pairing.b
    parents = {pairing.partners[b].get(parent, parent) for parent in b.hierarchy.parents[other]}
    return bool(
        a.extent(one) & b.extent(other)
        or parents.intersection(a.hierarchy.parents[one])
        or (a.paths_stated_by(one) & b.paths_stated_by(other)) - {()}
    )


def _pair_equal_extents(pairing: TypePairing, are_versions: bool) -> None:
    """Among types with one extent, those that say most alike go first, then the most specific."""
    a, b = pairing.a, pairing.b

    def properties(side: ComparedGrammar, type_: str) -> set[Hashable]:
        return {*side.stated_by(type_), *side.paths_stated_by(type_)} if are_versions else set()

    candidates = []
    for extent, types in a.types_with.items():
        for one in (type_ for type_ in types if type_ not in pairing.partners[a]):
            for other in b.types_with.get(extent, ()):
                ours, theirs = properties(a, one), properties(b, other)
                unlike = len(ours ^ theirs)
                # To have one entry, or all, says too little by itself.
                if extent not in a.classes and unlike > 2 * len(ours & theirs):
                    continue
                depths = -len(a.hierarchy.ancestors[one]), -len(b.hierarchy.ancestors[other])
                candidates.append((unlike, depths, one, other))
    pairing.add((one, other) for *_, one, other in sorted(candidates))


def _regroupings(
    pairing: TypePairing, side: ComparedGrammar, taken: dict[ComparedGrammar, set[str]]
) -> Iterator[Regrouping]:
    """The types of `side` whose entries are divided up among new types of the other side."""
    other = pairing.other(side)
    new = [t for t in pairing.free(other) if other.extent(t) and t not in taken[other]]
    new.sort(key=lambda t: (-other.extent(t).bit_count(), -len(other.hierarchy.ancestors[t]), t))
    extents = list(map(other.extent, new))
    # A part can only be inside a whole that has its last entry.
    by_last_entry = grouped(range(len(new)), lambda n: extents[n].bit_length() - 1)
    last_entries = mask_of(by_last_entry)
    for whole in sorted(side.extents, key=lambda t: (side.extent(t).bit_count(), t)):
        extent, partner = side.extent(whole), pairing.partners[side].get(whole)
        kept = other.extent(partner) if partner else 0
        if whole in taken[side] or kept & ~extent:
            continue
        if extent in other.types_with and any(map(side.extent, side.hierarchy.children[whole])):
            continue
        parts = [partner] if partner and 0 < kept < extent else []
        rest = extent ^ kept if parts else extent
        for n in sorted([n for last in members(rest & last_entries) for n in by_last_entry[last]]):
            if extent != extents[n] == extents[n] & rest and new[n] not in taken[other]:
                parts.append(new[n])
                rest ^= extents[n]
        if not rest:
            taken[side].add(whole)
            taken[other].update(parts)
            names = {side: (whole,), other: tuple(sorted(parts))}
            yield Regrouping(names[pairing.a], names[pairing.b], extent.bit_count())


def _unmatched_extents(
    pairing: TypePairing, side: ComparedGrammar, taken: set[str]
) -> dict[int, str]:
    """The most specific free type of each extent that the other side does not have."""
    known = pairing.other(side).types_with
    return {
        extent: type_
        for type_ in pairing.free(side)
        if (extent := side.extent(type_)) and extent not in known and type_ not in taken
    }


def _pair_identical(pairing: TypePairing, *, unique: bool) -> None:
    """Pair equal profiles. A new pair tells its neighbours apart, so go on until none is found."""
    while profiles := _profiles(pairing):
        if not pairing.add_by_key(lambda side, t: profiles[side].get(t), unique=unique):
            return


def _pair_similar(pairing: TypePairing) -> None:
    """Pair the types whose profiles are mostly the same, the most similar first."""
    if not (profiles := _profiles(pairing)):
        return
    left, right = profiles[pairing.a], profiles[pairing.b]
    holders: dict[Hashable, list[str]] = {}
    for type_, properties in right.items():
        for property_ in properties:
            holders.setdefault(property_, []).append(type_)
    candidates = []
    for one, properties in left.items():
        groups = (holders.get(property_, ()) for property_ in properties)
        for other in {t for group in groups if len(group) <= _MOST_HOLDERS for t in group}:
            similarity = len(properties & right[other]) / len(properties | right[other])
            if similarity > _LEAST_SIMILARITY:
                candidates.append((-similarity, one, other))
    pairing.add((one, other) for _, one, other in sorted(candidates))


def _profiles(pairing: TypePairing) -> dict[ComparedGrammar, _Profiles]:
    """The properties of each free type without entries; nothing if either side has no such type."""
    free = {
        side: [type_ for type_ in pairing.free(side) if not side.extent(type_)]
        for side in (pairing.a, pairing.b)
    }
    if not all(free.values()):
        return {}
    return {side: _profiles_of(pairing, side, types) for side, types in free.items()}


def _profiles_of(pairing: TypePairing, side: ComparedGrammar, types: list[str]) -> _Profiles:
    properties: dict[str, Counter[Hashable]] = {type_: Counter() for type_ in types}
    for type_, own in properties.items():
        for (path, value), persistence in side.stated_by(type_):
            is_type = isinstance(value, str) and not is_literal(value)
            own[path, pairing.name_in_a(side, str(value)) if is_type else value, persistence] += 1
    for user, stated in _users(pairing, side):
        for (path, value), _ in stated:
            if isinstance(value, str) and value in properties:
                properties[value]["used by", user, path] += 1
    return {type_: frozenset(own.items()) for type_, own in properties.items()}


def _users(
    pairing: TypePairing, side: ComparedGrammar
) -> Iterator[tuple[Hashable, list[StatedFact]]]:
    for type_ in side.hierarchy.parents:
        yield pairing.name_in_a(side, type_), side.stated_by(type_)
    for (name, _), rule in side.rules.items():
        yield ("rule", name), side.facts_in([rule.part])
    for positions, stated in side.bodies:
        yield positions[0], stated

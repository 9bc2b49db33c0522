"""Find each type's counterpart, from the surest evidence to the weakest."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Iterator

from typeind.comparison import evidence
from typeind.comparison.findings import Regrouping
from typeind.comparison.overlap import best_matching
from typeind.comparison.pairing import Pairing
from typeind.comparison.side import Side


def match_types(a: Side, b: Side, *, are_versions: bool) -> tuple[Pairing, list[Regrouping]]:
    """The pairs, and the splits and merges. Only in versions does a name count as evidence."""
    pairing = Pairing(a, b)
    pairing.add(_built_in_types(a, b))
    pairing.add(
        (one, other) for one, other in pairing.namesakes() if 0 < a.extent(one) == b.extent(other)
    )
    if are_versions:
        pairing.add(pair for pair in pairing.namesakes() if _have_one_outline(a, b, *pair))
    _pair_equal_extents(pairing, are_versions)
    if are_versions:
        evidence.pair_identical(pairing, unique=True)
        pairing.add(pair for pair in pairing.namesakes() if _are_akin(pairing, *pair))
        evidence.pair_identical(pairing, unique=True)
        evidence.pair_identical(pairing, unique=False)
        evidence.pair_similar(pairing)
    taken: dict[Side, set[str]] = {a: set(), b: set()}
    regroupings = [found for side in (a, b) for found in _divisions(pairing, side, taken)]
    left, right = (_unmatched_extents(pairing, side, taken[side]) for side in (a, b))
    pairing.add((left[one], right[other]) for one, other in best_matching(left, right).items())
    return pairing, regroupings


def _built_in_types(a: Side, b: Side) -> Iterator[tuple[str, str]]:
    yield a.hierarchy.top, b.hierarchy.top
    for role in ("string", "list", "null", "diff_list"):
        one, other = (getattr(side.grammar.settings, role) for side in (a, b))
        if one in a.hierarchy.parents and other in b.hierarchy.parents:
            yield one, other


def _have_one_outline(a: Side, b: Side, one: str, other: str) -> bool:
    """Types with entries must say the same; others, whose values may be renamed, at one place."""
    if a.extent(one) or b.extent(other):
        return a.said_by(one) == b.said_by(other)
    return {said.path for said in a.said_by(one)} == {said.path for said in b.said_by(other)}


def _are_akin(pairing: Pairing, one: str, other: str) -> bool:
    """Is there more in common than the name: an entry, a parent or a constrained path?"""
    a, b = pairing.a, pairing.b
    parents = {pairing.partners[b].get(parent, parent) for parent in b.hierarchy.parents[other]}
    paths = {said.path for said in b.said_by(other) if said.path}
    return bool(
        a.extent(one) & b.extent(other)
        or parents.intersection(a.hierarchy.parents[one])
        or paths.intersection(said.path for said in a.said_by(one))
    )


def _pair_equal_extents(pairing: Pairing, are_versions: bool) -> None:
    """Among types with one extent, those that say most alike go first, then the most specific."""
    a, b = pairing.a, pairing.b

    def traits(side: Side, type_: str) -> set[Hashable]:
        said = side.said_by(type_) if are_versions else []
        return {*said, *(statement.path for statement in said)}

    candidates = []
    for extent, types in a.types_with.items():
        for one in (type_ for type_ in types if type_ not in pairing.partners[a]):
            for other in b.types_with.get(extent, ()):
                ours, theirs = traits(a, one), traits(b, other)
                unlike = len(ours ^ theirs)
                # To have one entry, or all, says too little by itself.
                if extent not in a.classes and unlike > 2 * len(ours & theirs):
                    continue
                depths = -len(a.hierarchy.ancestors[one]), -len(b.hierarchy.ancestors[other])
                candidates.append((unlike, depths, one, other))
    pairing.add((one, other) for *_, one, other in sorted(candidates))


def _divisions(pairing: Pairing, side: Side, taken: dict[Side, set[str]]) -> Iterator[Regrouping]:
    """The types of `side` whose entries are divided up among new types of the other side."""
    other = pairing.other(side)
    new = [t for t in pairing.free(other) if other.extent(t) and t not in taken[other]]
    new.sort(key=lambda t: (-other.extent(t).bit_count(), -len(other.hierarchy.ancestors[t]), t))
    extents = list(map(other.extent, new))
    with_subtypes = {parent for t in side.extents for parent in side.hierarchy.parents[t]}
    for whole in sorted(side.extents, key=lambda t: (side.extent(t).bit_count(), t)):
        extent, partner = side.extent(whole), pairing.partners[side].get(whole)
        kept = other.extent(partner) if partner else 0
        if whole in taken[side] or kept & ~extent:
            continue
        if extent in other.types_with and whole in with_subtypes:
            continue
        parts = [partner] if partner and 0 < kept < extent else []
        rest = extent ^ kept if parts else extent
        first = bisect_right(extents, -extent.bit_count(), key=lambda part: -part.bit_count())
        for type_, part in zip(new[first:], extents[first:], strict=True):
            if part & rest == part and type_ not in taken[other]:
                parts.append(type_)
                rest ^= part
        if not rest:
            taken[side].add(whole)
            taken[other].update(parts)
            names = {side: (whole,), other: tuple(sorted(parts))}
            yield Regrouping(names[pairing.a], names[pairing.b], extent.bit_count())


def _unmatched_extents(pairing: Pairing, side: Side, taken: set[str]) -> dict[int, str]:
    """The most specific free type of each extent that the other side does not have."""
    known = pairing.other(side).types_with
    return {
        extent: type_
        for type_ in pairing.free(side)
        if (extent := side.extent(type_)) and extent not in known and type_ not in taken
    }

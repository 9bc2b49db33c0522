"""Compare a grammar with its reloaded copy, without trust in how the copy was made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from typeind.core import Definition, Grammar, Hierarchy, are_alike, find_glbs
from typeind.maintenance.revisions import narrowable_types


def differences(old: Grammar, new: Grammar) -> Iterator[str]:
    """How the copy differs in meaning. Each stage relies on those before, so take the first."""
    yield from (problem.message for problem in new.errors)
    yield from _of_hierarchies(old.hierarchy, new.hierarchy)
    before, after = old.system, new.system
    if (before.introducers, before.appropriate) != (after.introducers, after.appropriate):
        yield "a feature is introduced differently"
    for name in old.hierarchy.parents:
        if not are_alike(before.constraints[name], after.constraints[name]):
            yield f"the type '{name}' expands differently"
    narrowable = narrowable_types(old)
    yield from _of_instances(old, new, old.written.entries, new.written.entries, narrowable)
    for status, instances in old.written.instances.items():
        yield from _of_instances(
            old, new, instances, new.written.instances.get(status, {}), narrowable
        )
    if before.with_defaults != after.with_defaults:
        yield "other types have defaults"
    if before.with_defaults or any(own and own.own_defaults for own in old.instances):
        for one, other in zip(old.lexicon.entries, new.lexicon.entries, strict=True):
            below_root = [(e.shape.labels[1:], e.shape.arcs, e.strings) for e in (one, other)]
            if below_root[0] != below_root[1]:
                yield f"the defaults of '{one.id}' come out differently"


def _of_hierarchies(old: Hierarchy, new: Hierarchy) -> Iterator[str]:
    """Old types unify as before if they keep their order and no glb gains or loses a supertype."""
    for name in old.parents:
        if name not in new.parents or new.ancestors[name] & old.rank.keys() != old.ancestors[name]:
            yield f"the type '{name}' has other supertypes"
    for name in new.parents:
        if name not in old.parents:
            above = new.ancestors[name] & old.rank.keys()
            meet = old.glb(*old.most_specific(above))
            if meet is None or old.ancestors[meet] != above:
                yield f"the new type '{name}' changes how its supertypes unify"
    for glb in sorted(find_glbs(old) or ()) if new.parents != old.parents else ():
        subtypes = old.greatest_junctions(glb)
        if _nearest_above(old, subtypes) != _nearest_above(new, subtypes):
            yield f"the glb above {', '.join(subtypes)} has other supertypes"


def _nearest_above(hierarchy: Hierarchy, types: list[str]) -> set[str]:
    above = hierarchy.common_ancestors(types)
    return set(hierarchy.most_specific(above))


def _of_instances(
    old: Grammar,
    new: Grammar,
    before: Mapping[str, Definition],
    after: Mapping[str, Definition],
    narrowable: set[str],
) -> Iterator[str]:
    if list(before) != list(after):
        yield "the entries or rules are not the same"
    compared = set()
    for one, other in zip(before.values(), after.values(), strict=True):
        if one.strings != other.strings:
            yield f"'{one.name}' has other strings"
        pair = old.instance_of(one), new.instance_of(other)
        if pair[0] is None or pair[1] is None:
            yield f"'{one.name}' does not expand"
        elif pair not in compared:
            compared.add(pair)
            was, now = pair[0].workspace, pair[1].workspace
            types = new.hierarchy.ancestors[now.types[0]] & old.hierarchy.rank.keys()
            if types != old.hierarchy.ancestors[was.types[0]] or not are_alike(was, now):
                yield f"'{one.name}' expands differently"
            if now.types[0] != was.types[0] and was.types[0] in narrowable:
                yield f"'{one.name}' no longer unifies with the subtypes of '{was.types[0]}'"

"""Compare a grammar with its reloaded copy, without trust in how the copy was made."""

from __future__ import annotations

from collections.abc import Iterator, Set
from functools import cache

from typeind.core import Grammar, Structure, are_alike
from typeind.induction.keeping.kept_types import narrowing_types, types_of_rules


def differences(old: Grammar, new: Grammar, *, forgotten: Set[str]) -> Iterator[str]:
    """How the copy could parse differently. Each stage relies on those before: take the first."""
    yield from (problem.message for problem in new.errors)
    kept = {type_ for type_ in old.hierarchy if type_ not in forgotten}
    for name in filter(kept.__contains__, old.hierarchy):
        if new.hierarchy.ancestors.get(name) != old.hierarchy.ancestors[name]:
            yield f"the type '{name}' is missing or has other supertypes"
    for one, other, change in ((old, new, "no longer"), (new, old, "now")):
        for name in (type_ for type_ in one.hierarchy if type_ not in kept):
            above = one.hierarchy.most_specific(one.hierarchy.ancestors[name] & kept)
            if other.hierarchy.glb(*above) is None:
                yield f"the types {', '.join(above)} {change} unify"
    for name in filter(kept.__contains__, old.hierarchy):
        if not are_alike(old.system.constraints[name], new.system.constraints[name]):
            yield f"the type '{name}' expands differently"
    yield from _of_rules(old, new, kept)
    yield from _of_entries(old, new, kept)


def _of_rules(old: Grammar, new: Grammar, kept: Set[str]) -> Iterator[str]:
    if [rule.name for rule in old.written.rules] != [rule.name for rule in new.written.rules]:
        yield "the rules are not the same"
    for one, other in zip(old.written.rules, new.written.rules, strict=True):
        was, now = old.instantiate(one.part).workspace, new.instantiate(other.part).workspace
        if was.types[0] != now.types[0] or not are_alike(was, now):
            yield f"'{one.name}' expands differently"
    for type_ in sorted(types_of_rules(old)):
        if narrowing_types(old, type_, kept) != narrowing_types(new, type_, kept):
            yield f"the rules of type '{type_}' unify with other types"


def _of_entries(old: Grammar, new: Grammar, kept: Set[str]) -> Iterator[str]:
    @cache
    def unifications(grammar: Grammar, type_: str) -> tuple[object, ...]:
        meets = {
            t: grammar.hierarchy.meets[type_, t] for t in narrowing_types(grammar, type_, kept)
        }
        return grammar.hierarchy.ancestors[type_] & kept, meets

    @cache
    def difference(was: Structure, now: Structure) -> str:
        if (was.labels[1:], was.arcs) != (now.labels[1:], now.arcs):
            return "expands differently"
        is_same = unifications(old, str(was.labels[0])) == unifications(new, str(now.labels[0]))
        return "" if is_same else "unifies with other types"

    if [entry.id for entry in old.entries] != [entry.id for entry in new.entries]:
        yield "the entries are not the same"
    for one, other in zip(old.entries, new.entries, strict=True):
        if found := difference(one.shape, other.shape):
            yield f"'{one.id}' {found}"
        if one.strings != other.strings:
            yield f"'{one.id}' has other strings"

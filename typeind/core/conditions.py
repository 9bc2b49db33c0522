"""The LKB's conditions on a type hierarchy, each cause of an error reported once.

Every name is defined, every type has parents, none of them is redundant or makes a cycle, and each
feature is introduced by one type.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, permutations

from typeind.core.definitions import Definition, WrittenGrammar
from typeind.core.description import Default, Description, Slot
from typeind.core.hierarchy import Hierarchy, parents_first
from typeind.core.hints import did_you_mean, path_between
from typeind.core.labels import dotted, is_literal
from typeind.core.unification import TypeSystem
from typeind.errors import Problem

_MOST_SUGGESTIONS = 20
"""Each hint takes a search, and one lost file can leave hundreds undefined. By judgement."""


class Conditions:
    """Builds the `system` of a written grammar; what is at fault is marked as broken in it."""

    def __init__(self, written: WrittenGrammar, problems: list[Problem]) -> None:
        self._written = written
        self._problems = problems
        self._broken = {
            name for name, parts in written.types.items() if any(p.is_malformed for p in parts)
        }
        self._misplaced: set[str] = set()  # types that may have lost a parent
        self._reported: set[tuple[str, str]] = set()
        self._doubtful_features: set[str] = set()
        self._hierarchy = Hierarchy(self._ordered(self._parents()), written.settings.string)
        self._broken |= self._misplaced
        self._check_redundancy()
        self._parts = {name: [d.part for d in parts] for name, parts in written.types.items()}
        self._parts.pop(written.settings.top, None)
        self._introducers = self._introduce()
        for name, parts in written.types.items():
            for part in parts:
                if not self.has_known_names(part):
                    self._broken.add(name)
        self.system = TypeSystem(self._hierarchy, self._introducers, self._parts)
        self.system.broken |= self._broken

    def may_unify(self, types: tuple[str, str]) -> bool:
        """Might the types have a common subtype, once each type has the parents it should have?"""
        if any(map(is_literal, types)):
            string = self._written.settings.string
            return not all(map(is_literal, types)) and any(
                string in above for above in self._doubtful_ancestors
            )
        ancestors = [self._hierarchy.ancestors[type_] for type_ in types]
        return any(own <= above for own in ancestors for above in self._doubtful_ancestors)

    @cached_property
    def _doubtful_ancestors(self) -> list[frozenset[str]]:
        every = map(self._hierarchy.ancestors.__getitem__, self._hierarchy.parents)
        return [above for above in every if not above.isdisjoint(self._misplaced)]

    def has_known_names(self, definition: Definition) -> bool:
        """Are all its types and features defined? Reports each name where it first occurs."""
        known = True
        types, features = self._hierarchy.parents, self._introducers
        stack = [definition.description]
        while stack:
            for term in stack.pop():
                if isinstance(term, tuple):
                    stack.append(term[1])
                    if term[0] not in features or term[0] in self._doubtful_features:
                        known = False
                        self._report_unknown("feature", term[0], definition)
                elif isinstance(term, str):
                    if term not in types:
                        known = False
                        self._report_unknown("type", term, definition)
                elif isinstance(term, Default):
                    stack.append(term.description)
                elif isinstance(term, Slot) and self._written.settings.string not in types:
                    known = False
                    self._report_unknown("type", self._written.settings.string, definition)
        return known

    def _report_unknown(self, kind: str, name: str, definition: Definition) -> None:
        is_explained = (
            self._written.lacks_types
            or name.lower() in self._written.garbled
            or (kind == "feature" and name in self._doubtful_features)
        )
        if not is_explained and (kind, name) not in self._reported:
            self._reported.add((kind, name))
            message = f"'{definition.name}' {self._complaint(kind, name, definition)}"
            self._problems.append(Problem(message, definition.place_of(name)))

    def _complaint(self, kind: str, name: str, definition: Definition) -> str:
        if kind == "feature":
            complaint = f"uses the feature {name}, which no type introduces"
        elif name in self._written.entries:
            return f"uses '{name}' as a type, but that is an entry"
        else:
            complaint = f"uses the type '{name}', which is not defined"
        if len(self._reported) > _MOST_SUGGESTIONS:
            return complaint
        known: Iterable[str] = self._introducers
        if kind == "type":
            # Neither a type nor one of its subtypes can stand in its definition.
            own, above = definition.name.lower(), self._hierarchy.ancestors
            known = [type_ for type_ in self._hierarchy.parents if own not in above[type_]]
        return complaint + did_you_mean(name, known, 0.8)

    def _parents(self) -> dict[str, list[str]]:
        top, types = self._written.settings.top, self._written.types
        parents: dict[str, list[str]] = {top: []}
        for name, parts in types.items():
            named = dict.fromkeys(parent for part in parts for parent in part.parents)
            if name == top:
                self._error(f"'{top}' is the top type and cannot be defined", parts[0])
                continue
            if not parts[0].parents and name not in self._broken:
                self._error(f"the type '{name}' has no parent", parts[0])
            parents[name] = [parent for parent in named if parent in types or parent == top]
            is_whole = parts[0].parents and not any(part.lacks_parents for part in parts)
            if not is_whole or len(parents[name]) < len(named):
                self._misplaced.add(name)
            parents[name] = parents[name] or [top]
        return parents

    def _ordered(self, parents: dict[str, list[str]]) -> dict[str, list[str]]:
        """Parents first. Each cycle is reported and cut."""
        while len(ordered := parents_first(parents)) < len(parents):
            trail: dict[str, None] = {}
            name = next(name for name in parents if name not in ordered)
            while name not in trail:
                trail[name] = None
                name = next(parent for parent in parents[name] if parent not in ordered)
            cycle = [*list(trail)[list(trail).index(name) :], name]
            self._error(
                f"the hierarchy is cyclic: {' < '.join(cycle)}", self._written.types[name][0]
            )
            self._misplaced.update(cycle)
            parents[name] = [p for p in parents[name] if p != cycle[1]] or [next(iter(parents))]
        return ordered

    def _check_redundancy(self) -> None:
        hierarchy = self._hierarchy
        for name in hierarchy.junctions:
            parents = hierarchy.parents[name]
            for parent in parents:
                nearer = [p for p in parents if p != parent and parent in hierarchy.ancestors[p]]
                if nearer and name not in self._broken:
                    parts = self._written.types[name]
                    part = next(p for p in reversed(parts) if {parent, nearer[0]} & {*p.parents})
                    message = (
                        f"redundancy in '{name}': its parent '{parent}' is also an ancestor of "
                        f"its parent '{nearer[0]}'"
                    )
                    if self._written.engine == "ace":
                        message += ", which the LKB refuses"
                        self._problems.append(Problem(message, part.place, "warning"))
                    else:
                        self._error(message, part)

    def _introduce(self) -> dict[str, str]:
        hierarchy = self._hierarchy
        holders: dict[str, list[str]] = {}
        for name in hierarchy.parents:
            parts = self._written.types.get(name, ()) if name != hierarchy.top else ()
            for feature in _top_features(part.description for part in parts):
                found = holders.setdefault(feature, [])
                if hierarchy.ancestors[name].isdisjoint(found):
                    found.append(name)
        introducers = {feature: found[0] for feature, found in holders.items()}
        for feature, found in holders.items():
            sound = [name for name in found if self._broken.isdisjoint(hierarchy.ancestors[name])]
            if len(sound) > 1 and not self._written.lacks_types:
                mistaken = self._report_introducers(feature, sound, introducers)
                self._broken |= mistaken
                sound = [name for name in sound if name not in mistaken]
            # A type that has lost its parent only seems to introduce what it restates.
            introducers[feature], *rivals = sound or found
            if rivals:
                self._doubtful_features.add(feature)
        return introducers

    def _report_introducers(
        self, feature: str, types: list[str], others: dict[str, str]
    ) -> set[str]:
        """Often one of the types has only left out the start of a path. That one is returned."""
        written = self._written.types
        types = sorted(types, key=list(written).index)
        culprit, advice = types[1], "give them a common supertype that has it"
        path = None
        for start, goal in islice(permutations(reversed(types), 2), _MOST_SUGGESTIONS):
            if path := path_between(start, goal, self._hierarchy, others, self._parts):
                culprit, advice = start, f"in '{start}', did you mean {dotted((*path, feature))}?"
                break
        listed = ", ".join(f"'{name}'" for name in types)
        self._error(
            f"the feature {feature} is introduced at multiple types: {listed}; {advice}",
            next(part for part in written[culprit] if feature in _top_features([part.description])),
        )
        return {culprit} if path else set()

    def _error(self, message: str, definition: Definition) -> None:
        self._problems.append(Problem(message, definition.place))


def _top_features(descriptions: Iterable[Description]) -> dict[str, None]:
    terms = (term for description in descriptions for term in description)
    return dict.fromkeys(term[0] for term in terms if isinstance(term, tuple))

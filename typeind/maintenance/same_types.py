"""The check for types that expand alike."""

from __future__ import annotations

import re
from collections.abc import Iterator

from typeind.core import TypeSystem, Workspace, are_alike, mothers_first
from typeind.maintenance.findings import Finding, GrammarIndex, advice_if, finding, quoted

_NUMBER = re.compile(r"\d+")
_LARGE_TWINS = 5
"""The statements that make a finding advice. Chosen by reading those on a dozen grammars."""


def same_types(index: GrammarIndex) -> Iterator[Finding]:
    """Types that expand alike."""
    system = index.grammar.system
    numbers = _StructureNumbers(system)
    groups: dict[object, list[list[str]]] = {}
    for name in index.types:
        has_content = system.features_of(name) and name not in index.inflection.types
        if has_content and (key := _twin_key(index, name)) is not None:
            constraint = system.constraints[name]
            defaults = index.hierarchy.ancestors[name] & system.with_defaults
            classes = groups.setdefault((key, defaults, numbers.below_root(constraint)), [])
            alike = (own for own in classes if are_alike(system.constraints[own[0]], constraint))
            if (found := next(alike, None)) is None:
                classes.append([name])
            elif index.hierarchy.ancestors[name].isdisjoint(found):
                found.append(name)
    for original, *copies in (own for classes in groups.values() for own in classes):
        if copies:
            names = list(map(index.spelled, (original, *copies)))
            fix = f"use '{names[0]}' in place of {quoted(names[1:])}"
            if len({_NUMBER.sub("", name) for name in names}) > 1 or names[0][0].isdigit():
                fix = f"add the constraint that is meant to tell them apart, or {fix}"
            if not index.values.isdisjoint((original, *copies)):
                fix = "constraints tell them apart, so move what they say to a common supertype"
            weight = sum(map(index.size, copies))
            message = f"{quoted(names)} expand alike"
            related = [name for name in names if name != names[1]]
            definition, parents = index.types[copies[0]][0], index.hierarchy.parents
            are_leaves = not any(index.children[own] for own in (original, *copies))
            # Under other parents, or with nothing to say, a type is there to classify.
            level = advice_if(
                all({*parents[copy]} == {*parents[original]} for copy in copies)
                and index.size(original) > len(parents[original])
                and index.values.isdisjoint((original, *copies))
                and (are_leaves if index.is_generated(definition) else weight >= _LARGE_TWINS)
            )
            cause = " ".join(sorted(parents[original]))
            yield finding(
                "same-type", definition, message, fix, weight, related, level=level, cause=cause
            )


def _twin_key(index: GrammarIndex, name: str) -> tuple[str, ...] | None:
    """What a type must share with its twin, or None if it is only there to differ from others.

    Values such as `nom` and `acc`, and the classes that rules select, expand alike on purpose.
    """
    parents = index.hierarchy.parents[name]
    has_statements = index.size(name) > len(parents)
    if has_statements and name not in index.values:
        # A rule may ask for a supertype that adds no constraint; twins must agree in those.
        return tuple(sorted(index.hierarchy.ancestors[name] & index.values))
    if name in index.values or index.children[name]:
        return ("", *sorted(parents)) if has_statements else None
    return ("", *sorted(parents))


class _StructureNumbers:
    """Numbers that are equal for structures with the same types at the same paths."""

    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self._numbers: dict[object, int] = {}
        self._of_types: dict[str, int] = {}

    def below_root(self, workspace: Workspace) -> int:
        # Daughters come first, so that a long list costs no recursion.
        arcs: list[dict[str, int]] = [{} for _ in workspace.types]
        for node, feature, value in workspace.open_arcs():
            if workspace.arcs[value]:
                arcs[node][feature] = value
        seen: dict[int, int] = {}
        for node in mothers_first(arcs)[:0:-1]:
            self._of_node(workspace, node, seen)
        return self._below(workspace, 0, seen)

    def _below(self, workspace: Workspace, node: int, seen: dict[int, int]) -> int:
        system, arcs = self._system, workspace.arcs[node] or {}
        features = system.features_of(workspace.types[node])
        values = [
            self._of_node(workspace, workspace.find(arcs[feature]), seen)
            if feature in arcs
            else self._of_type(system.appropriate[feature])
            for feature in features
        ]
        return self._numbers.setdefault((features, *values), len(self._numbers))

    def _of_node(self, workspace: Workspace, node: int, seen: dict[int, int]) -> int:
        if workspace.arcs[node] is None:
            return self._of_type(workspace.types[node])
        if node not in seen:
            key = workspace.types[node], self._below(workspace, node, seen)
            seen[node] = self._numbers.setdefault(key, len(self._numbers))
        return seen[node]

    def _of_type(self, name: str) -> int:
        if name not in self._of_types:
            key = name, self.below_root(self._system.constraints[name])
            self._of_types[name] = self._numbers.setdefault(key, len(self._numbers))
        return self._of_types[name]

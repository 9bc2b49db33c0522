"""Types and entries that expand alike."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import (
    Definition,
    Structure,
    TypeSystem,
    Workspace,
    are_alike,
    count_statements,
    mothers_first,
)
from typeind.maintenance.linting.findings import Finding, finding, quoted
from typeind.maintenance.linting.survey import Survey


def duplicate_entries(survey: Survey) -> Iterator[Finding]:
    grammar = survey.grammar
    first: dict[tuple[Structure, tuple[str, ...]], Definition] = {}
    for definition, entry in zip(
        grammar.written.entries.values(), grammar.lexicon.entries, strict=True
    ):
        original = first.setdefault((entry.shape, entry.strings), definition)
        if original is not definition:
            message = f"'{definition.name}' expands exactly like '{original.name}'"
            message += f" (line {original.place.line})" * (original.source is definition.source)
            fix = "delete it; each sentence with this word is analysed twice"
            weight = count_statements(definition.description)
            yield finding("duplicate-entry", definition, message, fix, weight, [original.name])


def same_types(survey: Survey) -> Iterator[Finding]:
    system = survey.grammar.system
    digests = _Digests(system)
    groups: dict[object, list[list[str]]] = {}
    for name in survey.types:
        if system.features_of(name) and (kin := _kin(survey, name)) is not None:
            constraint = system.constraints[name]
            defaults = survey.hierarchy.ancestors[name] & system.with_defaults
            classes = groups.setdefault((kin, defaults, digests.below_root(constraint)), [])
            alike = (own for own in classes if are_alike(system.constraints[own[0]], constraint))
            if (found := next(alike, None)) is None:
                classes.append([name])
            elif survey.hierarchy.ancestors[name].isdisjoint(found):
                found.append(name)
    for original, *copies in (own for classes in groups.values() for own in classes):
        if copies:
            names = list(map(survey.spelled, (original, *copies)))
            fix = (
                f"unless a constraint is missing, use '{names[0]}' in place of {quoted(names[1:])}"
            )
            if not survey.values.isdisjoint((original, *copies)):
                fix = "constraints tell them apart, so move what they say to a common supertype"
            weight = sum(map(survey.size, copies))
            message = f"{quoted(names)} expand alike"
            related = [name for name in names if name != names[1]]
            yield finding("same-type", survey.types[copies[0]][0], message, fix, weight, related)


def _kin(survey: Survey, name: str) -> tuple[str, ...] | None:
    """What a type must share with its twin, or None if being itself is all that it is for.

    Values such as `nom` and `acc`, and the classes that rules select, expand alike on purpose.
    """
    parents = survey.hierarchy.parents[name]
    has_statements = survey.size(name) > len(parents)
    if has_statements and name not in survey.values:
        # A rule may ask for a supertype that adds no constraint; twins must agree in those.
        return tuple(sorted(survey.hierarchy.ancestors[name] & survey.values))
    if name in survey.values or survey.children[name]:
        return ("", *sorted(parents)) if has_statements else None
    return ("", *sorted(parents))


class _Digests:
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

"""Entries that say by themselves what a subtype of their type says."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Workspace, WorkspaceError, are_alike, holds
from typeind.maintenance.linting.findings import Finding, finding
from typeind.maintenance.linting.survey import Survey
from typeind.maintenance.refactoring.drafts import Draft, Role


def spelled_out(survey: Survey) -> Iterator[Finding]:
    for draft in survey.drafts:
        if draft.role is Role.ENTRY and draft.parents and draft.facts:
            choices = [(_saving(draft, narrowed), name) for name, narrowed in _fits(survey, draft)]
            saving, name = max(choices, key=lambda choice: choice[0], default=(0, ""))
            name = survey.spelled(name)
            for definition in draft.definitions if saving > 0 else ():
                message = f"'{definition.name}' spells out what '{name}' says"
                fix = (
                    f"give it the type '{name}', and delete {saving} statement{'s' * (saving > 1)}"
                )
                yield finding("spelled-out", definition, message, fix, saving, [name])


def _fits(survey: Survey, draft: Draft) -> Iterator[tuple[str, Workspace]]:
    """The subtypes that would add nothing to the entry, general ones first, with constraints."""
    system, hierarchy = survey.grammar.system, survey.hierarchy
    whole, _ = system.instantiate(draft.definitions[0].part)
    # Entries with this body differ in their strings, so no type's string counts as said.
    stated = draft.given_with(draft.facts)
    type_, defaults = whole.types[0], hierarchy.ancestors[whole.types[0]] & system.with_defaults
    waiting = list(survey.children.get(type_, ()))
    for name in waiting:
        is_plausible = (
            system.features_of(name) == system.features_of(type_)
            and hierarchy.ancestors[name] & system.with_defaults == defaults
            and all(holds(stated, fact) for fact in survey.own_facts[name])
        )
        if is_plausible and _adds_nothing(stated, name):
            waiting += [child for child in survey.children[name] if child not in waiting]
            yield name, system.constraints[name]


def _adds_nothing(entry: Workspace, name: str) -> bool:
    narrowed = entry.copy()
    try:
        narrowed.constrain(0, name)
    except WorkspaceError:
        return False
    return are_alike(entry, narrowed)


def _saving(draft: Draft, constraint: Workspace) -> int:
    constraint = constraint.copy()
    return draft.saved_by([fact for fact in draft.facts if holds(constraint, fact)])

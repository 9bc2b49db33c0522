"""Constraints that everything directly below a type repeats."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import holds
from typeind.maintenance.linting.findings import Finding, finding, listed
from typeind.maintenance.linting.survey import Survey
from typeind.maintenance.refactoring.drafts import Draft, Role
from typeind.maintenance.refactoring.stating import define

_LONGEST_AVM = 120


def repeated(survey: Survey) -> Iterator[Finding]:
    system = survey.grammar.system
    users: dict[str, list[Draft]] = {}
    for draft in survey.drafts:
        for parent in draft.parents:
            users.setdefault(parent, []).append(draft)
    for name, (definition, *_) in survey.types.items():
        drafts = users.get(name, [])
        names = [user.name for draft in drafts for user in draft.definitions]
        # Rules that take their own type as a daughter's say nothing of that type in general.
        has_rules = any(draft.role is Role.INSTANCE for draft in drafts)
        if len(names) < 2 or (has_rules and name in survey.values):
            continue
        said = [survey.own_facts[d.name] if d.role is Role.TYPE else d.facts for d in drafts]
        shared = set(said[0]).intersection(*said[1:])
        constraint, features = system.constraints[name].copy(), system.features_of(name)
        facts = [
            fact
            for fact in dict.fromkeys(said[0])
            if fact in shared
            and all(path[0] in features for path in fact.paths)
            and fact.value != survey.hierarchy.top
            and not holds(constraint, fact)
        ]
        saved = sum(draft.saved_by(facts) * len(draft.definitions) for draft in drafts if facts)
        if saved > len(facts):
            every = "both" if len(names) == 2 else f"all {len(names):,}"
            message = f"{every} {_kinds(drafts)} of '{definition.name}' state "
            moved = define(name, [], facts, survey.grammar.settings).source.text.partition(":=")[2]
            moved = " ".join(moved.split()).rstrip(".")
            what = moved if len(moved) <= _LONGEST_AVM else "all that they share"
            fix = f"move {what} to '{definition.name}'"
            fix += "; that also narrows it where it is a value" * (name in survey.values)
            weight = saved - len(facts)
            yield finding("repeated", definition, message + listed(facts, 2), fix, weight, names)


def _kinds(drafts: list[Draft]) -> str:
    words = {Role.ENTRY: "entries", Role.INSTANCE: "instances"}
    return listed(sorted({words.get(draft.role, "subtypes") for draft in drafts}))

"""Types that could be deleted, all together, without any effect on the others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import astuple

from typeind.core import is_glb, terms_of
from typeind.maintenance.linting.findings import Finding, finding, quoted
from typeind.maintenance.linting.survey import Survey
from typeind.maintenance.refactoring.usage import definitions_of


def unused_types(survey: Survey) -> Iterator[Finding]:
    hierarchy, needed = survey.hierarchy, _needed(survey)
    below: dict[str, list[str]] = {}
    for name in survey.types:
        if name not in needed:
            for above in hierarchy.ancestors[name] - needed:
                below.setdefault(above, []).append(name)
    for name in survey.types:
        if name in below and needed.issuperset(hierarchy.parents[name]):
            others = [survey.spelled(other) for other in below[name] if other != name]
            message = f"nothing uses '{survey.spelled(name)}'"
            if others:
                message += f" or its subtype{'s' * (len(others) > 1)} {quoted(others)}"
            fix = f"delete {'them' if others else 'it'}, unless words or rules are to come"
            weight = sum(map(survey.size, below[name]))
            yield finding("unused-type", survey.types[name][0], message, fix, weight, others)


def _needed(survey: Survey) -> set[str]:
    hierarchy, system = survey.hierarchy, survey.grammar.system
    # Only these and their meets can be the type of a node.
    labels = {*astuple(survey.grammar.settings), *survey.words_elsewhere()} & {*hierarchy.parents}
    labels |= survey.values
    own = {id(part) for parts in survey.types.values() for part in parts}
    bodies = {id(d.description): d for d in definitions_of(survey.grammar) if id(d) not in own}
    labels.update(parent for instance in bodies.values() for parent in instance.parents)
    for definition in (*bodies.values(), *(p for parts in survey.types.values() for p in parts)):
        features = (term[0] for term in terms_of(definition.description) if isinstance(term, tuple))
        itself = definition.name.lower() if id(definition) in own else None
        labels.update({system.introducers[feature] for feature in features} - {itself})
    needed = {above for name in labels for above in hierarchy.ancestors[name]}
    witnesses = [name for name in hierarchy.junctions if name not in needed]
    for name in witnesses:
        if name not in needed and _is_witness(survey, name, labels, needed):
            needed |= hierarchy.ancestors[name]
    return needed


def _is_witness(survey: Survey, name: str, labels: set[str], needed: set[str]) -> bool:
    """Would its supertypes no longer unify without it, or to something else?"""
    hierarchy = survey.hierarchy
    meet = hierarchy.glb(*hierarchy.most_specific(hierarchy.ancestors[name] & labels)) or name
    if not is_glb(meet):
        return meet == name
    others = [
        hierarchy.ancestors[other]
        for other in hierarchy.greatest_junctions(hierarchy.junctions_below[meet])
        if other in needed
    ]
    return not others or frozenset.intersection(*others) != hierarchy.ancestors[meet]

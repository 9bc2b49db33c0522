"""Statements that hold anyway."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Fact, holds
from typeind.maintenance.linting.findings import Finding, finding, listed, quoted
from typeind.maintenance.linting.survey import Survey
from typeind.maintenance.refactoring.drafts import Draft
from typeind.tdl import Piece


def implied(survey: Survey) -> Iterator[Finding]:
    for draft in survey.drafts:
        dropped = set() if draft.outline.is_fixed else _noteworthy(draft)
        weight = draft.outline.count(frozenset()) - draft.outline.count(dropped)
        facts = _lost(draft, dropped)
        if not facts:
            continue
        sources = dict.fromkeys(_source(survey, draft, fact) for fact in facts)
        for definition in draft.definitions:
            message = f"'{definition.name}' states {listed(facts, 2)}, "
            message += f"which follows from {listed(list(sources))}"
            fix = "delete it" if len(facts) == 1 else f"delete these {len(facts)} statements"
            yield finding("implied", definition, message, fix, weight)


def _noteworthy(draft: Draft) -> set[Piece]:
    """A type that only holds an item's place in a list that stays is a matter of style."""
    dropped = draft.implied()
    lists = (piece for piece in draft.outline.claims if piece not in dropped)
    terms = (item.parts[0] for list_ in lists for item in list_.parts)
    return set(dropped) - {term for term in terms if term.is_item and not (term.tag or term.parts)}


def _lost(draft: Draft, dropped: set[Piece]) -> list[Fact[str]]:
    outline = draft.outline
    facts = [
        f
        for piece, f in outline.claims.items()
        if piece in dropped and piece.weight and not piece.tag
    ]
    for uses in outline.tag_uses(frozenset()):
        anchor = next((use for use in uses if use not in dropped), uses[0])
        gone = (use for use in uses if use in dropped and use is not anchor)
        facts += [Fact(outline.claims[use].path, outline.claims[anchor].path) for use in gone]
    return facts


def _source(survey: Survey, draft: Draft, fact: Fact[str]) -> str:
    """The most general type that has it."""
    hierarchy, constraints = survey.hierarchy, survey.grammar.system.constraints
    source, parents = "", draft.parents or hierarchy.parents.get(draft.name, [])
    while above := next((p for p in parents if holds(constraints[p].copy(), fact)), None):
        source, parents = above, hierarchy.parents[above]
    if source:
        return quoted([survey.spelled(source)])
    return "its parents together" if holds(draft.given.copy(), fact) else "its own statements"

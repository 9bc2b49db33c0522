"""The findings on a faulty grammar that its left-out definitions might refute."""

from __future__ import annotations

from typeind.core import Grammar, types_left_in_doubt
from typeind.maintenance.findings import Finding

_ABOUT_ALL_USES = ("repeated", "same-type", "costly-parent")
"""These say what holds of all that is below a type, or of all that uses it."""


def beyond_doubt(found: list[Finding], grammar: Grammar) -> list[Finding]:
    if not (used := types_left_in_doubt(grammar)):
        return found
    doubtful = set().union(*map(grammar.hierarchy.ancestors.__getitem__, used))

    def stands(finding: Finding) -> bool:
        names = map(str.lower, (finding.name, *finding.related))
        return finding.code not in _ABOUT_ALL_USES or doubtful.isdisjoint(names)

    # Whatever was left out may be just what a rule is waiting for.
    return [own for own in found if own.code != "dead-rule" and stands(own)]

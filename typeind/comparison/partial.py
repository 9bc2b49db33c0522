"""A score that gives credit for classes that are nearly right, after Sporleder (2002)."""

from __future__ import annotations

from typeind.comparison.classes import Score
from typeind.comparison.findings import PartialScore
from typeind.comparison.overlap import best_matching, jaccard
from typeind.comparison.statements import Statement
from typeind.comparison.view import View


def partial_score(a: View, b: View) -> PartialScore:
    wanted, found = a.side.classes, b.side.classes
    matched = {extent: extent for extent in sorted(wanted & found)}
    matched |= best_matching(wanted - found, found - wanted)
    nodes = sum(jaccard(one, other) for one, other in matched.items())
    left, right = _pairs_by_class(a), _pairs_by_class(b)
    pairs = sum(len(left[one] & right[other]) for one, other in matched.items())
    return PartialScore(
        Score.of(nodes, len(found), len(wanted)),
        Score.of(pairs, sum(map(len, right.values())), sum(map(len, left.values()))),
    )


def _pairs_by_class(view: View) -> dict[int, frozenset[Statement]]:
    side = view.side
    return {
        extent: frozenset().union(
            *map(view.facts, side.hierarchy.most_specific(side.types_with[extent]))
        )
        for extent in side.classes
    }

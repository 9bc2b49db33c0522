"""The classes of a hierarchy, and how well two sets of classes agree."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from typeind.core import Grammar


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, matched: float, found: float, wanted: float) -> Score:
        """Finding nothing where nothing is wanted is perfect."""
        return cls(
            matched / found if found else float(not wanted),
            matched / wanted if wanted else float(not found),
            2 * matched / (found + wanted) if found or wanted else 1.0,
        )


def classes(grammar: Grammar, positions: Mapping[str, int]) -> set[int]:
    """The distinct extents that hold at least two entries, and not all."""
    masks = grammar.extents_among(positions).values()
    return {mask for mask in masks if 1 < mask.bit_count() < len(positions)}


def score(found: Collection[int], wanted: Collection[int]) -> Score:
    """Classes match only if they are exactly equal."""
    return Score.of(len(set(found) & set(wanted)), len(found), len(wanted))

"""The classes of a hierarchy, and how well two sets of classes agree."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from typeind.core.grammar import Grammar
from typeind.fca.bits import mask_of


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


def extents(grammar: Grammar, positions: Mapping[str, int]) -> dict[str, int]:
    """The entries below each written type that has any, as a mask.

    `positions` gives the bit of each entry by its lower-case id; other entries are ignored.
    """
    by_type: dict[str, list[int]] = {}
    for definition, instance in grammar.sound_entries():
        if (position := positions.get(definition.name.lower())) is not None:
            by_type.setdefault(instance.workspace.types[0], []).append(position)
    below: dict[str, int] = {}
    for type_, own in by_type.items():
        mask = mask_of(own)
        for ancestor in grammar.hierarchy.ancestors[type_]:
            below[ancestor] = below.get(ancestor, 0) | mask
    return {type_: below[type_] for type_ in grammar.hierarchy.parents if type_ in below}


def classes(grammar: Grammar, positions: Mapping[str, int]) -> set[int]:
    """The distinct extents that hold at least two entries, and not all."""
    masks = extents(grammar, positions).values()
    return {mask for mask in masks if 1 < mask.bit_count() < len(positions)}


def score(found: Collection[int], wanted: Collection[int]) -> Score:
    """Classes match only if they are exactly equal."""
    return Score.of(len(set(found) & set(wanted)), len(found), len(wanted))

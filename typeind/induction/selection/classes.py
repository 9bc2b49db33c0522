"""From chosen concepts to a hierarchy of classes, with each entry in exactly one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce
from itertools import compress
from operator import or_

from typeind.core import Fact, Hierarchy, Label, count_glbs, grouped
from typeind.fca import mask_of, members, upper_covers
from typeind.induction.selection.context import BasicClass, WeightedContext


@dataclass(frozen=True)
class ClassHierarchy:
    """Classes go by their position: parents come first, and 0 has every entry."""

    context: WeightedContext
    parents: list[list[int]]
    extents: list[int]
    """The rows at or below each class."""
    homes: dict[int, int]
    """The class of each shape."""
    reasons: list[str]
    joins: frozenset[int] = frozenset()
    """The classes that say nothing beyond their parents, whatever their entries share."""
    basic: Mapping[int, BasicClass] = field(default_factory=dict)
    """The classes that are a part of speech or a value of a dimension."""
    facts: Mapping[int, int] = field(default_factory=dict)
    """What each of those says, which may be less than its entries happen to share."""

    @cached_property
    def shapes(self) -> list[list[int]]:
        """The shapes at or below each class."""
        shapes = self.context.shapes
        return [sorted(s for row in members(rows) for s in shapes[row]) for rows in self.extents]

    def has_more_glbs_than_types(self, other_types: int = 0) -> bool:
        return has_more_glbs_than(self.parents, len(self.parents) + other_types)

    def unsaid(self, own: int) -> list[Fact[Label]]:
        """The facts that a class's entries share, but that belong to another dimension."""
        if own not in self.facts:
            return []
        others = self.context.intent(self.extents[own]) & ~self.facts[own]
        return [self.context.facts[fact] for fact in members(others)]


def has_more_glbs_than(parents: Sequence[Sequence[int]], most: int) -> bool:
    named = {str(own): list(map(str, above)) for own, above in enumerate(parents)}
    return count_glbs(Hierarchy(named), most + 1) > most


def arrange(
    context: WeightedContext,
    chosen: Mapping[int, str],
    min_entries: int,
    keep_joins: bool = True,
    basic: Sequence[BasicClass] = (),
) -> ClassHierarchy:
    """An entry takes the class that says most about it.

    A class that is left too small is dropped, unless it joins others and joins are kept. Those
    that are `basic` always stay, and are not put below the values of other dimensions.
    """
    reasons = {e: reason for e, reason in chosen.items() if e and e not in context.forbidden}
    reasons |= dict.fromkeys(
        context.mandatory, "these entries have a label or features of their own"
    )
    reasons[context.everyone] = "it has what all entries share"
    extents = sorted(reasons, key=lambda e: (-e.bit_count(), (e & -e).bit_length(), e))
    by_extent = {own.extent: own for own in reversed(basic) if own.extent in reasons}
    offers = _offers(context, extents)
    while True:
        parents = upper_covers(extents)
        homes = _homes(context, offers)
        placed = _placed(parents, homes)
        are_kept = [
            rows.bit_count() >= min_entries
            or context.weight(rows) >= min_entries
            or extent in context.mandatory
            or extent in by_extent
            or (keep_joins and rows == extent and len(above) > 1)
            for extent, rows, above in zip(extents, placed, parents, strict=True)
        ]
        if all(are_kept):
            break
        extents, offers = list(compress(extents, are_kept)), list(compress(offers, are_kept))
    basics = {own: by_extent[e] for own, e in enumerate(extents) if e in by_extent}
    facts: dict[int, int] = {}
    if basics:
        parents, facts = _by_dimension(context, extents, parents, set(homes), basics)
    classes = with_entries(context, parents, homes, [reasons[extent] for extent in extents])
    return replace(classes, basic=basics, facts=facts)


def _by_dimension(
    context: WeightedContext,
    extents: list[int],
    covers: list[list[int]],
    homes: set[int],
    basic: Mapping[int, BasicClass],
) -> tuple[list[list[int]], dict[int, int]]:
    """The parents of each class, and the facts of each basic one.

    That all raising verbs at hand are finite is chance, so only the leaves should say both.
    """
    above: list[int] = []
    for parents in covers:
        above.append(reduce(or_, (above[parent] | 1 << parent for parent in parents), 0))
    intents = cache(lambda own: context.intent(extents[own]))
    facts: dict[int, int] = {}
    for own, value in basic.items():
        higher = [other for other in members(above[own]) if other in facts]
        inherited = [other for other in higher if basic[other].is_above(value)]
        foreign = reduce(or_, (facts[other] for other in higher if other not in inherited), 0)
        kept = reduce(or_, (facts[other] for other in inherited), intents(0))
        said = kept | (intents(own) & value.facts & ~foreign)
        is_enough = own not in homes and context.extent(said) == extents[own]
        facts[own] = said if is_enough else intents(own)
        if facts[own] != intents(own):
            said_above = (
                (other, facts.get(other) or intents(other)) for other in members(above[own])
            )
            above[own] = mask_of(other for other, its in said_above if its | said == said)
    nearest = (own & ~reduce(or_, map(above.__getitem__, members(own)), 0) for own in above)
    return list(map(members, nearest)), facts


def with_entries(
    context: WeightedContext,
    parents: list[list[int]],
    homes: list[int],
    reasons: list[str],
    joins: frozenset[int] = frozenset(),
) -> ClassHierarchy:
    """`homes` has the class of each row."""
    of_shapes = {s: home for own, home in zip(context.shapes, homes, strict=True) for s in own}
    return ClassHierarchy(context, parents, _placed(parents, homes), of_shapes, reasons, joins)


def _placed(parents: list[list[int]], homes: list[int]) -> list[int]:
    """The rows at or below each class."""
    placed = [0] * len(parents)
    for row, home in enumerate(homes):
        placed[home] |= 1 << row
    for position in reversed(range(len(parents))):
        for parent in parents[position]:
            placed[parent] |= placed[position]
    return placed


def _offers(context: WeightedContext, extents: list[int]) -> list[dict[int, int]]:
    """For each class, the rows that may have it as their own, and the statements it saves them."""
    bound = (row for row, home in enumerate(context.homes) if home != context.everyone)
    confined = {h: mask_of(rows) for h, rows in grouped(bound, context.homes.__getitem__).items()}
    offers = []
    for extent in extents:
        intent = context.intent(extent)
        barred = reduce(or_, (own for home, own in confined.items() if extent & home != extent), 0)
        rows = members(extent & ~barred)
        offers.append({row: (intent & context.stated[row]).bit_count() for row in rows})
    return offers


def _homes(context: WeightedContext, offers: Sequence[Mapping[int, int]]) -> list[int]:
    homes = [0] * len(context.rows)
    best = [-1] * len(context.rows)
    # Smaller classes come later and win ties.
    for position, own in enumerate(offers):
        for row, saving in own.items():
            if saving >= best[row]:
                best[row], homes[row] = saving, position
    return homes

"""The numbers by which a model judges a candidate concept.

The groups follow Sporleder (2002): ancestors, descendants, terminal descendants, attribute-value
pairs and level, and the three interdependencies that she proposed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from math import log, log1p
from operator import and_, ior, or_
from typing import NamedTuple

from typeind.core import FIRST, LIST, REST, Fact, Label, Mark, tracked
from typeind.fca import as_key, mask_of, members, transpose
from typeind.induction.selection.candidates import ORIGINS, Candidates
from typeind.induction.terms.signs import POS

Evidence = dict[str, float]

_LIST_STEPS = (FIRST, REST, LIST, "HD", "TL")

# Stand-ins for infinity: deeper than real facts, and a power of 1/2 that no longer counts.
_NO_DEPTH = 20
_CERTAIN = 50
_MOST_FACTS = 24
"""More facts than this are about everything, so their features tell nothing."""


def gather(candidates: Candidates) -> list[Evidence]:
    """The evidence on each candidate after the top."""
    measurer = _Measurer(candidates)
    groups = (
        measurer.terminals,
        measurer.origins,
        measurer.pairs,
        measurer.ancestors,
        measurer.descendants,
        measurer.crossings,
        measurer.dependences,
        measurer.terms,
        measurer.features,
    )
    return [
        reduce(ior, [group(index) for group in groups])
        for index in tracked(range(1, len(candidates.extents)), "concepts judged")
    ]


def _least(values: Sequence[float], facts: Iterable[int], otherwise: float = -1) -> float:
    return min(map(values.__getitem__, facts), default=otherwise)


def _most(values: Sequence[float], facts: Iterable[int]) -> float:
    return max(map(values.__getitem__, facts), default=-1)


def _reached(further: Callable[[int], list[int]], order: range) -> list[int]:
    """For each candidate, a mask of itself and all further ones, which come earlier in `order`."""
    masks = [0] * len(order)
    for index in order:
        masks[index] = reduce(or_, map(masks.__getitem__, further(index)), 1 << index)
    return masks


def _topics(fact: Fact[Label]) -> tuple[str, ...]:
    """What a fact is about: its last feature, its last two, and what kind of fact it is."""
    first, *others = ([f for f in path if f not in _LIST_STEPS] or [""] for path in fact.paths)
    kind = "=" if others else "<>" if fact.value in (Mark.NULL, "null") else ":"
    place = "in-list" if any(FIRST in path for path in fact.paths) else "own"
    ends = sorted(path[-1] for path in (first, *others))
    return (
        fact.attribute,
        *ends,
        ".".join(first[-2:]),
        kind.join(["", *ends]),
        place + kind,
        place + first[-1],
    )


class _GapMeasures(NamedTuple):
    """What a concept states beyond one of its parents: counts of facts, then their least values."""

    size: int
    skeleton: int
    bound: int
    freedom: float
    unrest: float
    openness: float
    depth: float


class _Measurer:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.statistics = candidates, candidates.statistics
        self.context = context = candidates.context
        size = len(context.rows)
        self.mean_facts = max(sum(map(int.bit_count, context.rows)) / size, 1)
        self.mean_stated = max(sum(map(int.bit_count, context.stated)) / size, 1)
        self.stated = candidates.unions(context.stated)
        self.occurring = candidates.unions(context.rows)
        by_column: dict[int, int] = {}
        for fact, column in enumerate(context.columns):
            by_column[column] = by_column.get(column, 0) | 1 << fact
        self.own = [by_column.get(extent, 0) for extent in candidates.extents]
        """The facts that hold of just this concept's entries."""
        self.statements = list(map(int.bit_count, context.stated))
        self.levels = [0] * len(candidates.extents)
        for index, parents in enumerate(candidates.parents):
            self.levels[index] = 1 + max(map(self.levels.__getitem__, parents), default=-1)
        self.height = max(self.levels)
        self.structural = mask_of(
            index
            for index, extent in enumerate(candidates.extents)
            if self.own[index] & self.statistics.skeleton
            or "skeleton" in candidates.origins.get(extent, ())
        )
        # Each of these is quadratic as masks, so only its counts are kept.
        every = range(len(candidates.extents))
        self.overlapping = self._counted(candidates.unions(transpose(candidates.extents, size)))
        self.above = self._counted(_reached(candidates.parents.__getitem__, every))
        self.below = self._counted(_reached(candidates.children.__getitem__, every[::-1]))
        self.value_dependence = self._value_dependence()
        self.topics = cache(self._topics)
        self.gaps: dict[bytes, _GapMeasures] = {}
        self.basic = [own.extent for own in context.basic if own.dimension]
        self.parts_of_speech = [own.extent for own in context.basic if own.dimension == POS]
        self.named = {own.extent for own in context.basic}

    def _counted(self, masks: list[int]) -> list[tuple[int, int]]:
        """How many other candidates each mask has, and how many of those are structural."""
        others = (mask ^ 1 << index for index, mask in enumerate(masks))
        return [(own.bit_count(), (own & self.structural).bit_count()) for own in others]

    def _value_dependence(self) -> list[float]:
        """For each fact, at how many paths every value of its own path implies a value."""
        candidates, columns, paths_of = (
            self.candidates,
            self.context.columns,
            self.statistics.paths_of,
        )
        intents = dict(zip(candidates.extents, candidates.intents, strict=True))
        result = [0.0] * len(columns)
        for facts in self.statistics.alternatives.values():
            implied = [intents[columns[fact]] for fact in facts if columns[fact] in intents]
            if len(implied) > 1:
                anyway = reduce(and_, implied)
                fixed = [paths_of(intent & ~anyway) for intent in implied if intent != anyway]
                count = reduce(and_, fixed).bit_count() if fixed else 0
                for fact in facts:
                    result[fact] = count
        return result

    def terminals(self, index: int) -> Evidence:
        candidates, stated, statistics = self.candidates, self.context.stated, self.statistics
        rows, weight = candidates.rows[index], candidates.weights[index]
        shared, extent = self.stated[index] & candidates.intents[index], candidates.extents[index]
        left = self.stated[index] ^ shared
        saved = sum([(statistics.stated_by[fact] & extent).bit_count() for fact in members(shared)])
        return {
            "entries": log(weight),
            "rows": log(len(rows)),
            "entries_per_row": log(weight / len(rows)),
            "share_of_entries": weight / candidates.weights[0],
            "share_of_rows": len(rows) / len(stated),
            "rows_in_lexicon": log(len(stated)),
            "left_skeleton": (left & statistics.skeleton).bit_count(),
            "left_shallow": (left & statistics.shallow).bit_count(),
            "left_bound": left.bit_count() - (left & statistics.free).bit_count(),
            "left_per_row": (sum(map(self.statements.__getitem__, rows)) - saved) / len(rows),
        }

    def origins(self, index: int) -> Evidence:
        found = self.candidates.origins[self.candidates.extents[index]]
        return {f"from_{origin}": float(origin in found) for origin in ORIGINS}

    def pairs(self, index: int) -> Evidence:
        own, stated, statistics = self.own[index], self.stated[index], self.statistics
        intent, facts, stated_facts = (
            self.candidates.intents[index],
            members(own),
            members(own & stated),
        )
        return {
            "intent": intent.bit_count() / self.mean_facts,
            "intent_stated": (intent & stated).bit_count() / self.mean_stated,
            "own": len(facts),
            "own_stated": len(stated_facts),
            "own_equations": (own & statistics.equations).bit_count(),
            "own_stated_equations": (own & statistics.equations & stated).bit_count(),
            "own_shallow": (own & statistics.shallow).bit_count(),
            "own_depth": _least(statistics.depths, facts, _NO_DEPTH),
            "own_stated_depth": _least(statistics.depths, stated_facts, _NO_DEPTH),
            "own_stated_share": _most(statistics.stated_shares, facts),
            "own_freedom": _least(statistics.freedom, stated_facts),
            "own_openness": _least(statistics.openness, stated_facts),
            "own_unrest": _most(statistics.unrest, stated_facts),
        }

    def ancestors(self, index: int) -> Evidence:
        candidates, intent = self.candidates, self.candidates.intents[index]
        parents, rows = candidates.parents[index], len(candidates.rows[index])
        gaps = [intent ^ candidates.intents[parent] for parent in parents]
        sizes, skeleton, bound, freedom, unrest, openness, depths = zip(
            *[self._measured(gap & self.stated[index]) for gap in gaps], strict=True
        )
        parent_rows = min([len(candidates.rows[parent]) for parent in parents])
        return {
            "parents": len(parents),
            "level": self.levels[index] / self.height,
            "gap": min(map(int.bit_count, gaps)),
            "gap_stated": min(sizes),
            "widest_gap_stated": max(sizes),
            "gap_skeleton": min(skeleton),
            "gap_bound": min(bound),
            "gap_freedom": max(freedom),
            "gap_unrest": max(unrest),
            "gap_openness": max(openness),
            "gap_depth": max(depths),
            "share_of_parent": candidates.weights[index] / _least(candidates.weights, parents),
            "rows_of_parent": rows / parent_rows,
            "more_rows_in_parent": parent_rows - rows,
            "statements_saved": log1p(min(sizes) * rows),
        }

    def _measured(self, gap: int) -> _GapMeasures:
        if (key := as_key(gap)) not in self.gaps:
            statistics, facts = self.statistics, members(gap)
            self.gaps[key] = _GapMeasures(
                len(facts),
                (gap & statistics.skeleton).bit_count(),
                len(facts) - (gap & statistics.free).bit_count(),
                _least(statistics.freedom, facts),
                _least(statistics.unrest, facts),
                _least(statistics.openness, facts),
                _least(statistics.depths, facts, _NO_DEPTH),
            )
        return self.gaps[key]

    def descendants(self, index: int) -> Evidence:
        candidates, statistics, weights = self.candidates, self.statistics, self.candidates.weights
        children = candidates.children[index]
        largest = max(children, key=weights.__getitem__, default=index)
        gap = candidates.intents[largest] & ~candidates.intents[index]
        stated = members(gap & self.stated[largest])
        child_rows = max((len(candidates.rows[child]) for child in children), default=0)
        # A lower bound on the share of the subsets of its entries that give the same concept.
        doubt = sum(0.5 ** min(weights[index] - weights[child], _CERTAIN) for child in children)
        return {
            "children": len(children),
            "share_of_child": weights[largest] / weights[index] if children else 0,
            "rows_of_child": child_rows / len(candidates.rows[index]),
            "stability": max(1 - doubt, 0),
            "child_gap": gap.bit_count(),
            "child_gap_stated": len(stated),
            "child_gap_skeleton": (gap & statistics.skeleton).bit_count(),
            "child_freedom": _least(statistics.freedom, stated),
            "child_unrest": _most(statistics.unrest, stated),
        }

    def crossings(self, index: int) -> Evidence:
        overlapping, structural_overlapping = self.overlapping[index]
        (above, structural_above), (below, structural_below) = self.above[index], self.below[index]
        count = overlapping - above - below
        structural = structural_overlapping - structural_above - structural_below
        with_itself = structural_overlapping + (self.structural >> index & 1)
        return {
            "above": (above + 1) / len(self.below),
            "crossing": count / (overlapping + 1),
            "crossing_or_below": count / (1 + count + below),
            "crossing_structural": log1p(structural),
            "crossing_structural_share": structural / max(with_itself, 1),
        }

    def dependences(self, index: int) -> Evidence:
        candidates, paths_of = self.candidates, self.statistics.paths_of
        parent = min(candidates.parents[index], key=candidates.weights.__getitem__)
        intent, occurring = candidates.intents[index], self.occurring[index]
        narrowed = paths_of(self.occurring[parent] & ~occurring) & paths_of(occurring & ~intent)
        brought = paths_of(intent) & ~paths_of(candidates.intents[parent])
        return {
            "value_dependence": _most(self.value_dependence, members(self.own[index])),
            "value_set_dependence": narrowed.bit_count(),
            "appropriateness_dependence": brought.bit_count(),
        }

    def terms(self, index: int) -> Evidence:
        extent, weight = self.candidates.extents[index], self.candidates.weights[index]
        touching = [(own, common) for own in self.basic if (common := own & extent)]
        above = [own for own, common in touching if common == extent]
        meet = reduce(and_, above, self.context.everyone)
        spanned = [own for own in self.parts_of_speech if own & extent]
        return {
            "is_typed": float(self.context.is_typed),
            "is_term": float(extent in self.basic),
            "has_term": float(extent in self.named),
            "is_meet_of_terms": float(meet == extent),
            "share_of_terms": extent.bit_count() / meet.bit_count(),
            "terms_above": len(above),
            "terms_below": sum([own == common for own, common in touching]),
            "terms_crossed": sum([own != common != extent for own, common in touching]),
            "parts_of_speech": len(spanned),
            "parts_of_speech_cut": sum(own & extent != own for own in spanned),
            "entries_per_row_in_lexicon": log(self.candidates.weights[0] / len(self.context.rows)),
            "has_two_entries": float(weight == 2),
        }

    def features(self, index: int) -> Evidence:
        """Which features set it apart, and which still vary in it. Those not listed are 0."""
        candidates, stated = self.candidates, self.stated[index]
        parent = min(candidates.parents[index], key=candidates.weights.__getitem__)
        shared = stated & candidates.intents[index]
        groups = {
            "own": self.own[index] & stated,
            "gap": shared ^ (shared & candidates.intents[parent]),
            "left": stated ^ shared,
        }
        found: Evidence = {}
        for group, facts in groups.items():
            for fact in members(facts) if facts.bit_count() <= _MOST_FACTS else ():
                found |= self.topics(group, fact)
        return found

    def _topics(self, group: str, fact: int) -> Evidence:
        return {f"{group} {topic}": 1.0 for topic in _topics(self.context.facts[fact])}

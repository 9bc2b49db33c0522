"""Keep the concepts that a trained model takes for ones that a linguist would write.

An entry has one type, so classes that overlap force a type for their intersection. A candidate
must therefore make up for the unlikely intersections that it brings, and for its glbs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from math import exp, inf

from typeind.fca import members
from typeind.induction.selection.candidates import Candidates
from typeind.induction.selection.context import WeightedContext
from typeind.induction.selection.costs import ChosenClasses, GlbEstimate
from typeind.induction.selection.evidence import gather
from typeind.induction.selection.options import Selection, SelectionOptions, Selector, shipped_model

THRESHOLD = 0.3
"""F is highest where the threshold is half the F that can be reached."""
# Set by judgement while looking at the scores in docs/figures.md: the probability of a class that
# the model has not judged, and what types and repeats count for beside a sure class.
_UNJUDGED = 0.05
_STATEMENTS_FOR_A_SURE_CLASS = 300
_TYPE_FOR_ONE_ENTRY = -0.05
_PASSES = 3
_HOPELESS = 0.01
_TOLERATED_REPEATS = 2
_JOIN = "its parents share these entries, and an entry can have only one type"


def selector(context: WeightedContext, options: SelectionOptions) -> Selector:
    candidates = Candidates(context)
    judged = (options.model or shipped_model()).probabilities(gather(candidates))
    chances = dict(zip(candidates.extents[1:], judged, strict=True))
    return lambda glb_price: prune(context, chances, options.detail, glb_price)


def prune(
    context: WeightedContext, chances: Mapping[int, float], detail: int, glb_price: float
) -> Selection:
    threshold = 1 / (1 + (1 / THRESHOLD - 1) * exp(0.7 * detail))
    cells = _LeafClasses(
        context, {extent: chance - threshold for extent, chance in chances.items()}
    )
    cells.unjudged = _UNJUDGED - threshold
    chosen_classes = ChosenClasses(context)
    glbs = GlbEstimate(chosen_classes, glb_price)
    likely = sorted((e for e in chances if chances[e] > threshold), key=lambda e: -chances[e])
    for _ in range(_PASSES):
        for extent in likely:
            if extent not in cells.chosen and (gain := cells.gain(extent)) >= 0:
                candidate = chosen_classes.candidate(extent)
                if glbs.admit(candidate, gain * _STATEMENTS_FOR_A_SURE_CLASS):
                    chosen_classes.add(candidate)
                    cells.choose(extent)
    kept = {
        extent: f"the model gives it a probability of {chances[extent]:.2f}, above {threshold:.2f}"
        for extent in likely
        if extent in cells.chosen
    }
    # However unsure the model is, no linguist would repeat much on each of many entries.
    for extent in sorted(chances.keys() - cells.chosen, key=lambda e: (-chances[e], e)):
        gain = cells.gain(extent) if chances[extent] > _HOPELESS else -inf
        if gain > -1:
            candidate = chosen_classes.candidate(extent)
            tolerated = _TOLERATED_REPEATS * context.weight(extent)
            surplus = (
                chosen_classes.saving(candidate)
                - tolerated
                + gain * _STATEMENTS_FOR_A_SURE_CLASS * exp(-0.7 * detail)
            )
            if surplus > 0 and glbs.admit(candidate, surplus):
                chosen_classes.add(candidate)
                cells.choose(extent)
                kept[extent] = "without it each of its entries would repeat too much"
    return dict.fromkeys(cells.of_row, _JOIN) | kept


def with_joins(context: WeightedContext, extents: Iterable[int]) -> Selection:
    """The classes, and the intersections that it takes to give each entry a single type."""
    cells = _LeafClasses(context, {})
    for extent in extents:
        cells.choose(extent)
    return dict.fromkeys(cells.of_row, _JOIN) | dict.fromkeys(cells.chosen, "it was picked")


class _LeafClasses:
    """A row's cell is the intersection of the chosen classes that hold it."""

    def __init__(self, context: WeightedContext, worths: Mapping[int, float]) -> None:
        self._context = context
        self._worths = {**worths, **dict.fromkeys(context.forbidden, -inf)}
        self.unjudged = 0.0
        self.chosen = dict.fromkeys(context.mandatory)
        self.of_row = list(context.homes)
        self._sizes = Counter(self.of_row)

    def _worth(self, cell: int) -> float:
        if cell in self.chosen:
            return 0
        is_class = cell & (cell - 1) or self._context.weight(cell) > 1
        return self._worths.get(cell, self.unjudged) if is_class else _TYPE_FOR_ONE_ENTRY

    def gain(self, extent: int) -> float:
        inside = Counter(self.of_row[row] for row in members(extent))
        cut = [cell for cell in inside if cell & extent != cell]
        new = {extent, *(cell & extent for cell in cut)}
        gone = [cell for cell in cut if inside[cell] == self._sizes[cell]]
        added = sum(self._worth(cell) for cell in sorted(new) if not self._sizes[cell])
        return added - sum(map(self._worth, gone))

    def choose(self, extent: int) -> None:
        self.chosen[extent] = None
        for row in members(extent):
            self._sizes[self.of_row[row]] -= 1
            self.of_row[row] &= extent
            self._sizes[self.of_row[row]] += 1

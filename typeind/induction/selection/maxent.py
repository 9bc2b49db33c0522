"""Choose the classes that a linguist would write.

First come the parts of speech and the values of each dimension. Then a trained model proposes
further concepts. An entry has one type, so classes that overlap force a leaf for their
intersection, and a concept must make up for the unlikely leaves and the glbs that it brings. Last
come the classes without which many entries would repeat much.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from math import exp, inf

from typeind.core import grouped, tracked
from typeind.fca import mask_of, members
from typeind.induction.selection.candidates import Candidates
from typeind.induction.selection.context import BasicClass, WeightedContext
from typeind.induction.selection.costs import ChosenClasses, GlbEstimate
from typeind.induction.selection.dimensions import FLAGS
from typeind.induction.selection.evidence import gather
from typeind.induction.selection.model import shipped_model
from typeind.induction.selection.options import Selection, SelectionOptions, Selector
from typeind.induction.terms.signs import POS

THRESHOLD = 0.27
"""F is highest where the threshold is half the F that can be reached."""
_FOR_CROSSING = 0.3
"""A concept that cuts across a basic class must be this much likelier. In cross-validation only a
fifth of those below that were real."""
_VETO = 0.15
"""In a typed lexicon, a term makes no class that is less likely than this; by cross-validation."""
# Set by judgement while looking at the scores in docs/figures.md: the probability of a class that
# the model has not judged, and what types and repeats count for beside a sure class.
_UNJUDGED = 0.05
_STATEMENTS_FOR_A_SURE_CLASS = 300
_TYPE_FOR_ONE_ENTRY = -0.05
_STATEMENTS_FOR_A_BASIC_CLASS = 1_000
_STEP_OF_DETAIL = 0.7
_PASSES = 3
_HOPELESS = 0.01
_TOLERATED_REPEATS = 1
_TABLE_TYPE_PRICE = 4
_FEW_RECURRING = 0.2
_REPEATS = "without it each of its entries would repeat too much"
_COMBINES = "its entries inflect alike in every way"
_JOIN = "its parents share these entries, and an entry can have only one type"


def selector(context: WeightedContext, options: SelectionOptions) -> Selector:
    chances: dict[int, float] = {}
    if options.model or not context.is_table:
        candidates = Candidates(context)
        model = options.model or shipped_model()
        judged = model.probabilities(gather(candidates))
        chances = dict(zip(candidates.extents[1:], judged, strict=True))
        for familiar in model.familiar:
            if extent := familiar.extent_in(context):
                chances[extent] = max(chances.get(extent, 0), familiar.chance)
        if not context.is_of_full_grammar:
            # The types that cut across parts of speech serve the machinery of a full grammar.
            parts = [own.extent for own in context.basic if own.dimension == POS]
            across = [e for e in chances if sum(bool(e & part) for part in parts) > 1]
            chances |= {extent: min(chances[extent], _UNJUDGED) for extent in across}
    return partial(prune, context, chances, options.detail)


def prune(
    context: WeightedContext, chances: Mapping[int, float], detail: int, glb_price: float
) -> Selection:
    eagerness = exp(_STEP_OF_DETAIL * detail)
    threshold = 1 / (1 + (1 / THRESHOLD - 1) * eagerness)
    basic = [own for own in context.basic if _is_wanted(own, context, chances, detail)]
    worths = {
        extent: chance - threshold - _FOR_CROSSING * _crosses(extent, basic)
        for extent, chance in chances.items()
    }
    leaves = _LeafClasses(context, worths, _UNJUDGED - threshold if chances else 0)
    classes = ChosenClasses(context)
    glbs = GlbEstimate(classes, glb_price)
    kept: Selection = {}

    def choose(extent: int, statements: float, reason: str) -> None:
        """Keep a class if its glbs cost no more than it is worth."""
        candidate = classes.candidate(extent)
        if statements >= 0 and glbs.admit(candidate, statements):
            classes.add(candidate)
            leaves.choose(extent)
            kept[extent] = reason

    for own in basic:
        if own.extent not in leaves.chosen and not leaves.forces_forbidden(own.extent):
            choose(own.extent, _STATEMENTS_FOR_A_BASIC_CLASS, _reason_for(own))
    for own in context.basic if detail >= 0 else ():
        if own.is_leaf and context.weight(own.extent) > 1 and own.extent not in leaves.chosen:
            leaves.choose(own.extent)
            kept[own.extent] = _COMBINES
    by_chance = sorted(chances, key=lambda extent: -chances[extent])
    for extent in [extent for extent in by_chance if worths[extent] > 0] * _PASSES:
        if extent not in leaves.chosen:
            reason = f"the model gives it a probability of {chances[extent]:.2f}"
            choose(extent, leaves.gain(extent) * _STATEMENTS_FOR_A_SURE_CLASS, reason)
    # The leaves will say what their entries share, so those entries need no further class.
    for leaf in leaves.cells():
        if leaf not in leaves.chosen and context.weight(leaf) > 1:
            classes.add(classes.candidate(leaf))
    further = [e for e in by_chance if chances[e] > _HOPELESS] or _usual_rows(context)
    for extent in tracked(further, "further classes weighed"):
        candidate = classes.candidate(extent)
        if candidate not in classes.chosen and (gain := leaves.gain(extent)) > -1:
            tolerated = _TOLERATED_REPEATS * (
                context.weight(extent) if chances else _TABLE_TYPE_PRICE / eagerness
            )
            doubt = -gain * _STATEMENTS_FOR_A_SURE_CLASS / eagerness
            choose(extent, classes.saving(candidate) - tolerated - doubt, _REPEATS)
    return dict.fromkeys(leaves.cells(), _JOIN) | kept


def _is_wanted(
    basic: BasicClass, context: WeightedContext, chances: Mapping[int, float], detail: int
) -> bool:
    # A grammar's authors have divided things their own way, which its value types show.
    is_vetoed = context.is_typed and basic.dimension != POS and chances.get(basic.extent, 0) < _VETO
    return basic.dimension is not None and basic.detail <= detail and not is_vetoed


def _crosses(extent: int, basic: list[BasicClass]) -> bool:
    return any(extent & own.extent not in (0, extent, own.extent) for own in basic)


def _reason_for(basic: BasicClass) -> str:
    if basic.dimension == POS:
        return "it is a part of speech"
    if basic.term:
        return f"its entries are just those that the term {basic.term} is true of"
    if basic.dimension == FLAGS:
        return f"its entries are just those that have {'.'.join(basic.paths[0])}"
    return f"it is one value of the dimension {basic.dimension}"


def _usual_rows(context: WeightedContext) -> list[int]:
    """The concepts of the rows that recur. Whether one pays hardly depends on the rest of a table.

    If few do, as in a wide table with some noise, what neighbours share stands in for them.
    """
    recurring = mask_of(row for row, weight in enumerate(context.weights) if weight > 1)
    extents = {context.extent(context.rows[row]) for row in members(recurring)}
    if context.weight(recurring) < _FEW_RECURRING * context.weight(context.everyone):
        extents.update(Candidates(context).extents[1:])
    return sorted(extents, key=lambda extent: (-extent.bit_count(), extent))


def with_joins(context: WeightedContext, extents: Iterable[int]) -> Selection:
    """The classes, and the intersections that it takes to give each entry a single type."""
    cells = _LeafClasses(context, {})
    for extent in extents:
        cells.choose(extent)
    return dict.fromkeys(cells.cells(), _JOIN) | dict.fromkeys(cells.chosen, "it was picked")


class _LeafClasses:
    """A row's cell is the intersection of the chosen classes that hold it."""

    def __init__(
        self, context: WeightedContext, worths: Mapping[int, float], unjudged: float = 0
    ) -> None:
        self._context = context
        self._worths = {**worths, **dict.fromkeys(context.forbidden, -inf)}
        self._unjudged = unjudged
        self.chosen = dict.fromkeys(context.mandatory)
        # Cells go by number, since a mask takes as long to look up as the lexicon is large.
        self._cells = list(self.chosen)
        self._numbers = {cell: number for number, cell in enumerate(self._cells)}
        self._of_row = list(map(self._numbers.__getitem__, context.homes))
        self._sizes = Counter(self._of_row)

    def cells(self) -> list[int]:
        return [self._cells[number] for number in dict.fromkeys(self._of_row)]

    def _worth(self, cell: int) -> float:
        if cell in self.chosen:
            return 0
        is_class = cell & (cell - 1) or self._context.weight(cell) > 1
        for_one = max(_TYPE_FOR_ONE_ENTRY, self._unjudged)
        return self._worths.get(cell, self._unjudged) if is_class else for_one

    def forces_forbidden(self, extent: int) -> bool:
        forbidden = self._context.forbidden
        return bool(forbidden) and any(e & extent in forbidden for e in (extent, *self.cells()))

    def gain(self, extent: int) -> float:
        cells, sizes = self._cells, self._sizes
        inside = Counter(map(self._of_row.__getitem__, members(extent)))
        cut = [number for number in inside if cells[number] & extent != cells[number]]
        new = {extent, *(cells[number] & extent for number in cut)}
        gone = [cells[number] for number in cut if inside[number] == sizes[number]]
        unused = (cell for cell in sorted(new) if not sizes[self._numbers.get(cell, -1)])
        return sum(map(self._worth, unused)) - sum(map(self._worth, gone))

    def choose(self, extent: int) -> None:
        self.chosen[extent] = None
        for number, rows in grouped(members(extent), self._of_row.__getitem__).items():
            cell = self._cells[number] & extent
            narrowed = self._numbers.setdefault(cell, len(self._cells))
            if narrowed == len(self._cells):
                self._cells.append(cell)
            self._sizes[number] -= len(rows)
            self._sizes[narrowed] += len(rows)
            for row in rows:
                self._of_row[row] = narrowed

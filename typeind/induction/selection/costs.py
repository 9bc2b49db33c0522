"""Keep account of what a set of classes costs in statements and glbs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from typeind.fca import mask_of, members
from typeind.induction.selection.context import WeightedContext

_FOR_A_FEATURE = 3
"""What it is worth, in statements, to keep a feature off entries without it; by judgement."""


@dataclass(eq=False, slots=True)
class Candidate:
    extent: int
    intent: int
    rows: tuple[int, ...]
    is_concept: bool
    """It is known to have every row that has its intent."""
    # The rest holds while it is chosen.
    parents: list[Candidate] = field(default_factory=list)
    own: int = 0
    """The facts that it must state."""

    def holds(self, other: Candidate) -> bool:
        """Has it all the other's rows? Intents mostly tell, and do not grow with the lexicon."""
        return self.intent & other.intent == self.intent and (
            self.is_concept or self.extent & other.extent == other.extent
        )


class ChosenClasses:
    """Chosen classes inherit from all chosen classes above them; an entry has just one."""

    def __init__(self, context: WeightedContext) -> None:
        self.context = context
        self.chosen: dict[Candidate, None] = {}
        self._candidates: dict[tuple[int, ...], Candidate] = {}
        self._containing: list[dict[Candidate, None]] = [{} for _ in context.rows]
        self._starting: list[dict[Candidate, None]] = [{} for _ in context.rows]
        self._covered = [0] * len(context.rows)
        for extent in context.mandatory:
            self.add(self.candidate(extent))
        self.mandatory = set(self.chosen)
        self.introducing = dict.fromkeys(map(self.candidate, context.introducing))

    def candidate(self, extent: int, intent: int | None = None) -> Candidate:
        """An `intent` is given only for a concept."""
        rows = tuple(members(extent))
        if rows not in self._candidates:
            shared = self.context.intent(extent) if intent is None else intent
            self._candidates[rows] = Candidate(extent, shared, rows, intent is not None)
        return self._candidates[rows]

    def is_open(self, candidate: Candidate) -> bool:
        """Is it neither chosen yet nor forbidden?"""
        forbidden = self.context.forbidden
        return candidate not in self.chosen and not (forbidden and candidate.extent in forbidden)

    def saving(self, candidate: Candidate) -> int:
        """How many statements choosing it would save."""
        stated, weights, covered = self.context.stated, self.context.weights, self._covered
        intent = candidate.intent
        parents, own = self._inherit(candidate)
        saving = _FOR_A_FEATURE * (candidate in self.introducing) - len(parents) - own.bit_count()
        for row in candidate.rows:
            more = (stated[row] & intent).bit_count() - covered[row]
            if more > 0:
                saving += more * weights[row]
        for child in self._children(candidate):
            replaced = sum([parent.holds(candidate) for parent in child.parents])
            saving += (child.own & intent).bit_count() + replaced - 1
        return saving

    def add(self, candidate: Candidate) -> None:
        children = self._children(candidate)
        candidate.parents, candidate.own = self._inherit(candidate)
        self.chosen[candidate] = self._starting[candidate.rows[0]][candidate] = None
        for child in children:
            kept = [parent for parent in child.parents if not parent.holds(candidate)]
            child.parents = [*kept, candidate]
            child.own &= ~candidate.intent
        stated, covered = self.context.stated, self._covered
        for row in candidate.rows:
            self._containing[row][candidate] = None
            covered[row] = max(covered[row], (stated[row] & candidate.intent).bit_count())

    def remove(self, candidate: Candidate) -> None:
        del self.chosen[candidate], self._starting[candidate.rows[0]][candidate]
        stated, covered = self.context.stated, self._covered
        for row in candidate.rows:
            others = self._containing[row]
            del others[candidate]
            if covered[row] == (stated[row] & candidate.intent).bit_count():
                covered[row] = max((stated[row] & other.intent).bit_count() for other in others)
        for child in self._inside(candidate):
            if candidate in child.parents:
                child.parents, child.own = self._inherit(child)

    def overlapping(self, rows: Iterable[int]) -> set[Candidate]:
        return set().union(*map(self._containing.__getitem__, rows))

    def _inherit(self, candidate: Candidate) -> tuple[list[Candidate], int]:
        lacking = ~candidate.intent
        above = [
            other
            for other in self._containing[candidate.rows[0]]
            if not other.intent & lacking and other is not candidate and other.holds(candidate)
        ]
        above.sort(key=lambda other: len(other.rows))
        parents: list[Candidate] = []
        own = candidate.intent & self.context.stated[candidate.rows[0]]
        for other in above:
            if not any(map(other.holds, parents)):
                parents.append(other)
                own &= ~other.intent
        return parents, own

    def _inside(self, candidate: Candidate) -> list[Candidate]:
        intent = candidate.intent
        starting = chain.from_iterable(map(self._starting.__getitem__, candidate.rows))
        inside = [other for other in starting if other.intent & intent == intent]
        return inside if candidate.is_concept else list(filter(candidate.holds, inside))

    def _children(self, candidate: Candidate) -> list[Candidate]:
        inside = self._inside(candidate)
        are_inside = set(inside)
        return [other for other in inside if are_inside.isdisjoint(other.parents)]


class GlbEstimate:
    """Estimates the glbs that a class would force, from how it cuts across the chosen ones.

    Two rows in an intersection make a glb. At the usual price only rows that could have a class
    of their own count; at a higher one that estimate has proved too low, and all do.
    """

    def __init__(self, chosen_classes: ChosenClasses, price: float) -> None:
        self._chosen_classes = chosen_classes
        self._price = price
        weights = chosen_classes.context.weights
        counted = [row for row, weight in enumerate(weights) if weight > 1 or price > 1]
        # Masks here have bits for those rows alone, which makes them several times shorter.
        self._bits = {row: bit for bit, row in enumerate(counted)}
        self._extents = {own: self._counted(own) for own in chosen_classes.chosen}
        self._known = set(self._extents.values())
        for candidate, extent in list(self._extents.items()):
            self._known |= self._cuts(candidate, extent, len(self._extents)) or set()

    def admit(self, candidate: Candidate, budget: float) -> bool:
        """Record its glbs, if they cost no more statements than that."""
        extent = self._counted(candidate)
        if extent not in self._known or candidate in self._chosen_classes.chosen:
            cuts = self._cuts(candidate, extent, budget / self._price)
            if cuts is None:
                return False
            self._known |= {extent, *cuts}
        return True

    def _counted(self, candidate: Candidate) -> int:
        return mask_of([self._bits[row] for row in candidate.rows if row in self._bits])

    def _cuts(self, candidate: Candidate, extent: int, most: float) -> set[int] | None:
        """The new intersections inside it, or None if there are more than `most`."""
        others = self._chosen_classes.overlapping(filter(self._bits.__contains__, candidate.rows))
        for other in others.difference(self._extents):
            self._extents[other] = self._counted(other)
        shared = {self._extents[other] & extent for other in others} - {extent}
        closed: set[int] = set()
        new: set[int] = set()
        earlier: list[int] = []
        for cut in _several_rows(shared):
            if cut not in closed:
                # What it shares with an earlier intersection follows from what it shares with the
                # earlier cuts, which are far fewer. One that is not new leads to nothing new.
                meets = {cut}
                for overlap in _several_rows(set(map(cut.__and__, earlier)) - closed):
                    if overlap not in meets:
                        fresh = set(map(overlap.__and__, meets)) - meets - closed
                        meets.update(_several_rows(fresh))
                earlier.append(cut)
                closed |= meets
                new |= meets - self._known
                if len(new) > most:
                    return None
        return new


def _several_rows(masks: Iterable[int]) -> list[int]:
    """Those with more than one row, the largest first."""
    return sorted([mask for mask in masks if mask & (mask - 1)], key=int.bit_count, reverse=True)

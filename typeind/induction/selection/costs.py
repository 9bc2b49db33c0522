"""Keep account of what a set of classes costs in statements and glbs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from typeind.fca import as_key, mask_of, members
from typeind.induction.selection.context import WeightedContext

_FOR_A_FEATURE = 3
"""What it is worth, in statements, to keep a feature off entries without it; by judgement."""


@dataclass(eq=False, slots=True)
class Candidate:
    extent: int
    intent: int
    rows: list[int]
    # The rest holds while it is chosen.
    parents: list[Candidate] = field(default_factory=list)
    own: int = 0
    """The facts that it must state."""


class ChosenClasses:
    """Chosen classes inherit from all chosen classes above them; an entry has just one."""

    def __init__(self, context: WeightedContext) -> None:
        self.context = context
        self.chosen: dict[Candidate, None] = {}
        self._candidates: dict[bytes, Candidate] = {}
        self._containing: list[dict[Candidate, None]] = [{} for _ in context.rows]
        self._starting: list[dict[Candidate, None]] = [{} for _ in context.rows]
        self._covered = [0] * len(context.rows)
        for extent in context.mandatory:
            self.add(self.candidate(extent))
        self.mandatory = set(self.chosen)
        self.introducing = dict.fromkeys(map(self.candidate, context.introducing))

    def candidate(self, extent: int, intent: int | None = None) -> Candidate:
        key = as_key(extent)
        if key not in self._candidates:
            intent = self.context.intent(extent) if intent is None else intent
            self._candidates[key] = Candidate(extent, intent, members(extent))
        return self._candidates[key]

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
            replaced = sum(_is_inside(candidate, parent) for parent in child.parents)
            saving += (child.own & intent).bit_count() + replaced - 1
        return saving

    def add(self, candidate: Candidate) -> None:
        children = self._children(candidate)
        candidate.parents, candidate.own = self._inherit(candidate)
        self.chosen[candidate] = self._starting[candidate.rows[0]][candidate] = None
        for child in children:
            kept = [parent for parent in child.parents if not _is_inside(candidate, parent)]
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
        extent = candidate.extent
        above = [
            other
            for other in self._containing[candidate.rows[0]]
            if other.extent & extent == extent and other is not candidate
        ]
        above.sort(key=lambda other: len(other.rows))
        parents: list[Candidate] = []
        own = candidate.intent & self.context.stated[candidate.rows[0]]
        for other in above:
            if not any(_is_inside(parent, other) for parent in parents):
                parents.append(other)
                own &= ~other.intent
        return parents, own

    def _inside(self, candidate: Candidate) -> list[Candidate]:
        extent, starting = candidate.extent, self._starting
        return [c for row in candidate.rows for c in starting[row] if c.extent | extent == extent]

    def _children(self, candidate: Candidate) -> list[Candidate]:
        inside = self._inside(candidate)
        are_inside = set(inside)
        return [other for other in inside if are_inside.isdisjoint(other.parents)]


def _is_inside(candidate: Candidate, other: Candidate) -> bool:
    return candidate.extent & other.extent == candidate.extent


class GlbEstimate:
    """Estimates the glbs that a class would force, from how it cuts across the chosen ones.

    Two rows in an intersection make a glb. At the usual price only rows that could have a class
    of their own count; at a higher one that estimate has proved too low, and all do.
    """

    def __init__(self, chosen_classes: ChosenClasses, price: float) -> None:
        self._chosen_classes = chosen_classes
        self._price = price
        weights = chosen_classes.context.weights
        self._counted = mask_of(
            row for row, weight in enumerate(weights) if weight > 1 or price > 1
        )
        self._known: set[int] = set()
        for candidate in chosen_classes.chosen:
            self._known.add(candidate.extent & self._counted)
        for candidate in chosen_classes.chosen:
            self._known |= self._cuts(candidate, len(chosen_classes.chosen)) or set()

    def admit(self, candidate: Candidate, budget: float) -> bool:
        """Record its glbs, if they cost no more statements than that."""
        cuts = self._cuts(candidate, budget / self._price)
        if cuts is not None:
            self._known |= cuts
            self._known.add(candidate.extent & self._counted)
        return cuts is not None

    def _cuts(self, candidate: Candidate, most: float) -> set[int] | None:
        extent = candidate.extent & self._counted
        if extent in self._known and candidate not in self._chosen_classes.chosen:
            return set()
        shared = {
            other.extent & extent for other in self._chosen_classes.overlapping(members(extent))
        }
        closed: set[int] = set()
        for cut in sorted(shared - {extent}, key=int.bit_count, reverse=True):
            if cut & (cut - 1) and cut not in closed:
                closed |= {cut, *[meet for c in closed if (meet := c & cut) & (meet - 1)]}
                if len(closed) > most and len(closed - self._known) > most:
                    return None
        return closed - self._known

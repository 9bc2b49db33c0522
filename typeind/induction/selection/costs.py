"""Keep account of what a set of classes costs in statements and glbs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import and_

from typeind.core import tracked
from typeind.fca import mask_of, members
from typeind.induction.selection.context import WeightedContext

_FOR_A_FEATURE = 3
"""What it is worth, in statements, to keep a feature off entries without it; by judgement."""
_CLASSES_OF_A_ROW = 8
"""Looking up a row's classes costs about as much as trying this many. It changes no result."""


@dataclass(eq=False, slots=True)
class Candidate:
    """A class that may be chosen. Only then has it `parents` and facts of its `own`."""

    rows: tuple[int, ...]
    intent: int
    is_concept: bool
    """It is known to have every row that has its intent."""
    parents: frozenset[Candidate] = frozenset()
    own: int = 0
    """The facts that it must state."""
    _extent: int = 0

    @property
    def extent(self) -> int:
        """Made on demand, since a mask is as long as the lexicon and most candidates are small."""
        self._extent = self._extent or mask_of(self.rows)
        return self._extent

    def holds(self, other: Candidate) -> bool:
        """Has it all the other's rows? Intents mostly tell, and do not grow with the lexicon."""
        return self.intent & other.intent == self.intent and (
            self.is_concept or self.extent & other.extent == other.extent
        )


class ChosenClasses:
    """Chosen classes inherit from all chosen classes above them; an entry has just one."""

    def __init__(self, context: WeightedContext) -> None:
        self.context = context
        self.chosen: dict[Candidate, set[Candidate]] = {}
        """With the children of each."""
        self._candidates: dict[tuple[int, ...], Candidate] = {}
        # For each row: the chosen classes that have it, those that have it as their first, and the
        # most statements that one of them saves it.
        self._containing: list[list[Candidate]] = [[] for _ in context.rows]
        self._starting: list[tuple[Candidate, ...]] = [()] * len(context.rows)
        self._covered = [0] * len(context.rows)
        for extent in context.mandatory:
            self.add(self.candidate(extent, is_concept=extent == context.everyone))
        self.mandatory = set(self.chosen)
        self.introducing = dict.fromkeys(
            self.candidate(extent, is_concept=True) for extent in context.introducing
        )

    def candidate(self, extent: int, *, is_concept: bool = False) -> Candidate:
        rows = tuple(members(extent))
        if (known := self._candidates.get(rows)) is None:
            intent = reduce(and_, map(self.context.rows.__getitem__, rows))
            known = self._candidates[rows] = Candidate(rows, intent, is_concept)
        return known

    def is_open(self, candidate: Candidate) -> bool:
        """Is it neither chosen yet nor forbidden?"""
        forbidden = self.context.forbidden
        return candidate not in self.chosen and not (forbidden and candidate.extent in forbidden)

    def saving(self, candidate: Candidate) -> int:
        """How many statements choosing it would save."""
        stated, weights, covered = self.context.stated, self.context.weights, self._covered
        intent, most = candidate.intent, candidate.intent.bit_count()
        parents = self._parents(candidate)
        saving = _FOR_A_FEATURE * (candidate in self.introducing) - len(parents)
        saving -= self._own(candidate, parents).bit_count()
        for row in candidate.rows:
            if covered[row] < most:
                more = (stated[row] & intent).bit_count() - covered[row]
                if more > 0:
                    saving += more * weights[row]
        for child in self._children(candidate):
            saving += (child.own & intent).bit_count() + len(child.parents & parents) - 1
        return saving

    def add(self, candidate: Candidate) -> None:
        parents, children = self._parents(candidate), self._children(candidate)
        self.chosen[candidate] = set()
        self._put_under(candidate, parents)
        for child in children:
            self._put_under(child, child.parents - parents | {candidate})
        self._starting[candidate.rows[0]] += (candidate,)
        stated, covered = self.context.stated, self._covered
        intent, most = candidate.intent, candidate.intent.bit_count()
        for row in candidate.rows:
            self._containing[row].append(candidate)
            if covered[row] < most:
                covered[row] = max(covered[row], (stated[row] & intent).bit_count())

    def worth(self, candidate: Candidate) -> int:
        """How many statements a chosen class saves: its `saving`, if it were removed."""
        weights, intent, parents = self.context.weights, candidate.intent, candidate.parents
        worth = _FOR_A_FEATURE * (candidate in self.introducing) - len(parents)
        worth -= candidate.own.bit_count()
        for row, covered in self._covered_without(candidate):
            worth += (self._covered[row] - covered) * weights[row]
        for child in self.chosen[candidate]:
            others = _parents_without(child, candidate)
            worth += (self._own(child, others) & intent).bit_count()
            worth += len(others) - len(child.parents)
        return worth

    def remove(self, candidate: Candidate) -> None:
        for row, covered in self._covered_without(candidate):
            self._covered[row] = covered
        for row in candidate.rows:
            self._containing[row].remove(candidate)
        first = candidate.rows[0]
        self._starting[first] = tuple(own for own in self._starting[first] if own is not candidate)
        for child in list(self.chosen[candidate]):
            self._put_under(child, _parents_without(child, candidate))
        self._put_under(candidate, frozenset())
        del self.chosen[candidate]

    def overlapping(self, rows: Iterable[int]) -> set[Candidate]:
        return set().union(*map(self._containing.__getitem__, rows))

    def _covered_without(self, candidate: Candidate) -> Iterator[tuple[int, int]]:
        """The rows that no class saves more than this one, and the most that another does."""
        stated, covered = self.context.stated, self._covered
        intent, most = candidate.intent, candidate.intent.bit_count()
        for row in candidate.rows:
            if covered[row] <= most and covered[row] == (stated[row] & intent).bit_count():
                others = [other for other in self._containing[row] if other is not candidate]
                yield row, max([(stated[row] & other.intent).bit_count() for other in others])

    def _put_under(self, candidate: Candidate, parents: frozenset[Candidate]) -> None:
        for parent in candidate.parents - parents:
            self.chosen[parent].remove(candidate)
        for parent in parents - candidate.parents:
            self.chosen[parent].add(candidate)
        candidate.parents, candidate.own = parents, self._own(candidate, parents)

    def _own(self, candidate: Candidate, parents: Iterable[Candidate]) -> int:
        inherited = 0
        for parent in parents:
            inherited |= parent.intent
        return candidate.intent & self.context.stated[candidate.rows[0]] & ~inherited

    def _parents(self, candidate: Candidate) -> frozenset[Candidate]:
        intent = candidate.intent
        above = [
            other
            for other in self._containing[candidate.rows[0]]
            if other.intent | intent == intent and (other.is_concept or other.holds(candidate))
        ]
        return frozenset(above).difference(*[other.parents for other in above])

    def _children(self, candidate: Candidate) -> list[Candidate]:
        intent = candidate.intent
        starting = filter(None, map(self._starting.__getitem__, candidate.rows))
        inside = {other for own in starting for other in own if other.intent & intent == intent}
        if not candidate.is_concept:
            inside = set(filter(candidate.holds, inside))
        return [other for other in inside if inside.isdisjoint(other.parents)]


def _parents_without(child: Candidate, parent: Candidate) -> frozenset[Candidate]:
    others = child.parents - {parent}
    return others.union([above for above in parent.parents if not any(map(above.holds, others))])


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
        self._extents: dict[Candidate, int] = {}
        self._known: set[int] = set()
        """The classes so far and all their intersections."""
        # Large classes come first, since they would cut across many small ones.
        largest_first = sorted(chosen_classes.chosen, key=lambda own: -len(own.rows))
        for candidate in tracked(largest_first, "classes checked for glbs"):
            if not self.admit(candidate, price * len(chosen_classes.chosen)):
                self._extents[candidate] = self._counted(candidate)
                self._known.add(self._extents[candidate])

    def admit(self, candidate: Candidate, budget: float) -> bool:
        """Record its glbs, if they cost no more statements than that."""
        known, extent, most = self._known, self._counted(candidate), budget / self._price
        if extent in known:
            return True
        new: set[int] = set()
        # What is known meets every class in something known, so only the rest leads to more.
        for cut in map(extent.__and__, self._near(candidate)):
            if cut.bit_count() > 1 and cut != extent and cut not in known and cut not in new:
                meets = set(map(cut.__and__, new)) - new - known
                new.update([meet for meet in meets if meet.bit_count() > 1], [cut])
                if len(new) > most:
                    return False
        known.update(new, [extent])
        self._extents[candidate] = extent
        return True

    def _counted(self, candidate: Candidate) -> int:
        return mask_of([self._bits[row] for row in candidate.rows if row in self._bits])

    def _near(self, candidate: Candidate) -> Iterable[int]:
        """The extents of all the classes that may overlap it."""
        rows = list(filter(self._bits.__contains__, candidate.rows))
        if len(rows) * _CLASSES_OF_A_ROW > len(self._extents):
            return self._extents.values()
        return filter(None, map(self._extents.get, self._chosen_classes.overlapping(rows)))

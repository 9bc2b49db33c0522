"""Move what several definitions repeat into new types, greedily, the greatest saving first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from heapq import heapify, heappop, heappush
from operator import and_, or_

from typeind.core import GLB_LIMIT, Fact, Grammar, Hierarchy, find_glbs
from typeind.errors import LimitError
from typeind.fca import mask_of, members, neighbour_meets
from typeind.maintenance.revisions import DefinitionKind, Revision, define
from typeind.tdl import Span, SpannedBody

# All three were chosen by judgement, not fitted.
_NEIGHBOURS = 12
"""With how many similar definitions each is compared. More find more, and take longer."""
_ROUNDS = 3
"""How often candidates are sought; a later round can factor the types of an earlier one."""
_GLBS_FOR_A_STATEMENT = 3
"""How many added glbs cancel the saving of one statement."""


@dataclass(frozen=True)
class Reparenting:
    """What a definition comes to below the new type."""

    revision: Revision
    parents: list[str]
    dropped: frozenset[Span]

    @cached_property
    def saving(self) -> int:
        """As it was when first asked for, which is before the change is made."""
        size = len(self.parents) + self.revision.body.count(self.dropped)
        return (self.revision.size - size) * len(self.revision.definitions)


@dataclass(frozen=True)
class FactoringStep:
    """A new type, and the definitions that move below it."""

    new: Revision
    changes: list[Reparenting]
    cost: int
    """What it takes of the budget."""

    @cached_property
    def saving(self) -> int:
        return sum(change.saving for change in self.changes) - self.new.size


class Factoring:
    """The search. Subclasses say where a new type can go and what it costs."""

    def __init__(
        self, grammar: Grammar, least_saving: int, budget: int, new: list[FactoringStep]
    ) -> None:
        self.grammar = grammar
        self.least_saving = least_saving
        self.budget = budget
        self.steps = new
        self._new = {step.new.name: step.new for step in new}

    def propose(self, revisions: list[Revision]) -> FactoringStep | None:
        raise NotImplementedError

    def price(self, step: FactoringStep) -> int:
        """What a step's cost is worth in statements, where the saving does not count it already."""
        return 0

    def take(self, step: FactoringStep) -> None:
        self.budget -= step.cost
        self.steps.append(step)
        self._new[step.new.name] = step.new
        facts = step.new.facts
        for change in step.changes:
            revision = change.revision
            revision.given = revision.given_with(facts)
            revision.parents, revision.dropped = change.parents, change.dropped

    def run(self, groups: list[list[Revision]]) -> None:
        """A new type is for definitions of one group."""
        for _ in range(_ROUNDS):
            taken = len(self.steps)
            self._round([_SharedFacts(group) for group in groups])
            if len(self.steps) == taken:
                break

    def _round(self, tables: list[_SharedFacts]) -> None:
        # Savings only shrink, so a candidate that stays ahead on a fresh look is the best.
        queue = [
            (-estimate, number, candidate)
            for number, table in enumerate(tables)
            for candidate in table.candidates()
            if (estimate := table.estimate(candidate)) >= self.least_saving
        ]
        heapify(queue)
        proposals: dict[tuple[tuple[Revision, tuple[str, ...]], ...], FactoringStep | None] = {}
        while queue:
            hoped, number, candidate = heappop(queue)
            table = tables[number]
            worth = table.estimate(candidate)
            if worth >= -hoped:
                revisions = table.holders(candidate)
                state = tuple([(revision, tuple(revision.parents)) for revision in revisions])
                is_fresh = state not in proposals
                if is_fresh:
                    proposals[state] = self.propose(revisions)
                if (worth := self._worth(proposals[state])) >= -hoped:
                    # Steps taken elsewhere may have changed the glbs.
                    step = proposals[state] if is_fresh else self.propose(revisions)
                    proposals[state] = step
                    if step and (worth := self._worth(step)) >= -hoped:
                        self.take(step)
                        table.update(step)
                        continue
            if worth >= self.least_saving:
                heappush(queue, (-worth, number, candidate))

    def _worth(self, step: FactoringStep | None) -> int:
        return step.saving - self.price(step) if step and step.cost <= self.budget else 0

    def new_type(self, parents: list[str], facts: Sequence[Fact[str]], file: str) -> Revision:
        """A type that states the facts, under a provisional name that no written type can have."""
        grammar = self.grammar
        name = f"={len(self.steps)}"
        definition = define(name, [grammar.settings.top], facts, grammar.settings, file)
        body = SpannedBody(definition, grammar.settings, definition.part.literals)
        given = grammar.system.constraints[grammar.settings.top].copy()
        for parent in parents:
            if parent in self._new:
                inherited = self._new[parent].given_with(self._new[parent].facts)
                given.constrain(0, inherited.types[0])
                given.inherit(0, inherited)
            else:
                given.constrain(0, parent)
        revision = Revision(DefinitionKind.TYPE, [definition], body, parents, given)
        revision.dropped = revision.implied()
        return revision

    def step(
        self, revisions: list[Revision], parents: list[str], file: str
    ) -> tuple[Revision, list[Reparenting]]:
        """A new type with all that the definitions share and can do without."""
        shared = set.intersection(*[set(revision.facts) for revision in revisions])
        facts = [fact for fact in revisions[0].facts if fact in shared]
        dropped = [revision.implied(facts) for revision in revisions]
        left = (set(d.body.facts(gone)) for d, gone in zip(revisions, dropped, strict=True))
        if unmoved := shared.intersection(*left):
            # The end of a list stays with whoever has more to say about its items.
            facts = [fact for fact in facts if fact not in unmoved]
            dropped = [revision.implied(facts) for revision in revisions]
        new = self.new_type(parents, facts, file)
        changes = [
            Reparenting(
                revision, [*(p for p in revision.parents if p not in parents), new.name], gone
            )
            for revision, gone in zip(revisions, dropped, strict=True)
        ]
        return new, changes


class TypeFactoring(Factoring):
    """New supertypes for types. The budget is in glbs."""

    def __init__(self, grammar: Grammar, least_saving: int, budget: int) -> None:
        super().__init__(grammar, least_saving, budget, [])
        self._hierarchy = GrowingHierarchy(grammar.hierarchy)

    def propose(self, revisions: list[Revision]) -> FactoringStep | None:
        hierarchy = self._hierarchy
        names = {revision.name for revision in revisions}
        by_name = {
            d.name: d for d in revisions if names.isdisjoint(hierarchy.common_ancestors([d.name]))
        }
        while len(children := list(by_name)) > 1:
            parents = hierarchy.most_specific(hierarchy.common_ancestors(children))
            if conflicting := hierarchy.conflicting(children, parents):
                del by_name[conflicting[-1]]
                continue
            new, changes = self.step(list(by_name.values()), parents, revisions[0].file)
            if not (idle := [change for change in changes if self._is_idle(change)]):
                return FactoringStep(new, changes, len(hierarchy.added_glbs(children, parents)))
            for change in idle:
                del by_name[change.revision.name]
        return None

    def price(self, step: FactoringStep) -> int:
        return step.cost // _GLBS_FOR_A_STATEMENT

    def _is_idle(self, change: Reparenting) -> bool:
        """Does it save nothing, or leave a type of our own with nothing to say?"""
        size = change.revision.size - change.saving
        return change.saving <= 0 or (size == 1 and change.revision.name in self._new)

    def take(self, step: FactoringStep) -> None:
        super().take(step)
        children = [change.revision.name for change in step.changes]
        self._hierarchy.add(step.new.name, children, step.new.parents)


class EntryFactoring(Factoring):
    """New lexical types for the entries of one type. The budget is in statements of types."""

    def propose(self, revisions: list[Revision]) -> FactoringStep | None:
        revisions = [revision for revision in revisions if revision.parents == revisions[0].parents]
        if sum(len(revision.definitions) for revision in revisions) < 2:
            return None
        (parent,) = revisions[0].parents
        home = self._new[parent].file if parent in self._new else self._file_of(parent)
        new, changes = self.step(revisions, [parent], home)
        new.kind = DefinitionKind.ENTRY
        return FactoringStep(new, changes, new.size)

    def _file_of(self, name: str) -> str:
        return self.grammar.written.types[name][0].source.name


class _SharedFacts:
    """The parents and facts of a group's definitions, as a formal context."""

    def __init__(self, revisions: list[Revision]) -> None:
        self._revisions = revisions
        self._numbers: dict[Fact[str] | str, int] = {}
        self._columns: list[int] = []
        self._parents = 0
        self._positions = {revision: position for position, revision in enumerate(revisions)}
        self._rows = [0] * len(revisions)
        for revision in revisions:
            self._enter(revision)

    def _enter(self, revision: Revision) -> None:
        position = self._positions[revision]
        for number in members(self._rows[position]):
            self._columns[number] ^= 1 << position
        said: list[Fact[str] | str] = [*revision.parents, *revision.facts]
        numbers = [self._numbers.setdefault(item, len(self._numbers)) for item in said]
        self._columns += [0] * (len(self._numbers) - len(self._columns))
        for number in numbers:
            self._columns[number] |= 1 << position
        self._parents |= mask_of(numbers[: len(revision.parents)])
        self._rows[position] = mask_of(numbers)

    def update(self, step: FactoringStep) -> None:
        for change in step.changes:
            self._enter(change.revision)
        if step.new.kind is DefinitionKind.TYPE:
            self._positions[step.new] = len(self._revisions)
            self._revisions.append(step.new)
            self._rows.append(0)
            self._enter(step.new)

    def candidates(self) -> list[tuple[int, ...]]:
        """Sets of attributes, one for each set of definitions that has them."""
        by_holders = {}
        for seed in map(tuple, map(members, dict.fromkeys(self._seeds()))):
            if seed:
                by_holders[tuple(self._holding(seed))] = seed
        return list(by_holders.values())

    def _seeds(self) -> Iterator[int]:
        rows = [row for row in self._rows if row & (row - 1)]
        yield from rows
        for meet in neighbour_meets(rows, _NEIGHBOURS):
            yield from (meet, meet & ~self._parents)
        for row in rows:
            for parent in members(row & self._parents):
                yield from (1 << parent | 1 << other for other in members(row))
        for parent in members(self._parents):
            siblings = [self._rows[position] for position in self._holding([parent])]
            if len(siblings) > 2:
                yield from neighbour_meets(siblings, _NEIGHBOURS)

    def _holding(self, attributes: Sequence[int]) -> list[int]:
        return members(reduce(and_, map(self._columns.__getitem__, attributes)))

    def holders(self, attributes: Sequence[int]) -> list[Revision]:
        return [self._revisions[position] for position in self._holding(attributes)]

    def estimate(self, attributes: Sequence[int]) -> int:
        """The saving, if every shared attribute were one statement that can go."""
        positions = self._holding(attributes)
        if not positions:
            return 0
        shared = reduce(and_, map(self._rows.__getitem__, positions))
        users = sum(len(self._revisions[position].definitions) for position in positions)
        size = shared.bit_count()
        return users * (size - 1) - size - (not shared & self._parents)


class GrowingHierarchy:
    """The hierarchy as it grows, and what a new supertype would do to its glbs.

    Each type and glb is known by its extent: a mask of the old types at or below it.

    A new type goes below all that is above all its children. That keeps the order and the common
    subtypes of the old types, and so leaves one danger: to come above an old glb.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        glbs = find_glbs(hierarchy)
        if glbs is None:
            raise LimitError(f"the hierarchy needs more than {GLB_LIMIT:,} glb types")
        self._extents = {name: 1 << rank for name, rank in hierarchy.rank.items()}
        for name in reversed(hierarchy.rank):
            for parent in hierarchy.parents[name]:
                self._extents[parent] |= self._extents[name]
        self._above = {name: hierarchy.ancestors[name] - {name} for name in hierarchy.rank}
        self._old_glbs = {self._extent(hierarchy.greatest_junctions(glb)) for glb in glbs}
        self._written = {extent for extent in self._extents.values() if extent & (extent - 1)}
        self._known = self._written | self._old_glbs
        self._listed = list(self._known)
        self._inside: dict[str, tuple[int, list[int]]] = {}

    def _extent(self, names: Iterable[str]) -> int:
        return reduce(or_, map(self._extents.__getitem__, names))

    def common_ancestors(self, children: Sequence[str]) -> frozenset[str]:
        return frozenset.intersection(*map(self._above.__getitem__, children))

    def most_specific(self, names: frozenset[str]) -> list[str]:
        return sorted(names.difference(*map(self._above.__getitem__, names)))

    def conflicting(self, children: Sequence[str], parents: Sequence[str]) -> list[str]:
        """The children of which one must go, or an old glb would inherit from the new type."""
        extent = self._extent(children)
        if extent in self._written:
            return list(children)
        own = [self._extents[child] for child in children]
        spoilt = [
            glb
            for glb in self._below(parents)
            if glb & extent == glb and glb in self._old_glbs and all(glb & o != glb for o in own)
        ]
        return [child for child in children if self._extents[child] & min(spoilt, default=0)]

    def added_glbs(self, children: Sequence[str], parents: Sequence[str]) -> set[int]:
        """The glbs that a new type above the children would add."""
        extent = self._extent(children)
        shared = {extent & other for other in self._below(parents)} - self._known - {extent}
        return {glb for glb in shared if glb & (glb - 1)}

    def add(self, name: str, children: Sequence[str], parents: Sequence[str]) -> None:
        extent = self._extent(children)
        added = self.added_glbs(children, parents) | ({extent} - self._known)
        self._known |= added
        self._listed += added
        self._written.add(extent)
        self._above[name] = self.common_ancestors(children)
        for other, above in self._above.items():
            if other in children or not above.isdisjoint(children):
                self._above[other] = above | {name}
        self._extents[name] = extent

    def _below(self, parents: Sequence[str]) -> list[int]:
        """The known extents inside the narrowest parent; any other overlaps as one of them does."""
        parent = min(parents, key=lambda name: self._extents[name].bit_count())
        whole = self._extents[parent]
        seen, inside = self._inside.get(parent, (0, []))
        inside += [extent for extent in self._listed[seen:] if extent & whole == extent]
        self._inside[parent] = len(self._listed), inside
        return inside

"""Move what several definitions repeat into new types, greedily, the greatest saving first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from heapq import heapify, heappop, heappush
from operator import and_

from typeind.core import Fact, Grammar
from typeind.fca import mask_of, members, neighbour_meets
from typeind.maintenance.refactoring.drafts import Draft, Role
from typeind.maintenance.refactoring.order import Order
from typeind.maintenance.refactoring.stating import define
from typeind.tdl import Outline, Piece

_NEIGHBOURS = 12
_ROUNDS = 3
_GLBS_FOR_A_STATEMENT = 3


@dataclass(frozen=True)
class Change:
    """What a definition comes to below the new type."""

    draft: Draft
    parents: list[str]
    dropped: frozenset[Piece]

    @cached_property
    def saving(self) -> int:
        """As it was when first asked for, which is before the change is made."""
        size = len(self.parents) + self.draft.outline.count(self.dropped)
        return (self.draft.size - size) * len(self.draft.definitions)


@dataclass(frozen=True)
class Step:
    new: Draft
    changes: list[Change]
    cost: int
    """What it takes of the budget."""

    @cached_property
    def saving(self) -> int:
        return sum(change.saving for change in self.changes) - self.new.size


class Factoring:
    """The search. Subclasses say where a new type can go and what it costs."""

    def __init__(self, grammar: Grammar, least_saving: int, budget: int, new: list[Step]) -> None:
        self.grammar = grammar
        self.least_saving = least_saving
        self.budget = budget
        self.steps = new
        self._new = {step.new.name: step.new for step in new}

    def propose(self, drafts: list[Draft]) -> Step | None:
        raise NotImplementedError

    def price(self, step: Step) -> int:
        """What a step's cost is worth in statements, where the saving does not count it already."""
        return 0

    def take(self, step: Step) -> None:
        self.budget -= step.cost
        self.steps.append(step)
        self._new[step.new.name] = step.new
        facts = step.new.facts
        for change in step.changes:
            draft = change.draft
            draft.given = draft.given_with(facts)
            draft.parents, draft.dropped = change.parents, change.dropped

    def run(self, groups: list[list[Draft]]) -> None:
        """A new type is for drafts of one group."""
        for _ in range(_ROUNDS):
            taken = len(self.steps)
            self._round([_Table(group) for group in groups])
            if len(self.steps) == taken:
                break

    def _round(self, tables: list[_Table]) -> None:
        # Savings only shrink, so a candidate that stays ahead on a fresh look is the best.
        queue = [
            (-estimate, number, candidate)
            for number, table in enumerate(tables)
            for candidate in table.candidates()
            if (estimate := table.estimate(candidate)) >= self.least_saving
        ]
        heapify(queue)
        proposals: dict[tuple[tuple[Draft, tuple[str, ...]], ...], Step | None] = {}
        while queue:
            hoped, number, candidate = heappop(queue)
            table = tables[number]
            worth = table.estimate(candidate)
            if worth >= -hoped:
                drafts = table.holders(candidate)
                state = tuple([(draft, tuple(draft.parents)) for draft in drafts])
                is_fresh = state not in proposals
                if is_fresh:
                    proposals[state] = self.propose(drafts)
                if (worth := self._worth(proposals[state])) >= -hoped:
                    # Steps taken elsewhere may have changed the glbs.
                    step = proposals[state] if is_fresh else self.propose(drafts)
                    proposals[state] = step
                    if step and (worth := self._worth(step)) >= -hoped:
                        self.take(step)
                        table.update(step)
                        continue
            if worth >= self.least_saving:
                heappush(queue, (-worth, number, candidate))

    def _worth(self, step: Step | None) -> int:
        return step.saving - self.price(step) if step and step.cost <= self.budget else 0

    def new_type(self, parents: list[str], facts: Sequence[Fact[str]], file: str) -> Draft:
        """Its name is provisional; no written type can have it."""
        grammar = self.grammar
        name = f"={len(self.steps)}"
        definition = define(name, [grammar.settings.top], facts, grammar.settings, file)
        outline = Outline(definition, grammar.settings, definition.part.literals)
        given = grammar.system.constraints[grammar.settings.top].copy()
        for parent in parents:
            if parent in self._new:
                inherited = self._new[parent].given_with(self._new[parent].facts)
                given.constrain(0, inherited.types[0])
                given.inherit(0, inherited)
            else:
                given.constrain(0, parent)
        draft = Draft(Role.TYPE, [definition], outline, parents, given)
        draft.dropped = draft.implied()
        return draft

    def step(
        self, drafts: list[Draft], parents: list[str], file: str
    ) -> tuple[Draft, list[Change]]:
        """A new type with all that the drafts share and can do without."""
        shared = set.intersection(*[set(draft.facts) for draft in drafts])
        facts = [fact for fact in drafts[0].facts if fact in shared]
        dropped = [draft.implied(facts) for draft in drafts]
        left = (set(d.outline.facts(gone)) for d, gone in zip(drafts, dropped, strict=True))
        if unmoved := shared.intersection(*left):
            # The end of a list stays with whoever has more to say about its items.
            facts = [fact for fact in facts if fact not in unmoved]
            dropped = [draft.implied(facts) for draft in drafts]
        new = self.new_type(parents, facts, file)
        changes = [
            Change(draft, [*(p for p in draft.parents if p not in parents), new.name], gone)
            for draft, gone in zip(drafts, dropped, strict=True)
        ]
        return new, changes


class TypeFactoring(Factoring):
    """New supertypes for types. The budget is in glbs."""

    def __init__(self, grammar: Grammar, least_saving: int, budget: int) -> None:
        super().__init__(grammar, least_saving, budget, [])
        self._order = Order(grammar.hierarchy)

    def propose(self, drafts: list[Draft]) -> Step | None:
        order = self._order
        names = {draft.name for draft in drafts}
        by_name = {d.name: d for d in drafts if names.isdisjoint(order.common_ancestors([d.name]))}
        while len(children := list(by_name)) > 1:
            parents = order.most_specific(order.common_ancestors(children))
            if spoilers := order.spoilers(children, parents):
                del by_name[spoilers[-1]]
                continue
            new, changes = self.step(list(by_name.values()), parents, drafts[0].file)
            if not (idle := [change for change in changes if self._is_idle(change)]):
                return Step(new, changes, len(order.forced(children, parents)))
            for change in idle:
                del by_name[change.draft.name]
        return None

    def price(self, step: Step) -> int:
        return step.cost // _GLBS_FOR_A_STATEMENT

    def _is_idle(self, change: Change) -> bool:
        """Does it save nothing, or leave a type of our own with nothing to say?"""
        size = change.draft.size - change.saving
        return change.saving <= 0 or (size == 1 and change.draft.name in self._new)

    def take(self, step: Step) -> None:
        super().take(step)
        children = [change.draft.name for change in step.changes]
        self._order.add(step.new.name, children, step.new.parents)


class EntryFactoring(Factoring):
    """New lexical types for the entries of one type. The budget is in statements of types."""

    def propose(self, drafts: list[Draft]) -> Step | None:
        drafts = [draft for draft in drafts if draft.parents == drafts[0].parents]
        if sum(len(draft.definitions) for draft in drafts) < 2:
            return None
        (parent,) = drafts[0].parents
        home = self._new[parent].file if parent in self._new else self._file_of(parent)
        new, changes = self.step(drafts, [parent], home)
        new.role = Role.ENTRY
        return Step(new, changes, new.size)

    def _file_of(self, name: str) -> str:
        return self.grammar.written.types[name][0].source.name


class _Table:
    """The parents and facts of a group's drafts, as a formal context."""

    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._numbers: dict[Fact[str] | str, int] = {}
        self._columns: list[int] = []
        self._parents = 0
        self._positions = {draft: position for position, draft in enumerate(drafts)}
        self._rows = [0] * len(drafts)
        for draft in drafts:
            self._enter(draft)

    def _enter(self, draft: Draft) -> None:
        position = self._positions[draft]
        for number in members(self._rows[position]):
            self._columns[number] ^= 1 << position
        said: list[Fact[str] | str] = [*draft.parents, *draft.facts]
        numbers = [self._numbers.setdefault(item, len(self._numbers)) for item in said]
        self._columns += [0] * (len(self._numbers) - len(self._columns))
        for number in numbers:
            self._columns[number] |= 1 << position
        self._parents |= mask_of(numbers[: len(draft.parents)])
        self._rows[position] = mask_of(numbers)

    def update(self, step: Step) -> None:
        for change in step.changes:
            self._enter(change.draft)
        if step.new.role is Role.TYPE:
            self._positions[step.new] = len(self._drafts)
            self._drafts.append(step.new)
            self._rows.append(0)
            self._enter(step.new)

    def candidates(self) -> list[tuple[int, ...]]:
        """Sets of attributes, one for each set of drafts that has them."""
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

    def holders(self, attributes: Sequence[int]) -> list[Draft]:
        return [self._drafts[position] for position in self._holding(attributes)]

    def estimate(self, attributes: Sequence[int]) -> int:
        """The saving, if every shared attribute were one statement that can go."""
        positions = self._holding(attributes)
        if not positions:
            return 0
        shared = reduce(and_, map(self._rows.__getitem__, positions))
        users = sum(len(self._drafts[position].definitions) for position in positions)
        size = shared.bit_count()
        return users * (size - 1) - size - (not shared & self._parents)

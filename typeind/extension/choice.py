"""Choose the types that fit what a word states, or the nearest if none does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typeind.core import (
    Entry,
    Forest,
    Hierarchy,
    Label,
    Mark,
    Path,
    PathIndex,
    Slot,
    Structure,
    is_literal,
    literal,
    type_of,
    unified,
)
from typeind.extension.target import EntryGroup, Facts, Pool, TargetGrammar, WordFact, count_entries
from typeind.extension.words import facts_of_shape
from typeind.formats import untyped

_MOST_EXACT_TRIALS = 6
"""How many types are expanded with a word. It bounds the effort; chosen by judgement."""
_MOST_GROUPS_COMPARED = 20
"""The largest groups show which features are usual. It bounds the effort; chosen by judgement."""

_Counts = NDArray[np.int32]
_HOLDS, _OPEN, _CLASHES = 1, 0, -1


class TypeChoice(NamedTuple):
    pool: Pool
    """The entries that are most like the word. Their types all fit it."""
    is_complete: bool = False
    """The word says all that these types say, so its gaps are likely to be meant."""


class TypeChooser:
    """Finds the known entries that share most of a word's facts, among the types that fit it."""

    def __init__(self, target: TargetGrammar) -> None:
        self._target = target
        self._bare = list(target.bare.values())
        self._all = [*self._bare, *target.written]
        self._tester = _FactTester(self._all, target.system.hierarchy)
        self._type_row = {g.type: row for row, g in enumerate(self._bare)}
        self._type_rows = np.array([self._type_row[g.type] for g in self._all])
        self._has_defaults = np.array([target.has_defaults(g.type) for g in self._all])
        self._size, self._flat = cache(self._count_facts), cache(self._flat_facts)

    def choose(self, stated: Facts) -> TypeChoice:
        """The pool is empty if no type fits."""
        holding, clashing = self._tester.count(stated)
        fits = cache(lambda type_: self._target.fit(type_, stated) is not None)
        # A default gives way, so only unification shows whether such a type really clashes.
        is_barred = (clashing[self._type_rows] > 0) & ~self._has_defaults
        order = [row for row in np.lexsort((clashing, -holding)).tolist() if not is_barred[row]]
        pool: Pool = ()
        for _, rows in groupby(order, lambda row: (holding[row], clashing[row])):
            if pool := tuple(self._all[row] for row in rows if fits(self._all[row].type)):
                break
        # A word that says under half of what such entries do is no full description.
        if not pool or 2 * len(stated) < self._size(max(pool, key=lambda g: len(g.entries)).shape):
            return TypeChoice(pool)
        size = self._flat_size(stated)
        agrees = holding[self._all.index(pool[0])] == len(stated)
        if agrees and (twins := tuple(g for g in pool if self._size(g.shape) == size)):
            # What else such entries state is what a flat lexicon cannot show: inner types.
            return TypeChoice(twins, not count_entries(twins))
        least = max(holding[self._type_row[g.type]] for g in pool) if agrees else 0
        allowed = [row for row in order if row < len(self._bare)]
        exact = self._exact_types(stated, size, holding, allowed, int(least))
        return TypeChoice(exact, True) if exact else TypeChoice(pool)

    def _exact_types(
        self, stated: Facts, size: int, holding: _Counts, rows: list[int], least: int
    ) -> Pool:
        """The types that add nothing to the word and say most of it, at `least` so much."""
        target, found = self._target, list[EntryGroup]()
        rows = [row for row in rows if holding[row] >= max(least, len(stated) // 2)]
        rows.sort(key=lambda row: self._size(self._bare[row].shape) - 2 * holding[row])
        for row in rows[:_MOST_EXACT_TRIALS]:
            bare = self._bare[row]
            if holding[row] < least:
                continue
            work = target.fit(bare.type, stated)
            if work and self._count_facts(target.expand(work)) <= size:
                found = found if holding[row] == least else []
                found += [bare, *target.of_type.get(bare.type, ())]
                least = int(holding[row])
        return tuple(found)

    def nearest(self, stated: Facts) -> str:
        """The type that comes closest to a word that none fits."""
        holding, clashing = self._tester.count(stated)
        row = min(
            range(len(self._all)),
            key=lambda row: (clashing[row] - holding[row], -len(self._all[row].entries)),
        )
        return self._all[row].type

    def completeness(self, stated: Facts, features: Set[str]) -> float:
        """How much a word says, as a share of the least that the most similar entries do.

        `features` are those that the words of its input begin their paths with. Unless they
        include those that most such entries have, the input is of another form, and the share is 0.
        """
        unknown = self._target.with_unknown_values(stated)
        holding, _ = self._tester.count([fact for fact in stated if fact not in unknown])
        holding = holding[len(self._bare) :]
        rows = np.flatnonzero(holding == holding.max())[:_MOST_GROUPS_COMPARED]
        pool = [self._target.written[row] for row in rows]
        having: Counter[str] = Counter()
        for group in pool:
            facts = (f for f in self._flat(group.shape) if not isinstance(f.value, Slot))
            having.update(dict.fromkeys({f.path[0] for f in facts if f.path}, len(group.entries)))
        usual = {feature for feature, count in having.items() if 2 * count > count_entries(pool)}
        if not usual & self._telling_features <= features:
            return 0
        return len(stated) / max(1, min(self._size(group.shape) for group in pool))

    @cached_property
    def _telling_features(self) -> set[str]:
        """Those with several values. One that has a single value may have been added by hand."""
        facts = {f for group in self._target.written for f in self._flat(group.shape) if f.path}
        return {feature for feature, n in Counter(f.path[0] for f in facts).items() if n > 1}

    def _flat_size(self, stated: Facts) -> int:
        """The number of a word's facts, counted as `_count_facts` counts those of an entry."""
        system = self._target.system
        work = unified(system.constraints[system.hierarchy.top], stated)
        return self._count_facts(system.unfold(work)) if work else len(stated)

    def _count_facts(self, shape: Structure) -> int:
        return len(self._flat_facts(shape))

    def _flat_facts(self, shape: Structure) -> list[WordFact]:
        """What a flat lexicon would say of an expanded entry, beside its spelling."""
        grammar, entry = self._target.grammar, Entry("", shape, ("",) * len(shape.string_nodes))
        (flat,) = untyped(replace(grammar.lexicon, entries=(entry,)), grammar)
        return [f for f in facts_of_shape(flat.shape) if not f.is_within(self._target.orth_holder)]


class _FactTester:
    """Tests a word's facts against all groups of entries at once."""

    def __init__(self, groups: Sequence[EntryGroup], hierarchy: Hierarchy) -> None:
        shapes = {shape: n for n, shape in enumerate(dict.fromkeys(g.shape for g in groups))}
        self._rows = np.array([shapes[group.shape] for group in groups])
        self._size = len(shapes)
        forest = Forest(shapes)
        self._index = PathIndex(forest, forest.roots)
        self._hierarchy = hierarchy
        self._verdicts = cache(self._judge)
        self._nodes = cache(self._nodes_at)

    def count(self, stated: Sequence[WordFact]) -> tuple[_Counts, _Counts]:
        """For each group, how many facts hold of it, and how many plainly clash."""
        table = np.array([self._verdicts(f) for f in stated]).reshape(-1, self._size)
        holding, clashing = ((table == v).sum(0, dtype=np.int32) for v in (_HOLDS, _CLASHES))
        return holding[self._rows], clashing[self._rows]

    def _nodes_at(self, path: Path) -> _Counts:
        found = self._index.nodes_at(path)
        nodes = np.full(self._size, -1, np.int32)
        nodes[list(found)] = list(found.values())
        return nodes

    def _judge(self, fact: WordFact) -> NDArray[np.int8]:
        path, value = fact
        if isinstance(value, tuple):
            nodes = self._nodes(path)
            shared: NDArray[np.bool_] = (nodes >= 0) & (nodes == self._nodes(value))
            return shared.astype(np.int8)
        verdicts = np.zeros(self._size, np.int8)
        for label, owners in self._index.by_label(path).items():
            verdicts[owners] = self._verdict(label, value)
        return verdicts

    def _verdict(self, label: Label, value: str | Slot) -> int:
        wanted = type_of(value)
        if isinstance(label, Mark) and is_literal(wanted):
            return _HOLDS
        known = label if isinstance(label, str) else literal("")
        meet = self._hierarchy.meets[known, wanted]
        return _CLASHES if meet is None else _HOLDS if meet == known else _OPEN

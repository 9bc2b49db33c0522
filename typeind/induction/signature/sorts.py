"""Group the nodes of untyped structures into sorts.

Nodes are of one sort if they are values of the same feature or have the same feature. Lists are
the exception: FIRST holds anything, so items are grouped by the feature that holds their list,
whatever wraps it. The items of RELS and of SLASH stay apart, though both stand in a LIST.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from typeind.core import FIRST, LAST, LIST, REST, Mark, PackedLexicon
from typeind.fca import Partition
from typeind.tdl import TdlNames, legalise

STRING, ANY_LIST, NULL, CONS, DIFF_LIST = "string", "list", "null", "cons", "diff-list"
OWN_FEATURES = {CONS: (FIRST, REST), DIFF_LIST: (LIST, LAST)}
_LIST_LABELS = (None, Mark.NULL, Mark.OPEN_LIST)
_PLUS_OR_MINUS = re.compile(r"(\+|-|na|bool|luk)([-_]or[-_](\+|-|na))*")
"""The truth values of the Grammar Matrix and the ERG, such as `na-or-+`."""


class Position(NamedTuple):
    """The value of a feature, or an item of the list that is its value."""

    feature: str
    is_item: bool = False


ENTRY = Position("")


class NodeProfile(NamedTuple):
    """All that decides a node's place in the signature."""

    positions: tuple[Position, ...]
    features: frozenset[str]
    atom: str | None
    built_in: str | None
    is_shared: bool


@dataclass
class Sort:
    positions: Counter[Position] = field(default_factory=Counter)
    structures: dict[str | frozenset[str], set[str]] = field(default_factory=dict)
    """The features of each atom that labels a structure, and of each set of bare features."""
    leaves: dict[str, None] = field(default_factory=dict)
    """Atoms that never have features, and built-in types. These can be in several sorts."""
    is_shared: bool = False

    @property
    def is_truth_value(self) -> bool:
        is_atomic = bool(self.leaves) and not self.structures
        return is_atomic and all(map(_PLUS_OR_MINUS.fullmatch, self.leaves))

    @property
    def is_pattern(self) -> bool:
        """Are most atoms patterns of word forms, such as `*_ns`?"""
        return 2 * sum("*" in atom for atom in self.leaves if atom != "*top*") > len(self.leaves)


class Sorts:
    """The profile of each node in the forest, and the sorts that they fall into."""

    def __init__(self, packed: PackedLexicon, spelling: TdlNames, for_rules: bool = False) -> None:
        """`for_rules` puts all items in one sort, since a rule can pass them from list to list."""
        self._for_rules = for_rules
        self._forest = forest = packed.forest
        self._roots = set(forest.roots)
        self._order = packed.feature_order
        self._built_ins = self._list_features()
        """For each feature of lists, `cons`; for each of difference lists, `diff-list`."""
        self.has_lists = FIRST in self._built_ins
        at_roots = {feature for root in forest.roots for feature in forest.arcs[root]}
        inner = (arcs for node, arcs in enumerate(forest.arcs) if arcs and node not in self._roots)
        self.common_features = frozenset(at_roots.intersection(set().union(*inner)))
        """The features that entries share with values."""
        self.lexical_features = at_roots - self.common_features
        self.profiles = self._profiles({atom: n.lower() for atom, n in spelling.atoms.items()})
        self.counts = Counter(self.profiles)
        self.sort_of: dict[Position, Sort] = {}
        self._merge_alike(self._group())
        self.features = self._from_the_top()
        """Each feature before those that are found inside its values."""
        places = (Position(f, is_item) for f in self.features for is_item in (False, True))
        found = (self.sort_of[place] for place in (ENTRY, *places) if place in self.sort_of)
        self.sorts = list({id(sort): sort for sort in found}.values())

    def _list_features(self) -> dict[str, str]:
        """FIRST, REST, LIST and LAST, if they are used for nothing but what their names say.

        Lists may have further features, as a Matrix grammar's STEM has FROM and its RELS APPEND.
        """
        labels, arcs = self._forest.labels, self._forest.arcs
        together: Partition[str] = Partition()
        bundles = set(map(tuple, filter(None, arcs)))
        for features in (*OWN_FEATURES.values(), *bundles):
            together.unite(features)
        found: dict[str, str] = {}
        for built_in, own in OWN_FEATURES.items():
            family = {f for f in (*own, *self._order) if together.find(f) == together.find(own[0])}
            cells = set(found) or family
            tails = {REST} if built_in == CONS else set(own)
            nodes = [node for node, has in enumerate(arcs) if has and next(iter(has)) in family]
            values = [arcs[node][f] for node in nodes for f in tails if f in arcs[node]]
            if (
                together.find(FIRST) == together.find(LIST)
                or (len(family) > len(own) and not values)
                or any(labels[node] or node in self._roots for node in nodes)
                or not all(labels[v] in _LIST_LABELS and arcs[v].keys() <= cells for v in values)
            ):
                break
            found |= dict.fromkeys(family, built_in)
        return found

    def _profiles(self, atom_types: dict[str, str]) -> list[NodeProfile]:
        forest = self._forest
        tails = self._built_ins.keys() & {REST, LIST, LAST}
        marks = {Mark.STRING: STRING, Mark.NULL: NULL}
        marks |= {Mark.OPEN_LIST: ANY_LIST} if self.has_lists else {}
        positions: list[tuple[Position, ...]] = [()] * len(forest.arcs)
        owners: dict[int, str] = {}
        in_tails: set[int] = set()
        known: dict[tuple[object, ...], NodeProfile] = {}
        profiles = []
        for node, arcs in enumerate(forest.arcs):
            label, own, is_tail = forest.labels[node], positions[node], node in in_tails
            key = (own, label, is_tail, *arcs)
            profile = known.get(key)
            if profile is None:
                built_in = marks.get(label) if isinstance(label, Mark) else None
                built_in = built_in or self._built_ins.get(next(iter(arcs), ""))
                built_in = built_in or (ANY_LIST if is_tail else None)
                # Nothing constrains an item, so only one with content says what its list holds.
                has_content = not built_in and bool(arcs or label or (self._for_rules and own[1:]))
                places = sorted({place for place in own if has_content or not place.is_item})
                profile = known[key] = NodeProfile(
                    tuple(places) if node not in self._roots else (ENTRY,),
                    frozenset(arcs) if node not in self._roots else self.common_features,
                    atom_types[label] if isinstance(label, str) else None,
                    built_in,
                    len(own) > 1,
                )
            profiles.append(profile)
            is_cell = bool(profile.built_in and arcs)
            if is_cell or any(place.feature in self._built_ins for place in own):
                # The outermost feature owns a list, also one that APPEND-RESULT leads to.
                owner = owners.get(node) or own[0].feature
                for value in arcs.values():
                    owners.setdefault(value, owner)
            for feature, value in arcs.items():
                if feature in tails:
                    in_tails.add(value)
                elif is_cell and feature == FIRST:
                    positions[value] += (Position(FIRST if self._for_rules else owner, True),)
                else:
                    positions[value] += (Position(feature),)
        return profiles

    def _from_the_top(self) -> list[str]:
        def ordered(features: set[str]) -> list[str]:
            return sorted(features, key=self._order.__getitem__, reverse=True)

        stack = ordered(self._order.keys() & self._built_ins.keys())
        stack += ordered(self.lexical_features | self.common_features)
        seen = {id(self.sort_of[ENTRY])}
        found: dict[str, None] = {}
        while stack:
            found[feature := stack.pop()] = None
            for is_item in (True, False):
                sort = self.sort_of.get(Position(feature, is_item))
                if sort and id(sort) not in seen:
                    seen.add(id(sort))
                    stack += ordered(set().union(*sort.structures.values()))
        return list(found | dict.fromkeys(self._order))

    def leaf_of(self, built_in: str) -> str:
        """The built-in type that stands for this one in a sort."""
        return ANY_LIST if self.has_lists and built_in in (NULL, CONS) else built_in

    def _group(self) -> list[Sort]:
        labels = {p.atom for p in self.counts if p.features or p.positions == (ENTRY,)} - {None}
        partition: Partition[Position | tuple[str, str]] = Partition()
        for profile in self.counts:
            if profile.positions and not profile.built_in:
                carriers = [("feature", feature) for feature in profile.features]
                label = [("label", profile.atom)] if profile.atom and profile.atom in labels else []
                partition.unite([*profile.positions, *carriers, *label])
        sorts: dict[object, Sort] = {}
        for profile, count in self.counts.items():
            for position in profile.positions:
                sort = self.sort_of[position] = sorts.setdefault(partition.find(position), Sort())
                sort.positions[position] += count
                sort.is_shared |= profile.is_shared
                if profile.built_in:
                    sort.leaves[self.leaf_of(profile.built_in)] = None
                elif profile.atom and profile.atom not in labels:
                    sort.leaves[profile.atom] = None
                elif profile.atom or profile.features:
                    key = profile.atom or profile.features
                    sort.structures.setdefault(key, set()).update(profile.features)
        return list(sorts.values())

    def _merge_alike(self, sorts: list[Sort]) -> None:
        """Sorts of atoms become one if most atoms of the smaller are in the larger.

        So `+` and `-` make one sort for all their features, while a `none` that gender and case
        both have gets two parents. All patterns are one sort, and so are all truth values.
        """
        built_in = {STRING, ANY_LIST, NULL, DIFF_LIST}
        hosts_by_atom: dict[str, list[int]] = {}
        sorts = sorted(sorts, key=lambda sort: (-len(sort.leaves), min(sort.positions)))
        truth: int | None = None
        patterns: int | None = None
        for position, sort in enumerate(sorts):
            if sort.structures:
                continue
            votes = Counter(host for atom in sort.leaves for host in hosts_by_atom.get(atom, ()))
            home = min(votes, key=lambda host: (-votes[host], host), default=position)
            home = home if 2 * votes[home] > len(sort.leaves) else position
            if not built_in.isdisjoint(sort.leaves):
                home = position
            elif sort.is_pattern:
                home = patterns = position if patterns is None else patterns
            elif sort.is_truth_value and (home == position or sorts[home].is_truth_value):
                home = truth = position if truth is None else truth
            for atom in sort.leaves:
                if home not in hosts_by_atom.setdefault(atom, []):
                    hosts_by_atom[atom].append(home)
            if home != position:
                sorts[home].positions += sort.positions
                sorts[home].leaves |= sort.leaves
                self.sort_of |= dict.fromkeys(sort.positions, sorts[home])


CACHED_WORDS = 1 << 14
_LONGEST_WORD = 24


@lru_cache(maxsize=CACHED_WORDS)
def plain(text: str) -> str:
    """Text as a part of a name: in lower case, and without the punctuation around it."""
    legal = re.sub("-[-_]+-|-_+", "-", legalise(text.lower()))
    return legal.strip("-_+*?")[:_LONGEST_WORD].rstrip("-_")


def feature_word(feature: str) -> str:
    return plain(feature) or "feature"

"""Group the nodes of untyped structures into sorts, and find names for these.

Nodes are of one sort if they are values of the same feature or have the same feature. Lists are
the exception: FIRST holds anything, so items are grouped by the feature that holds their list.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from typeind.core import FIRST, LAST, LIST, REST, Mark, PackedLexicon
from typeind.fca import Partition
from typeind.tdl import TdlNames, legalise

STRING, ANY_LIST, NULL, CONS, DIFF_LIST = "string", "list", "null", "cons", "diff-list"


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


class Sorts:
    """The profile of each node in the forest, and the sorts that they fall into."""

    def __init__(self, packed: PackedLexicon, spelling: TdlNames) -> None:
        self._forest = forest = packed.forest
        self._roots = set(forest.roots)
        self.has_lists = self._is_regular({FIRST, REST}, [REST])
        self.has_diff_lists = self.has_lists and self._is_regular({LIST, LAST}, [LIST, LAST])
        at_roots = {feature for root in forest.roots for feature in forest.arcs[root]}
        inner = (arcs for node, arcs in enumerate(forest.arcs) if arcs and node not in self._roots)
        self.common_features = frozenset(at_roots.intersection(set().union(*inner)))
        """The features that entries share with values."""
        self.lexical_features = at_roots - self.common_features
        self.profiles = self._profiles({atom: n.lower() for atom, n in spelling.atoms.items()})
        self.counts = Counter(self.profiles)
        self.sort_of: dict[Position, Sort] = {}
        self.sorts = self._merge_alike(self._group())

    def _is_regular(self, features: set[str], holding_lists: list[str]) -> bool:
        """Are these features used for nothing but what their names say?"""
        labels, arcs = self._forest.labels, self._forest.arcs
        for node, own in enumerate(arcs):
            if own and not features.isdisjoint(own):
                if labels[node] or node in self._roots or not features.issuperset(own):
                    return False
                for value in (own[feature] for feature in holding_lists if feature in own):
                    is_list = labels[value] in (None, Mark.NULL, Mark.OPEN_LIST)
                    if not (is_list and arcs[value].keys() <= {FIRST, REST}):
                        return False
        return True

    def _profiles(self, atom_types: dict[str, str]) -> list[NodeProfile]:
        forest = self._forest
        tails = {REST} if self.has_lists else set()
        tails |= {LIST, LAST} if self.has_diff_lists else set()
        marks = {Mark.STRING: STRING, Mark.NULL: NULL}
        marks |= {Mark.OPEN_LIST: ANY_LIST} if self.has_lists else {}
        positions: list[tuple[Position, ...]] = [()] * len(forest.arcs)
        list_owners: dict[int, str] = {}
        known: dict[tuple[object, ...], NodeProfile] = {}
        profiles = []
        for node, arcs in enumerate(forest.arcs):
            label, own, is_tail = forest.labels[node], positions[node], node in list_owners
            key = (own, label, is_tail, *arcs)
            profile = known.get(key)
            if profile is None:
                built_in = marks.get(label) if isinstance(label, Mark) else None
                if self.has_lists and (FIRST in arcs or REST in arcs):
                    built_in = CONS
                elif self.has_diff_lists and (LIST in arcs or LAST in arcs):
                    built_in = DIFF_LIST
                profile = known[key] = NodeProfile(
                    tuple(sorted(set(own))) if node not in self._roots else (ENTRY,),
                    frozenset(arcs) if node not in self._roots else self.common_features,
                    atom_types[label] if isinstance(label, str) else None,
                    built_in or (ANY_LIST if is_tail else None),
                    len(own) > 1,
                )
            profiles.append(profile)
            if profile.built_in and arcs:
                owner = own[0].feature if own else list_owners[node]
                for feature, value in arcs.items():
                    if feature in tails:
                        list_owners.setdefault(value, owner)
                    else:
                        positions[value] += (Position(owner, True),)
            else:
                for feature, value in arcs.items():
                    positions[value] += (Position(feature),)
        return profiles

    def leaf_of(self, built_in: str) -> str:
        """The built-in type that stands for this one in a sort."""
        return ANY_LIST if self.has_lists and built_in in (NULL, CONS) else built_in

    def _group(self) -> list[Sort]:
        labels = {p.atom for p in self.counts if p.features or p.positions == (ENTRY,)} - {None}
        partition: Partition[Position | tuple[str, str]] = Partition()
        for profile in self.counts:
            if not profile.built_in:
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

    def _merge_alike(self, sorts: list[Sort]) -> list[Sort]:
        """Sorts of atoms become one if most atoms of the smaller are in the larger.

        So `+` and `-` make one sort for all their features, while a `none` that gender and case
        both have gets two parents.
        """
        built_in = {STRING, ANY_LIST, NULL, DIFF_LIST}
        hosts_by_atom: dict[str, list[int]] = {}
        merged: set[int] = set()
        for position, sort in sorted(enumerate(sorts), key=lambda pair: -len(pair[1].leaves)):
            if sort.structures or not built_in.isdisjoint(sort.leaves):
                continue
            votes = Counter(host for atom in sort.leaves for host in hosts_by_atom.get(atom, ()))
            home, overlap = votes.most_common(1)[0] if votes else (position, 0)
            home = home if 2 * overlap > len(sort.leaves) else position
            for atom in sort.leaves:
                if home not in hosts_by_atom.setdefault(atom, []):
                    hosts_by_atom[atom].append(home)
            if home != position:
                merged.add(position)
                sorts[home].positions += sort.positions
                sorts[home].leaves |= sort.leaves
                self.sort_of |= dict.fromkeys(sort.positions, sorts[home])
        return [sort for position, sort in enumerate(sorts) if position not in merged]


TRUE_ATOMS = {"+", "true", "yes", "plus"}
FALSE_ATOMS = {"-", "false", "no", "minus"}
CACHED_WORDS = 1 << 14
_LONGEST_WORD = 24


@lru_cache(maxsize=CACHED_WORDS)
def plain(text: str) -> str:
    """Text as a part of a name: in lower case, and without the punctuation around it."""
    return legalise(text.lower()).strip("-_+*?@")[:_LONGEST_WORD]


def feature_word(feature: str) -> str:
    return plain(feature) or "feature"


def sort_names(sort: Sort) -> list[str]:
    """Names for the type of a sort, best first."""
    positions = sorted(
        sort.positions,
        key=lambda position: (position.is_item, -sort.positions[position], len(position.feature)),
    )
    if ENTRY in positions:
        return ["sign", "entry"]
    words = list(dict.fromkeys(feature_word(s.feature) + "-item" * s.is_item for s in positions))
    names = [words[0], f"{words[0]}-value", f"{words[0]}-sort"]
    atoms = set(sort.leaves)
    if sort.structures:
        return names
    if atoms and (
        atoms <= TRUE_ATOMS | FALSE_ATOMS
        or (atoms & TRUE_ATOMS and atoms & FALSE_ATOMS and len(atoms) < 9)
    ):
        return ["bool", "boolean", *names]
    if len(words) == 1:
        return names
    parts = Counter(part for word in words for part in dict.fromkeys(word.split("-")))
    common = [part for part, times in parts.items() if times == len(words)]
    if sum("*" in atom for atom in atoms if atom != "*top*") * 2 > len(atoms):
        return ["-".join([*common[:1], "pattern"]), *names]
    if common:
        return [common[0], f"{common[0]}-value", *names]
    return ["-or-".join(words)] * (len(words) == 2 and bool(atoms)) + names

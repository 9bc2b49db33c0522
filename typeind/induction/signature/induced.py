"""Induce a signature: sorts, atoms, and each feature introduced once with an appropriate value.

No type of the signature says anything but which features and sorts there are, so inferring one
never adds a value to an entry. Each sort is a tree, so none forces a glb.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import count

from typeind.core import (
    FIRST,
    LAST,
    LIST,
    REST,
    PackedLexicon,
    Part,
    Settings,
    is_unnamed,
    parents_first,
    reached,
    unnamed,
)
from typeind.fca import Partition
from typeind.induction.signature.signature import Signature
from typeind.induction.signature.sorts import (
    ANY_LIST,
    CONS,
    DIFF_LIST,
    NULL,
    STRING,
    NodeProfile,
    Position,
    Sort,
    Sorts,
    feature_word,
    sort_names,
)
from typeind.tdl import TdlNames

_TOP = Settings().top

_Structures = dict[str | frozenset[str], set[str]]


def induce_signature(packed: PackedLexicon) -> Signature:
    return _SignatureBuilder(packed).signature()


class _SignatureBuilder:
    def __init__(self, packed: PackedLexicon) -> None:
        self.packed = packed
        self.order = packed.feature_order
        self.spelling = TdlNames.of(packed.lexicon)
        self.sorts = Sorts(packed, self.spelling)
        self.numbers = count()
        self.parents: dict[str, list[str]] = {_TOP: []}
        self.introducers: dict[str, str] = {}
        self.values: dict[str, str] = {}
        self.hints: dict[str, list[str]] = {}
        self.sort_types: dict[int, str] = {}
        self.structure_types: dict[str | frozenset[str], str] = {}

    def signature(self) -> Signature:
        sorts, forest = self.sorts, self.packed.forest
        for sort in sorts.sorts:
            self.add_sort(sort)
        self.add_built_ins()
        self.choose_values()
        parts: dict[str, list[Part]] = {}
        for feature in sorted(self.introducers, key=lambda f: self.order.get(f, len(self.order))):
            (part,) = parts.setdefault(self.introducers[feature], [Part([])])
            part.description.append((feature, [self.values[feature]]))
        types = {profile: self.type_of(profile) for profile in sorts.counts}
        roots = [sorts.profiles[root] for root in forest.roots]
        return Signature(
            Settings(orth=self.packed.orth),
            self.spelling,
            parents_first(self.parents),
            parts,
            self.introducers,
            [types[profile] for profile in sorts.profiles],
            bases=[frozenset([types[root]]) for root in roots],
            required=[frozenset([root.atom] if root.atom else []) for root in roots],
            lexical_features={f: self.values[f] for f in self.order if f in sorts.lexical_features},
            inferable={CONS, ANY_LIST, DIFF_LIST, *self.hints},
            name_hints=self.hints,
        )

    def new_type(self, parent: str, hints: list[str]) -> str:
        type_ = unnamed("sort", next(self.numbers))
        self.parents[type_] = [parent]
        self.hints[type_] = hints
        return type_

    def add_sort(self, sort: Sort) -> None:
        leaves = list(sort.leaves)
        if not sort.structures and len(leaves) == 1 and leaves[0] in (STRING, ANY_LIST, DIFF_LIST):
            type_ = leaves[0]
        elif sort.structures or leaves or sort.is_shared:
            type_ = self.new_type(_TOP, sort_names(sort))
            for leaf in leaves:
                self.parents.setdefault(leaf, []).append(type_)
            self.grow(type_, sort.structures, has_leaves=bool(leaves))
        else:
            type_ = _TOP
        self.sort_types[id(sort)] = type_

    def grow(self, root: str, structures: _Structures, has_leaves: bool) -> None:
        """Features stay together unless they never meet, or some atom does without them.

        A missing feature is no evidence for a subtype: it may just be unspecified.
        """
        sort_name = self.hints[root][0]
        waiting = [(root, structures)]
        for type_, group in waiting:
            while parts := _apart({key: own for key, own in group.items() if own}):
                bare = any(isinstance(key, str) for key, own in group.items() if not own)
                if len(parts) > 1 or bare or (has_leaves and type_ == root):
                    break
                frequency = Counter(feature for own in parts[0].values() for feature in own)
                most = max(frequency.values())
                lifted = {feature for feature, times in frequency.items() if times == most}
                self.introducers |= dict.fromkeys(lifted, type_)
                group = {key: own - lifted for key, own in group.items()}
            for part in parts:
                label = next(iter(part))
                if len(part) == 1 and isinstance(label, str):
                    self.parents[label] = [type_]
                    waiting.append((label, part))
                else:
                    is_only = len(parts) == 1 and type_ == root
                    hints = [f"full-{sort_name}"] if is_only else self.part_names(part, sort_name)
                    waiting.append((self.new_type(type_, hints), part))
            for key in (key for key, own in group.items() if not own):
                self.structure_types[key] = key if isinstance(key, str) else type_
                if isinstance(key, str) and key != type_:
                    self.parents[key] = [type_]

    def part_names(self, part: _Structures, sort_name: str) -> list[str]:
        labels = [key for key in part if isinstance(key, str)]
        frequency = Counter(feature for own in part.values() for feature in own)
        features = sorted(frequency, key=lambda f: (-frequency[f], self.order[f]))
        words = [feature_word(feature) for feature in features[:3]]
        by_features = ["-".join([*words[:n], sort_name]) for n in range(1, len(words) + 1)]
        return ["-or-".join(labels)] * (len(labels) == 2) + by_features

    def add_built_ins(self) -> None:
        used = {profile.built_in for profile in self.sorts.counts}
        if STRING in used:
            self.parents.setdefault(STRING, [_TOP])
        if self.sorts.has_lists and not used <= {STRING, None}:
            self.parents.setdefault(ANY_LIST, [_TOP])
            self.parents |= {CONS: [ANY_LIST], NULL: [ANY_LIST]}
            self.introducers |= {FIRST: CONS, REST: CONS}
            self.values |= {FIRST: _TOP, REST: ANY_LIST}
        if DIFF_LIST in used:
            self.parents.setdefault(DIFF_LIST, [_TOP])
            self.introducers |= {LIST: DIFF_LIST, LAST: DIFF_LIST}
            self.values |= {LIST: ANY_LIST, LAST: ANY_LIST}

    def type_of(self, profile: NodeProfile) -> str:
        return profile.built_in or profile.atom or self.structure_types.get(profile.features, _TOP)

    def choose_values(self) -> None:
        """A feature's value is the least sort above all its values that makes no type cyclic."""
        found: dict[str, set[str]] = {}
        for profile in self.sorts.counts:
            for position in profile.positions:
                if position.feature and not position.is_item:
                    found.setdefault(position.feature, set()).update(self.bounds(profile, position))
        for feature in filter(found.__contains__, self.order):
            sort = self.sort_types[id(self.sorts.sort_of[Position(feature)])]
            value = self.least_above(found[feature], sort)
            while self.introducers.get(feature) in self.reached_from(value):
                if self.parents[value] == [_TOP]:
                    self.parents[value] = [self.new_type(_TOP, [f"{self.hints[value][0]}-min"])]
                value = self.parents[value][0]
            self.values[feature] = value

    def bounds(self, profile: NodeProfile, position: Position) -> Iterable[str]:
        """What a feature's value must be above, for this node to fit."""
        sort = self.sorts.sort_of[position]
        if profile.built_in and profile.built_in != self.sorts.leaf_of(profile.built_in):
            return [ANY_LIST]
        if profile.built_in in (STRING, ANY_LIST, DIFF_LIST):
            return [profile.built_in]
        if (profile.built_in or profile.atom) in sort.leaves or self.type_of(profile) == _TOP:
            is_bound = profile.is_shared or self.type_of(profile) != _TOP
            return [self.sort_types[id(sort)]] if is_bound else []
        return self.parents[profile.atom] if profile.atom else [self.type_of(profile)]

    def least_above(self, types: set[str], sort: str) -> str:
        if len(types) == 1:
            return next(iter(types))
        if not types or not all(map(is_unnamed, types)):
            return sort
        first, *others = map(self.line_of, types)
        return next(type_ for type_ in first if all(type_ in line for line in others))

    def line_of(self, type_: str) -> list[str]:
        line = [type_]
        while self.parents[line[-1]]:
            line.append(self.parents[line[-1]][0])
        return line

    def reached_from(self, type_: str) -> set[str]:
        """The types whose constraints are part of this one's."""
        further = {name: list(parents) for name, parents in self.parents.items()}
        for feature, value in self.values.items():
            further.setdefault(self.introducers.get(feature, ""), []).append(value)
        return reached([type_], further)


def _apart(structures: _Structures) -> list[_Structures]:
    """Split structures into groups that have no feature in common."""
    partition: Partition[str] = Partition()
    for features in structures.values():
        partition.unite(features)
    groups: dict[str, _Structures] = {}
    for key, features in structures.items():
        groups.setdefault(partition.find(next(iter(features))), {})[key] = features
    return list(groups.values())

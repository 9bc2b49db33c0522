"""Induce a signature: sorts, atoms, and each feature introduced once with an appropriate value.

No type of the signature says anything but which features and sorts there are, so inferring one
never adds a value to an entry. Each sort is a tree, so none forces a glb.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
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
from typeind.induction.signature.sort_names import (
    KINDS,
    WITH_KINDS,
    kind_of,
    sort_names,
    subsort_names,
)
from typeind.induction.signature.sorts import (
    ANY_LIST,
    CONS,
    DIFF_LIST,
    NULL,
    OWN_FEATURES,
    STRING,
    NodeProfile,
    Position,
    Sort,
    Sorts,
    feature_word,
)
from typeind.tdl import TdlNames

_TOP = Settings().top

_Structures = dict[str | frozenset[str], set[str]]


def induce_signature(packed: PackedLexicon, *, for_rules: bool = False) -> Signature:
    """`for_rules` has no sort split into kinds, which would keep its structures from unifying."""
    return _SignatureBuilder(packed, for_rules).signature()


class _SignatureBuilder:
    def __init__(self, packed: PackedLexicon, for_rules: bool) -> None:
        self.packed = packed
        self.with_kinds = () if for_rules else WITH_KINDS
        self.order = packed.feature_order
        self.spelling = TdlNames.of(packed)
        self.sorts = Sorts(packed, self.spelling, for_rules)
        self.numbers = count()
        self.parents: dict[str, list[str]] = {_TOP: []}
        self.introducers: dict[str, str] = {}
        self.values: dict[str, str] = {}
        self.hints: dict[str, list[str]] = {}
        self.wider: dict[str, str] = {}
        self.holders: dict[str, list[str]] = {}
        self.sort_types: dict[int, str] = {}
        self.structure_types: dict[str | frozenset[str], str] = {}

    def signature(self) -> Signature:
        sorts, forest = self.sorts, self.packed.forest
        for sort in sorts.sorts:
            self.add_sort(sort)
        self.add_built_ins()
        self.choose_values()
        # A type that was put above a sort afterwards stands where that sort stood.
        in_place = {
            t: self.parents[t] for own in self.parents for t in (self.wider.get(own, own), own)
        }
        parts: dict[str, list[Part]] = {}
        for feature in sorted(self.introducers, key=lambda f: self.order.get(f, len(self.order))):
            (part,) = parts.setdefault(self.introducers[feature], [Part([])])
            part.description.append((feature, [self.values[feature]]))
        types = {profile: self.type_of(profile) for profile in sorts.counts}
        roots = [sorts.profiles[root] for root in forest.roots]
        return Signature(
            Settings(orth=self.packed.orth),
            self.spelling,
            parents_first(in_place),
            parts,
            self.introducers,
            [types[profile] for profile in sorts.profiles],
            bases=[frozenset([types[root]]) for root in roots],
            required=[frozenset([root.atom] if root.atom else []) for root in roots],
            lexical_features={f: self.values[f] for f in self.order if f in sorts.lexical_features},
            inferable={CONS, ANY_LIST, DIFF_LIST, *self.hints},
            name_hints=self.hints,
            holders=self.holders,
        )

    def new_type(self, parent: str, hints: list[str]) -> str:
        type_ = unnamed("sort", next(self.numbers))
        self.parents[type_] = [parent]
        self.hints[type_] = hints
        return type_

    def add_sort(self, sort: Sort) -> None:
        leaves = sorted(sort.leaves)
        if not sort.structures and len(leaves) == 1 and leaves[0] in (STRING, ANY_LIST, DIFF_LIST):
            type_ = leaves[0]
        elif sort.structures or leaves or sort.is_shared:
            type_ = self.new_type(_TOP, sort_names(sort))
            for leaf in leaves:
                self.parents.setdefault(leaf, []).append(type_)
            self.grow(type_, self.hints[type_][0], sort.structures, has_leaves=bool(leaves))
            holders = [place.feature for place in sort.positions if place.is_item]
            self.holders[type_] = sorted(holders, key=self.order.__getitem__)
        else:
            type_ = _TOP
        self.sort_types[id(sort)] = type_

    def grow(self, root: str, name: str, structures: _Structures, has_leaves: bool) -> None:
        """Introduce the features of the sort `name`, each as low as the labels and kinds allow.

        A label introduces only what no node without it has, or inference would add the label.
        """
        waiting = [(root, dict(sorted(structures.items(), key=self.rank)), name in self.with_kinds)]
        for type_, group, has_kinds in waiting:
            while parts := _apart(group, KINDS.get(name, {}) if has_kinds else None):
                bare = any(isinstance(key, str) for key, own in group.items() if not own)
                if len(parts) > 1 or bare or (has_leaves and type_ == root):
                    break
                frequency = _frequency(parts[0])
                least = max(frequency.values()) if has_kinds or _labels(parts[0]) else 0
                lifted = {feature for feature, times in frequency.items() if times >= least}
                self.introducers |= dict.fromkeys(lifted, type_)
                group = {key: own - lifted for key, own in group.items()}
            for part in parts:
                labels, frequency = _labels(part), _frequency(part)
                if len(part) == 1 and labels:
                    self.parents[labels[0]] = [type_]
                    waiting.append((labels[0], part, has_kinds))
                    continue
                features = sorted(frequency, key=lambda f: (-frequency[f], self.order[f]))
                hints = subsort_names(name, labels, features)
                kind = kind_of(name, features[:1] if name == "relation" else features)
                if kind:
                    hints.insert(0, kind)
                elif type_ == root and root in self.hints and len(parts) == 1 and not labels:
                    # The features make the sort what it is; its parent only adds some atoms.
                    hints, self.hints[root] = self.hints[root], [f"{name}-value", f"{name}-sort"]
                waiting.append((self.new_type(type_, hints), part, has_kinds and not kind))
            for key in (key for key, own in group.items() if not own):
                self.structure_types[key] = key if isinstance(key, str) else type_
                if isinstance(key, str) and key != type_:
                    self.parents[key] = [type_]

    def rank(self, structure: tuple[str | frozenset[str], set[str]]) -> tuple[list[int], str]:
        key, features = structure
        return sorted(map(self.order.__getitem__, features)), key if isinstance(key, str) else ""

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
        for built_in, own in OWN_FEATURES.items():
            cells = (p.features for p in self.sorts.counts if p.built_in == built_in)
            further: _Structures = {key: set(key).difference(own) for key in cells}
            for part in _apart(dict(sorted(further.items(), key=self.rank)), {}):
                features = sorted(_frequency(part), key=self.order.__getitem__)
                words = "-".join(map(feature_word, features[:2]))
                type_ = self.new_type(built_in, [f"{words}-list", f"{words}-{built_in}"])
                self.introducers |= dict.fromkeys(features, type_)
                self.structure_types |= dict.fromkeys(part, type_)

    def type_of(self, profile: NodeProfile) -> str:
        return profile.atom or self.structure_types.get(profile.features, profile.built_in or _TOP)

    def choose_values(self) -> None:
        """A feature's value is the least sort above all its values that makes no type cyclic."""
        found: dict[str, set[str]] = {}
        for profile in self.sorts.counts:
            for position in profile.positions:
                if position.feature and not position.is_item:
                    found.setdefault(position.feature, set()).update(self.bounds(profile, position))
        for feature in filter(found.__contains__, self.sorts.features):
            sort = self.sort_types[id(self.sorts.sort_of[Position(feature)])]
            value = self.least_above(found[feature], sort)
            while self.introducers.get(feature) in self.reached_from(value):
                if self.parents[value] == [_TOP]:
                    self.wider[value] = self.new_type(_TOP, [f"{self.hints[value][0]}-min"])
                    self.parents[value] = [self.wider[value]]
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


def _labels(structures: _Structures) -> list[str]:
    return [key for key in structures if isinstance(key, str)]


def _frequency(structures: _Structures) -> Counter[str]:
    return Counter(feature for own in structures.values() for feature in own)


def _apart(structures: _Structures, kinds: Mapping[str, str] | None) -> list[_Structures]:
    """Split those that have features into groups with no feature, and no kind, in common.

    If there are no `kinds`, the groups without a label are one.
    """
    partition: Partition[str | tuple[str]] = Partition()
    for features in filter(None, structures.values()):
        partition.unite([*features, *((kinds[f],) for f in features if kinds and f in kinds)])
    homes = {key: partition.find(next(iter(own))) for key, own in structures.items() if own}
    labelled = {home for key, home in homes.items() if isinstance(key, str)}
    groups: dict[object, _Structures] = {}
    for key, home in homes.items():
        is_apart = kinds is not None or home in labelled
        groups.setdefault(home if is_apart else None, {})[key] = structures[key]
    return list(groups.values())

"""Declare what words in the grammar's own terms need: new atoms and features, or wider use of old.

The grammar's files stay as they are, so whatever an old type gains is an addendum.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from typeind.core import (
    Fact,
    Hierarchy,
    Path,
    Writer,
    conjuncts,
    is_glb,
    is_literal,
    parents_first,
    reached,
)
from typeind.errors import InputError, Place, Problem
from typeind.extension.described import TypeValues, WordGraph
from typeind.extension.entries import DefinitionText
from typeind.extension.results import NewFeature, NewValue
from typeind.extension.target import TargetGrammar
from typeind.extension.words import Locate
from typeind.tdl import BUILT_IN_TYPES, Namespace

_LARGEST_CLOSED_SET, _NEAR_MISS = 20, 0.75
"""So alike must a new name be to one of so few known ones to draw a warning. By judgement."""
_SHORTEST_SLIP = 3
"""Shorter names, such as endings, are all near each other. Chosen by judgement."""


def signature_definitions(
    values: Sequence[NewValue], features: Sequence[NewFeature], old: Hierarchy, writer: Writer
) -> Iterator[str]:
    """A definition for each new type, and an addendum for each old one that gains something."""
    gains: dict[str, list[Fact[str]]] = defaultdict(list)
    for value in values:
        gains[value.name.lower()].append(Fact((), value.parent))
    for new in features:
        gains[new.type].append(Fact((new.feature,), new.value))
    names = {value.name.lower(): value.name for value in values}
    for type_ in sorted(gains, key=old.__contains__):
        body = DefinitionText.of([], gains[type_], writer).layout.fill(())
        yield f"{writer.spell_type(type_)} :+{body}" if type_ in old else f"{names[type_]} :={body}"


def claim_type_name(free: Namespace, name: str, kind: str = "value") -> str:
    """The name itself or, if that is taken, one such as `case-value`."""
    return name if free.claim(name) else free.claim_like(f"{name}-{kind}", "-")


def homeless_feature(feature: str, place: Place | None) -> InputError:
    cause = f"no one type could introduce the new feature {feature} wherever it is used"
    return InputError(cause, place)


class SignatureGrowth:
    """Only an induced grammar has its old atoms and features put to new uses.

    Its signature shows just what the first input happened to have, whereas an author means theirs.
    """

    def __init__(
        self,
        words: Mapping[WordGraph, bool],
        target: TargetGrammar,
        type_values: TypeValues,
        free: Namespace,
        *,
        is_induced: bool,
    ) -> None:
        """With each of the `words` comes whether it is described in full."""
        self._words, self._target, self._free = words, target, free
        self._is_induced, self._type_values = is_induced, type_values
        self._system, self._old = target.system, target.system.hierarchy
        self._parents = {type_: list(above) for type_, above in self._old.parents.items()}
        self._sorts = {f: self._widened(sort) for f, sort in self._system.appropriate.items()}
        self._first_use: dict[str, Path] = {}
        self._joined: set[tuple[str, str]] = set()
        self._declare_sorts()
        self._declare_atoms()
        self._declare_shared_sorts()
        self.values = [
            NewValue(type_, parent)
            for type_, above in parents_first(self._parents).items()
            for parent in above[len(self._old.parents.get(type_, ())) :]
        ]
        self._hierarchy = Hierarchy(parents_first(self._parents), target.settings.string)
        self.features = list(self._declare_features())

    def _widened(self, sort: str) -> str:
        """The top type has the atom that all first words shared. A new atom is no kind of that."""
        old = self._old
        is_atom = sort in old.parents and not (old.children[sort] or self._system.features_of(sort))
        parent = old.parents[sort][0] if is_atom and sort != old.top else old.top
        return parent if self._is_induced and parent != old.top else sort

    def _declare_sorts(self) -> None:
        """A new feature takes the sort of its values if most are known, and else a new one."""
        settings, old = self._target.settings, self._old
        found: dict[str, set[str]] = defaultdict(set)
        for word in self._words:
            for feature, node in (arc for arcs in word.arcs for arc in arcs.items()):
                if feature not in self._sorts:
                    inner = map(self._system.introducers.get, word.arcs[node])
                    shared = map(self._system.appropriate.get, word.features_into[node])
                    types = {*filter(None, [word.labels.get(node), *inner, *shared])}
                    found[feature] |= types - {old.top}
        for feature, types in found.items():
            known = [t for t in types if t in old.parents or is_literal(t)]
            sort = old.join(map(self._sort_above, known)) if known else old.top
            if any(map(is_literal, known)):
                self._parents.setdefault(settings.string, [old.top])
                sort = settings.string if all(map(is_literal, types)) else old.top
            elif any(settings.list in old.ancestors[t] for t in known):
                sort = settings.list if sort != old.top and len(known) == len(types) else old.top
            elif sort == old.top or 2 * len(known) <= len(types):
                sort = claim_type_name(self._free, feature.lower())
                self._parents[sort] = [old.top]
            self._sorts[feature] = sort

    def _sort_above(self, type_: str) -> str:
        is_sort = is_literal(type_) or type_ in self._system.appropriate.values()
        return type_ if is_sort else next(iter(self._old.parents[type_]), type_)

    def _declare_atoms(self) -> None:
        for word in self._words:
            for mother, arcs in enumerate(word.arcs):
                for feature, node in arcs.items():
                    atom, path = word.labels.get(node), (*word.paths[mother], feature)
                    if not atom or is_literal(atom) or is_glb(atom):
                        continue
                    if atom not in self._parents:
                        self._parents[atom] = [self._sort_of_new_atom(path, word.arcs[node])]
                        self._first_use[atom] = path
                    elif self._may_join(atom, self._sorts[feature]):
                        self._join(atom, feature)
                        self._first_use.setdefault(atom, path)

    def _declare_shared_sorts(self) -> None:
        """Features that share a value for the first time need a sort below both of theirs."""
        hierarchy = Hierarchy(parents_first(self._parents))
        shared = (
            tuple(hierarchy.most_specific({self._sorts[feature] for feature in features}))
            for word in self._words
            for node, features in word.features_into.items()
            if len(features) > 1 and node not in word.labels
        )
        built_in = {*BUILT_IN_TYPES, self._target.settings.list, self._target.settings.diff_list}
        for sorts in dict.fromkeys(shared):
            may_change = self._is_induced or not all(sort in self._old for sort in sorts)
            if may_change and built_in.isdisjoint(sorts) and not hierarchy.glb(*sorts):
                self._parents[self._free.claim_like("-".join(sorts), "-")] = list(sorts)

    def _may_join(self, atom: str, sort: str) -> bool:
        """Is it an atom that is not yet a value of this sort, and may become one?"""
        old, features_of = self._old, self._system.features_of
        if sort in reached([atom], self._parents) or (atom, sort) in self._joined:
            return False
        if atom not in old.parents:
            return True
        if features_of(atom) or atom == self._target.settings.null:
            return False
        if sort not in old.parents:
            return True
        return self._is_induced and not (old.meets[atom, sort] or features_of(sort))

    def _join(self, atom: str, feature: str) -> None:
        sort = self._sorts[feature]
        self._joined.add((atom, sort))
        above = reached([sort], self._parents)
        if atom not in self._old.parents:
            self._parents[atom] = [*(p for p in self._parents[atom] if p not in above), sort]
        elif above.isdisjoint(self._parents[atom]):
            self._parents[atom].append(sort)
        else:  # The LKB would find the atom's old parent redundant.
            self._parents[self._free.claim_like(f"{atom}-{feature.lower()}", "-")] = [atom, sort]

    def _sort_of_new_atom(self, path: Path, features: Mapping[str, int]) -> str:
        """That of the feature's other values, or a subtype that has the atom's own features."""
        sort, old = self._sorts[path[-1]], self._old
        if sort not in old:
            return sort
        if others := self._known_values.get(self._position(path)):
            usual = old.join(parent for t in others for parent in old.parents_of(t))
            features_of = self._system.features_of
            if self._is_induced and features_of(usual) != features_of(sort):
                usual = sort
            sort = usual if usual in old.parents and old.is_below(usual, sort) else sort
        for introducer in filter(None, map(self._system.introducers.get, features)):
            meet = old.meets[sort, introducer]
            # Below another atom, it would be that atom too.
            if meet and meet in old.parents and not self._type_values.atoms_above(meet):
                sort = meet
        return sort

    def _position(self, path: Path) -> Path:
        """The last feature; for an item of a list, with the feature that holds the list."""
        steps = self._target.settings.list_features.values()
        return (*[feature for feature in path if feature not in steps][-1:], path[-1])

    @cached_property
    def _known_values(self) -> dict[Path, set[str]]:
        found = defaultdict(set)
        for shape in self._target.grammar.lexicon.shapes:
            for path, value in self._type_values.of_shape(shape):
                if isinstance(value, str) and not is_literal(value):
                    found[self._position(path)].add(value)
        return found

    def _declare_features(self) -> Iterator[NewFeature]:
        """Each goes on the least type above all the nodes that have it."""
        introducers, hierarchy = self._system.introducers, self._hierarchy
        hosts: dict[str, frozenset[str]] = {}
        for word in self._words:
            for feature, allowed in self._homeless_features(word):
                above = (
                    hierarchy.ancestors[introducers[feature]] if feature in introducers else None
                )
                hosts[feature] = allowed & hosts.get(feature, above or allowed)
        for feature, allowed in hosts.items():
            host = max(allowed, key=lambda t: (len(hierarchy.ancestors[t]), t), default=None)
            if host and host != hierarchy.top:
                yield NewFeature(feature, host, self._sorts[feature])

    def _homeless_features(self, word: WordGraph) -> Iterator[tuple[str, frozenset[str]]]:
        """The features that their nodes cannot have, each with the types that the node is of."""
        introducers, hierarchy = self._system.introducers, self._hierarchy
        true = frozenset(self._type_values.true_types(word))
        for feature in word.arcs[0]:
            introducer = introducers.get(feature)
            if not introducer or (introducer not in true and self._keeps_out(introducer, word)):
                yield feature, true
        atoms = self._type_values.stated_atoms if self._is_induced else set()
        for node, arcs in enumerate(word.arcs[1:], 1):
            label = word.labels.get(node, hierarchy.top)
            if not arcs or is_literal(label):
                continue
            type_ = hierarchy.glb(label, self._sorts[word.paths[node][-1]]) or label
            homeless = [feature for feature in arcs if feature not in introducers]
            for feature in filter(introducers.__contains__, arcs):
                meet = hierarchy.meets[type_, introducers[feature]]
                # A feature must not make its node an atom that the word does not name.
                gained = hierarchy.ancestors[meet or type_] - hierarchy.ancestors[type_]
                if meet and not (self._words[word] and gained & atoms):
                    type_ = meet
                elif self._is_induced:
                    homeless.append(feature)
            above = frozenset().union(*(hierarchy.ancestors[t] for t in conjuncts(type_)))
            yield from ((feature, above) for feature in homeless)

    def _keeps_out(self, type_: str, word: WordGraph) -> bool:
        """A partly described word may have a type that says more, unless it says otherwise."""
        return self._is_induced and (
            self._words[word]
            or any(
                (label := word.labels.get(word.follow(path) or 0))
                and isinstance(value, str)
                and not self._hierarchy.meets[label, value]
                for path, value in self._type_values.of_type(type_)
                if word.follow(path)
            )
        )

    def slips(self, locate: Locate) -> Iterator[Problem]:
        """A warning for each declaration that may only be a slip of the pen."""
        old, introducers = self._old, self._system.introducers
        for atom, path in self._first_use.items():
            sort = self._sorts[path[-1]]
            others = old.children[sort] if sort in old else ()
            if not 0 < len(others) <= _LARGEST_CLOSED_SET:
                continue
            declared = f"'{atom}' is declared as a new value of {path[-1]}"
            if atom in old:
                cause = f"{declared}; so far it was only below '{old.parents[atom][0]}'"
                yield Problem(cause, locate(atom), "warning")
            elif close := _near_miss(atom, others):
                yield Problem(f"{declared}; did you mean '{close}'?", locate(atom), "warning")
        for feature in (new.feature for new in self.features if new.feature not in introducers):
            if close := _near_miss(feature, list(introducers)):
                cause = f"{feature} is declared as a new feature; did you mean {close}?"
                yield Problem(cause, locate(feature), "warning")


def _near_miss(name: str, known: Sequence[str]) -> str | None:
    if sum(map(str.isalpha, name)) < _SHORTEST_SLIP:
        return None
    begun = (
        k for k in known if len(k) >= _SHORTEST_SLIP and (k.startswith(name) or name.startswith(k))
    )
    return next(iter(get_close_matches(name, known, 1, _NEAR_MISS)), None) or next(begun, None)

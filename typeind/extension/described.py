"""Compare what a word says with what a type says, without letting either add to the other."""

from __future__ import annotations

from collections.abc import Iterator, Set
from functools import cache, cached_property

from typeind.core import (
    Fact,
    Forest,
    Path,
    Structure,
    facts_of,
    flatten,
    is_literal,
    reached,
    type_of,
)
from typeind.extension.target import Facts, TargetGrammar, with_texts


class WordGraph:
    """A word's facts as nodes and arcs. Unlike a typed structure, it infers nothing."""

    def __init__(self, stated: Facts) -> None:
        self.arcs: list[dict[str, int]] = [{}]
        self.paths: list[Path] = [()]
        self.labels: dict[int, str] = {}
        # A flat lexicon gives each value at its shortest path, and equates each further arc.
        for path, value in stated:
            node = self._made(path)
            if isinstance(value, tuple):
                self.arcs[self._made(value[:-1])][value[-1]] = node
            else:
                self.labels[node] = type_of(value)

    @cached_property
    def features_into(self) -> dict[int, set[str]]:
        found: dict[int, set[str]] = {}
        for arcs in self.arcs:
            for feature, node in arcs.items():
                found.setdefault(node, set()).add(feature)
        return found

    def _made(self, path: Path) -> int:
        node = 0
        for feature in path:
            if feature not in self.arcs[node]:
                self.arcs[node][feature] = len(self.arcs)
                self.arcs.append({})
                self.paths.append((*self.paths[node], feature))
            node = self.arcs[node][feature]
        return node

    def follow(self, path: Path) -> int | None:
        node = 0
        for feature in path:
            if feature not in self.arcs[node]:
                return None
            node = self.arcs[node][feature]
        return node


class TypeValues:
    """The values and the sharing in a grammar's structures. A sort is no value."""

    def __init__(self, target: TargetGrammar, is_induced: bool) -> None:
        self._target, self._system, self._is_induced = target, target.system, is_induced
        self._hierarchy = hierarchy = target.system.hierarchy
        self._sorts = set(self._system.appropriate.values()) if is_induced else set()
        self._is_plain = cache(self._only_introduces)
        self.atoms_above = cache(self._atoms_above)
        self.of_type = cache(self._of_type)
        above = {t for type_ in target.of_type for t in hierarchy.ancestors[type_]}
        lexical = above | reached(above - self._shared_with_values(), hierarchy.children)
        self._lexical = [type_ for type_ in hierarchy if type_ in lexical]

    def _shared_with_values(self) -> set[str]:
        """Types such as `sign`, whose subtypes need not be lexical."""
        hierarchy, shapes = self._hierarchy, self._target.grammar.lexicon.shapes
        inner = {label for shape in shapes for label in shape.labels[1:] if isinstance(label, str)}
        top = hierarchy.join(self._target.of_type)
        above_all = hierarchy.ancestors[top] - {top} | {hierarchy.top}
        if not self._is_induced:
            return set(hierarchy)  # Rules are signs too.
        return set(above_all).union(*map(hierarchy.ancestors.__getitem__, inner))

    def true_types(self, word: WordGraph) -> list[str]:
        """The lexical types that would add no value to the word, parents first."""
        label = word.labels.get(0, "")
        granted = self.of_type(label) if label in self._hierarchy.parents else frozenset()
        is_true = cache(lambda fact: fact in granted or self.holds(word, fact))
        true: dict[str, None] = {}
        for type_ in self._lexical:
            # A subtype may override a default that is false of the word.
            parents = () if self._system.with_defaults else self._hierarchy.parents[type_]
            if all(p in true for p in parents) and all(map(is_true, self.of_type(type_))):
                true[type_] = None
        return list(true)

    def barely_missed(self, word: WordGraph, used: Set[str]) -> Iterator[tuple[str, Fact[str]]]:
        """Types that the word belongs to but for a value of a feature that is not among `used`.

        That is how a constraint looks that was added by hand.
        """
        true = set(self.true_types(word))
        for type_ in self._lexical:
            parents = self._hierarchy.parents[type_]
            if type_ not in true and true.issuperset(parents):
                own = self.of_type(type_).difference(*map(self.of_type, parents))
                lacking = [fact for fact in own if not self.holds(word, fact)]
                if 0 < len(lacking) < len(own) and not any(used >= {*f.path} for f in lacking):
                    yield type_, min(lacking, key=str)

    def holds(self, word: WordGraph, fact: Fact[str]) -> bool:
        node, value = word.follow(fact.path), fact.value
        if node is None:
            return False
        if isinstance(value, tuple):
            return word.follow(value) == node
        known = [word.labels.get(node), *map(self._system.introducers.get, word.arcs[node])]
        ancestors = self._hierarchy.ancestors
        return any(
            self._hierarchy.is_below(type_, value)
            for type_ in known
            if type_ and (type_ in ancestors or is_literal(type_))
        )

    def _of_type(self, type_: str) -> frozenset[Fact[str]]:
        return frozenset(self.of_shape(self._target.expand(self._system.constraints[type_])))

    def of_shape(self, shape: Structure) -> Iterator[Fact[str]]:
        for (path, value), _ in flatten(Forest([shape]), 0):
            if isinstance(value, tuple):
                yield Fact(path, value)
            elif path and isinstance(value, str):
                yield from (Fact(path, own) for own in self.values_in(value, path[-1]))

    def values_in(self, label: str, feature: str) -> list[str]:
        """What a flat lexicon would say of a node with this label, as the feature's value."""
        if is_literal(label):
            return [label]
        settings, above = self._target.settings, self._hierarchy.ancestors[label]
        if settings.null in above:
            return [settings.null]
        if settings.list in above or label in self._sorts:
            return []
        if self._system.features_of(label):
            return self.atoms_above(label)
        return [label] if label != self._system.appropriate[feature] else []

    def _atoms_above(self, type_: str) -> list[str]:
        """In an induced grammar, the label of a node with features, such as `noun`."""
        children, is_plain = self._hierarchy.children, self._is_plain
        return [
            above
            for above in (self._hierarchy.ancestors[type_] if self._is_induced else ())
            if is_plain(above) and above not in self._sorts
            if above != self._target.settings.diff_list
            if above in self.stated_atoms or not any(map(is_plain, children[above]))
        ]

    @cached_property
    def stated_atoms(self) -> set[str]:
        """`induce` writes an atom out, whereas it leaves a sort to be inferred from features."""
        parts = (part for parts in self._system.parts.values() for part in parts)
        facts = [fact for part in parts for fact in facts_of(part.description)]
        facts += [fact for group in self._target.written for fact in group.stated]
        stated = {value for path, value in facts if path and isinstance(value, str)}
        types = (stated & self._hierarchy.parents.keys()) - self._sorts
        is_list = self._hierarchy.descendants.get(self._target.settings.list, ()).__contains__
        return {type_ for type_ in types if self._is_plain(type_) and not is_list(type_)}

    def _only_introduces(self, type_: str) -> bool:
        """Does it say no more than which features there are? `np` says more."""
        parts, introducers = self._system.parts.get(type_, ()), self._system.introducers
        return all(map(self._is_plain, self._hierarchy.parents[type_])) and all(
            not fact.is_equation and len(fact.path) == 1 and introducers[fact.path[0]] == type_
            for part in parts
            for fact in facts_of(part.description)
            if fact.path
        )

    def says(self, known: Structure, stated: Facts, strings: tuple[str, ...]) -> bool:
        """Does an expanded entry, with its strings in it, have all these facts?"""
        for path, value in with_texts(stated, strings):
            node = known.follow(path)
            if node is None:
                return False
            if isinstance(value, tuple):
                if known.follow(value) != node:
                    return False
                continue
            if not self._hierarchy.is_below(str(known.labels[node]), value):
                return False
        return True

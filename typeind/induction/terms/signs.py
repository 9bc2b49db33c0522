"""Find the nodes that play each role in a sign, wherever its grammar keeps them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, partial

from typeind.core import (
    Fact,
    Label,
    Mark,
    OnDemand,
    PackedLexicon,
    Path,
    Settings,
    grammar_of,
    literal,
    shortest_paths,
)
from typeind.induction.terms.glossary import Glossary

TRUE_ATOMS = {"+", "true", "yes", "plus", "ja", "oui", "sí", "sim", "да"}
FALSE_ATOMS = {"-", "false", "no", "minus", "nein", "nee", "non", "não", "нет"}
POS = "part-of-speech"
VALENCE = ("subject", "specifier", "complements", "arguments", "modifies", "specifies")
_INFLECTION = ("case", "number", "gender", "tense", "mood", "degree")
"""Not person, which all nouns do have in common."""
NOT_ENTERED = {*VALENCE, "relations", "external-argument", "elsewhere"}
_HEAD_SUFFIX = re.compile(r"(?<=.)(?:[_-](?:head|hd|avm))+$")
_Found = dict[str, list[int]]
"""The nodes that play each role in a sign, the nearest first."""


class SignReader:
    """Signs go by their node in the forest: an entry's root, or an item of a valence list."""

    def __init__(self, packed: PackedLexicon, glossary: Glossary) -> None:
        self.glossary = glossary
        self._packed, self._arcs = packed, packed.forest.arcs
        self._labels = packed.forest.labels
        grammar = grammar_of(packed.lexicon)
        self._hierarchy = grammar.hierarchy if grammar else None
        self._settings = grammar.settings if grammar else Settings()
        self._found: dict[int, _Found] = {}
        self._names_of: dict[Label, list[str]] = {}
        self._bare: dict[str, str] = OnDemand(partial(_HEAD_SUFFIX.sub, ""))
        self._paths = OnDemand(shortest_paths)
        self._entered = {
            feature: feature not in (self._settings.first, self._settings.rest)
            and NOT_ENTERED.isdisjoint(glossary.roles.get(feature, ()))
            for feature in packed.feature_order
        }
        self._feature_roles = {**glossary.roles, **dict.fromkeys(self._unlisted_pos(), (POS,))}

    def _unlisted_pos(self) -> list[str]:
        """A feature of any name gives the part of speech if most of its values are one."""
        packed, roles = self._packed, self.glossary.roles
        if any({POS, "head"}.intersection(roles.get(f, ())) for f in packed.feature_order):
            return []
        known = self.glossary.values.get(POS, {})
        counts: dict[str, Counter[str]] = {}
        for root, weight in zip(packed.forest.roots, packed.weights, strict=True):
            for feature, node in self._arcs[root].items():
                for name in known.keys() & self._names(node)[:1] if feature not in roles else ():
                    counts.setdefault(feature, Counter())[known[name]] += weight
        most = [f for f, own in counts.items() if 2 * own.total() > len(packed.lexicon.entries)]
        return sorted(f for f in most if {"noun", "verb"} <= counts[f].keys())[:1]

    def features_of(self, role: str) -> list[str]:
        return [feature for feature, roles in self._feature_roles.items() if role in roles]

    def path_to(self, sign: int, features: Collection[str]) -> Path | None:
        """The shortest path within a sign itself that ends in one of the features."""
        own = self._own_nodes(sign)
        return next(((*path, f) for path, arcs in own for f in arcs if f in features), None)

    def value(self, sign: int, role: str) -> str | None:
        """The value that a sign has for a role, in the glossary's words if it knows them."""
        known, nodes = self.glossary.values.get(role, {}), self._roles(sign).get(role, ())
        names = [self._names(node) for node in nodes if not self._arcs[node]]
        for name in (name for own in names for name in own):
            if name in known or name in TRUE_ATOMS or name in FALSE_ATOMS:
                return known.get(name, "yes" if name in TRUE_ATOMS else "no")
        return next((own[0] for own in names if own and not self._has_subtypes(own[0])), None)

    def part_of_speech_of(self, sign: int) -> str | None:
        found, known = self._roles(sign), self.glossary.values.get(POS, {})
        named = [node for node in found.get(POS, ()) if not self._arcs[node]]
        for node in (*found.get("head", ())[:1], *named):
            names = self._names(node)
            for name in filter(known.__contains__, map(self._bare.__getitem__, names)):
                return known[name]
            if names and not self._has_subtypes(names[0]):
                return self._bare[names[0]]
        if self._hierarchy or not self._names(sign):
            return None
        return known.get(self._names(sign)[0], self._names(sign)[0])

    def open_values(self, shape: int) -> list[Fact[Label]]:
        """Its predicates, where those are atoms. They are each word's own."""
        nodes = self._in_relations(self._packed.forest.roots[shape], "predicate")
        return [Fact(self._path(n), self._labels[n]) for n in nodes if self._names(n)]

    @cached_property
    def meanings(self) -> frozenset[int]:
        """The nodes that say what one word means, where a lexicon has no strings for that.

        They are predicates and names, and relations with roles of their own, such as a SEER.
        """
        forest, known = self._packed.forest, self.glossary.values.get("predicate", {})
        holders = [
            (relation, node)
            for root in ([] if self._hierarchy else forest.roots)
            for relation in (*self._relations(root), *self._holders(root, "predicate"))
            for node in self._of_role(relation, "predicate")
        ]
        if any(self._labels[node] is Mark.STRING for _, node in holders):
            return frozenset()
        users: dict[str, set[Label]] = {}
        for relation, node in holders:
            for feature in self._arcs[relation]:
                users.setdefault(feature, set()).add(self._labels[node])
        # ARG3 is no word's own, even if only one word has it.
        own_roles = {f for f, own in users.items() if len(own) == 1 and not f[-1:].isdigit()}
        found: set[int] = set()
        for relation, node in holders:
            found.update(name for name in self._of_role(relation, "name") if self._names(name))
            if self._names(node) and self._names(node)[0] not in known:
                has_own_roles = not own_roles.isdisjoint(self._arcs[relation])
                is_inner = forest.roots[forest.owners[relation]] != relation
                found.add(relation if has_own_roles and is_inner else node)
        return frozenset(found)

    def _holders(self, root: int, role: str) -> list[int]:
        """The node of the sign itself that has a feature of this role, if any."""
        path = self.path_to(root, self.features_of(role)) if role in self._roles(root) else None
        return self._packed.forest.follow([root], path[:-1]) if path else []

    def inflection(self, shape: int) -> list[Fact[Label]]:
        """Its own case, number, tense and the like."""
        found = self._roles(self._packed.forest.roots[shape])
        nodes = (node for role in _INFLECTION for node in found.get(role, ()))
        return [Fact(self._path(n), self._labels[n]) for n in nodes if not self._arcs[n]]

    @cached_property
    def string_facts(self) -> dict[Fact[Label], list[int]]:
        """The few facts about strings that make a class, each with its shapes.

        They are having a name, and having a predicate such as that of all pronouns.
        """
        facts: dict[Fact[Label], list[int]] = {}
        for shape, root in enumerate(self._packed.forest.roots):
            for node in self._in_relations(root, "name"):
                if self._labels[node] is Mark.STRING:
                    facts.setdefault(Fact(self._path(node), Mark.STRING), []).append(shape)
            for node, text in self._known_predicates(root):
                facts.setdefault(Fact(self._path(node), literal(text)), []).append(shape)
        return facts

    def _relations(self, sign: int) -> list[int]:
        items = self._settings.items
        values = (self._arcs[v].get(items, v) for v in self._roles(sign).get("relations", ()))
        return [r for value in values for r in self.listed(value) if self._is_relation(r)]

    def _is_relation(self, node: int) -> bool:
        """In a typed grammar every entry has a key, but not every key has a predicate."""
        predicates = self._of_role(node, "predicate")
        names = self._names(predicates[0]) if predicates else []
        return bool(self._arcs[node]) and not (names and self._has_subtypes(names[0]))

    def _has_subtypes(self, name: str) -> bool:
        """Such a type, like a glb, only says what the values may be."""
        return self._hierarchy is not None and bool(self._hierarchy.children.get(name, [name]))

    def _in_relations(self, sign: int, role: str) -> list[int]:
        return [node for own in self._relations(sign) for node in self._of_role(own, role)]

    def _of_role(self, node: int, role: str) -> list[int]:
        arcs = self._arcs[node]
        return [arcs[f] for f in self.glossary.features.get(role, ()) if f in arcs]

    def _known_predicates(self, root: int) -> Iterator[tuple[int, str]]:
        """The node and text of a predicate that all entries of a shape have, if known."""
        packed, known = self._packed, self.glossary.values.get("predicate", {})
        shape = packed.forest.owners[root]
        for node in self._in_relations(root, "predicate")[:1]:
            if self._labels[node] is Mark.STRING:
                slot = packed.shapes[shape].string_nodes.index(node - root)
                entries = map(packed.lexicon.entries.__getitem__, packed.entries[shape])
                text = next(entries).strings[slot]
                if text.lower() in known and all(e.strings[slot] == text for e in entries):
                    yield node, text

    def _path(self, node: int) -> Path:
        shape = self._packed.forest.owners[node]
        return self._paths[self._packed.shapes[shape].arcs][node - self._packed.forest.roots[shape]]

    def _roles(self, sign: int) -> _Found:
        if sign not in self._found:
            found = self._found[sign] = {}
            met, roles = set(), self._feature_roles
            for _, arcs in self._own_nodes(sign):
                for feature in arcs:
                    if feature in roles and feature not in met:
                        met.add(feature)
                        for role in roles[feature]:
                            found.setdefault(role, []).append(arcs[feature])
        return self._found[sign]

    def _own_nodes(self, sign: int) -> Iterator[tuple[Path, dict[str, int]]]:
        """The path and arcs of each node of a sign, the nearest first, without its arguments."""
        arcs, entered, seen = self._arcs, self._entered, {sign}
        waiting: list[tuple[Path, dict[str, int]]] = [((), arcs[sign])]
        for path, own in waiting:
            yield path, own
            for feature, value in own.items():
                if arcs[value] and value not in seen and entered[feature]:
                    seen.add(value)
                    waiting.append(((*path, feature), arcs[value]))

    def _items(self, sign: int, role: str) -> list[int]:
        items = (n for value in self._roles(sign).get(role, ())[:1] for n in self.listed(value))
        absent = self.glossary.values.get("arguments", {})
        return [node for node in items if absent.keys().isdisjoint(self._names(node)[:1])]

    def listed(self, node: int) -> list[int]:
        """The items of a list. A sign that stands in the place of a list is its one item."""
        first, rest = self._settings.first, self._settings.rest
        if self._arcs[node] and not self.is_list(node):
            return [node]
        items = []
        while first in (arcs := self._arcs[node]) or rest in arcs:
            # An item of which nothing is said has no node; its cell stands for it.
            items.append(arcs.get(first, node))
            if rest not in arcs:
                break
            node = arcs[rest]
        return items

    def is_list(self, node: int) -> bool:
        arcs = self._arcs[node]
        return self._settings.first in arcs or self._settings.rest in arcs or self._is_empty(node)

    def _is_empty(self, node: int) -> bool:
        is_typed = self._hierarchy is not None
        return self._labels[node] is Mark.NULL or (
            is_typed and self._settings.null in self._names(node)
        )

    def _names(self, node: int) -> list[str]:
        """A node's atom, or its type and that type's supertypes, the most specific first."""
        label = self._labels[node]
        if label not in self._names_of:
            names = [label.lower().removesuffix(".")] if isinstance(label, str) else []
            if names and self._hierarchy:
                above = self._hierarchy.ancestors[str(label)] - {label}
                names += sorted(above, key=self._hierarchy.rank.__getitem__, reverse=True)
            self._names_of[label] = names
        return self._names_of[label]

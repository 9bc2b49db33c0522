"""What has changed in types, rules and entries that correspond.

A change to a type or rule is found at the definition that makes it: a fact has changed if one
definition states it and the other's expansion does not entail it. So subtypes do not repeat a
change, and stating what is inherited anyway is no change. Entries are compared by their expansions.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from typeind.comparison.alignment import CommonTerms, StatedFact
from typeind.comparison.findings import Change, EntryChange, Match, Move, Regrouping
from typeind.comparison.matching import TypePairing
from typeind.core import (
    Default,
    Entry,
    Fact,
    Label,
    Mark,
    Path,
    Structure,
    Workspace,
    literal,
    terms_of,
    tracked,
)


class ComparedConstraint:
    """A type or rule. It takes over what is said by those supertypes that are not `compared`."""

    def __init__(
        self,
        terms: CommonTerms,
        own: list[StatedFact],
        workspace: Workspace,
        compared: Container[str],
    ) -> None:
        self._terms, self._own, self._workspace = terms, own, workspace
        self.stated: dict[StatedFact, StatedFact] = {}
        """Each fact as it is written, by its translation."""
        waiting, opened = list(own), set()
        for stated in waiting:
            fact, _ = stated
            if not _names_parent(fact) or fact.value in compared:
                self.stated[terms.translate(stated)] = stated
            elif fact.value not in opened:
                opened.add(fact.value)
                waiting += terms.side.stated_by(str(fact.value))

    def changes_to(self, other: ComparedConstraint) -> tuple[Change, ...]:
        return tuple(dict.fromkeys(self._changes_to(other)))

    def _changes_to(self, other: ComparedConstraint) -> Iterator[Change]:
        lost, gained = self._beyond(other), other._beyond(self)
        old, new = (_joined(s for s in own if _names_parent(s[0])) for own in (lost, gained))
        if old or new:
            yield Change("parent", "", old, new)
        old, new = self._redundant_parents(other), other._redundant_parents(self)
        if old or new:
            yield Change("redundant parent", "", old, new)
        for fact, persistence in sorted(lost + gained, key=lambda stated: stated[0].path):
            path = ".".join(fact.path)
            if persistence:
                old, new = (
                    _joined((f, p) for f, p in own if p and f.path == fact.path)
                    for own in (lost, gained)
                )
                yield Change("default", path, old, new)
            elif isinstance(fact.value, tuple):
                shared, is_lost = ".".join(fact.value), (fact, persistence) in lost
                yield Change("sharing", path, *((shared, None) if is_lost else (None, shared)))
            elif fact.path:
                yield Change("value", path, self._value_at(fact.path), other._value_at(fact.path))

    def _redundant_parents(self, other: ComparedConstraint) -> str | None:
        """Those that only this names, and both have anyway. The LKB refuses such a link."""
        side = self._terms.side
        named = {str(fact.value) for fact, _ in self._own if _names_parent(fact)}
        implied = named.difference(side.hierarchy.most_specific(named), [side.hierarchy.top])
        facts = (self._terms.translate((Fact((), type_), "")) for type_ in sorted(implied))
        return _joined(s for s in facts if s not in other.stated and other._entails(*s))

    def _beyond(self, other: ComparedConstraint) -> list[StatedFact]:
        """What this says and the other does not imply."""
        return [
            written
            for stated, written in self.stated.items()
            if stated not in other.stated and not other._entails(*stated)
        ]

    def _entails(self, fact: Fact[str], persistence: str) -> bool:
        if persistence:
            return (fact, persistence) in self._defaults
        node = self._expansion.follow(fact.path)
        if node is None:
            return False
        if isinstance(fact.value, tuple):
            return node == self._expansion.follow(fact.value)
        return fact.value in self._terms.supertypes(self._expansion.labels[node])

    def _value_at(self, path: Path) -> str | None:
        node = self._expansion.follow(path)
        return None if node is None else str(self._expansion.labels[node])

    @cached_property
    def _expansion(self) -> Structure:
        side = self._terms.side
        return side.grammar.system.unfold(self._workspace).with_features(side.features)

    @cached_property
    def _defaults(self) -> set[StatedFact]:
        """Those in force: a subtype's value for a path hides its supertypes'."""
        side = self._terms.side
        above = sorted(
            side.hierarchy.ancestors[self._workspace.types[0]], key=side.hierarchy.rank.__getitem__
        )
        in_force: dict[tuple[Path, ...], set[StatedFact]] = {}
        for own in (*map(side.stated_by, above), self._own):
            level: dict[tuple[Path, ...], set[StatedFact]] = {}
            for fact, persistence in own:
                if persistence:
                    translated = self._terms.translate((fact, persistence))
                    level.setdefault(fact.paths, set()).add(translated)
            in_force |= level
        return set().union(*in_force.values())


class _NodePair(NamedTuple):
    """A path, and the node that each structure has there."""

    path: Path
    a: int | None
    b: int | None


class _StructureChanges(NamedTuple):
    changes: list[tuple[Change, _NodePair]]
    strings: list[_NodePair]
    """Where an entry's string stands on either side; only the entries know its text."""


def are_plainly_equal(a: CommonTerms, b: CommonTerms, left: Structure, right: Structure) -> bool:
    """A shortcut: most structures are equal, and that is quicker to see than a difference."""
    ours, theirs = map(a.common, left.labels[1:]), map(b.common, right.labels[1:])
    return left.arcs == right.arcs and list(ours) == list(theirs)


def compare_structures(
    a: CommonTerms, b: CommonTerms, left: Structure, right: Structure
) -> _StructureChanges:
    """Walk both structures at once, shortest paths first. The roots' own types do not count."""
    found = _StructureChanges([], [])
    first_in_a: dict[int, Path] = {}
    first_in_b: dict[int, Path] = {}
    visited = set()
    waiting = [_NodePair((), 0, 0)]
    for pair in waiting:
        path, one, other = pair
        if (one, other) in visited:
            continue
        visited.add((one, other))
        in_a = path if one is None else first_in_a.setdefault(one, path)
        in_b = path if other is None else first_in_b.setdefault(other, path)
        if in_a != path:
            found.changes.append((Change("sharing", ".".join(in_a), ".".join(path), None), pair))
        if in_b != path:
            found.changes.append((Change("sharing", ".".join(in_b), None, ".".join(path)), pair))
        old = None if one is None else left.labels[one]
        new = None if other is None else right.labels[other]
        if Mark.STRING in (old, new):
            found.strings.append(pair)
        elif path and a.common(old) != b.common(new):
            values = (None if label is None else str(label) for label in (old, new))
            found.changes.append((Change("value", ".".join(path), *values), pair))
        if None in (one, other) and (not a.is_untyped or path != in_a or path != in_b):
            continue
        ours = {} if one is None else dict(left.arcs[one])
        theirs = {} if other is None else dict(right.arcs[other])
        if ours or theirs:
            waiting += [
                _NodePair((*path, f), ours.get(f), theirs.get(f)) for f in sorted(ours | theirs)
            ]
    return found


def find_moves(
    pairing: TypePairing, a: CommonTerms, b: CommonTerms, regroupings: Sequence[Regrouping]
) -> list[Move]:
    """The entries whose own types do not correspond, unless a split or a merge explains that."""
    explained = {(one, other) for found in regroupings for one in found.a for other in found.b}
    moved: dict[tuple[str, str], list[str]] = {}
    for position, entry in enumerate(pairing.a.entries):
        types = pairing.a.own_type(position), pairing.b.own_type(position)
        if a.common(types[0]) != b.common(types[1]) and types not in explained:
            moved.setdefault(types, []).append(entry.id)
    moves = [Move(*types, tuple(ids)) for types, ids in moved.items()]
    return sorted(moves, key=lambda move: (-len(move.entries), move.a, move.b))


def find_changes(
    a: CommonTerms,
    b: CommonTerms,
    changed_types: Sequence[Match],
    moved: Container[str],
    *,
    with_defaults: bool,
) -> list[EntryChange]:
    """The entries that have each change, for each of its causes."""
    in_a = _Causes(a, {match.a: match for match in changed_types})
    in_b = _Causes(b, {match.b: match for match in changed_types})
    defaults = _EntryDefaults(a), _EntryDefaults(b)

    @cache
    def of_shapes(
        one: Structure, other: Structure
    ) -> tuple[list[tuple[Change, str | None]], list[tuple[_NodePair, str | None]]]:
        left, right = a.comparable(one)[0], b.comparable(other)[0]
        changes, strings = compare_structures(a, b, left, right)
        causes = in_a.by_node(left), in_b.by_node(right)

        def cause(pair: _NodePair) -> str | None:
            return causes[0].get(pair.a) or causes[1].get(pair.b)

        return [(c, cause(pair)) for c, pair in changes], [(pair, cause(pair)) for pair in strings]

    @cache
    def are_equal(one: Structure, other: Structure) -> bool:
        left, right = one.with_features(a.side.features), other.with_features(b.side.features)
        return are_plainly_equal(a, b, left, right)

    def of_entries(one: Entry, other: Entry) -> Iterator[tuple[Change, str | None]]:
        ours, theirs = (defaults[0].of(one), defaults[1].of(other)) if with_defaults else ({}, {})
        for path in sorted({fact.path for fact, _ in ours.keys() ^ theirs.keys()}):
            values = (
                _joined(s for s in own.values() if s[0].path == path) for own in (ours, theirs)
            )
            yield Change("default", ".".join(path), *values), None
        if one.strings == other.strings and are_equal(one.shape, other.shape):
            return
        changes, strings = of_shapes(one.shape, other.shape)
        yield from changes
        for pair, cause in strings:
            old, new = _value(a, one, pair.a), _value(b, other, pair.b)
            if old != new:
                yield Change("value", ".".join(pair.path), old, new), cause

    groups: dict[tuple[Change, str | None, bool], dict[str, None]] = {}
    for one, other in zip(tracked(a.side.entries, "entries compared"), b.side.entries, strict=True):
        for change, cause in of_entries(one, other):
            groups.setdefault((change, cause, one.id in moved), {})[one.id] = None
    found = [
        EntryChange(change, tuple(ids), cause, is_moved)
        for (change, cause, is_moved), ids in groups.items()
    ]
    return sorted(found, key=lambda group: (-len(group.entries), group.change.path.count(".")))


def _names_parent(fact: Fact[str]) -> bool:
    return not fact.path and not fact.is_equation


def _joined(facts: Iterable[StatedFact]) -> str | None:
    values = (
        (f"/{persistence} " if persistence else "")
        + (value if isinstance(value, str) else f"= {'.'.join(value)}")
        for (_, value), persistence in facts
    )
    return " & ".join(values) or None


def _value(terms: CommonTerms, entry: Entry, node: int | None) -> str | None:
    if node is None:
        return None
    structure, slots = terms.comparable(entry.shape)
    label = structure.labels[node]
    return literal(entry.strings[slots[node]]) if isinstance(label, Mark) else label


class _EntryDefaults:
    """An entry's own defaults. Its expansion hides those that are overridden or not lexical."""

    def __init__(self, terms: CommonTerms) -> None:
        self._terms = terms
        self._has_any: dict[int, bool] = {}

    def of(self, entry: Entry) -> dict[StatedFact, StatedFact]:
        """Each as it is written, by its translation."""
        side = self._terms.side
        definition = side.grammar.written.entries[entry.id.lower()]
        if (body := id(definition.description)) not in self._has_any:
            self._has_any[body] = any(
                isinstance(t, Default) for t in terms_of(definition.description)
            )
        stated = side.facts_in([definition.part]) if self._has_any[body] else ()
        return {self._terms.translate(own): own for own in stated if own[1]}


class _Causes:
    """Finds the nodes of a structure whose values come from the changes to a type."""

    def __init__(self, terms: CommonTerms, changed: Mapping[str, Match]) -> None:
        self._hierarchy, self._changed = terms.side.hierarchy, changed
        self._paths_of = cache(self._changed_paths)

    def _changed_paths(self, label: Label) -> list[tuple[Path, str]]:
        above = self._hierarchy.ancestors[label] if isinstance(label, str) else frozenset()
        matches = [self._changed[type_] for type_ in sorted(above & self._changed.keys())]
        return [(path, match.a) for match in matches for path in _paths(match.changes)]

    def by_node(self, structure: Structure) -> dict[int | None, str]:
        causes: dict[int | None, str] = {}
        for node, label in enumerate(structure.labels if self._changed else ()):
            for path, type_ in self._paths_of(label):
                if (target := structure.follow(path, node)) is not None:
                    causes.setdefault(target, type_)
            if node in causes:
                for _, value in structure.arcs[node]:
                    causes.setdefault(value, causes[node])
        return causes


def _paths(changes: Iterable[Change]) -> Iterator[Path]:
    for change in changes:
        others = [change.a or change.b] if change.kind == "sharing" else []
        for path in (change.path, *others):
            yield tuple(path.split(".")) if path else ()

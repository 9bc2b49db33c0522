"""The checks for what a grammar says needlessly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from typeind.core import (
    Fact,
    Path,
    TypeSystem,
    Workspace,
    WorkspaceError,
    are_alike,
    holds,
    mothers_first,
)
from typeind.errors import listed
from typeind.maintenance.findings import Finding, GrammarIndex, advice_if, finding, quoted
from typeind.maintenance.revisions import DefinitionKind, Revision, define
from typeind.tdl import Span

_NUMBER = re.compile(r"\d+")
_LONGEST_AVM = 120
_FEWEST_REPEATS, _LEAST_SAVING, _LARGE_TWINS, _LARGE_SAVING = 4, 3, 5, 8
"""What makes a finding advice: the definitions that repeat something, and the statements that a fix
saves. Chosen by reading the findings on a dozen grammars."""


def repeated(index: GrammarIndex) -> Iterator[Finding]:
    """Constraints that everything directly below a type repeats."""
    system = index.grammar.system
    users: dict[str, list[Revision]] = {}
    for revision in index.revisions:
        for parent in revision.parents:
            users.setdefault(parent, []).append(revision)
    per_word = _stated_word_by_word(index)
    for name, (definition, *_) in index.types.items():
        revisions = users.get(name, [])
        names = [user.name for revision in revisions for user in revision.definitions]
        # Rules that take their own type as a daughter's say nothing of that type in general.
        has_rules = any(revision.kind is DefinitionKind.INSTANCE for revision in revisions)
        if len(names) < 2 or (has_rules and name in index.values):
            continue
        said = [
            index.own_facts[d.name] if d.kind is DefinitionKind.TYPE else d.facts for d in revisions
        ]
        shared = set(said[0]).intersection(*said[1:])
        constraint, features = system.constraints[name].copy(), system.features_of(name)
        facts = [
            fact
            for fact in dict.fromkeys(said[0])
            if fact in shared
            and all(path[0] in features for path in fact.paths)
            and fact.value != index.hierarchy.top
            and not holds(constraint, fact)
        ]
        if any(revision.kind is DefinitionKind.ENTRY for revision in revisions):
            of_the_class = [fact for fact in facts if fact.path not in per_word]
        else:
            of_the_class = facts
        facts = of_the_class or facts
        saved = sum(
            revision.saved_by(facts) * len(revision.definitions) for revision in revisions if facts
        )
        if saved > len(facts):
            every = "both" if len(names) == 2 else f"all {len(names):,}"
            message = f"{every} {_kinds(revisions)} of '{definition.name}' state "
            moved = define(name, [], facts, index.grammar.settings).source.text.partition(":=")[2]
            moved = " ".join(moved.split()).rstrip(".")
            what = moved if len(moved) <= _LONGEST_AVM else "all that they share"
            fix = f"move {what} to '{definition.name}'"
            fix += "; that also narrows it where it is a value" * (name in index.values)
            weight = saved - len(facts)
            are_entries = all(revision.kind is DefinitionKind.ENTRY for revision in revisions)
            level = advice_if(
                (len(names) >= _FEWEST_REPEATS or (weight >= _LARGE_SAVING and not are_entries))
                and weight >= _LEAST_SAVING
                and name not in index.values
                and bool(of_the_class)
                and (are_entries or not index.is_generated(definition))
                and index.library.isdisjoint(revision.file for revision in revisions)
            )
            message += listed(facts, 2)
            yield finding(
                "repeated", definition, message, fix, weight, names, level=level, cause=moved
            )


def spelled_out(index: GrammarIndex) -> Iterator[Finding]:
    """Entries that say by themselves what a subtype of their type says."""
    for revision in index.revisions:
        if revision.kind is DefinitionKind.ENTRY and revision.parents and revision.facts:
            choices = [
                (_saving(revision, narrowed), name)
                for name, narrowed in _fitting_subtypes(index, revision)
            ]
            saving, name = max(choices, key=lambda choice: choice[0], default=(0, ""))
            name, level = (index.spelled(name), advice_if(saving >= max(2, len(revision.facts))))
            for definition in revision.definitions if saving > 0 else ():
                message = f"'{definition.name}' spells out what '{name}' says"
                fix = (
                    f"give it the type '{name}', and delete {saving} statement{'s' * (saving > 1)}"
                )
                yield finding(
                    "spelled-out", definition, message, fix, saving, [name], level=level, cause=name
                )


def same_types(index: GrammarIndex) -> Iterator[Finding]:
    """Types that expand alike."""
    system = index.grammar.system
    numbers = _StructureNumbers(system)
    groups: dict[object, list[list[str]]] = {}
    for name in index.types:
        if system.features_of(name) and (key := _twin_key(index, name)) is not None:
            constraint = system.constraints[name]
            defaults = index.hierarchy.ancestors[name] & system.with_defaults
            classes = groups.setdefault((key, defaults, numbers.below_root(constraint)), [])
            alike = (own for own in classes if are_alike(system.constraints[own[0]], constraint))
            if (found := next(alike, None)) is None:
                classes.append([name])
            elif index.hierarchy.ancestors[name].isdisjoint(found):
                found.append(name)
    for original, *copies in (own for classes in groups.values() for own in classes):
        if copies:
            names = list(map(index.spelled, (original, *copies)))
            fix = f"use '{names[0]}' in place of {quoted(names[1:])}"
            if len({_NUMBER.sub("", name) for name in names}) > 1 or names[0][0].isdigit():
                fix = f"add the constraint that is meant to tell them apart, or {fix}"
            if not index.values.isdisjoint((original, *copies)):
                fix = "constraints tell them apart, so move what they say to a common supertype"
            weight = sum(map(index.size, copies))
            message = f"{quoted(names)} expand alike"
            related = [name for name in names if name != names[1]]
            definition, parents = index.types[copies[0]][0], index.hierarchy.parents
            are_leaves = not any(index.children[own] for own in (original, *copies))
            # Under other parents, or with nothing to say, a type is there to classify.
            level = advice_if(
                all({*parents[copy]} == {*parents[original]} for copy in copies)
                and index.size(original) > len(parents[original])
                and index.values.isdisjoint((original, *copies))
                and (are_leaves if index.is_generated(definition) else weight >= _LARGE_TWINS)
            )
            cause = " ".join(sorted(parents[original]))
            yield finding(
                "same-type", definition, message, fix, weight, related, level=level, cause=cause
            )


def implied(index: GrammarIndex) -> Iterator[Finding]:
    """Statements that hold anyway."""
    for revision in index.revisions:
        dropped = set() if revision.body.is_fixed else _worth_dropping(revision)
        if not (dropped and (facts := _dropped_facts(revision, dropped))):
            continue
        weight = revision.body.count(frozenset()) - revision.body.count(dropped)
        sources = dict.fromkeys(_source(index, revision, fact) for fact in facts)
        # To say what a daughter or a value is, where one's own statements tell, helps the reader.
        is_inherited = all(source.startswith("'") for source in sources)
        is_by_hand = not index.is_generated(revision.definitions[0])
        telling = sum(not _is_declaration(index, fact) for fact in facts)
        level = advice_if(is_inherited and is_by_hand and telling >= _LEAST_SAVING)
        cause = f"{revision.file} {min(sources)}"
        for definition in revision.definitions:
            message = f"'{definition.name}' states {listed(facts, 2)}, "
            message += f"which follows from {listed(list(sources))}"
            fix = "delete it" if len(facts) == 1 else f"delete these {len(facts)} statements"
            fix += ", or have 'typeind refactor' do so"
            yield finding("implied", definition, message, fix, weight, level=level, cause=cause)


def _stated_word_by_word(index: GrammarIndex) -> set[Path]:
    """The paths that most entries, of several types, give a value themselves, such as an onset."""
    counts: Counter[Path] = Counter()
    types: dict[Path, set[str]] = {}
    for revision in index.revisions:
        if revision.kind is DefinitionKind.ENTRY:
            for path in {fact.path for fact in revision.facts}:
                counts[path] += len(revision.definitions)
                types.setdefault(path, set()).update(revision.parents)
    entries = len(index.grammar.written.entries)
    return {path for path, count in counts.items() if 2 * count > entries and len(types[path]) > 1}


def _is_declaration(index: GrammarIndex, fact: Fact[str]) -> bool:
    """Does it only recall what kind of value a feature takes, or close a list that is written?"""
    system, settings = index.grammar.system, index.grammar.settings
    return fact.value == system.appropriate.get(fact.path[-1]) or (fact.path[-1], fact.value) == (
        settings.rest,
        settings.null,
    )


def _twin_key(index: GrammarIndex, name: str) -> tuple[str, ...] | None:
    """What a type must share with its twin, or None if it is only there to differ from others.

    Values such as `nom` and `acc`, and the classes that rules select, expand alike on purpose.
    """
    parents = index.hierarchy.parents[name]
    has_statements = index.size(name) > len(parents)
    if has_statements and name not in index.values:
        # A rule may ask for a supertype that adds no constraint; twins must agree in those.
        return tuple(sorted(index.hierarchy.ancestors[name] & index.values))
    if name in index.values or index.children[name]:
        return ("", *sorted(parents)) if has_statements else None
    return ("", *sorted(parents))


class _StructureNumbers:
    """Numbers that are equal for structures with the same types at the same paths."""

    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self._numbers: dict[object, int] = {}
        self._of_types: dict[str, int] = {}

    def below_root(self, workspace: Workspace) -> int:
        # Daughters come first, so that a long list costs no recursion.
        arcs: list[dict[str, int]] = [{} for _ in workspace.types]
        for node, feature, value in workspace.open_arcs():
            if workspace.arcs[value]:
                arcs[node][feature] = value
        seen: dict[int, int] = {}
        for node in mothers_first(arcs)[:0:-1]:
            self._of_node(workspace, node, seen)
        return self._below(workspace, 0, seen)

    def _below(self, workspace: Workspace, node: int, seen: dict[int, int]) -> int:
        system, arcs = self._system, workspace.arcs[node] or {}
        features = system.features_of(workspace.types[node])
        values = [
            self._of_node(workspace, workspace.find(arcs[feature]), seen)
            if feature in arcs
            else self._of_type(system.appropriate[feature])
            for feature in features
        ]
        return self._numbers.setdefault((features, *values), len(self._numbers))

    def _of_node(self, workspace: Workspace, node: int, seen: dict[int, int]) -> int:
        if workspace.arcs[node] is None:
            return self._of_type(workspace.types[node])
        if node not in seen:
            key = workspace.types[node], self._below(workspace, node, seen)
            seen[node] = self._numbers.setdefault(key, len(self._numbers))
        return seen[node]

    def _of_type(self, name: str) -> int:
        if name not in self._of_types:
            key = name, self.below_root(self._system.constraints[name])
            self._of_types[name] = self._numbers.setdefault(key, len(self._numbers))
        return self._of_types[name]


def _kinds(revisions: list[Revision]) -> str:
    words = {DefinitionKind.ENTRY: "entries", DefinitionKind.INSTANCE: "instances"}
    return listed(sorted({words.get(revision.kind, "subtypes") for revision in revisions}))


def _fitting_subtypes(index: GrammarIndex, revision: Revision) -> Iterator[tuple[str, Workspace]]:
    """The subtypes that would add nothing to the entry, general ones first, with constraints."""
    system, hierarchy = index.grammar.system, index.hierarchy
    whole, _ = system.instantiate(revision.definitions[0].part)
    # Entries with this body differ in their strings, so no type's string counts as said.
    stated = revision.given_with(revision.facts)
    type_, defaults = whole.types[0], hierarchy.ancestors[whole.types[0]] & system.with_defaults
    waiting = list(index.children.get(type_, ()))
    for name in waiting:
        is_plausible = (
            system.features_of(name) == system.features_of(type_)
            and hierarchy.ancestors[name] & system.with_defaults == defaults
            and all(holds(stated, fact) for fact in index.own_facts[name])
        )
        if is_plausible and _adds_nothing(stated, name):
            waiting += [child for child in index.children[name] if child not in waiting]
            yield name, system.constraints[name]


def _adds_nothing(entry: Workspace, name: str) -> bool:
    narrowed = entry.copy()
    try:
        narrowed.constrain(0, name)
    except WorkspaceError:
        return False
    return are_alike(entry, narrowed)


def _saving(revision: Revision, constraint: Workspace) -> int:
    constraint = constraint.copy()
    return revision.saved_by([fact for fact in revision.facts if holds(constraint, fact)])


def _worth_dropping(revision: Revision) -> set[Span]:
    """A type that only holds an item's place in a list that stays is a matter of style."""
    dropped = revision.implied()
    lists = (span for span in revision.body.claims if span not in dropped)
    terms = (item.parts[0] for list_ in lists for item in list_.parts)
    return set(dropped) - {term for term in terms if term.is_item and not (term.tag or term.parts)}


def _dropped_facts(revision: Revision, dropped: set[Span]) -> list[Fact[str]]:
    """The facts that the dropped spans state."""
    body = revision.body
    facts = [
        f for span, f in body.claims.items() if span in dropped and span.weight and not span.tag
    ]
    for uses in body.tag_uses(frozenset()):
        anchor = next((use for use in uses if use not in dropped), uses[0])
        gone = (use for use in uses if use in dropped and use is not anchor)
        facts += [Fact(body.claims[use].path, body.claims[anchor].path) for use in gone]
    return facts


def _source(index: GrammarIndex, revision: Revision, fact: Fact[str]) -> str:
    """Where a fact comes from: if possible, the most general type that has it."""
    hierarchy, constraints = index.hierarchy, index.grammar.system.constraints
    source, parents = "", revision.parents or hierarchy.parents.get(revision.name, [])
    while above := next((p for p in parents if holds(constraints[p].copy(), fact)), None):
        source, parents = above, hierarchy.parents[above]
    if source:
        return quoted([index.spelled(source)])
    return "its parents together" if holds(revision.given.copy(), fact) else "its own statements"

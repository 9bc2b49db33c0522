"""The checks for statements that could go, or could be made once by a type."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from typeind.core import Fact, Path, Workspace, WorkspaceError, are_alike, holds
from typeind.errors import counted, listed
from typeind.maintenance.findings import Finding, GrammarIndex, advice_if, finding, quoted
from typeind.maintenance.revisions import DefinitionKind, Revision, define
from typeind.tdl import Span

_PLURALS = {DefinitionKind.ENTRY: "entries", DefinitionKind.INSTANCE: "instances"}
_LONGEST_AVM = 120
_FEWEST_REPEATS, _LEAST_SAVING, _LARGE_SAVING = 4, 3, 8
"""What makes a finding advice: the definitions that repeat something, and the statements that a fix
saves. Chosen by reading the findings on a dozen grammars."""


def repeated(index: GrammarIndex) -> Iterator[Finding]:
    """Constraints that everything directly below a type repeats."""
    users: dict[str, list[Revision]] = {}
    for revision in index.revisions:
        for parent in revision.parents:
            users.setdefault(parent, []).append(revision)
    per_word = _stated_word_by_word(index)
    for name, (definition, *_) in index.types.items():
        revisions = users.get(name, [])
        names = [user.name for revision in revisions for user in revision.definitions]
        kinds = {revision.kind for revision in revisions}
        # Rules that take their own type as a daughter's say nothing of that type in general.
        if len(names) < 2 or (DefinitionKind.INSTANCE in kinds and name in index.values):
            continue
        facts = _said_by_all(index, name, revisions)
        of_class = [f for f in facts if DefinitionKind.ENTRY not in kinds or f.path not in per_word]
        facts = of_class or facts
        saved = sum(own.saved_by(facts) * len(own.definitions) for own in revisions if facts)
        if (weight := saved - len(facts)) <= 0:
            continue
        are_entries = kinds == {DefinitionKind.ENTRY}
        level = advice_if(
            (len(names) >= _FEWEST_REPEATS or (weight >= _LARGE_SAVING and not are_entries))
            and weight >= _LEAST_SAVING
            and name not in index.values
            and bool(of_class)
            and (are_entries or not index.is_generated(definition))
            and index.library.isdisjoint(revision.file for revision in revisions)
        )
        every = "both" if len(names) == 2 else f"all {len(names):,}"
        what = listed(sorted({_PLURALS.get(kind, "subtypes") for kind in kinds}))
        message = f"{every} {what} of '{definition.name}' state {listed(facts, 2)}"
        text = define(name, [], facts, index.grammar.settings).source.text.partition(":=")[2]
        avm = " ".join(text.split()).rstrip(".")
        moved = avm if len(avm) <= _LONGEST_AVM else "all that they share"
        fix = f"move {moved} to '{definition.name}'"
        fix += "; that also narrows it where it is a value" * (name in index.values)
        yield finding("repeated", definition, message, fix, weight, names, level=level, cause=avm)


def _said_by_all(index: GrammarIndex, name: str, users: list[Revision]) -> list[Fact[str]]:
    """What all that name a type as a parent state, and the type could but does not."""
    system = index.grammar.system
    said = [index.own_facts[u.name] if u.kind is DefinitionKind.TYPE else u.facts for u in users]
    shared = set(said[0]).intersection(*said[1:])
    constraint = system.constraints[name].copy()
    features = {*system.features_of(name)} - index.inflection.features
    return [
        fact
        for fact in dict.fromkeys(said[0])
        if fact in shared
        and all(path[0] in features for path in fact.paths)
        and fact.value != index.hierarchy.top
        and not holds(constraint, fact)
    ]


def spelled_out(index: GrammarIndex) -> Iterator[Finding]:
    """Entries that say by themselves what a subtype of their type says."""
    for revision in index.revisions:
        if revision.kind is DefinitionKind.ENTRY and revision.parents and revision.facts:
            choices = [
                (_saving(revision, narrowed), name)
                for name, narrowed in _fitting_subtypes(index, revision)
            ]
            saving, name = max(choices, key=lambda choice: choice[0], default=(0, ""))
            name, level = index.spelled(name), advice_if(saving >= max(2, len(revision.facts)))
            for definition in revision.definitions if saving > 0 else ():
                message = f"'{definition.name}' spells out what '{name}' says"
                fix = f"give it the type '{name}', and delete {counted(saving, 'statements')}"
                yield finding(
                    "spelled-out", definition, message, fix, saving, [name], level=level, cause=name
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
    closes_list = (fact.path[-1], fact.value) == (settings.rest, settings.null)
    return closes_list or fact.value == system.appropriate.get(fact.path[-1])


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

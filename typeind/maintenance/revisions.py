"""Definitions that are being shortened, and the test of what they need not say.

A `Revision` holds a definition's spans and which of them are dropped. Lint asks what could go, and
refactor takes it out. Both also need to know where a grammar's types are used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from typeind.core import (
    Default,
    Definition,
    Description,
    Fact,
    Grammar,
    Path,
    Settings,
    Workspace,
    Writer,
    assume,
    describe_facts,
    holds,
    terms_of,
    tracked,
    with_slots,
)
from typeind.errors import Source
from typeind.fca import Partition
from typeind.tdl import Span, SpanKind, SpannedBody

_USUAL_ORTH = ("STEM", "ORTH")
_APPEND = "APPEND"
"""The Grammar Matrix lists the parts of an append here."""


class DefinitionKind(Enum):
    TYPE = auto()
    ADDENDUM = auto()
    ENTRY = auto()
    INSTANCE = auto()
    """A rule, a root or a label."""


@dataclass(eq=False)
class Revision:
    """A type's definition or addendum, or all entries or rules of a file that have one body."""

    kind: DefinitionKind
    definitions: list[Definition]
    body: SpannedBody
    parents: list[str]
    given: Workspace
    """What holds without its own statements. Others may share it, so it is never changed."""
    dropped: frozenset[Span] = frozenset()

    @property
    def name(self) -> str:
        return self.definitions[0].name.lower()

    @property
    def file(self) -> str:
        return self.definitions[0].source.name

    @property
    def size(self) -> int:
        return len(self.parents) + self.body.count(self.dropped)

    @property
    def facts(self) -> list[Fact[str]]:
        return self.body.facts(self.dropped)

    def given_with(self, facts: Sequence[Fact[str]]) -> Workspace:
        workspace = self.given.copy()
        for fact in facts:
            assume(workspace, fact)
        return workspace

    def implied(self, inherited: Sequence[Fact[str]] = ()) -> frozenset[Span]:
        """The claims that can go if `inherited` holds too, with those that have gone already.

        A claim is tested against what is given and the claims on shorter paths. So `noun` stays
        in `noun & [ CASE acc ]`, though a loader could infer it.
        """
        if all(span.is_fixed for span in self.body.claims):
            return self.dropped
        body, workspace = self.body, self.given_with(inherited)
        gone = set(self.dropped)
        for span in body.by_depth(self.dropped):
            if not span.tag and not span.is_fixed:
                if holds(workspace, body.claims[span]):
                    gone.add(span)
                else:
                    assume(workspace, body.claims[span])
        for uses in body.tag_uses(self.dropped):
            gone.update(self._needless_uses(uses, workspace))
        for append in self._appends():
            if not gone.issuperset(append):
                gone.difference_update(append - self.dropped)
        for span in body.claims:
            if span.kind is SpanKind.LIST and not all(item.is_gone(gone) for item in span.parts):
                gone.discard(span)
        for span in body.claims:
            if span.kind is SpanKind.LIST and span not in gone:
                gone.difference_update(self._placeholders(span))
        is_shorter = body.count(gone) < body.count(self.dropped)
        return frozenset(gone) if is_shorter else self.dropped

    def saved_by(self, inherited: Sequence[Fact[str]]) -> int:
        """The statements that could go only if a parent said these facts."""
        return self.body.count(self.implied()) - self.body.count(self.implied(inherited))

    def _needless_uses(self, uses: list[Span], workspace: Workspace) -> list[Span]:
        """One use of a tag is enough for the paths that share a node anyway."""
        paths = {use: self.body.claims[use].path for use in uses}
        reached = {use: workspace.reach(path) for use, path in paths.items()}
        needed: dict[int | Span, Span] = {}
        for use, node in reached.items():
            needed.setdefault(use if node is None else workspace.find(node), use)
        first, *others = needed.values()
        for other in others:
            assume(workspace, Fact(paths[first], paths[other]))
        return [use for use in uses if not others or use not in needed.values()]

    def _appends(self) -> Iterator[set[Span]]:
        """The uses of the tags that join the same lists. Half an append cannot be read."""
        joined: Partition[str | Path] = Partition()
        uses = [span for span in self.body.claims if span.tag]
        for use in uses:
            path = self.body.claims[use].path
            if _APPEND in path:
                joined.unite([use.tag, path[: path.index(_APPEND)]])
            elif path[-1] in self.body.list_ends:
                joined.unite([use.tag, path[:-1]])
        groups: dict[str | Path, set[Span]] = {}
        for use in uses:
            groups.setdefault(joined.find(use.tag), set()).add(use)
        return (own for own in groups.values() if len({use.tag for use in own}) > 1)

    def _placeholders(self, list_: Span) -> Iterator[Span]:
        """Nothing is won by writing `[ ]` for an item that says nothing."""
        top = self.given.system.hierarchy.top
        for term in (item.parts[0] for item in list_.parts):
            is_bare = term.is_item and not term.tag and not term.parts
            if is_bare and term.fact and term.fact.value == top:
                yield term


def revisions_of(grammar: Grammar) -> list[Revision]:
    """A revision of every definition, with nothing dropped yet."""
    return [*_of_types(grammar), *_of_instances(grammar)]


def _of_types(grammar: Grammar) -> Iterator[Revision]:
    system = grammar.system
    introduced: dict[str, set[str]] = {}
    for feature, name in system.introducers.items():
        introduced.setdefault(name, set()).add(feature)
    for name, parts in tracked(grammar.written.types.items(), "types taken apart"):
        given = system.inherited(name)
        for part in parts:
            # What a type says of its own features defines their appropriate values.
            body = SpannedBody(
                part, grammar.settings, part.part.literals, introduced.get(name, set())
            )
            kind = DefinitionKind.TYPE if part is parts[0] else DefinitionKind.ADDENDUM
            yield Revision(kind, [part], body, part.parents, given)
            if part is not parts[-1] and name not in introduced:
                given = given.copy()
                given.describe(*part.part)


def _of_instances(grammar: Grammar) -> Iterator[Revision]:
    written, settings = grammar.written, grammar.settings
    # The LKB looks for an entry's spelling in the entry's own text.
    orth = set(settings.orth[:1] if settings.orth else _USUAL_ORTH)
    groups = [
        (DefinitionKind.INSTANCE, of_one_status) for of_one_status in written.instances.values()
    ]

    @cache
    def given(*parents: str) -> Workspace:
        workspace = grammar.system.constraints[settings.top].copy()
        for parent in parents:
            workspace.constrain(0, parent)
        return workspace

    for kind, definitions in [(DefinitionKind.ENTRY, written.entries), *groups]:
        by_body: dict[tuple[int, str], list[Definition]] = {}
        for definition in definitions.values():
            key = id(definition.description), definition.source.name
            by_body.setdefault(key, []).append(definition)
        for alike in by_body.values():
            body = SpannedBody(
                alike[0], settings, None, orth if kind is DefinitionKind.ENTRY else set()
            )
            yield Revision(kind, alike, body, alike[0].parents, given(*alike[0].parents))


def define(
    name: str,
    parents: Sequence[str],
    facts: Sequence[Fact[str]],
    settings: Settings,
    file: str = "",
    spell_type: Callable[[str], str] = str,
) -> Definition:
    """Facts as the definition of a type, whose source holds its own text and nothing else."""
    said = [Fact(path, None if value == settings.top else value) for path, value in facts]
    in_order = sorted(said, key=lambda fact: fact.is_equation)
    description, fillers = with_slots([*parents, *describe_facts(in_order)])
    strings = list(map(str, fillers))
    layout = Writer(settings.lists, spell_type).body(description)
    text = f"{name} :={layout.fill(strings)}"
    as_written = [strings[slot] for slot in layout.slots]
    return Definition(name, description, as_written, Source(file, text), 0, len(text))


def values_in(description: Description) -> Iterator[str]:
    """The types that it names other than as parents."""
    inner = [term for term in description if isinstance(term, tuple | Default)]
    return (term for term in terms_of([*inner]) if isinstance(term, str))


def value_types(grammar: Grammar) -> set[str]:
    """The types that some definition gives a path, and so can be unified with other types."""
    bodies = {id(d.description): d.description for d in grammar.written.definitions}
    return {name for description in bodies.values() for name in values_in(description)}


def instance_types(grammar: Grammar) -> set[str]:
    """The parents of rules, roots and labels."""
    groups = grammar.written.instances.values()
    return {name for named in groups for instance in named.values() for name in instance.parents}


def narrowable_types(grammar: Grammar) -> set[str]:
    """The types that unification can turn into one of their subtypes."""
    hierarchy = grammar.hierarchy
    reachable = value_types(grammar) | instance_types(grammar)
    reachable |= {*hierarchy.junctions, *grammar.system.introducers.values()}
    return {above for name in reachable for above in hierarchy.ancestors[name] - {name}}

"""A proposed edit: what it saves, and its TDL and places as a `Suggestion`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2

from typeind.comparison.alignment import ComparedGrammar
from typeind.comparison.findings import Action, Mention, Suggestion
from typeind.comparison.movable import Heir, Piece
from typeind.core import Fact, Grammar, Writer, describe_facts
from typeind.fca import mask_of, members

_COST_OF_A_TYPE = 2
"""An edit that needs a new type is worth this many times less. Set by judgement."""

Writers = Mapping[Piece, Sequence[Heir]]


@dataclass(frozen=True)
class Proposal:
    """Pieces that their writers are to inherit from `type_`."""

    action: Action
    type_: str
    writers: Writers
    parents: Sequence[str] = ()
    exceptions: Sequence[str] = ()

    @cached_property
    def heirs(self) -> list[Heir]:
        return list(dict.fromkeys(heir for own in self.writers.values() for heir in own))

    @cached_property
    def facts(self) -> list[Fact[str]]:
        return sorted((fact for piece in self.writers for fact in piece), key=str)

    @property
    def repeats(self) -> int:
        return sum(len(piece) * (size_of(own) - self._kept) for piece, own in self.writers.items())

    @property
    def _kept(self) -> int:
        """How often a piece is written anew."""
        return self.action != "inherit"

    @property
    def weight(self) -> float:
        """Thousands of nouns that each give their gender are one finding, not thousands."""
        saved = sum(len(p) * (_places(own) - self._kept) for p, own in self.writers.items())
        return saved / _COST_OF_A_TYPE if self.action == "new type" else saved


def size_of(heirs: Iterable[Heir]) -> int:
    return sum(heir.size for heir in heirs)


def _places(heirs: Collection[Heir]) -> float:
    types = sum(1 for heir in heirs if heir.type_)
    return types + log2(1 + size_of(heirs) - types)


def _lists_go_on(proposal: Proposal, grammar: Grammar) -> bool:
    """Does every heir have a list after each item that is named? Then `...` adds nothing."""
    first, rest = grammar.lists.first, grammar.lists.rest
    paths = (path for fact in proposal.facts for path in fact.paths)
    tails = {(*path[:n], rest) for path in paths for n, step in enumerate(path) if step == first}
    return all(
        (node := heir.workspace.reach(tail))
        and grammar.settings.list in grammar.hierarchy.ancestors[heir.workspace.types[node]]
        for heir in proposal.heirs
        for tail in tails
    )


def suggestion_of(
    proposal: Proposal,
    written: ComparedGrammar,
    induced: ComparedGrammar,
    positions: Mapping[str, int],
) -> Suggestion:
    grammar, name, is_new = written.grammar, proposal.type_, proposal.action == "new type"
    types = [heir.type_ for heir in proposal.heirs if heir.type_]
    ids = [id_.lower() for heir in proposal.heirs if not heir.type_ for id_ in heir.names]
    extent = mask_of(positions[id_] for id_ in ids if id_ in positions)
    for type_ in (*types, name):
        extent |= written.extent(type_)
    may_open = grammar.may_open_lists or _lists_go_on(proposal, grammar)
    writer = Writer(grammar.lists, may_open_lists=may_open, tells_tags_apart=True, is_advice=True)
    description = describe_facts(proposal.facts)
    layout = writer.body([*proposal.parents, *description]) if is_new else writer.value(description)
    own_types = Counter(map(written.own_type, members(extent)))
    definitions = [own for heir in proposal.heirs for own in heir.definitions]
    home = definitions[0] if is_new and types else None
    home = (
        home or grammar.written.types.get(proposal.parents[0] if is_new else name, definitions)[0]
    )
    return Suggestion(
        name if is_new else induced.types_with.get(extent, [name])[-1],
        None if is_new else name,
        written.ids(extent),
        written.examples(extent),
        tuple(type_ for type_, _ in own_types.most_common()),
        tuple(map(str, proposal.facts)),
        tuple(sorted(types)),
        len(ids),
        proposal.repeats,
        round(proposal.weight, 3),
        proposal.action,
        tuple(proposal.parents),
        f"{name} :=" * is_new + layout.fill(()),
        Mention(home.name, home.source.name, home.place.line),
        tuple(Mention(own.name, own.source.name, own.place.line) for own in definitions),
        tuple(proposal.exceptions),
    )

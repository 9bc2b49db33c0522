"""New types for the classes of words that `induce` finds and the grammar has no type for.

A class gets a type if definitions repeat what makes it that class. Each new type has only old
types as parents and moves definitions that no other moves, so any of them can be left out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, or_

from typeind.core import GLB_LIMIT, Fact, Grammar, Instance, are_alike, find_glbs, holds, tracked
from typeind.errors import LimitError
from typeind.fca import mask_of, members
from typeind.induction import LinguisticUnit
from typeind.maintenance.revisions import DefinitionKind, Revision, define, narrowable_types
from typeind.tdl import Namespace, Span, SpannedBody, is_legal

_CONVENTION = 0.2
"""An ending is a convention if this share of comparable types has it. Chosen by judgement."""
_FEW = 5
"""So many names may share a word by chance. Chosen by judgement."""
_ENDING = re.compile(r"[-_][^-_]+$")
_LEAF_ENDINGS = ("_le", "-le")
"""Treebanks and lexical databases know the types of entries by these, so no supertype has one."""


@dataclass(frozen=True)
class Factoring:
    """A new type, and the definitions that move below it, each with the claims that it loses."""

    new: Revision
    moved: dict[Revision, frozenset[Span]]
    saving: int

    @property
    def is_for_entries(self) -> bool:
        return next(iter(self.moved)).kind is DefinitionKind.ENTRY


class Factorer:
    """`revisions` may move, and `homes` are the files that may get new types."""

    def __init__(
        self, grammar: Grammar, revisions: Sequence[Revision], homes: Set[str], taken: Iterable[str]
    ) -> None:
        self._grammar, self._homes = grammar, homes
        self._hierarchy = hierarchy = grammar.hierarchy
        self._taken = {*taken, *(own.name for own in grammar.written.definitions)}
        self._types = {
            own.name: own
            for own in revisions
            if own.kind is DefinitionKind.TYPE
            and own.file in homes
            and own.name in grammar.extents
            and own.parents == hierarchy.parents[own.name]
        }
        positions = {name: position for position, name in enumerate(grammar.written.entries)}
        self._entries = {
            own: mask_of(positions[entry.name.lower()] for entry in own.definitions)
            for own in revisions
            if own.kind is DefinitionKind.ENTRY
        }
        self._narrowable = narrowable_types(grammar)

    def factorings(self, units: Iterable[LinguisticUnit], least_saving: int) -> list[Factoring]:
        """The greatest saving first; of two that compete for a definition, only that one."""
        known = set(self._grammar.extents.values())
        proposals = [
            proposal
            for unit in tracked(units, "groups searched")
            if unit.entries not in known
            for group in (*self._entry_groups(unit), *self._type_groups(unit))
            if (proposal := self._propose(unit, group)) and proposal.saving >= least_saving
        ]
        names, found = Namespace(self._taken), list[Factoring]()
        for own in sorted(proposals, key=lambda own: (-own.saving, own.new.name)):
            is_free = all(own.moved.keys().isdisjoint(other.moved) for other in found)
            # If the name is taken, the authors have drawn this class their own way.
            if is_free and not self._is_twin(own.new, found) and names.claim(own.new.name):
                found.append(own)
        return found

    def _entry_groups(self, unit: LinguisticUnit) -> Iterator[list[Revision]]:
        """Below a new type an entry cannot take on any other subtype, so none may be in demand."""
        group = [own for own, mask in self._entries.items() if mask & unit.entries == mask]
        parents = {tuple(own.parents) for own in group}
        if len(parents) == 1 and reduce(or_, map(self._entries.__getitem__, group)) == unit.entries:
            parent, *others = group[0].parents or [""]
            parts = self._grammar.written.types.get(parent)
            is_free = parts and parts[0].source.name in self._homes and not others
            if is_free and parent not in self._narrowable:
                yield group

    def _type_groups(self, unit: LinguisticUnit) -> Iterator[list[Revision]]:
        """The most general types of the class, and the most general that entries name.

        They are of one file, so whoever loads them also loads their new supertype.
        """
        extents, ancestors = self._grammar.extents, self._hierarchy.ancestors
        inside = {name for name in self._types if extents[name] & unit.entries == extents[name]}
        for names in (inside, inside & self._entry_types):
            tops = [self._types[name] for name in names if len(ancestors[name] & names) == 1]
            is_whole = reduce(or_, (extents[own.name] for own in tops), 0) == unit.entries
            if is_whole and len({own.file for own in tops}) == 1:
                yield sorted(tops, key=lambda own: own.definitions[0].start)

    def _propose(self, unit: LinguisticUnit, group: list[Revision]) -> Factoring | None:
        grammar, hierarchy = self._grammar, self._hierarchy
        if not (facts := _movable_facts(group)):
            return None
        if group[0].kind is DefinitionKind.ENTRY:
            parents = group[0].parents
            file = grammar.written.types[parents[0]][0].source.name
            name = _named(unit.stem, parents, self._entry_types)
        else:
            children, file = [own.name for own in group], group[0].file
            if self._spoils_a_glb(children):
                return None
            parents = sorted(hierarchy.most_specific(hierarchy.common_ancestors(children)))
            name = _named(unit.stem, children, self._entry_types)
            if name.endswith(_LEAF_ENDINGS):
                name = _named(unit.stem, parents, self._types.keys() - self._entry_types)
        if not is_legal(name) or self._fits_others(unit, parents, facts):
            return None
        definition = define(name, [grammar.settings.top], facts, grammar.settings, file)
        body = SpannedBody(definition, grammar.settings, definition.part.literals)
        given = grammar.system.constraints[grammar.settings.top].copy()
        for parent in parents:
            given.constrain(0, parent)
        new = Revision(DefinitionKind.TYPE, [definition], body, parents, given)
        new.dropped = new.implied()
        moved = {own: own.implied(facts) for own in group}
        saving = sum(
            (own.size - len(parents_below(new, own)) - own.body.count(gone)) * len(own.definitions)
            for own, gone in moved.items()
        )
        return Factoring(new, moved, saving - new.size) if new.facts else None

    def _fits_others(
        self, unit: LinguisticUnit, parents: Sequence[str], facts: Sequence[Fact[str]]
    ) -> bool:
        """Is all this true of a word outside the class too? Then the name would mislead."""
        grammar = self._grammar
        others = reduce(and_, map(grammar.extents.__getitem__, parents)) & ~unit.entries
        instances: set[Instance | None] = {grammar.instances[entry] for entry in members(others)}
        workspaces = (instance.workspace.copy() for instance in instances if instance)
        return any(all(holds(workspace, fact) for fact in facts) for workspace in workspaces)

    def _spoils_a_glb(self, children: Sequence[str]) -> bool:
        """Would the glb of two old types come to inherit from a type above these?

        Nothing else can change, since the new type goes below all that is above all its children.
        """
        own = [self._hierarchy.junctions_below[child] for child in children]
        whole = reduce(or_, own)
        return any(glb & whole == glb and all(glb & o != glb for o in own) for glb in self._glbs)

    def _is_twin(self, new: Revision, found: Sequence[Factoring]) -> bool:
        """Does a type with these parents say just the same?"""
        hierarchy, parents = self._hierarchy, set(new.parents)
        sisters = [
            self._grammar.system.constraints[name]
            for name in hierarchy.children[new.parents[0]]
            if set(hierarchy.parents[name]) == parents
        ]
        sisters += [o.new.given_with(o.new.facts) for o in found if set(o.new.parents) == parents]
        return any(are_alike(new.given_with(new.facts), sister) for sister in sisters)

    @cached_property
    def _glbs(self) -> set[int]:
        if (glbs := find_glbs(self._hierarchy)) is None:
            raise LimitError(f"the hierarchy needs more than {GLB_LIMIT:,} glb types")
        return glbs

    @cached_property
    def _entry_types(self) -> set[str]:
        return {name for own in self._grammar.written.entries.values() for name in own.parents}


def parents_below(new: Revision, moved: Revision) -> list[str]:
    """The parents of a definition once it has moved."""
    above = new.given.system.hierarchy.ancestors
    kept = (own for own in moved.parents if all(own not in above[p] for p in new.parents))
    return [*kept, new.definitions[0].name]


def _movable_facts(group: Sequence[Revision]) -> list[Fact[str]]:
    """What all state and can do without. Tags move all or not at all, so a linking stays whole."""
    shared = set.intersection(*[set(own.facts) for own in group])
    facts = [fact for fact in group[0].facts if fact in shared]
    while facts:
        staying: set[Fact[str]] = set()
        for own in group:
            gone = own.implied(facts)
            # The end of a list stays with whoever has more to say about its items.
            staying.update(own.body.facts(gone))
            tags = [span for span in own.body.claims if span.tag and span not in own.dropped]
            if not gone.isdisjoint(tags) and not gone.issuperset(tags):
                paths = {own.body.claims[span].path for span in tags}
                linking = [f for f in facts if f.is_equation and not paths.isdisjoint(f.paths)]
                staying.update(linking or facts)
        if staying.isdisjoint(facts):
            break
        facts = [fact for fact in facts if fact not in staying]
    return facts


def _named(stem: str, neighbours: Sequence[str], peers: Set[str]) -> str:
    """The stem with the ending and the separator of its peers, best one that a neighbour has.

    >>> _named("mass-noun", ["cn-lxm"], {"cn-lxm", "tv-lxm", "it"})
    'mass-noun-lxm'
    """
    endings = Counter(ending for name in sorted(peers) for ending in _ENDING.findall(name))
    usual = [own for own, n in endings.most_common() if n > 1 and n >= _CONVENTION * len(peers)]
    near = [own for own in usual if any(name.endswith(own) for name in neighbours)]
    ending = next(iter(near + usual), "")
    # In `cn-lxm-spanish` both words are the ending, since nearly all with the last have the other.
    rests = [
        name.removesuffix(ending) for name in sorted(peers) if ending and name.endswith(ending)
    ]
    for word, n in Counter(w for rest in rests for w in _ENDING.findall(rest)).most_common(1):
        if n > max(_FEW, (1 - _CONVENTION) * len(rests)) and word[1:] not in stem.split("-"):
            ending = word + ending
    if ending[1:] == stem.rpartition("-")[2]:
        ending = ""
    text = "".join(peers)
    return (stem.replace("-", "_") if text.count("_") > text.count("-") else stem) + ending

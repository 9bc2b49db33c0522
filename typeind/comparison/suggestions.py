"""Edits that let a grammar say once what its lexical types or entries say several times.

There are three. What all heirs of a type say is *lifted* to that type. An heir that repeats all
that a sibling says can *inherit* from it. What some siblings say becomes a *new type* between them
and their parent, if they are a class that has a name. None changes any entry, and no two move the
same statement, so each can be taken by itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from typeind.comparison.alignment import ComparedGrammar
from typeind.comparison.findings import Suggestion
from typeind.comparison.movable import Heir, Heirs, Piece, is_about_lists, is_fragment
from typeind.comparison.naming import NameProposer, words_of
from typeind.comparison.proposals import Proposal, Writers, size_of, suggestion_of
from typeind.core import Path, canonical_facts, facts_of, tracked, unified

# All were set by judgement, from reading the suggestions for the corpus.
_LEAST_ENTRIES = 3
"""Fewer entries agree by chance."""
_LEAST_REPEATS = 2
_LEAST_REPEATS_FOR_A_TYPE = 3
_LEAST_REPEATS_FOR_A_PAIR = 5
_LEAST_ENTRIES_FOR_A_TYPE = 4
_LEAST_STRANGERS = 4
"""Fewer types show nothing about a parent that they are not even named after."""
_PARADIGM_FEATURES = {"CASE", "NUM", "NUMBER", "GEND", "GENDER", "PERNUM", "PN"}
_LEAST_FOR_A_PARADIGM = 20
"""If fewer words all have one case, number or gender, the others may be yet to come."""
_MOST_EXCEPTIONS = 2
"""Where only so few siblings are left out, they may have been forgotten."""


def suggest(written: ComparedGrammar, induced: ComparedGrammar) -> list[Suggestion]:
    """The weightiest first."""
    adviser = _Adviser(Heirs(written.grammar))
    proposals = [*adviser.lifts(), *adviser.inheritances(), *adviser.new_types()]
    positions = {entry.id.lower(): n for n, entry in enumerate(written.entries)}
    found = [suggestion_of(proposal, written, induced, positions) for proposal in proposals]
    return sorted(found, key=lambda one: (-one.weight, one.induced_type))


class _Adviser:
    def __init__(self, heirs: Heirs) -> None:
        self._heirs, self._grammar = heirs, heirs.grammar
        self._hierarchy, self._settings = heirs.grammar.hierarchy, heirs.grammar.settings
        self._names = NameProposer(heirs.grammar)
        self._moved: set[tuple[Heir, Piece]] = set()
        self._placed: set[Heir] = set()
        """Each heir gets one new parent at most, so that no two edits together need a glb."""
        self._used_as_values = {
            value
            for definition in (d for own in self._grammar.written.types.values() for d in own)
            for path, value in facts_of(definition.description)
            if path
        }

    def lifts(self) -> Iterator[Proposal]:
        """A piece goes to the type that relieves most writers of it."""
        options = sorted(self._possible_lifts(), key=lambda option: -size_of(option[2]))
        by_type: dict[str, dict[Piece, Sequence[Heir]]] = {}
        taken: set[tuple[Heir, Piece]] = set()
        for type_, piece, writers in options:
            if taken.isdisjoint(own := [(heir, piece) for heir in writers]):
                taken.update(own)
                by_type.setdefault(type_, {})[piece] = writers
        for type_, writers_of in by_type.items():
            proposal = Proposal("lift", type_, self._without_fragments(writers_of))
            if proposal.repeats >= _LEAST_REPEATS and _is_about(type_, proposal.heirs):
                yield self._take(proposal)

    def _possible_lifts(self) -> Iterator[tuple[str, Piece, list[Heir]]]:
        """Subtypes first, so that what could be lifted to them can go higher still."""
        lifted: dict[str | None, dict[Piece, list[Heir]]] = {}
        for type_ in tracked(list(self._heirs.of)[::-1], "types searched"):
            heirs = self._heirs.of[type_]
            if (
                size_of(heirs) < 2
                or type_ in self._heirs.incomplete
                or not self._may_constrain(type_)
            ):
                continue
            offers: dict[Piece, dict[Heir, list[Heir]]] = {}
            for heir in heirs:
                own = {piece: [heir] for piece in heir.pieces} | lifted.get(heir.type_, {})
                for piece in _in_order(own):
                    offers.setdefault(piece, {})[heir] = own[piece]
            for piece, offered in offers.items():
                writers = list(dict.fromkeys(w for own in offered.values() for w in own))
                if (
                    2 * size_of(offered) > size_of(heirs)
                    and size_of(writers) >= (2 if any(w.type_ for w in writers) else _LEAST_ENTRIES)
                    and self._fits([type_], piece)
                    and not self._may_be_a_gap(type_, piece, writers)
                    and all(heir in offered or heir.has(piece) for heir in heirs)
                ):
                    lifted.setdefault(type_, {})[piece] = writers
                    yield type_, piece, writers

    def _may_constrain(self, type_: str) -> bool:
        definitions = self._grammar.written.types.get(type_)
        is_editable = bool(definitions and self._heirs.may_edit(definitions[0]))
        return is_editable and not self._is_label(type_)

    def _is_label(self, type_: str) -> bool:
        """A bare type that serves as a value only marks words, say as the input of a rule."""
        return type_ in self._used_as_values and not self._grammar.written.has_constraints(type_)

    def _may_be_a_gap(self, type_: str, piece: Piece, writers: Sequence[Heir]) -> bool:
        """That all pronouns so far are nominative is no fact about pronouns."""
        return size_of(writers) < _LEAST_FOR_A_PARADIGM and any(
            path[-1] in _PARADIGM_FEATURES and self._settings.first not in path
            for path, value in piece
            if isinstance(value, str) and value not in words_of(type_)
        )

    def _fits(self, types: Sequence[str], piece: Piece) -> bool:
        """Do the types have the features, and no default that the piece could contradict?"""
        system, top = self._grammar.system, self._hierarchy.top
        features = {feature for type_ in types for feature in system.features_of(type_)}
        parts = (part for t in system.with_defaults.intersection(types) for part in system.parts[t])
        soft = [
            f for part in parts for f, is_default in canonical_facts(part, top, {}) if is_default
        ]
        return all(path[0] in features for fact in piece for path in fact.paths) and not (
            soft and not unified(system.constraints[types[0]], [*piece, *soft])
        )

    def inheritances(self) -> Iterator[Proposal]:
        models = [heir for heir in self._heirs.types.values() if self._may_inherit_from(heir)]
        models.sort(key=lambda heir: -sum(map(len, heir.pieces)))
        for model in tracked(models, "types tried as parents"):
            name, pieces = str(model.type_), self._unmoved(model)
            siblings = self._heirs.of.get(model.parents[0], ())
            group = [
                heir
                for heir in siblings
                if pieces <= heir.pieces
                and pieces <= self._unmoved(heir)
                and self._is_kind_of(heir, model)
            ]
            writers = dict.fromkeys(_in_order(pieces), group)
            proposal = Proposal("inherit", name, writers, model.parents)
            if proposal.repeats >= _LEAST_REPEATS and model not in self._placed:
                self._placed.update(group)
                self._take(replace(proposal, writers=dict.fromkeys(pieces, (model,))))
                yield self._take(proposal)

    def _may_inherit_from(self, model: Heir) -> bool:
        """Its pieces must be all that it brings: no default, and no rule that selects it."""
        name = str(model.type_)
        return (
            name not in self._used_as_values
            and words_of(name)[-1] in self._names.endings
            and not any(map(self._is_label, model.parents))
            and name not in self._grammar.system.with_defaults
            and len(model.definitions) == len(self._grammar.written.types[name])
            and not all(is_about_lists(piece, self._settings) for piece in self._unmoved(model))
        )

    def _is_kind_of(self, heir: Heir, model: Heir) -> bool:
        """A type must say more than the model, and be named like it."""
        if heir in self._placed or not set(model.parents) <= set(heir.parents):
            return False
        if not all(map(heir.has, model.pieces)):
            return False
        return not heir.type_ or (
            heir.pieces > model.pieces
            and set(re.split("[-_]", heir.type_)) > set(re.split("[-_]", str(model.type_)))
        )

    def new_types(self) -> Iterator[Proposal]:
        groups = [
            (parent, group)
            for parent, heirs in tracked(self._heirs.of.items(), "types searched")
            for kind in ([h for h in heirs if h.type_], [h for h in heirs if not h.type_])
            for group in self._groups(kind)
        ]
        options = filter(None, (self._new_type(parent, group) for parent, group in groups))
        for option in tracked(sorted(options, key=lambda own: -own.weight), "new types weighed"):
            if self._placed.isdisjoint(option.heirs) and (named := self._named(option)):
                self._placed.update(option.heirs)
                yield self._take(named)

    def _groups(self, siblings: Sequence[Heir]) -> list[tuple[Heir, ...]]:
        """For each piece, the siblings that write it."""
        writers: dict[Piece, list[Heir]] = {}
        for heir in siblings:
            for piece in _in_order(self._unmoved(heir)):
                if not is_about_lists(piece, self._settings):
                    writers.setdefault(piece, []).append(heir)
        return list(dict.fromkeys(tuple(own) for own in writers.values() if size_of(own) > 1))

    def _unmoved(self, heir: Heir) -> set[Piece]:
        return {piece for piece in heir.pieces if (heir, piece) not in self._moved}

    def _new_type(self, parent: str, group: Sequence[Heir]) -> Proposal | None:
        common = [t for t in group[0].parents if all(t in heir.parents for heir in group)]
        parents = [type_ for type_ in common if not self._is_label(type_)]
        parents.sort(key=lambda type_: not self._may_constrain(type_))
        if parents[:1] != [parent] or len(set(map(self._category, group))) > 1:
            return None
        shared = set.intersection(*map(self._unmoved, group))
        writers = {piece: group for piece in _in_order(shared) if self._fits(parents, piece)}
        proposal = Proposal("new type", "", self._without_fragments(writers), parents)
        are_twins = all(
            h.type_ and h.pieces == shared and len(h.parents) == len(common) for h in group
        )
        least = _LEAST_REPEATS_FOR_A_PAIR if size_of(group) == 2 else _LEAST_REPEATS_FOR_A_TYPE
        is_a_class = group[0].type_ or size_of(group) >= _LEAST_ENTRIES_FOR_A_TYPE
        return proposal if is_a_class and proposal.repeats >= least and not are_twins else None

    def _category(self, heir: Heir) -> str | None:
        node = self._head and heir.workspace.reach(self._head)
        return heir.workspace.types[node] if node else None

    @cached_property
    def _head(self) -> Path:
        """Where the part of speech is; empty in a grammar without HEAD."""
        paths = self._grammar.entries[0].shape.paths()
        return min((path for path in paths if path[-1:] == ("HEAD",)), key=len, default=())

    def _named(self, option: Proposal) -> Proposal | None:
        parent, group = option.parents[0], set(option.heirs)
        others = [heir for heir in self._heirs.of[parent] if heir not in group]
        inside, outside = ([h.type_ for h in own if h.type_] for own in (option.heirs, others))
        half = size_of(group) / 2

        def is_rare_outside(piece: Piece) -> bool:
            return all(size < half for size in accumulate(h.size for h in others if h.has(piece)))

        telling = filter(is_rare_outside, option.writers)
        facts = sorted((fact for piece in telling for fact in piece), key=str)
        if (name := self._names.claim(parent, inside, outside, facts)) is None:
            return None
        is_nearly_all = size_of(others) <= _MOST_EXCEPTIONS and size_of(group) > 2 * size_of(others)
        if is_nearly_all and all(unified(heir.workspace, option.facts) for heir in others):
            silent = [heir for heir in others if not all(map(heir.has, option.writers))]
            names = [name for heir in silent for name in heir.names]
            option = replace(option, exceptions=names)
        return replace(option, type_=name)

    def _without_fragments(self, writers: Writers) -> Writers:
        return {p: own for p, own in writers.items() if not is_fragment(p, writers, self._settings)}

    def _take(self, proposal: Proposal) -> Proposal:
        self._moved.update((h, piece) for piece, own in proposal.writers.items() for h in own)
        return proposal


def _is_about(type_: str, writers: Sequence[Heir]) -> bool:
    words = set(words_of(type_))
    return len(writers) >= _LEAST_STRANGERS or any(
        not heir.type_ or words.intersection(words_of(heir.type_)[:-1]) for heir in writers
    )


def _in_order(pieces: Iterable[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: sorted(map(str, piece)))

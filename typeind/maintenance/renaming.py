"""Rename types and features in every file of a grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import zip_longest

from typeind.core import Default, Definition, Grammar, feature_name, terms_of
from typeind.errors import Problem, Source, UnknownNameError, UsageError
from typeind.fca import not_found
from typeind.maintenance.mentions import Meaning, MentionFinder, NameUse
from typeind.tdl import Edit, is_legal

_ENGINE_FEATURES = {
    *("ARGS", "FIRST", "REST", "LIST", "LAST", "HOOK", "LTOP", "INDEX", "RELS", "HCONS", "LBL"),
    *("PRED", "CARG", "ARG0", "RSTR", "BODY", "HARG", "LARG", "INSTLOC", "CFROM", "CTO"),
}
_ENGINE_TYPES = {"cons", "qeq"}
"""The engines look for these by name, whether or not a setting has them."""
_PREDICATE_ENDING = "_rel"
"""A SEM-I leaves it out."""


class Renaming:
    """`names` has the new name for each old one. Raises `UsageError` if any cannot be taken."""

    def __init__(self, grammar: Grammar, names: Mapping[str, str]) -> None:
        self._grammar = grammar
        self._finder = MentionFinder(grammar)
        self.new: dict[tuple[Meaning, str], str] = {}
        """By the meaning and the old name in lower case."""
        for old, new in names.items():
            meaning = self._meaning_of(old)
            self._check(meaning, old, new)
            self.new[meaning, old.lower()] = new

    def _has(self, meaning: Meaning, name: str) -> bool:
        if meaning is Meaning.TYPE:
            return name.lower() in self._grammar.hierarchy.parents
        return feature_name(name) in self._grammar.system.introducers

    def _meaning_of(self, name: str) -> Meaning:
        """If a type and a feature share the name, capitals mean the feature."""
        meanings = [Meaning.TYPE, Meaning.FEATURE]
        for meaning in reversed(meanings) if name.isupper() else meanings:
            if self._has(meaning, name):
                return meaning
        known = [*self._grammar.hierarchy.parents, *self._grammar.system.introducers]
        raise UnknownNameError(f"`rename`: {not_found(name, 'type or feature', known)}")

    def _check(self, meaning: Meaning, old: str, new: str) -> None:
        settings, kind = self._grammar.settings, meaning.name.lower()
        fixed = {*_ENGINE_FEATURES, *settings.list_features.values()}
        if meaning is Meaning.TYPE:
            lists = (settings.list, settings.null, settings.diff_list)
            fixed = {*_ENGINE_TYPES, settings.top, settings.string, *lists}
        if old.lower() in map(str.lower, fixed):
            raise UsageError(f"`rename`: the engines know the {kind} '{old}' by this name")
        if (meaning, old.lower()) in self.new:
            raise UsageError(f"`rename`: '{old}' is renamed twice")
        if not is_legal(new):
            raise UsageError(f"`rename`: '{new}' is not a name that every engine reads")
        given = {name.lower() for (own, _), name in self.new.items() if own is meaning}
        is_taken = self._has(meaning, new) and new.lower() != old.lower()
        if is_taken or new.lower() in {*given, *map(str.lower, fixed)}:
            raise UsageError(f"`rename`: there is a {kind} '{new}' already")

    def changes(self, source: Source) -> tuple[dict[tuple[str, str], list[Edit]], list[Problem]]:
        """The edits for each old and new name, and the places where a name may mean anything."""
        edits: dict[tuple[str, str], list[Edit]] = {}
        doubts = []
        names = dict(self.new)
        if source.name.lower().endswith(".smi"):
            for (meaning, old), new in self.new.items():
                short = old.removesuffix(_PREDICATE_ENDING)
                names.setdefault((meaning, short), new.removesuffix(_PREDICATE_ENDING))
        folded = source.text.lower()
        if not any(old in folded or new.lower() in folded for (_, old), new in names.items()):
            return {}, []
        olds = {old for _, old in names}
        news = {(meaning, new.lower()) for (meaning, _), new in names.items()} - names.keys()
        for mention in self._finder.in_source(source):
            start, text, meaning = mention
            if (key := (meaning, text.lower())) in names:
                edit = Edit(start, start + len(text), _in_style(names[key], mention))
                old = feature_name(text) if meaning is Meaning.FEATURE else text.lower()
                edits.setdefault((old, names[key]), []).append(edit)
            elif key in news:
                place = source.place(start)
                raise UsageError(f"`rename`: '{text}' is in use already, at {place}")
            elif meaning is Meaning.UNCLEAR and key[1] in olds:
                message = f"'{text}' is not renamed here, since it may mean something else"
                doubts.append(Problem(message, source.place(start), "warning"))
        return edits, doubts

    def differences(self, old: Grammar, new: Grammar) -> Iterator[str]:
        """How the copy differs from the original in more than these names."""
        yield from (problem.message for problem in new.errors)
        orth = tuple(self._renamed(Meaning.FEATURE, f) for f in old.settings.orth or ())
        if (orth, astuple(old.settings)[:-1]) != (
            tuple(map(str.lower, new.settings.orth or ())),
            astuple(new.settings)[:-1],
        ):
            yield "the settings are not the same"
        types = {id(part) for parts in old.written.types.values() for part in parts}
        compared = set()
        for one, other in zip_longest(old.written.definitions, new.written.definitions):
            if one is None or other is None:
                yield "the definitions are not the same"
                return
            name = self._renamed(Meaning.TYPE, one.name) if id(one) in types else one.name.lower()
            bodies = id(one.description), id(other.description)
            is_alike = bodies in compared or self._terms(one) == self._terms(other, as_written=True)
            compared.add(bodies)
            if not is_alike or (name, one.strings) != (other.name.lower(), other.strings):
                yield f"'{one.name}' says something else"

    def _renamed(self, meaning: Meaning, name: str) -> str:
        return self.new.get((meaning, name.lower()), name).lower()

    def _terms(self, definition: Definition, *, as_written: bool = False) -> Sequence[object]:
        found: list[object] = []
        for term in terms_of(definition.description):
            if isinstance(term, str):
                found.append(term.lower() if as_written else self._renamed(Meaning.TYPE, term))
            elif isinstance(term, tuple):
                name = term[0].lower() if as_written else self._renamed(Meaning.FEATURE, term[0])
                found.append((name, len(term[1])))
            else:
                found.append(term.persistence if isinstance(term, Default) else term)
        return found


def _in_style(name: str, mention: NameUse) -> str:
    """Lisp settings write types in capitals and features in small letters, as TDL does not."""
    if mention.meaning is Meaning.FEATURE:
        return name.lower() if mention.text.islower() else feature_name(name)
    return name.upper() if mention.text.isupper() else name

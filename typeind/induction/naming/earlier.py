"""Keep the names of an earlier run, since other files may have come to use them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from typeind.core import Grammar, read_unicode
from typeind.errors import InputError
from typeind.fca import mask_of, members, transpose
from typeind.induction.types.draft import Draft
from typeind.tdl import DELETED_DAUGHTERS, Namespace, read_grammar_texts

_SURVIVING = 0.8
"""A class survives if this share of the old words in it or in its successor are in both. By
judgement: it allows for a few corrected words."""


@dataclass(frozen=True)
class Changes:
    """How the lexical types differ from those that were in the folder before."""

    kept: tuple[str, ...]
    new: tuple[str, ...]
    gone: tuple[str, ...]
    moved: tuple[str, ...]
    """The ids of the entries that have another type than before."""


class EarlierRun:
    """The grammar in an output folder. Bit n of an extent is the n-th entry that both runs have."""

    def __init__(self, grammar: Grammar, draft: Draft) -> None:
        self._grammar, self._draft = grammar, draft
        ids = [id_.lower() for id_ in draft.signature.spelling.ids]
        common = [n for n, id_ in enumerate(ids) if id_ in grammar.written.entries]
        bits = {position: bit for bit, position in enumerate(common)}
        of_shape = [mask_of(bits[n] for n in own if n in bits) for own in draft.packed.entries]
        self._new = {
            type_: sum(map(of_shape.__getitem__, shapes))
            for type_, shapes in draft.shapes.items()
            if type_ in draft.parents
        }
        sorts = {hints[0].lower() for hints in draft.signature.name_hints.values()}
        sorts.update(draft.signature.parents)
        hierarchy = grammar.hierarchy
        for rule in filter(None, map(grammar.system.introducers.get, DELETED_DAUGHTERS)):
            # What words share with rules is no lexical type.
            if not grammar.extents.get(rule):
                sorts.update(*map(hierarchy.ancestors.__getitem__, hierarchy.descendants[rule]))
        extents = grammar.extents_among({ids[n]: bit for n, bit in bits.items()})
        self._old = {t: extents.get(t, 0) for t in grammar.extents if t not in sorts}

    @classmethod
    def in_folder(cls, folder: Path, draft: Draft) -> EarlierRun | None:
        try:
            types, lexicon = (read_unicode(folder / name) for name in ("types.tdl", "lexicon.tdl"))
            return cls(Grammar(read_grammar_texts(types, lexicon, draft.signature.settings)), draft)
        except InputError:
            return None

    def pass_on_names(self) -> None:
        """Give each class that survives its old name."""
        draft, old = self._draft, list(self._old)
        holders = transpose(list(self._old.values()), len(draft.signature.spelling.ids))
        pairs = []
        for type_, extent in self._new.items():
            # A class that has most of these entries has one of any few of them.
            entries = members(extent)
            for number in {
                n for bit in entries[:: len(entries) // 3 or 1] for n in members(holders[bit])
            }:
                other = self._old[old[number]]
                share = (extent & other).bit_count() / (extent | other).bit_count()
                if share >= _SURVIVING:
                    size = draft.packed.weight(draft.shapes[type_])
                    pairs.append((-share, size, number, type_))
        free = Namespace(draft.given_names.values())
        for *_, number, type_ in sorted(pairs):
            name = self._spelled(old[number])
            is_open = type_ not in draft.kept_names and type_ not in draft.given_names
            if is_open and self._is_true_of(name, type_) and free.claim(name):
                draft.kept_names[type_] = name
        taken = {name.lower() for name in (draft.kept_names | draft.given_names).values()}
        for *_, number, type_ in pairs:
            if type_ in draft.given_names and old[number] not in taken:
                self._release_names_built_on(old[number], type_)

    def _release_names_built_on(self, old_name: str, renamed: str) -> None:
        """The user's name for a type replaces the old one in the names of its subtypes too."""
        extents, words = self._draft.extents, set(old_name.split("-"))
        for type_, name in list(self._draft.kept_names.items()):
            is_below = extents[type_] | extents[renamed] == extents[renamed]
            if is_below and words.issubset(name.lower().split("-")):
                del self._draft.kept_names[type_]

    def changes(self, names: Mapping[str, str]) -> Changes:
        draft, entries = self._draft, self._grammar.written.entries
        now = {names[type_].lower(): names[type_] for type_ in self._new}
        ids = draft.signature.spelling.ids
        moved = sorted(
            position
            for home, positions in zip(draft.homes, draft.packed.entries, strict=True)
            for position in positions
            if (before := entries.get(ids[position].lower()))
            and before.parents != [names[home].lower()]
        )
        return Changes(
            tuple(name for key, name in now.items() if key in self._old),
            tuple(name for key, name in now.items() if key not in self._old),
            tuple(self._spelled(key) for key in self._old if key not in now),
            tuple(ids[position] for position in moved),
        )

    def may_take(self, type_: str, name: str) -> bool:
        """A name may stay with a class that has changed much, but not pass to other words."""
        before = self._old.get(name.lower())
        return not before or bool(before & self._new.get(type_, 0))

    def _is_true_of(self, name: str, type_: str) -> bool:
        """New words may have widened `masc-lex` to nouns that are not masculine."""
        context = self._draft.classes.context
        extent = self._draft.extents[type_]
        columns = (context.columns_by_atom.get(word) for word in name.lower().split("-"))
        return all(any(column & extent == extent for column in own) for own in columns if own)

    def _spelled(self, type_: str) -> str:
        return self._grammar.written.types[type_][0].name

"""Give placed words their ids, and leave out those that the lexicon has already."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from typeind.core import Structure, Template
from typeind.errors import Problem
from typeind.extension.placement.bodies import Body, Expansion
from typeind.extension.placement.filling import Filled
from typeind.extension.placement.patterns import Ids, id_pattern
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.results import AddedEntry, Duplicate, Rival
from typeind.extension.placement.words import Word


class Placed(NamedTuple):
    type: str
    evidence: str
    rivals: tuple[Rival, ...]
    filled: Filled
    body: Body
    subtype: str | None = None
    """A new type below `type` that the entry is written under."""


class NewEntries:
    def __init__(self, precedents: Precedents, words: Sequence[Word]) -> None:
        lexicon = precedents.grammar.lexicon
        self.entries: list[AddedEntry] = []
        self.duplicates: list[Duplicate] = []
        self.warnings: list[Problem] = []
        self.expansions: list[tuple[str, Expansion]] = []
        """What each new entry must expand to, by id."""
        self._spell = precedents.writer.spell_type
        self._has_spellings = precedents.orth is not None
        self._known = {self._identity(e.id, e[1:]): e.id for e in reversed(lexicon.entries)}
        self._distinct_shapes = {shape: shape for shape in lexicon.shapes}
        self._shape = cache(self._shape_of)
        self._id_pattern = cache(lambda type_: id_pattern(precedents.comparable(type_)))
        self._ids = Ids(precedents.grammar.written.entries)
        # The input's own ids go first, so that no made one takes their place.
        self._reserved = {word.id for word in words if word.id and self._ids.keep(word.id)}

    def add(self, word: Word, placed: Placed) -> None:
        type_, evidence, rivals, filled, (text, template), subtype = placed
        strings = tuple([filled.strings[f] if isinstance(f, int) else f for f in template.fillers])
        identity = self._identity(word.text, (self._shape(template, None), strings))
        if identity in self._known:
            self.duplicates.append(Duplicate(word.text, self._known[identity]))
            return
        name = self._known[identity] = self.name(word, type_)
        if word.id not in (None, name):
            message = f"the id '{word.id}' is taken or not legal, so the entry is called '{name}'"
            self.warnings.append(Problem(message, severity="warning"))
        self.expansions.append((name, (self._shape(template, subtype), strings)))
        tdl, written = text.definition(name, filled.strings), self._spell(subtype or type_)
        remarks = evidence, rivals, filled.guesses, filled.gaps, word.gloss
        self.entries.append(AddedEntry(word.text, name, written, *remarks, tdl))

    def name(self, word: Word, type_: str) -> str:
        if word.id in self._reserved:
            self._reserved.remove(word.id)
            return word.id
        pattern = self._id_pattern(type_)
        wanted = word.id or (pattern.fill(word.tokens) if pattern else word.text)
        return self._ids.make(wanted, word.text)

    def _identity(self, name: str, expansion: Expansion) -> tuple[str, Expansion]:
        """In a grammar without spellings, only the ids tell words apart."""
        return "" if self._has_spellings else name, expansion

    def _shape_of(self, template: Template, root: str | None) -> Structure:
        """Equal shapes become one object, which makes them quick to compare."""
        shape = template.shape
        if root:
            shape = Structure((root.lower(), *shape.labels[1:]), shape.arcs)
        return self._distinct_shapes.setdefault(shape, shape)

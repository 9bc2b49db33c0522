"""Find other types for a word that departs from its model's type, in a value or in meaning."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from typeind.core import Fact, Slot, dotted, filler_of, is_literal
from typeind.extension.described import TypeValues
from typeind.extension.guessing import FilledWord
from typeind.extension.leaves import Parents, lowest_true_types
from typeind.extension.placing import WordPlacer
from typeind.extension.target import Facts, TargetGrammar, WordFact
from typeind.extension.words import NewWord


class Departure(NamedTuple):
    parents: Parents
    filled: FilledWord
    """The word described in full."""


class Departures:
    """For an induced grammar, whose types are no more than what they say."""

    def __init__(self, target: TargetGrammar, placer: WordPlacer, values: TypeValues) -> None:
        self._target, self._placer, self._values = target, placer, values
        self._meanings = placer.meanings
        self._lowest = cache(lambda stated: lowest_true_types(stated, target, values))
        self._is_known = cache(self._some_entry_has)
        self._clashes = cache(lambda type_, fact: target.fit(type_, [fact]) is None)

    def of(self, word: NewWord) -> Departure | None:
        """None if the word's type is right for it, or the grammar has no better ones."""
        own = self._overriding(word)
        placed = self._placer.place(
            word._replace(stated=tuple(fact for fact in word.stated if fact not in own))
        )
        if not placed:
            return None
        inherited = self._meanings.inherited(word, placed.type)
        if not (own or inherited):
            return None
        stated, strings, guesses, gaps = placed.filled
        stated = (*self._all_but((*own, *inherited), placed.type, stated), *own)
        parents = self._lowest((*word.spelling, *stated))
        if not parents or any(self._meanings.inherited(word, type_) for type_ in parents):
            return None
        # Other values of the model's may go with the one replaced, as agreement does with class.
        if not all(self._meanings.is_meaning(*fact) for fact in own) and not self._is_known(stated):
            return None
        dropped = [dotted(path) for path, _ in inherited]
        guesses = tuple(guess for guess in guesses if guess.path not in dropped)
        gaps += () if any(self._meanings.is_meaning(*fact) for fact in own) else tuple(dropped)
        return Departure(parents, FilledWord(stated, strings, guesses, gaps))

    def _some_entry_has(self, stated: Facts) -> bool:
        """Strings and meanings apart."""
        facts = tuple(
            Fact(path, value)
            for path, value in stated
            if not (isinstance(value, Slot) or self._meanings.is_meaning(path, value))
            if not (isinstance(value, str) and is_literal(value))
        )
        return any(self._values.says(group.shape, facts, ()) for group in self._target.written)

    def _overriding(self, word: NewWord) -> Facts:
        """The word's atoms that its model's type does not allow."""
        if not word.like:
            return ()
        type_ = self._target.by_id[word.like][0].type
        atoms = (fact for fact in word.stated if fact.path and isinstance(fact.value, str))
        return tuple(fact for fact in atoms if self._clashes(type_, fact))

    def _all_but(self, replaced: Facts, type_: str, stated: Facts) -> Iterator[WordFact]:
        """What an entry of the type says, without its spelling and the values that are replaced."""
        target = self._target
        work = target.fit(type_, stated)
        assert work
        shape = target.expand(work)
        nodes = {shape.follow(path) for path, _ in replaced}
        for fact in self._values.of_shape(shape):
            path, value = fact
            if fact.is_within(target.orth_holder):
                continue
            if isinstance(value, tuple):
                yield Fact(path, value)
            elif shape.follow(path) not in nodes:
                filler = filler_of(value) if is_literal(value) else value
                yield Fact(path, Slot(filler) if isinstance(filler, int) else value)

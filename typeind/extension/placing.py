"""Guess the type of a partly described word, from the entries that are most like it."""

from __future__ import annotations

from functools import cache, cached_property, partial
from typing import NamedTuple

from typeind.core import Fact, grouped
from typeind.extension.categories import TypeFinder
from typeind.extension.choice import TypeChooser
from typeind.extension.entries import NewEntries, PlacedWord, make_body
from typeind.extension.guessing import GapFiller
from typeind.extension.learning import NOTHING_LEARNED, Learned
from typeind.extension.proposal import TypeProposal
from typeind.extension.results import MOST_RIVALS, Misfit, Rival
from typeind.extension.target import Facts, Pool, TargetGrammar, count_entries
from typeind.extension.words import NewWord
from typeind.morphology import AffixRules

_UNUSED = "no comparable entry"


class _FittingTypes(NamedTuple):
    """The types that fit some facts."""

    pools: dict[str, Pool]
    """The comparable entries of each."""
    rules: AffixRules[str]
    unused: list[str]
    """Those without a comparable entry, the commonest first."""
    is_complete: bool


class WordPlacer:
    """Takes the likeliest type that fits a word, once its gaps are filled."""

    def __init__(self, target: TargetGrammar, learned: Learned = NOTHING_LEARNED) -> None:
        self._target, self._learned = target, learned
        self._spell = target.writer.spell_type
        self._filler = GapFiller(target)
        self.meanings = self._filler.meanings
        self._fitting_types = cache(self._find_fitting_types)
        self._body = cache(partial(make_body, target))
        self._proposal = cache(partial(TypeProposal, target))
        self._free_types = target.free_type_names()
        self._by_label = cache(lambda label, stated: self._finder.guess([label], stated))

    @cached_property
    def chooser(self) -> TypeChooser:
        return TypeChooser(self._target)

    @cached_property
    def _finder(self) -> TypeFinder:
        return TypeFinder(self._target)

    def place(self, word: NewWord) -> PlacedWord | None:
        placed = self._place(word)
        if placed and (marks := tuple(self.meanings.marks(word, placed.type))):
            filled = placed.filled._replace(guesses=(*placed.filled.guesses, *marks))
            return placed._replace(filled=filled)
        return placed

    def _place(self, word: NewWord) -> PlacedWord | None:
        if self._target.with_unknown_values(word.stated):
            return None
        if (own := self._learned.get(word)) and (
            body := self._body(own.type, word.spelling, own.filled.stated)
        ):
            return PlacedWord(*own, body, is_guess=True)
        if word.like:
            type_ = self._target.by_id[word.like][0].type
            filled = self._filler.follow(word, word.like)
            body = self._body(type_, word.spelling, filled.stated)
            return PlacedWord(type_, f"like {word.like}", (), filled, body) if body else None
        if word.label:
            return self._place_by_label(word, word.label)
        fitting = self._fitting_types(word.stated)
        ranked = [*fitting.rules.rank(word.text), *((type_, _UNUSED) for type_ in fitting.unused)]
        for position, (type_, evidence) in enumerate(ranked):
            pool = fitting.pools[type_] or self._target.of_type.get(type_, ())
            filled = self._filler.fill(word, type_, pool, fitting.is_complete)
            if body := self._body(type_, word.spelling, filled.stated):
                others = ranked[position + 1 :][:MOST_RIVALS]
                rivals = tuple(Rival(self._spell(other), str(why)) for other, why in others)
                why = str(evidence) if rivals else "no other type fits as well"
                return PlacedWord(type_, why, rivals, filled, body)
        return None

    def _place_by_label(self, word: NewWord, label: str) -> PlacedWord | None:
        type_, evidence, rivals = self._by_label(label, word.stated)
        if not type_:
            return None
        filled = self._filler.fill(word, type_, self._target.comparable(type_))
        body = self._body(type_, word.spelling, filled.stated)
        return PlacedWord(type_, evidence, rivals, filled, body, is_guess=True) if body else None

    def _find_fitting_types(self, stated: Facts) -> _FittingTypes:
        pool, is_complete = self.chooser.choose(stated)
        by_type = grouped(pool, lambda group: group.type)
        pools = {type_: tuple(g for g in own if g.entries) for type_, own in by_type.items()}
        words = ((" ".join(tokens), g.type) for g in pool for tokens, _ in g.entries)
        of_type = self._target.of_type
        unused = [type_ for type_, own in pools.items() if not own]
        unused.sort(key=lambda type_: -count_entries(of_type.get(type_, ())))
        return _FittingTypes(pools, AffixRules(words), unused, is_complete)

    def misfit(self, word: NewWord, new: NewEntries) -> Misfit:
        target = self._target
        unknown = target.with_unknown_values(word.stated)
        if (
            word.label
            and not (word.like or unknown)
            and not (guess := self._by_label(word.label, word.stated)).type
        ):
            return guess.misfit(word.text)
        known = tuple(fact for fact in word.stated if fact not in unknown)
        # An unknown value still shows that the word has this path.
        known += tuple(Fact(path, target.settings.top) for path, _ in unknown)
        like = word.like
        nearest = target.by_id[like][0].type if like else self.chooser.nearest(known)
        proposal = self._proposal(nearest, word.stated, word.spelling)
        tdl = proposal.tdl(word.text, new.name(word, nearest), word.strings, self._free_types)
        return Misfit(word.text, self._spell(nearest), proposal.clashes, tdl)

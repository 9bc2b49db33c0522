"""From new words to verified entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from typeind.errors import Source
from typeind.extension.placement.affixes import AffixRules
from typeind.extension.placement.bodies import make_body
from typeind.extension.placement.choice import Chooser, Untype
from typeind.extension.placement.entries import NewEntries, Placed
from typeind.extension.placement.filling import Filler
from typeind.extension.placement.misfits import Proposal, undefined
from typeind.extension.placement.precedents import Pool, Precedents, weight
from typeind.extension.placement.rendering import render
from typeind.extension.placement.results import Addition, Misfit, Rival
from typeind.extension.placement.statements import Statements
from typeind.extension.placement.verification import extended, verify
from typeind.extension.placement.words import Word
from typeind.tdl import Namespace

_MOST_RIVALS = 4
_UNUSED = "no comparable entry"


class _Options(NamedTuple):
    """The types that fit some statements."""

    pools: dict[str, Pool]
    rules: AffixRules[str]
    unused: list[tuple[str, str]]
    is_complete: bool


def place_words(
    words: Sequence[Word],
    precedents: Precedents,
    untype: Untype,
    encoding: str,
    progress: Callable[[str], None],
) -> Addition:
    progress("Placing")
    placer, new, misfits = _Placer(precedents, untype), NewEntries(precedents, words), []
    for word in words:
        if placed := placer.place(word):
            new.add(word, placed)
        else:
            misfits.append(placer.misfit(word, new))
    text = render(new.entries, misfits, encoding)
    progress("Verifying")
    if new.entries:
        sources = Source("types", ""), Source("the new entries", text)
        verify(extended(precedents.grammar, *sources), new.expansions)
    entries, duplicates = tuple(new.entries), tuple(new.duplicates)
    return Addition(entries, duplicates, tuple(misfits), text, tuple(new.warnings))


class _Placer:
    def __init__(self, precedents: Precedents, untype: Untype) -> None:
        self._precedents, self._untype = precedents, untype
        self._spell = precedents.writer.spell_type
        self._filler = Filler(precedents)
        self._options = cache(self._find_options)
        self._body = cache(partial(make_body, precedents))
        self._proposal = cache(partial(Proposal, precedents))
        self._free_types = Namespace(precedents.grammar.written.types)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self._precedents, self._untype)

    def place(self, word: Word) -> Placed | None:
        if undefined(word.stated, self._precedents):
            return None
        if word.like:
            type_ = self._precedents.by_id[word.like][0].type
            filled = self._filler.follow(word, word.like)
            body = self._body(type_, word.spelling, filled.stated)
            return Placed(type_, f"like {word.like}", (), filled, body) if body else None
        options = self._options(word.stated)
        ranked = [*options.rules.rank(word.text), *options.unused]
        for position, (type_, evidence) in enumerate(ranked):
            pool = options.pools[type_] or self._precedents.of_type.get(type_, ())
            filled = self._filler.fill(word, type_, pool, options.is_complete)
            if body := self._body(type_, word.spelling, filled.stated):
                others = ranked[position + 1 :][:_MOST_RIVALS]
                rivals = tuple(Rival(self._spell(other), str(why)) for other, why in others)
                why = str(evidence) if rivals else "no other type fits as well"
                return Placed(type_, why, rivals, filled, body)
        return None

    def _find_options(self, stated: Statements) -> _Options:
        pool, is_complete = self._chooser.choose(stated)
        pools: dict[str, Pool] = {}
        for precedent in pool:
            own = (precedent,) if precedent.entries else ()
            pools[precedent.type] = pools.get(precedent.type, ()) + own
        words = ((" ".join(tokens), p.type) for p in pool for tokens, _ in p.entries)
        of_type = self._precedents.of_type
        unused = [type_ for type_, own in pools.items() if not own]
        unused.sort(key=lambda type_: -weight(of_type.get(type_, ())))
        return _Options(pools, AffixRules(words), [(t, _UNUSED) for t in unused], is_complete)

    def misfit(self, word: Word, new: NewEntries) -> Misfit:
        precedents = self._precedents
        unknown = undefined(word.stated, precedents)
        known = tuple(statement for statement in word.stated if statement not in unknown)
        # An unknown value still shows that the word has this path.
        top = precedents.settings.top
        known += tuple(statement._replace(value=top) for statement in unknown)
        like = word.like
        nearest = precedents.by_id[like][0].type if like else self._chooser.nearest(known)
        proposal = self._proposal(nearest, word.stated, word.spelling)
        tdl = proposal.tdl(word.text, new.name(word, nearest), word.strings, self._free_types)
        return Misfit(word.text, self._spell(nearest), proposal.clashes, tdl)

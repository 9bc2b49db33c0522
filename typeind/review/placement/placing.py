"""From new words to verified entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from typeind.errors import Problem, Source
from typeind.induction.spelling import Namespace
from typeind.review.placement.affixes import AffixRules
from typeind.review.placement.bodies import Body, Expansion, make_body
from typeind.review.placement.choice import Chooser, Untype
from typeind.review.placement.filling import Filled, Filler
from typeind.review.placement.misfits import Proposal, undefined
from typeind.review.placement.patterns import Ids, id_pattern
from typeind.review.placement.precedents import Pool, Precedents, weight
from typeind.review.placement.rendering import render
from typeind.review.placement.results import AddedEntry, Addition, Duplicate, Misfit, Rival
from typeind.review.placement.statements import Statements
from typeind.review.placement.verification import extended, verify
from typeind.review.placement.words import Word

_MOST_RIVALS = 4
_UNUSED = "no comparable entry"


class _Options(NamedTuple):
    """The types that fit some statements."""

    pools: dict[str, Pool]
    rules: AffixRules[str]
    unused: list[tuple[str, str]]
    is_complete: bool


class _Placed(NamedTuple):
    type: str
    evidence: str
    rivals: tuple[Rival, ...]
    filled: Filled
    body: Body


def place_words(
    words: Sequence[Word],
    precedents: Precedents,
    untype: Untype,
    encoding: str,
    progress: Callable[[str], None],
) -> Addition:
    progress("Placing")
    grammar, placer = precedents.grammar, _Placer(precedents, untype)
    known = {(e.shape, e.strings): e.id for e in reversed(grammar.lexicon.entries)}
    shapes = {shape: shape for shape in grammar.lexicon.shapes}
    shared_shape = cache(lambda template: shapes.setdefault(template.shape, template.shape))
    ids = Ids(grammar.written.entries)
    # The input's own ids go first, so that no made one takes their place.
    kept = [word.id is not None and ids.keep(word.id) for word in words]
    entries, duplicates, misfits, warnings = [], [], [], []
    wanted: list[tuple[str, Expansion]] = []
    for word, keeps_id in zip(words, kept, strict=True):
        placed = placer.place(word)
        if placed is None:
            misfits.append(placer.misfit(word, ids))
            continue
        type_, evidence, rivals, filled, body = placed
        expansion = shared_shape(body.template), body.expansion(filled.strings)[1]
        if expansion in known:
            duplicates.append(Duplicate(word.text, known[expansion]))
            continue
        name = word.id if word.id and keeps_id else ids.make(placer.id_for(word, type_), word.text)
        if word.id not in (None, name):
            message = f"the id '{word.id}' is taken or not legal, so the entry is called '{name}'"
            warnings.append(Problem(message, severity="warning"))
        known[expansion] = name
        wanted.append((name, expansion))
        tdl, written = body.text.definition(name, filled.strings), placer.spell(type_)
        entries.append(AddedEntry(word.text, name, written, evidence, rivals, filled.guesses, tdl))
    text = render(entries, misfits, encoding)
    progress("Verifying")
    if entries:
        verify(extended(grammar, Source("types", ""), Source("the new entries", text)), wanted)
    return Addition(tuple(entries), tuple(duplicates), tuple(misfits), text, tuple(warnings))


class _Placer:
    def __init__(self, precedents: Precedents, untype: Untype) -> None:
        self._precedents, self._untype = precedents, untype
        self.spell = precedents.writer.spell_type
        self._filler = Filler(precedents)
        self._options = cache(self._find_options)
        self._body = cache(partial(make_body, precedents))
        self._proposal = cache(partial(Proposal, precedents))
        self._id_pattern = cache(id_pattern)
        self._free_types = Namespace(precedents.grammar.written.types)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self._precedents, self._untype)

    def place(self, word: Word) -> _Placed | None:
        if undefined(word.stated, self._precedents):
            return None
        if word.like:
            type_ = self._precedents.by_id[word.like][0].type
            filled = self._filler.follow(word, word.like)
            body = self._body(type_, word.spelling, filled.stated)
            return _Placed(type_, f"like {word.like}", (), filled, body) if body else None
        options = self._options(word.stated)
        ranked = [*options.rules.rank(word.text), *options.unused]
        for position, (type_, evidence) in enumerate(ranked):
            pool = options.pools[type_] or self._precedents.of_type.get(type_, ())
            filled = self._filler.fill(word, type_, pool, options.is_complete)
            if body := self._body(type_, word.spelling, filled.stated):
                others = ranked[position + 1 :][:_MOST_RIVALS]
                rivals = tuple(Rival(self.spell(other), str(why)) for other, why in others)
                why = str(evidence) if rivals else "no other type fits as well"
                return _Placed(type_, why, rivals, filled, body)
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

    def id_for(self, word: Word, type_: str) -> str:
        precedents = self._precedents
        pattern = self._id_pattern(precedents.of_type.get(type_, precedents.written))
        return word.id or (pattern.fill(word.tokens) if pattern else word.text)

    def misfit(self, word: Word, ids: Ids) -> Misfit:
        precedents = self._precedents
        unknown = undefined(word.stated, precedents)
        known = tuple(statement for statement in word.stated if statement not in unknown)
        # An unknown value still shows that the word has this path.
        top = precedents.settings.top
        known += tuple(statement._replace(value=top) for statement in unknown)
        like = word.like
        nearest = precedents.by_id[like][0].type if like else self._chooser.nearest(known)
        proposal = self._proposal(nearest, word.stated, word.spelling)
        name = word.id or ids.make(self.id_for(word, nearest), word.text)
        tdl = proposal.tdl(word.text, name, word.strings, self._free_types)
        return Misfit(word.text, self.spell(nearest), proposal.clashes, tdl)

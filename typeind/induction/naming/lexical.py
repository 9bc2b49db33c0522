"""Name each lexical type so that the name is true of its entries, and of no others.

A type that the glossary has a term for takes that term. Any other builds on its parents' names:
`past-verb` and `transitive-verb` give `past-transitive-verb`, and a word or two from the input is
put in front if the type says more than they do. If that is not exact or gets too long, a model word
stands for the class, as in a school grammar: `give-like-verb`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from heapq import nsmallest
from itertools import combinations
from operator import and_, or_
from typing import NamedTuple

from typeind.core import Mark, Path, is_literal
from typeind.fca import members
from typeind.induction.naming.vocabulary import Wording
from typeind.induction.signature.sorts import feature_word, plain
from typeind.induction.terms.signs import POS
from typeind.induction.types.draft import LEXICAL_TOP, Draft

# Set by judgement, from reading the names for the samples and the corpus.
_LONGEST_STEM = 44
_LONGEST_UNCLEAR_STEM = 24
_LONGEST_PATTERN = 12
_CLEAR = 0.3
_MOST_WORDS = 2
_CLARITY_OF_A_TERM = 0.9
_WORDS_TO_TRY = 16
_MOST_ALTERNATIVES = 3
_MODEL_WORDS = 6
_ORDINARY = 0.9


class _Modifier(NamedTuple):
    """A word for a name, with the rows of which it is true."""

    text: str
    extent: int
    clarity: float
    feature: str = ""
    """Tells it from the same word in a parent's name."""


class LexicalStems:
    """Proposes each type's name without its `-lex`. Ask for parents first, and `take` one each."""

    def __init__(self, draft: Draft, wording: Wording) -> None:
        self._draft, self._wording = draft, wording
        self._context = context = draft.classes.context
        self._extents = draft.extents
        stated = reduce(or_, context.stated)
        self._intent = cache(lambda extent: context.intent(extent) & stated)
        self._terms: dict[int, str] = {}
        self._ranks: dict[int, int] = {}
        # The word for an earlier dimension of the glossary stands nearer the end of a name. Those
        # that were found follow the order of their features: `masc-plur-n`.
        order = draft.packed.feature_order
        found = {
            own.dimension: min([order[f] for f in path] for path in own.paths)
            for own in context.basic
            if own.paths
        }
        dimensions = list(dict.fromkeys(own.dimension for own in context.basic if own.term))
        dimensions += sorted(found, key=found.__getitem__, reverse=True)
        for own in context.basic:
            if own.term:
                self._terms.setdefault(own.extent, plain_term(own.term))
            if own.dimension:
                self._ranks.setdefault(own.extent, dimensions.index(own.dimension))
        self._parts_of_speech = [own.extent for own in context.basic if own.dimension == POS]
        self._adjectives = [
            _Modifier(plain_term(own.term), own.extent, _CLARITY_OF_A_TERM)
            for own in context.basic
            if not (own.dimension or own.can_end_name or self._has_part_of_speech(own.term))
        ]
        self._modifiers = cache(self._modifiers_of)
        self._stems: dict[str, str] = {}
        self._by_user: dict[str, str] = {}
        """For each type that the user has named, the term that the name replaces."""
        self._best_words = cache(self._model_words_of)

    def take(self, type_: str, stem: str, *, is_users: bool = False) -> None:
        self._stems[type_] = stem
        if is_users:
            self._by_user[type_] = self._terms.get(self._extents[type_], "")

    def proposals(self, type_: str) -> Iterator[str]:
        """The best first."""
        extent, hierarchy = self._extents[type_], self._draft.hierarchy
        above = [t for t in hierarchy.ancestors[type_] if self._stems.get(t)]
        parents = hierarchy.most_specific(above)
        plain_ones = hierarchy.most_specific([t for t in above if self._is_basic(t)])
        term = self._terms.get(extent)
        if term and (type_ != LEXICAL_TOP or extent in self._ranks):
            term = self._in_users_words(term, above)
            if any(own.text == term for own in self._adjectives):
                term = "-".join(filter(None, [term, self._head(extent, above)[1]]))
            # The class of one word cannot keep its own dimension apart from the word's others.
            is_leaf = self._context.weight(extent) == 1 and extent not in self._parts_of_speech
            rank = self._ranks.get(extent, -1)
            others = [t for t in plain_ones if self._ranks.get(self._extents[t], rank) < rank]
            yield self._merged(term, others, above) if is_leaf and others else term
        if type_ == LEXICAL_TOP:
            return
        exact = [*self._exact(type_, plain_ones), *self._exact(type_, parents)]
        exact = [own for own in exact if own[0].split("-").count("like") < 2]
        exact.sort(key=lambda stem: stem[0].count("-"))
        yield from (stem for stem, is_clear in exact if is_clear and len(stem) <= _LONGEST_STEM)
        yield from self._alternatives(extent)
        yield from (stem for stem, _ in exact if len(stem) <= _LONGEST_UNCLEAR_STEM)
        whole, head = self._head(extent, above)
        weight = self._context.weight
        if head and _ORDINARY * weight(whole) <= weight(extent) < weight(whole):
            yield f"ordinary-{head}"
        words = (w for shape in self._draft.shapes[type_] for w in self._best_words(shape))
        for *_, word in nsmallest(_MODEL_WORDS, set(words)):
            yield "-".join(filter(None, [word, "like", head]))
        yield "-".join(filter(None, ["other", head]))

    def _head(self, extent: int, above: Sequence[str]) -> tuple[int, str]:
        """The narrowest term that is true of some rows, or the user's name, after its rows."""
        heads = [(self._extents[t], self._stems[t]) for t in above if t in self._by_user]
        heads += [
            (own.extent, self._in_users_words(plain_term(own.term), above))
            for own in self._context.basic
            if own.can_end_name and own.extent | extent == own.extent
        ]
        return min(heads, key=lambda head: head[0].bit_count(), default=(0, ""))

    def _is_basic(self, type_: str) -> bool:
        return self._extents[type_] in self._ranks or type_ in self._by_user

    def _in_users_words(self, term: str, above: Sequence[str]) -> str:
        """If the user calls verbs `v`, transitive verbs are `transitive-v`."""
        renamed = [
            t for t in above if self._by_user.get(t) and term.endswith(f"-{self._by_user[t]}")
        ]
        for type_ in sorted(renamed, key=lambda t: -len(self._by_user[t]))[:1]:
            return term.removesuffix(self._by_user[type_]) + self._stems[type_]
        return term

    def _exact(self, type_: str, bases: list[str]) -> Iterator[tuple[str, bool]]:
        """The names of some supertypes, after the fewest words that leave just this type's rows.

        With each comes whether all its words are clear.
        """
        extent, base = self._extents[type_], self._joined(bases)
        meet = reduce(and_, map(self._extents.__getitem__, bases), self._context.everyone)
        if len(bases) > 1 and extent in (meet, 0):
            yield base, True
            return
        modifiers = self._modifiers(extent, meet)[:_WORDS_TO_TRY] if extent else []
        for count in range(1, _MOST_WORDS + 1):
            exact = [
                some
                for some in combinations(modifiers, count)
                if reduce(and_, (word.extent for word in some), meet) == extent
            ]
            for some in exact[:2]:
                in_order = sorted(some, key=lambda word: word.clarity == _CLARITY_OF_A_TERM)
                stem = reduce(_modified, reversed(in_order), base)
                if (is_clear := all(word.clarity >= _CLEAR for word in some)) or count == 1:
                    yield stem, is_clear
                if count == 1 and some[0].feature not in stem:
                    yield f"{some[0].feature}-{stem}", False
            if exact:
                return

    def _modifiers_of(self, extent: int, meet: int) -> list[_Modifier]:
        """The words that are true of some rows and not of all the `meet`, the clearest first."""
        context, lists = self._context, self._draft.signature.settings.lists
        atoms = self._draft.signature.spelling.atoms
        values: dict[Path, str] = {}
        columns: dict[Path, int] = {}
        found: dict[tuple[str, int], _Modifier] = {}

        def add(text: str, holders: int, clarity: float, path: Path = ()) -> None:
            """One word may stand for several cells of a paradigm."""
            if known := found.get(key := (text, len(path))):
                found[key] = known._replace(extent=known.extent & holders)
            else:
                found[key] = _Modifier(
                    text, holders, clarity, feature_word(path[0]) if path else ""
                )

        for fact in members(self._intent(extent) & ~self._intent(meet)):
            (path, value), column = context.facts[fact], context.columns[fact]
            if isinstance(value, tuple):
                if word := self._wording.of_sharing(path, value):
                    add(word.text, column, word.clarity)
            elif value is Mark.NULL or (isinstance(value, str) and not is_literal(value)):
                # Of a type and its supertypes, the first says most.
                atom = lists.null if isinstance(value, Mark) else atoms.get(value, value)
                values.setdefault(path, str(atom).lower())
                columns.setdefault(path, column)
        order = self._draft.packed.feature_order
        values = dict(sorted(values.items(), key=lambda pair: [order[f] for f in pair[0]]))
        for path, word in self._wording.of_values(values).items():
            is_spelled_out = "*" in values[path] and values[path] not in self._wording.marks
            is_long_pattern = is_spelled_out and len(word.text) > _LONGEST_PATTERN
            add(word.text * (not is_long_pattern), columns[path], word.clarity, path)
        for own in self._adjectives:
            if own.extent | extent == own.extent:
                add(own.text, own.extent, own.clarity)
        cutting = [word for word in found.values() if word.text and word.extent & meet != meet]
        return sorted(cutting, key=lambda word: -word.clarity)

    def _has_part_of_speech(self, term: str) -> bool:
        return any(term.endswith(self._terms[extent]) for extent in self._parts_of_speech)

    def _joined(self, types: list[str]) -> str:
        """`past-verb` and `transitive-verb` give `past-transitive-verb`."""

        def place(type_: str) -> tuple[bool, int, str]:
            extent = self._extents[type_]
            has_head = any(own | extent == own for own in self._parts_of_speech)
            rank = self._ranks.get(extent, len(self._context.basic))
            return (not has_head, rank, self._stems[type_])

        if not types:
            return ""
        head, *others = sorted(types, key=place)
        stem, above = self._stems[head], set(self._draft.hierarchy.ancestors[head])
        for other in others:
            stem = self._prefixed(
                self._stems[other], stem, above & self._draft.hierarchy.ancestors[other]
            )
            above |= self._draft.hierarchy.ancestors[other]
        return stem

    def _merged(self, term: str, others: list[str], above: Sequence[str]) -> str:
        return self._prefixed(term, self._joined(others), set(above))

    def _prefixed(self, stem: str, head: str, common: set[str] | frozenset[str]) -> str:
        """A stem before the head, less what it has from their common supertypes."""
        endings = [f"-{self._stems[type_]}" for type_ in common if self._stems.get(type_)]
        own = min((stem.removesuffix(ending) for ending in endings), key=len, default=stem)
        return head if f"-{own}-" in f"-{head}-" else f"{own}-{head}"

    def _alternatives(self, extent: int) -> Iterator[str]:
        """`noun-or-verb`, for a class that is a few others together."""
        inside = [own for own in self._terms if own | extent == extent and own in self._ranks]
        greatest = [own for own in inside if not any(own != o and own | o == o for o in inside)]
        if 1 < len(greatest) <= _MOST_ALTERNATIVES and reduce(or_, greatest) == extent:
            terms = [self._terms[own] for own in greatest]
            ending = "-" + terms[-1].rpartition("-")[2]
            stem = "-or-".join([*(term.removesuffix(ending) for term in terms[:-1]), terms[-1]])
            if len(stem) <= _LONGEST_STEM:
                yield stem

    def _model_words_of(self, shape: int) -> list[tuple[bool, int, str]]:
        """Short, ordinary words first. A word's rank does not depend on the other words."""
        packed = self._draft.packed
        entries = map(packed.lexicon.entries.__getitem__, packed.entries[shape])
        words = set(map(packed.lexicon.word, entries))
        ranked = ((not (w.isalpha() and len(w) > 2) or w.isupper(), len(w), w) for w in words)
        best = nsmallest(_MODEL_WORDS, ranked)
        return [(is_odd, size, plain(word)) for is_odd, size, word in best if plain(word)]


def _modified(stem: str, word: _Modifier) -> str:
    """A stem with a word in front, so that nothing is said twice."""
    if f"-{word.text}-" in f"-{stem}-":
        return "-".join(filter(None, [word.feature, stem]))
    is_implied = set(re.split("[-+]", word.text)).issuperset(re.split("[-+]", stem))
    return word.text if is_implied or not stem else f"{word.text}-{stem}"


def plain_term(term: str) -> str:
    return "-".join(filter(None, map(plain, term.replace("-", " ").split())))

"""The ways in which a grammar's words inflect, and how likely each is for a new lemma."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from typeind.core import PARADIGM, Definition, Fact, Instance, folded, grouped, unified
from typeind.extension.results import Guess
from typeind.extension.target import Facts, TargetGrammar
from typeind.extension.words import NewWord
from typeind.induction import CLASS_FEATURE, HARMONY_FEATURE, SUBCLASS_FEATURE
from typeind.morphology import (
    AffixRules,
    Support,
    bare,
    common_start,
    ends_in_vowel,
    may_be_neutral,
    vowel_positions,
)
from typeind.parsing import Inflector

Combination = frozenset[tuple[str, str]]
"""The features that decide how a word inflects, with values: class, harmony, changes and so on."""

_POS = "POS"
_OTHER_VALUES = 0.01
"""The weight of words with other values than the new one, such as another gender. By judgement."""
_UNHEARD_OF, _ENOUGH_WORDS = 0.001, 3
"""The weight of a harmony or subclass that no comparable word has, and the number of words
that a subclass needs for that to count. By judgement."""
_MOST_MODELS = 10
"""A bound on effort: so many words of a combination show which cell holds the lemma."""


class ModelWord(NamedTuple):
    """One of the grammar's words."""

    entry: Definition
    type: str
    lemma: str
    stem: str
    combination: Combination
    values: dict[str, str]
    """All its atoms, such as the gender."""


class Estimate(NamedTuple):
    combination: Combination
    likelihood: float
    support: Support


class ClassInventory:
    def __init__(self, target: TargetGrammar, inflector: Inflector) -> None:
        self._target, self._inflector, system = target, inflector, target.system
        self._stem_type = system.introducers[PARADIGM]
        self.words = list(self._model_words())
        self.models = grouped(self.words, lambda word: word.combination)
        self._by_id = {word.entry.name.lower(): word for word in self.words}
        self._cores = grouped(self.words, lambda word: _core(word.combination))
        # It has a number if the input had a column of that name, such as a Bantu noun's class.
        added = (f for f, type_ in system.introducers.items() if type_ == self._stem_type)
        self._class = next((f for f in added if f.startswith(CLASS_FEATURE)), CLASS_FEATURE)
        by_class = grouped(self.words, lambda word: word.values.get(self._class))
        self._harmonies = {class_: _harmony_rules(own) for class_, own in by_class.items()}
        self._by_vowel = {
            vowel: {_harmony(word.combination) for word in own}
            for vowel, own in grouped(self.words, lambda w: _deciding_vowel(w.lemma)).items()
        }
        self._edges = {
            subclass: Counter(ends_in_vowel(word.lemma) for word in own)
            for subclass, own in grouped(self.words, lambda w: _subclass(w.combination)).items()
        }
        self._lemma_letters = {letter for word in self.words for letter in folded(word.lemma)}
        self._pairs = sorted({pair for combination in self.models for pair in combination})
        self.instance = cache(self._instance)
        self.citation_cell = cache(self._citation_cell)
        self._agreeing = cache(self._agreeing_words)
        self._by_ending = cache(self._learn_classes)
        self._stem_endings = cache(self._learn_stem_endings)
        self._value_rules = cache(self._learn_values)

    def _model_words(self) -> Iterator[ModelWord]:
        grammar, system, rules = self._target.grammar, self._target.system, self._inflector.rules
        values_of = cache(self._values_of)
        for entry, instance in grammar.sound_entries():
            values = values_of(instance)
            own = frozenset(
                p for p in values.items() if system.introducers[p[0]] == self._stem_type
            )
            stem = " ".join(rules.words_of(entry, instance))
            lemma = rules.lemma_of(entry, instance) or entry.name
            yield ModelWord(entry, instance.workspace.types[0], lemma, stem, own, values)

    def _values_of(self, instance: Instance) -> dict[str, str]:
        system, sign = self._target.system, self._target.grammar.with_defaults(instance)
        features = (f for f in system.features_of(sign.types[0]) if f != PARADIGM)
        nodes = {f: sign.peek(0, f) for f in features if (f,) != self._target.orth_holder}
        types = {feature: work.types[node] for feature, (work, node) in nodes.items()}
        known = system.hierarchy.parents
        return {f: t for f, t in types.items() if t in known and t != system.appropriate[f]}

    def _instance(self, combination: Combination) -> Instance:
        work = unified(self._target.system.constraints[self._stem_type], as_facts(combination))
        assert work
        return Instance(work, None)

    def estimates(self, word: NewWord, *, has_forms: bool) -> list[Estimate]:
        """The likeliest first. The lemma's ending speaks for a class, its vowels for a harmony."""
        said = tuple(f for f in word.stated if len(f.path) < 2 and isinstance(f.value, str))
        if word.like:
            model = self._by_id[word.like]
            rules = [(AffixRules([(model.lemma, _core(model.combination))]), 1.0)]
        else:
            kind = tuple(fact for fact in said if fact.path == (_POS,))
            kind = kind if self._agreeing(kind) or not has_forms else ()
            rules = [(self._by_ending(said), 1.0), (self._by_ending(kind), _OTHER_VALUES)]
        found: dict[Combination, Estimate] = {}
        harmonies = {c: own.weigh(_vowels(word.text)) for c, own in self._harmonies.items()}
        for by_ending, weight in rules:
            for core, share, support in by_ending.weigh(word.text):
                for harmony, its_share, _ in harmonies[dict(core).get(self._class)]:
                    own = core | harmony
                    odds = its_share * (_UNHEARD_OF if self._is_unheard_of(own, word.text) else 1)
                    found.setdefault(own, Estimate(own, weight * share * odds, support))
        allowed = (own for own in found.values() if self.allows(word, own.combination))
        return sorted(allowed, key=lambda own: -own.likelihood)

    def _is_unheard_of(self, combination: Combination, lemma: str) -> bool:
        """As Turkish *göl-ı* is for its harmony, and *kalem-yi* for the endings of vowel stems."""
        edges = self._edges[_subclass(combination)]
        if edges.total() >= _ENOUGH_WORDS and not edges[ends_in_vowel(lemma)]:
            return True
        harmonies = self._by_vowel.get(_deciding_vowel(lemma))
        return harmonies is not None and _harmony(combination) not in harmonies

    def allows(self, word: NewWord, combination: Combination) -> bool:
        """A word may name its class, or its type."""
        system = self._target.system
        said = {path: value for path, value in word.stated if isinstance(value, str)}
        if (type_ := said.get(())) in system.hierarchy.parents:
            work = unified(system.constraints[str(type_)], as_facts(combination))
            if not work:
                return False
        return all(said.get((feature,), value) == value for feature, value in combination)

    def _agreeing_words(self, said: Facts) -> list[ModelWord]:
        ancestors = self._target.system.hierarchy.ancestors
        return [
            word
            for word in self.words
            if all(
                word.values.get(p[0], v) == v if p else v in ancestors[word.type] for p, v in said
            )
        ]

    def _learn_classes(self, said: Facts) -> AffixRules[Combination]:
        return AffixRules((word.lemma, _core(word.combination)) for word in self._agreeing(said))

    def neighbours(self, combination: Combination) -> Iterator[Combination]:
        """Those of the same class that differ in one value, though no word may have them yet."""
        values = dict(combination)
        for feature, value in self._pairs:
            if feature != self._class and values.get(feature, value) != value:
                yield frozenset((values | {feature: value}).items())

    def name(self, combination: Combination) -> str:
        """The usual type of its words; or else that of like words, and what is different."""
        models = self.models.get(combination) or self._cores[_core(combination)]
        model = max(grouped(models, lambda word: word.type).values(), key=len)[0]
        others = sorted(value for _, value in combination - model.combination)
        return " with ".join([self._target.writer.spell_type(model.type), *others])

    def _citation_cell(self, combination: Combination) -> str | None:
        """The cell in which most words that inflect so have their lemma."""
        models = self._cores[_core(combination)][:_MOST_MODELS]
        votes = Counter(
            cell
            for word in models
            for cell, forms in self._inflector.paradigm(word.entry).forms.items()
            if self.plain(word.lemma) in map(self.plain, forms)
        )
        cells = (cell for cell in self._inflector.cell_paths if 2 * votes[cell] > len(models))
        return max(cells, key=votes.__getitem__, default=None)

    def plain(self, word: str) -> str:
        """Without the marks that the grammar's lemmas never have, such as those of length."""
        return "".join([own if own in self._lemma_letters else bare(own) for own in folded(word)])

    def stem_by_analogy(self, combination: Combination, lemma: str) -> str | None:
        """The stem that is to this lemma as those of like words are to theirs."""
        for (old, new), _ in self._stem_endings(_core(combination)).rank(lemma):
            if folded(lemma).endswith(old) and len(lemma) > len(old):
                return folded(lemma).removesuffix(old) + new
        return None

    def _learn_stem_endings(self, core: Combination) -> AffixRules[tuple[str, str]]:
        def endings(word: ModelWord) -> tuple[str, str]:
            shared = len(common_start([folded(word.lemma), word.stem]))
            return folded(word.lemma)[shared:], word.stem[shared:]

        return AffixRules((word.lemma, endings(word)) for word in self._cores[core])

    def guessed_values(self, word: NewWord, like: Combination) -> Iterator[Guess]:
        """The values that most such words have and this one leaves out, such as a gender."""
        stated = {path[0] for path, _ in word.stated if path}
        for feature, rules in self._value_rules(_core(like), word.like).items():
            if feature not in stated:
                value, support = rules.rank(word.text)[0]
                is_common = len(self._agreeing((Fact((feature,), value),))) == len(self.words)
                yield Guess(feature, value, "" if word.like or is_common else str(support))

    def _learn_values(self, core: Combination, like: str | None) -> dict[str, AffixRules[str]]:
        models = [self._by_id[like]] if like else self._cores[core]
        own = ((f, w) for w in models for f, v in w.values.items() if (f, v) not in w.combination)
        return {
            feature: AffixRules((word.lemma, word.values[feature]) for _, word in pairs)
            for feature, pairs in grouped(own, lambda pair: pair[0]).items()
            if 2 * len(pairs) > len(models)
        }


def as_facts(combination: Combination) -> Facts:
    return tuple(Fact((feature,), value) for feature, value in sorted(combination))


def _core(combination: Combination) -> Combination:
    """Without the harmony, which a word's vowels tell and not its ending."""
    return frozenset(pair for pair in combination if pair[0] != HARMONY_FEATURE)


def _harmony(combination: Combination) -> Combination:
    return combination - _core(combination)


def _subclass(combination: Combination) -> Combination:
    return frozenset(pair for pair in combination if pair[0] in (CLASS_FEATURE, SUBCLASS_FEATURE))


def _harmony_rules(words: Iterable[ModelWord]) -> AffixRules[Combination]:
    return AffixRules((_vowels(w.lemma), _harmony(w.combination)) for w in words)


def _deciding_vowel(word: str) -> tuple[str, bool]:
    """The last that cannot be neutral, and whether one follows that can."""
    vowels = _vowels(word)
    last = "".join(filterfalse(may_be_neutral, vowels))[-1:]
    return last, last != vowels[-1:]


def _vowels(word: str) -> str:
    word = folded(word)
    return "".join(word[position] for position in reversed(vowel_positions(word)))

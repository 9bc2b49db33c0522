"""Learn entries from sentences, as in the Learning Language in Logic challenge (Cussens 1998).

Each kind of entry that the grammar has is tried for each stem that a word may have. The best lets
most of the word's sentences parse, and fewest of the starred ones. Words are settled one after the
other, so each can use what was learned before; one that is not yet settled may be of any common
kind.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from math import log
from typing import NamedTuple

from immutabledict import immutabledict

from typeind.core import Fact, Progress, dotted, folded, grouped, normalise, tracked
from typeind.errors import counted
from typeind.extension.entries import PlacedWord
from typeind.extension.guessing import FilledWord, GapFiller
from typeind.extension.results import MOST_RIVALS, Misfit, Rival, without_type
from typeind.extension.target import TargetGrammar
from typeind.extension.trials import EntryKind, TrialEntry, TrialParser, entry_kinds
from typeind.extension.words import NewWord
from typeind.parsing import SuiteItem, Words, require_root

# Weights, as log odds. They were tuned on the Abui grammar, with one word at a time taken out.
_FAILURE, _OVERGENERATION = 3.0, 1.0
"""For each sentence. A starred one often parses for a reason that is not the word's."""
_AMBIGUITY = 0.5
"""Times the mean logarithm of the number of parses."""
_FURTHER_NODE = 0.75
"""For each node beyond a sentence's smallest tree: a wrong type needs more rules to make it fit."""
_LETTER = 2.0
"""For each letter of the stem: one that looks like part of an affix usually is."""
_EXPECTED = 4.0
"""For the type that a given word would get without sentences."""
_UNUSED_TYPE = 4
"""A type without entries counts as having so many: it awaits a word, as a closed class does not."""
# Bounds on effort, chosen by judgement.
_FIRST_ROUND, _MOST_SENTENCES = 4, 20
_MOST_BEHIND, _MOST_LEADERS = 2, 7
"""Only the leaders go on; in the first round, so do all with at most so many more errors."""
_MOST_STEMS, _MOST_STAND_INS, _MOST_OTHER_WORDS = 12, 10, 2


class LearnedType(NamedTuple):
    type: str
    evidence: str
    rivals: tuple[Rival, ...]
    filled: FilledWord


Learned = Mapping[NewWord, LearnedType]
NOTHING_LEARNED: Learned = immutabledict()


class _Example(NamedTuple):
    words: Words
    is_starred: bool


@dataclass(eq=False)
class _TrialType:
    word: NewWord
    kind: EntryKind
    filled: FilledWord
    entry: TrialEntry
    is_expected: bool
    """Its type is the one that the word would get without sentences."""
    counts: dict[_Example, int | None] = field(default_factory=dict)
    """The parses of each sentence that was tried; None if it was given up."""
    sizes: dict[Words, int] = field(default_factory=dict)
    """The nodes in the smallest tree of each sentence that parsed."""

    @property
    def parsed(self) -> dict[Words, int]:
        return {own.words: n for own, n in self.counts.items() if n and not own.is_starred}

    @property
    def errors(self) -> int:
        return sum(n is None or bool(n) == own.is_starred for own, n in self.counts.items())

    def odds(self, smallest: Mapping[Words, int]) -> float:
        parsed = self.parsed
        awkwardness = sum(
            _AMBIGUITY * log(count) + _FURTHER_NODE * (self.sizes[words] - smallest[words])
            for words, count in parsed.items()
        )
        failures = sum(not own.is_starred for own in self.counts) - len(parsed)
        return (
            log(self.kind.entries or _UNUSED_TYPE)
            + _EXPECTED * self.is_expected
            - _LETTER * len(self.word.text)
            - awkwardness / (len(parsed) or 1)
            - _FAILURE * failures
            - _OVERGENERATION * (self.errors - failures)
        )


def _best_first(candidates: Sequence[_TrialType]) -> list[_TrialType]:
    """The sentences alone choose the best, if they can. A rival may make up for an error."""
    smallest = dict(
        sorted((pair for own in candidates for pair in own.sizes.items()), reverse=True)
    )
    ranked = sorted(candidates, key=lambda own: (not own.parsed, -own.odds(smallest)))
    best = min(ranked, key=lambda own: (not own.parsed, own.errors, -len(own.parsed)), default=None)
    return sorted(ranked, key=lambda own: own is not best)


@dataclass(eq=False)
class _OpenWord:
    """A word whose type the sentences are to tell."""

    spellings: list[NewWord]
    """One for each stem that it may have."""
    kinds: list[EntryKind]
    forms: set[str]
    """The words of the sentences that one of these may make."""
    guess: str | None = None
    """For a word that was given, the type that it would get without sentences."""
    ranked: list[_TrialType] = field(default_factory=list)
    """The candidates under which a sentence parses."""


class SentenceLearner:
    """It is used once: for the `unknown_words`, or for the `types_of` some given ones."""

    def __init__(
        self, target: TargetGrammar, sentences: Sequence[SuiteItem], progress: Progress
    ) -> None:
        self._target, self._progress = target, progress
        self._parser = parser = TrialParser(target.grammar)
        require_root(parser)
        self._filler = GapFiller(target)
        self._kinds = entry_kinds(target, self._filler)
        texts = {_Example(parser.lookup.words(s.text), s.is_starred): s.text for s in sentences}
        self._texts = {example: normalise(text) for example, text in texts.items()}
        self._examples: dict[str, list[_Example]] = {}
        for example in sorted(texts, key=lambda own: len(own.words)):
            for form in dict.fromkeys(example.words):
                self._examples.setdefault(form, []).append(example)
        parser.expect(list(self._examples))
        self._unknown = {
            form: self._open_form(form)
            for form in self._examples
            if not parser.lookup.is_known(form)
        }
        """The forms that no entry makes so far."""
        self._stand_ins = cache(self._common_entries)

    def unknown_words(self) -> tuple[Learned, list[Misfit]]:
        """A word that only starred sentences have may be what is wrong with them, and is left."""
        wanted = {
            form: word
            for form, word in self._unknown.items()
            if not all(example.is_starred for example in self._examples[form])
        }
        learned = {}
        for word in self._settle(list(wanted.values())):
            # Homographs differ only in their types.
            best = word.ranked[0]
            stated = (Fact((), best.kind.type), *best.kind.stated)
            learned[best.word._replace(stated=stated)] = self._described(word)
        return learned, [self._misfit(form) for form in wanted if form in self._unknown]

    def _misfit(self, form: str) -> Misfit:
        word, why = self._unknown[form], "no kind of entry lets one of its sentences parse"
        plain = (example for example in self._of(word) if not example.is_starred)
        if all(len(self._others(word, example)) > _MOST_OTHER_WORDS for example in plain):
            why = "its sentences have too many other unknown words"
        return without_type(form, why)

    def types_of(self, words: Mapping[NewWord, PlacedWord | None]) -> Learned:
        """Each word comes with the place that it gets without sentences, which may be a guess."""
        waiting = []
        for word, placed in words.items():
            *before, last = self._parser.tokens(word) or [""]
            if not placed or not (forms := self._parser.forms.get(last)):
                continue
            if placed.rivals:
                own = _OpenWord([word], self._kinds_for(word, placed), set(forms), placed.type)
                self._unknown |= {form: own for form in forms if form in self._unknown}
                waiting.append(own)
            else:
                self._accept(self._parser.entry(word, placed.type, placed.filled))
            for form in before:
                self._unknown.pop(form, None)
        return {word.spellings[0]: self._described(word) for word in self._settle(waiting)}

    def _kinds_for(self, word: NewWord, placed: PlacedWord) -> list[EntryKind]:
        """Those that allow what the word says. A label leaves only the types that it may mean."""
        meant = {placed.type, *(rival.type.lower() for rival in placed.rivals)}
        return [
            kind
            for kind in self._kinds
            if (kind.type in meant or not word.label)
            and self._target.fit(kind.type, (*word.stated, *kind.stated))
        ]

    def _settle(self, words: list[_OpenWord]) -> list[_OpenWord]:
        """Those with most sentences to themselves go first. Later ones may give them more."""

        def is_open(word: _OpenWord) -> bool:
            return bool(word.guess) or any(self._unknown.get(own) is word for own in word.forms)

        had = {}
        self._progress("Learning from the sentences")
        for word in tracked(sorted(words, key=lambda own: -len(self._alone(own))), "words"):
            if is_open(word):
                had[word] = len(self._alone(word))
                self._learn(word)
        for word, count in tracked(had.items(), "words looked at again"):
            if len(self._alone(word)) > count and (word.ranked or is_open(word)):
                self._learn(word)
        return [word for word in words if word.ranked]

    def _learn(self, word: _OpenWord) -> None:
        parser, earlier = self._parser, word.ranked
        parser.remove([own.entry for own in earlier[:1]])
        word.ranked = self._race(word, self._alone(word))
        if not word.ranked:
            # A stand-in may let a starred sentence parse, which then tells nothing.
            shared = (own for own in self._of(word) if not own.is_starred)
            few = [own for own in shared if 0 < len(self._others(word, own)) <= _MOST_OTHER_WORDS]
            few = few[:_FIRST_ROUND]
            others = dict.fromkeys(other for own in few for other in self._others(word, own))
            with parser.having([entry for other in others for entry in self._stand_ins(other)]):
                word.ranked = self._race(word, few) or earlier
        if word.ranked:
            self._accept(word.ranked[0].entry)

    def _race(self, word: _OpenWord, examples: list[_Example]) -> list[_TrialType]:
        """Each round has twice as many sentences as the last, and only the leaders go on."""
        plain, starred = ([e for e in examples if e.is_starred == own] for own in (False, True))
        if not plain:
            return []
        examples = [own for pair in zip_longest(plain, starred) for own in pair if own]
        examples, done = examples[:_MOST_SENTENCES], 0
        ranked = list(self._candidates(word, word.kinds))
        while ranked and done < len(examples):
            batch = examples[done : 2 * done + _FIRST_ROUND]
            done += len(batch)
            ranked = _best_first([own for own in ranked if self._try(own, batch)])
            if ranked and ranked[0].parsed:
                most = ranked[0].errors + _MOST_BEHIND if done <= _FIRST_ROUND else -1
                ranked[_MOST_LEADERS:] = [c for c in ranked[_MOST_LEADERS:] if c.errors <= most]
        # A homograph's sentences may parse without it, whatever its type.
        anyway = {own.words for own in examples if self._parser.tree_sizes(own.words)}
        return [candidate for candidate in ranked if candidate.parsed.keys() - anyway]

    def _try(self, candidate: _TrialType, examples: Sequence[_Example]) -> bool:
        """False if a sentence is given up before any has parsed."""
        with self._parser.having([candidate.entry]):
            for example in examples:
                sizes = self._parser.tree_sizes(example.words)
                candidate.counts[example] = None if sizes is None else len(sizes)
                if sizes:
                    candidate.sizes[example.words] = min(sizes)
                elif sizes is None and not candidate.parsed:
                    return False
        return True

    def _candidates(self, open_word: _OpenWord, kinds: Sequence[EntryKind]) -> Iterator[_TrialType]:
        """Each is the very entry that would be written."""
        for kind in kinds:
            for spelled in open_word.spellings:
                word = spelled if open_word.guess else self._cased(spelled, kind)
                stated = tuple(dict.fromkeys((*word.stated, *kind.stated)))
                filled = self._filler.fill(word._replace(stated=stated), kind.type, kind.pool)
                if self._target.fit(kind.type, (*word.spelling, *filled.stated)):
                    entry = self._parser.entry(word, kind.type, filled)
                    yield _TrialType(word, kind, filled, entry, kind.type == open_word.guess)

    def _common_entries(self, word: _OpenWord) -> list[TrialEntry]:
        return [own.entry for own in self._candidates(word, word.kinds[:_MOST_STAND_INS])]

    def _of(self, word: _OpenWord) -> list[_Example]:
        """Its sentences, the shortest first; but those of each form take turns."""
        turns = zip_longest(*(self._examples[form] for form in sorted(word.forms)))
        return list(dict.fromkeys(example for turn in turns for example in turn if example))

    def _alone(self, word: _OpenWord) -> list[_Example]:
        return [example for example in self._of(word) if not self._others(word, example)]

    def _others(self, word: _OpenWord, example: _Example) -> list[_OpenWord]:
        forms = (form for form in dict.fromkeys(example.words) if form not in word.forms)
        return [self._unknown[form] for form in forms if form in self._unknown]

    def _accept(self, entry: TrialEntry) -> None:
        """A stem accounts only for the forms that its type inflects to."""
        parser, (*before, last) = self._parser, entry.tokens
        parser.add([entry])
        for form in parser.forms.get(last, ()):
            words = (*before, form)
            if parser.tree_sizes(words) is None or parser.cells[words].edges:
                for own in words:
                    self._unknown.pop(own, None)

    def _open_form(self, form: str) -> _OpenWord:
        """Stems that more forms may have come first, and then the longer ones."""
        forms, lookup = self._parser.forms, self._parser.lookup

        def unknown(stem: str) -> list[str]:
            return [own for own in forms[stem] if not lookup.is_known(own)]

        stems = [stem for stem in lookup.analyses(form) if any(map(str.isalnum, stem))] or [form]
        stems.sort(key=lambda stem: (stem != form, -len(unknown(stem)), -len(stem)))
        stems = stems[:_MOST_STEMS]
        spelling = self._target.spelling([0])
        spellings = [NewWord((stem,), None, (), spelling, (stem,), None, None) for stem in stems]
        return _OpenWord(spellings, self._kinds, {own for stem in stems for own in unknown(stem)})

    def _cased(self, word: NewWord, kind: EntryKind) -> NewWord:
        """As the sentences write it. A capital that begins one stays if the kind has capitals."""
        stem, found = normalise(word.text), []
        has_capitals = any(tokens[0][:1].isupper() for g in kind.pool for tokens, _ in g.entries)
        for form in self._parser.forms[word.text]:
            for example in self._examples[form] if stem in normalise(form) else ():
                text = self._texts[example]
                start = folded(text).find(normalise(form)) + normalise(form).find(stem)
                written = text[start : start + len(stem)]
                is_plain = start == 0 and not has_capitals
                found.append(written[:1].lower() + written[1:] if is_plain else written)
        text = max((own for own in found if folded(own) == stem), default=stem)
        return word._replace(tokens=(text,), strings=(text,))

    def _described(self, word: _OpenWord) -> LearnedType:
        best, spell = word.ranked[0], self._target.writer.spell_type
        by_type = grouped(word.ranked, lambda own: own.kind.type)
        # Another stem or other values under the same type are named only if they do as well.
        alike = [own for own in by_type.pop(best.kind.type)[1:2] if own.errors == best.errors]
        others = [own[0] for own in by_type.values()][: MOST_RIVALS - len(alike)] + alike
        rivals = tuple(Rival(spell(own.kind.type), _evidence(own, best)) for own in others)
        return LearnedType(best.kind.type, _evidence(best, best), rivals, best.filled)


def _evidence(candidate: _TrialType, best: _TrialType) -> str:
    """Such as: as 'glorp' with CASE acc, 3 of 4 sentences parse, and 0 of 2 starred; 12 entries."""
    parsed, kind = candidate.parsed, candidate.kind
    starred = [count for own, count in candidate.counts.items() if own.is_starred]
    stem = [f"as '{candidate.word.text}'"] * (candidate.entry.tokens != best.entry.tokens)
    values = ", ".join(f"{dotted(p[-1:])} {v}" for p, v in kind.stated if isinstance(v, str) and p)
    setting = " ".join([*stem, *[f"with {values}"] * bool(values)])
    sentences = counted(len(candidate.counts) - len(starred), "sentences")
    text = f"{setting}{setting and ': '}parses {len(parsed):,} of {sentences}"
    text += f" in {sum(parsed.values()):,} ways" * (sum(parsed.values()) > len(parsed))
    text += f", and {sum(map(bool, starred)):,} of {len(starred):,} starred" * bool(starred)
    return f"{text}; {counted(kind.entries) if kind.entries else 'no entry'} of this kind so far"

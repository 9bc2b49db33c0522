"""Take in words that are given in the grammar's own terms, declaring what they need.

A word that is described in full goes below the types that are true of it, and so expands to just
what it says. For any other, the type and the gaps are guessed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from typeind.core import Grammar, Progress, coding_line, comment, tracked
from typeind.errors import InputError, Problem, Source, abridged
from typeind.extension.departures import Departure, Departures
from typeind.extension.described import TypeValues, WordGraph
from typeind.extension.entries import DefinitionText, NewEntries, PlacedWord, make_body
from typeind.extension.guessing import FilledWord
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.layout import render, section, with_examples
from typeind.extension.learning import NOTHING_LEARNED, Learned, SentenceLearner
from typeind.extension.leaves import NewLeaves, Parents, lowest_true_types
from typeind.extension.placing import WordPlacer
from typeind.extension.results import Addition, Duplicate, Misfit
from typeind.extension.signature import SignatureGrowth, homeless_feature, signature_definitions
from typeind.extension.target import TargetGrammar
from typeind.extension.twins import KnownWords
from typeind.extension.verification import extended_grammar, verify
from typeind.extension.words import NewWord, WordTranslator
from typeind.tdl import NAMES_FILE, Namespace

if TYPE_CHECKING:
    from typeind.induction import InducedType

_TYPES, _ENTRIES = "the new types", "the new entries"
_EXAMPLES = 4
_FULL, _FULL_AMONG_FULL = 1 / 2, 1 / 4
"""A word of this completeness is described in full; the second, if most are. By judgement."""


def take_in(given: WordsAndGrammar, progress: Progress, *, declares: bool) -> Addition:
    """Without `declares`, a word that needs a declaration is a misfit."""
    old = given.target
    free = old.free_type_names() if declares else None
    translator = WordTranslator(given.words, old, given.respellings, given.locate, free=free)
    words = list(map(translator.word, given.words))
    learned = NOTHING_LEARNED
    if given.sentences:
        plain = WordPlacer(old)
        learner = SentenceLearner(old, given.sentences, progress)
        learned = learner.types_of({word: plain.place(word) for word in words})
    progress("Placing")
    if free:
        intake = Intake(given, words, free, translator, learned)
        result = intake.result()
        progress("Verifying")
        return replace(result, sentences=given.evidence(intake.verify(result), progress))
    return _under_old_types(given, words, learned, (), progress)


def learn_unknown_words(given: WordsAndGrammar, progress: Progress) -> Addition:
    """Entries for the words of the sentences that the grammar lacks."""
    learner = SentenceLearner(given.target, given.sentences or (), progress)
    learned, misfits = learner.unknown_words()
    return _under_old_types(given, list(learned), learned, misfits, progress)


def _under_old_types(
    given: WordsAndGrammar,
    words: Sequence[NewWord],
    learned: Learned,
    misfits: Sequence[Misfit],
    progress: Progress,
) -> Addition:
    old = given.target
    placer = WordPlacer(old, learned)
    known, twins, places = KnownWords(old), [], []
    for word in tracked(words, "words placed"):
        place = placer.place(word)
        # The sentences may have shown that the old entry does not do.
        rivals = place.rivals if place and word not in learned else ()
        if place and (twin := known.twin(word, [place.type], place.filled, rivals)):
            twins.append(twin)
        else:
            places.append((word, place))
    result, new = _written(given, old, placer, places, twins, misfits)
    progress("Verifying")
    grammar = old.grammar
    if new.entries:
        sources = Source(_TYPES, ""), Source(_ENTRIES, result.tdl)
        grammar = extended_grammar(grammar, *sources, is_whole=given.sentences is not None)
        verify(grammar, new.expansions)
    return replace(result, sentences=given.evidence(grammar, progress))


def _written(
    given: WordsAndGrammar,
    target: TargetGrammar,
    placer: WordPlacer,
    placed: Sequence[tuple[NewWord, PlacedWord | None]],
    twins: Sequence[Duplicate],
    unplaced: Sequence[Misfit] = (),
) -> tuple[Addition, NewEntries]:
    new, misfits = NewEntries(target, [word for word, _ in placed], twins), list(unplaced)
    for word, place in placed:
        if place:
            new.add(word, place)
        else:
            misfits.append(placer.misfit(word, new))
    text = render(new.entries, misfits, given.encoding, new.duplicates)
    warnings = (*given.words.warnings, *new.warnings)
    return Addition(tuple(new.entries), tuple(new.duplicates), tuple(misfits), text, warnings), new


class Intake:
    """Grows the signature, then the leaf types, and then writes the entries."""

    def __init__(
        self,
        given: WordsAndGrammar,
        words: list[NewWord],
        free: Namespace,
        translator: WordTranslator,
        learned: Learned = NOTHING_LEARNED,
    ) -> None:
        """Words that inflect come described in full, and compared with the grammar's entries."""
        self._given, self._words, self._free = given, words, free
        self._old = old = given.target
        values = TypeValues(old, given.is_induced)
        self._old_placer = WordPlacer(old, learned)
        self._are_full = (
            [True] * len(words) if given.inflects else self._find_full(translator.columns)
        )
        is_full = dict(zip((word.facts for word in words), self._are_full, strict=True))
        self._graphs = {stated: WordGraph(stated) for stated in is_full}
        graphs = {self._graphs[stated]: full for stated, full in is_full.items()}
        self._used = {feature for graph in graphs for arcs in graph.arcs for feature in arcs}
        self._growth = growth = SignatureGrowth(
            graphs, old, values, free, is_induced=given.is_induced
        )
        self._respelled = translator.respellings()
        spelled = {name.lower(): name for name in translator.new_atoms.values()}
        self._values = [replace(v, name=spelled.get(v.name, v.name)) for v in growth.values]
        hierarchy = old.system.hierarchy
        changed = [*(v.name for v in growth.values), *(f.type for f in growth.features)]
        self._addenda = [type_ for type_ in dict.fromkeys(changed) if type_ in hierarchy]
        definitions = signature_definitions(self._values, growth.features, hierarchy, old.writer)
        self._signature = section("Features and values", list(definitions))
        self._target = self._with_types(self._signature) if self._signature else old
        self._type_values = TypeValues(self._target, given.is_induced) if changed else values
        self._placer = WordPlacer(self._target, learned) if changed else self._old_placer
        for feature in sorted(self._used.difference(self._target.system.introducers)):
            raise homeless_feature(feature, given.locate(feature))
        self._lowest = cache(lowest_true_types)
        self._known = KnownWords(self._target)
        self._departures = Departures(self._target, self._placer, self._type_values)

    def _find_full(self, columns: frozenset[str]) -> list[bool]:
        """Which words are described in full."""

        def features_of(word: NewWord) -> frozenset[str]:
            return frozenset(path[0] for fact in word.stated for path in fact.paths if path)

        completeness = cache(self._old_placer.chooser.completeness)
        of_input = columns.union(*map(features_of, self._words))
        # In an input that names models, an empty cell is one to fill in.
        has_models = any(word.like for word in self._words)
        shares = [
            0 if w.like else completeness(w.stated, features_of(w) if has_models else of_input)
            for w in self._words
        ]
        are_most_full = 2 * sum(share >= _FULL for share in shares) > len(shares)
        return [share >= (_FULL_AMONG_FULL if are_most_full else _FULL) for share in shares]

    def _warnings(self) -> Iterator[Problem]:
        locate, missed = self._given.locate, defaultdict(list)
        yield from self._growth.slips(locate)
        is_plain_induced = self._given.is_induced and not self._given.inflects
        barely = cache(lambda graph: list(self._type_values.barely_missed(graph, self._used)))
        for word, is_full in zip(self._words, self._are_full, strict=True):
            if is_full and is_plain_induced and not self._twin(word):
                for key in barely(self._graphs[word.facts]):
                    missed[key].append(word.text)
        for (type_, fact), texts in missed.items():
            words = abridged([f"'{text}'" for text in texts], 1) + (" are" if texts[1:] else " is")
            cause = f"{words} not put below '{type_}', which would add {fact}"
            yield Problem(f"{cause}; to allow it, give that value", locate(texts[0]), "warning")
        if self._respelled and self._given.is_induced:
            cause = f"some new names are respelled; copy their rows from the types to {NAMES_FILE}"
            yield Problem(cause, severity="note")

    def _grammar(self, types: str, entries: str = "") -> Grammar:
        sources = Source(_TYPES, types), Source(_ENTRIES, entries)
        return extended_grammar(self._old.grammar, *sources, self._addenda, is_whole=True)

    def _with_types(self, types: str) -> TargetGrammar:
        return TargetGrammar(self._grammar(types))

    def result(self) -> Addition:
        duplicates: list[Duplicate] = []
        choices: list[tuple[NewWord, PlacedWord | Parents]] = []
        departed: dict[NewWord, tuple[FilledWord, PlacedWord | Parents]] = {}
        words = tracked(self._words, "words placed")
        for word, is_full in zip(words, self._are_full, strict=True):
            if self._target.with_unknown_values(word.stated):
                choices.append((word, ()))
            elif is_full and (twin := self._twin(word)):
                duplicates.append(Duplicate(word.text, twin))
            elif poorer := self._poorer_twin(word, choice := self._choose(word, is_full)):
                duplicates.append(poorer)
            elif not is_full and (departure := self._departure(word, choice)):
                if poorer := self._known.twin(word, departure.parents, departure.filled):
                    duplicates.append(poorer)
                else:
                    departed[word] = departure.filled, choice
                    choices.append((word, departure.parents))
            else:
                choices.append((word, choice))
        several = (own for _, own in choices if not isinstance(own, PlacedWord) and len(own) > 1)
        leaves = NewLeaves(several, self._target, self._free)
        types = tuple(self._leaf_types(leaves, choices))
        declared = self._signature + section("Lexical types", list(map(with_examples, types)))
        if self._respelled:
            rows = "\n".join(
                "; " + "\t".join(comment(cell)[2:] for cell in row) for row in self._respelled
            )
            declared += section(f"Respelled names, as rows for {NAMES_FILE}", [rows])
        target = self._with_types(declared) if types else self._target
        body_of = cache(partial(make_body, target))

        def placed(word: NewWord, parents: Parents) -> PlacedWord | None:
            home = leaves.names.get(parents) or next(iter(parents), None)
            filled, first = departed.get(word, (FilledWord(word.stated, word.strings), ()))
            if not home or not (body := body_of(home, word.spelling, filled.stated)):
                return None
            if isinstance(first, PlacedWord):
                is_guess = first.is_guess or bool(first.rivals)
                return PlacedWord(home, first.evidence, (), filled, body, is_guess=is_guess)
            evidence = f"like {word.like}" if word.like else "the word says all that it says"
            return PlacedWord(home, evidence, (), filled, body)

        places = [(w, own if isinstance(own, PlacedWord) else placed(w, own)) for w, own in choices]
        result, self.new = _written(self._given, target, self._placer, places, duplicates)
        return replace(
            result,
            warnings=(*result.warnings, *self._warnings()),
            features=tuple(self._growth.features),
            values=tuple(self._values),
            types=types,
            types_tdl=declared and coding_line(self._given.encoding) + declared,
        )

    def _choose(self, word: NewWord, is_full: bool) -> PlacedWord | Parents:
        stated, values = word.facts, self._type_values
        # A flat word does not show all that sets an author's types apart, so like entries decide.
        if not (is_full and self._given.is_induced) and (placed := self._placer.place(word)):
            graph, said = self._graphs[stated], values.of_shape(placed.body.template.shape)
            if not is_full or all(values.holds(graph, fact) for fact in said):
                return placed
        return () if word.like else self._lowest(stated, self._target, values)

    def _departure(self, word: NewWord, choice: PlacedWord | Parents) -> Departure | None:
        if isinstance(choice, PlacedWord):
            is_amiss = bool(self._placer.meanings.inherited(word, choice.type))
        else:
            is_amiss = bool(word.like)
        return self._departures.of(word) if is_amiss and self._given.is_induced else None

    def _twin(self, word: NewWord) -> str | None:
        """An entry that the word has become, though it may have been moved or refined since."""
        stated, values = word.facts, self._type_values
        for entry in () if self._given.inflects else self._known.homographs(word):
            if values.says(entry.structure, stated, word.strings):
                graph, said = self._graphs[stated], values.of_shape(entry.shape)
                if word.id in (None, entry.id) or all(values.holds(graph, f) for f in said):
                    return entry.id
        return None

    def _poorer_twin(self, word: NewWord, choice: PlacedWord | Parents) -> Duplicate | None:
        if self._given.inflects or not choice:
            return None
        if isinstance(choice, PlacedWord):
            return self._known.twin(word, [choice.type], choice.filled, choice.rivals)
        return self._known.twin(word, choice, FilledWord(word.stated, word.strings))

    def _leaf_types(
        self, leaves: NewLeaves, choices: Sequence[tuple[NewWord, PlacedWord | Parents]]
    ) -> Iterator[InducedType]:
        from typeind.induction import InducedType

        members = defaultdict(list)
        for word, own in choices:
            if not isinstance(own, PlacedWord) and own in leaves.names:
                members[leaves.names[own]].append(word.text)
        for name, parents in leaves.parents.items():
            tdl = DefinitionText.of(parents, (), self._target.writer).definition(name)
            words = members[name]
            yield InducedType(name, "lexical", parents, len(words), tuple(words[:_EXAMPLES]), tdl)

    def verify(self, result: Addition) -> Grammar:
        """The new entries must expand as meant, and the old ones keep their values."""
        grammar = self._grammar(result.types_tdl, result.tdl)
        verify(grammar, self.new.expansions)
        if not any(new.feature in self._old.system.introducers for new in result.features):
            return grammar
        pairs = zip(self._old.grammar.entries, grammar.entries, strict=False)
        said = self._type_values.of_shape
        for (before, after), id_ in {(a.shape, b.shape): a.id for a, b in pairs}.items():
            for fact in set(said(before)).difference(said(after)):
                cause = f"'{id_}' has {fact} only because of a feature that new words have too"
                raise InputError(f"{cause}; state that value in the grammar")
        return grammar

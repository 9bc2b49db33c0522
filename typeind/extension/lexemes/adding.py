"""Write entries for new lexemes, and verify that the rules give them their known forms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from immutabledict import immutabledict

from typeind.core import LEMMA, Fact, Grammar, Progress, Slot, cased_like, folded, grouped, tracked
from typeind.errors import Problem
from typeind.extension.described import TypeValues
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.intake import Intake
from typeind.extension.layout import render
from typeind.extension.lexemes.classes import ClassInventory, as_facts
from typeind.extension.lexemes.fitting import ClassFit, ClassFitter, best_question, shown
from typeind.extension.lexemes.known import LexemeReader, NewLexeme
from typeind.extension.lexemes.listing import IrregularForms, irregular_words
from typeind.extension.results import (
    MOST_RIVALS,
    AddedEntry,
    Addition,
    Duplicate,
    Guess,
    Misfit,
    Rival,
    without_type,
)
from typeind.extension.verification import refuse_output, with_irregular_forms
from typeind.extension.words import NewWord
from typeind.morphology import is_phrase
from typeind.parsing import CAPITALS, EXACT_STEM, PHRASES_FILE, Inflector
from typeind.tdl import AFFIX_RULES_FILE, IRREGULAR_FILE, NAMES_FILE, tab_separated

SUPPLEMENTED_FILES = AFFIX_RULES_FILE, IRREGULAR_FILE, PHRASES_FILE, NAMES_FILE
_MOST_ANSWERS = 3
_NO_STEM = "no class has such a lemma; give some of its forms"


def add_lexemes(given: WordsAndGrammar, progress: Progress) -> Addition:
    progress("Choosing classes")
    return _LexemeIntake(given).result(progress)


class _LexemeIntake:
    def __init__(self, given: WordsAndGrammar) -> None:
        self._given, self._target = given, given.target
        self._inflector = Inflector(given.target.grammar, given.respellings, given.phrases())
        self._free = given.target.free_type_names()
        self._reader = LexemeReader(given, self._inflector, self._free)
        self._inventory = ClassInventory(given.target, self._inflector)
        self._values = TypeValues(given.target, is_induced=True)
        self._by_lemma = grouped(self._inventory.words, lambda word: word.lemma)
        self._duplicates: list[Duplicate] = []
        self._misfits: list[Misfit] = []
        self._names: list[tuple[str, str, str]] = []
        self._phrases: list[tuple[str, str, str]] = []

    def result(self, progress: Progress) -> Addition:
        fitted = list(self._fitted())
        best = [fits[0] for _, fits in fitted]
        irregular = IrregularForms(self._target, self._inflector, self._inventory, best)
        described: dict[NewWord, tuple[NewLexeme, list[ClassFit], list[Guess]]] = {}
        for lexeme, fits in fitted:
            guesses = list(
                self._inventory.guessed_values(lexeme.word, fits[0].estimate.combination)
            )
            word = self._in_full(lexeme.word, fits[0], guesses, irregular)
            if twin := irregular.inseparable(word, fits[0]):
                cause = f"the entry {twin.entry.name} has its class but other forms; edit that one"
                self._misfits.append(without_type(word.text, cause))
            else:
                described[word] = lexeme, fits, guesses
        reader = self._reader
        intake = Intake(self._given, list(described), self._free, reader.translator)
        result = intake.result()
        written, entries, wanted = {entry.id: entry for entry in result.entries}, [], {}
        for word, id_ in intake.new.ids.items():
            lexeme, fits, guesses = described[word]
            irregular.add(id_, word, fits[0])
            self._add_rows(id_, lexeme, fits[0])
            entries.append(self._explained(written[id_], lexeme, fits, guesses))
            wanted[id_.lower()] = {**fits[0].made, **fits[0].irregular}
        rules = "".join(f"\n{definition}\n" for definition in irregular.definitions)
        lines = "".join(f"{line}\n" for line in irregular.lines)
        tables = map(tab_separated, (self._phrases, self._names))
        texts = zip(SUPPLEMENTED_FILES, (rules, lines, *tables), strict=True)
        misfits = (*self._misfits, *result.misfits)
        result = replace(
            result,
            entries=tuple(entries),
            duplicates=(*self._duplicates, *result.duplicates),
            misfits=misfits,
            tdl=render(entries, misfits, self._given.encoding),
            # A bare lemma is just what is expected here.
            warnings=tuple(own for own in result.warnings if " no values" not in own.message),
            supplements=immutabledict({name: text for name, text in texts if text}),
        )
        progress("Verifying")
        grammar = with_irregular_forms(intake.verify(result), rules, lines)
        self._verify(grammar, wanted, best)
        return replace(result, sentences=self._given.evidence(grammar, progress))

    def _fitted(self) -> Iterator[tuple[NewLexeme, list[ClassFit]]]:
        fitter = ClassFitter(self._inventory, self._inflector)
        for lexeme in tracked(list(self._reader.lexemes()), "words fitted"):
            if twin := self._twin(lexeme):
                self._duplicates.append(Duplicate(lexeme.word.text, twin))
            elif fits := fitter.fits(lexeme):
                yield lexeme, fits
            else:
                self._misfits.append(without_type(lexeme.word.text, _NO_STEM))

    def _twin(self, lexeme: NewLexeme) -> str | None:
        """An entry that has the lemma, the atoms, the strings and the forms already."""
        word = lexeme.word
        atoms = [(p[0], v) for p, v in word.stated if len(p) == 1 and isinstance(v, str)]
        texts = tuple(f for f in word.stated if isinstance(f.value, Slot) and f.path != (LEMMA,))
        for old in self._by_lemma.get(word.text, ()):
            known = self._target.grammar.lexicon[old.entry.name].structure
            if not self._values.says(known, texts, word.strings):
                continue
            forms = self._inflector.paradigm(old.entry).forms
            if all(old.values.get(feature) == value for feature, value in atoms) and all(
                {*own} <= {*forms.get(cell, ())} for cell, own in lexeme.forms.items()
            ):
                return old.entry.name
        return None

    def _in_full(
        self, word: NewWord, fit: ClassFit, guesses: Sequence[Guess], irregular: IrregularForms
    ) -> NewWord:
        slot = len(word.strings)
        stated = (
            Fact((LEMMA,), Slot(slot + 1)),
            *(fact for fact in word.stated if fact.path != (LEMMA,)),
            *(Fact((guess.path,), guess.value) for guess in guesses),
            *as_facts(fit.combination),
            *(
                Fact((feature, *path), implied)
                for feature, value in sorted(fit.combination)
                for path, implied in sorted(self._values.of_type(value))
            ),
            *irregular.statuses(fit),
        )
        return word._replace(
            stated=tuple(dict.fromkeys(stated)),
            spelling=self._target.spelling([slot]),
            strings=(*word.strings, fit.stem, word.text),
            like=None,
        )

    def _add_rows(self, id_: str, lexeme: NewLexeme, fit: ClassFit) -> None:
        """What the engines' files cannot hold: phrases, and capitals."""
        lemma = lexeme.word.text
        stem = usual = cased_like(lemma, fit.stem)
        if lexeme.word.id and id_ != lexeme.word.id:
            self._names.append(("id", id_, lexeme.word.id))
        if folded(lemma).startswith(fit.stem) and (stem := lemma[: len(fit.stem)]) != usual:
            self._names.append((EXACT_STEM, id_, stem))
        for cell, forms in {**lexeme.forms, **fit.irregular}.items():
            feature = self._inflector.cell_paths[cell][-1]
            for form in forms:
                if is_phrase(form):
                    self._phrases.append((id_, feature, form))
                elif form != cased_like(stem, folded(form)) or stem != usual:
                    self._names.append((CAPITALS, f"{id_} {feature} {folded(form)}", form))

    def _explained(
        self,
        entry: AddedEntry,
        lexeme: NewLexeme,
        fits: Sequence[ClassFit],
        guesses: Sequence[Guess],
    ) -> AddedEntry:
        best, cells = fits[0], self._inflector.cell_paths
        question = best_question(lexeme, fits, cells)

        def rival(fit: ClassFit) -> Rival:
            differing = [c for c in cells if fit.made.get(c) != best.made.get(c)]
            cell = question.cell if question and question.cell in differing else differing[0]
            evidence = f"{cell} {shown(lexeme, fit.made.get(cell, ()))}; {fit.estimate.support}"
            return Rival(self._inventory.name(fit.estimate.combination), evidence)

        is_open = not best.made.keys() <= {*lexeme.forms}
        is_guess = bool(question) or (is_open and bool(best.faults[0]))
        evidence = str(best.estimate.support) if is_guess else "no other class fits as well"
        return replace(
            entry,
            evidence=evidence,
            rivals=tuple(map(rival, fits[1 : MOST_RIVALS + 1] if question else ())),
            guesses=tuple(guess for guess in guesses if guess.evidence),
            is_type_guessed=is_guess,
            question=question and replace(question, forms=question.forms[:_MOST_ANSWERS]),
            irregular=tuple(dict.fromkeys(chain(*irregular_words(best).values()))),
        )

    def _verify(
        self,
        grammar: Grammar,
        wanted: dict[str, dict[str, tuple[str, ...]]],
        fits: Sequence[ClassFit],
    ) -> None:
        """The new words must have just the forms that were meant, and homographs keep theirs."""
        stems = {fit.stem for fit in fits}
        for old in self._inventory.words:
            if old.stem in stems:
                wanted[old.entry.name.lower()] = self._inflector.paradigm(old.entry).forms
        refuse_output(grammar.errors)
        inflector, problems = Inflector(grammar, self._given.respellings), []
        for id_, forms in tracked(wanted.items(), "words inflected"):
            made = inflector.paradigm(grammar.written.entries[id_]).forms
            for cell, form in sorted(_words(made) ^ _words(forms))[:1]:
                problems.append(Problem(f"the rules are wrong about '{form}' as {cell} of '{id_}'"))
        refuse_output(problems)


def _words(forms: Mapping[str, Sequence[str]]) -> set[tuple[str, str]]:
    return {(cell, folded(f)) for cell, own in forms.items() for f in own if not is_phrase(f)}

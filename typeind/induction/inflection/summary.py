"""What the analysis of paradigms found, as the first page of a school grammar would say it."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.core import Grammar, grouped
from typeind.fca import members
from typeind.induction.inflection.lexemes import Lexemes, is_main
from typeind.induction.inflection.remarks import environment_in_words, example_of, model_of_class
from typeind.induction.result import ClassSummary, InflectionSummary, ProcessSummary
from typeind.morphology import InflectedWord, StemAlternation, paradigm_table

_EXAMPLES = 4


def summarise(lexemes: Lexemes, grammar: Grammar) -> InflectionSummary:
    words, inflection = lexemes.words, lexemes.inflection
    types = grouped(grammar.extents, lambda type_: frozenset(members(grammar.extents[type_])))

    def type_of(positions: Sequence[int], name: str) -> str | None:
        found = types.get(frozenset(positions), [])
        return next((own for own in found if own.startswith(name)), found[-1] if found else None)

    def class_(
        name: str, positions: Sequence[int], subclasses: Sequence[ClassSummary] = ()
    ) -> ClassSummary:
        model = model_of_class(positions, lexemes)
        others = [words[n].lemma for n in sorted(positions) if words[n] is not model]
        examples = model.lemma, *others[:: len(others) // _EXAMPLES + 1][: _EXAMPLES - 1]
        return ClassSummary(
            name,
            model.part_of_speech,
            type_of(positions, name),
            len(positions),
            examples,
            paradigm_table(model.lemma, model.forms),
            tuple(subclasses),
        )

    def change(own: StemAlternation) -> ProcessSummary:
        name = lexemes.values[own]
        rule = f"{own.in_words} {environment_in_words(own.environment, lexemes)}"
        type_ = type_of(own.words, name)
        return ProcessSummary(name, type_, len(own.words), rule, *example_of(own, lexemes))

    def changes(*, of_spelling: bool) -> tuple[ProcessSummary, ...]:
        own = (a for a in lexemes.slots if lexemes.is_spelling(a) == of_spelling)
        return tuple(map(change, sorted(own, key=lambda a: -len(a.words))))

    def harmony(vowels: str, positions: Sequence[int]) -> ProcessSummary:
        # One part of speech for all values, if it has them, so that the examples can be compared.
        parts = grouped(positions, lambda n: words[n].class_)
        model, name = inflection.model(max(parts.values(), key=len)), lexemes.values[vowels]
        form = _harmonic_form(model, vowels, inflection.cells)
        rule = f"The endings agree with the stem's {' or '.join(vowels)}"
        type_ = type_of(positions, name)
        return ProcessSummary(name, type_, len(positions), rule, model.lemma, form)

    classes = [
        class_(
            own.name,
            own.words,
            [class_(its.name, its.words) for its in own.sets if not is_main(its, own)],
        )
        for own in sorted(inflection.classes, key=lambda own: -len(own.words))
    ]
    harmonies = grouped((n for n, w in enumerate(words) if w.harmony), lambda n: words[n].harmony)
    forms = sum(len(set(own)) for word in words for own in word.forms.values())
    irregular = sum(len(set(own)) for word in words for own in word.listed.values())
    phrases = sum(len(set(own)) for word in words for own in word.phrases.values())
    return InflectionSummary(
        tuple(classes),
        changes(of_spelling=False),
        changes(of_spelling=True),
        tuple(harmony(*own) for own in sorted(harmonies.items(), key=lambda own: -len(own[1]))),
        tuple(word.lemma for word in words if not word.class_),
        forms - irregular - phrases,
        irregular,
        phrases,
    )


def _harmonic_form(word: InflectedWord, vowels: str, cells: Sequence[str]) -> str:
    """The shortest form whose ending has the most of these vowels."""

    def rank(cell: str) -> tuple[int, int]:
        return -len(set(vowels) & set("".join(word.endings[cell][0]))), len(word.forms[cell][0])

    best = min(filter(word.regular.__contains__, cells), key=rank, default=None)
    return word.forms[best][0] if best else ""

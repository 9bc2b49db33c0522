"""The dimensions of an inflecting grammar, and the word whose table shows each class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from typeind.core import LEMMA, PARADIGM, Grammar, Instance, grouped
from typeind.fca import members
from typeind.formats import untyped
from typeind.induction.inflection.lexemes import (
    ALTERNATIONS,
    CLASS_FEATURE,
    CLASSES,
    HARMONY,
    HARMONY_FEATURE,
    SPELLING,
    SPELLING_FEATURE,
    SUBCLASS_FEATURE,
    EarlierAnalysis,
    Lexemes,
)
from typeind.induction.inflection.vocabulary import IRREGULAR
from typeind.induction.terms.glossary import Glossary
from typeind.morphology import (
    Forms,
    ParadigmTable,
    main_subclass,
    model_word,
    other_stem,
    paradigm_table,
)
from typeind.parsing import Inflector, has_inflection, phrases_of
from typeind.tdl import open_whole, respellings_of

_DECIDING = re.compile(r"((?:SUB)?CLASS|HARMONY|(?:INNER|FINAL|SPELLING)-CHANGE)(-\d+)*")
_DIMENSIONS = {
    CLASS_FEATURE: CLASSES,
    SUBCLASS_FEATURE: CLASSES,
    HARMONY_FEATURE: HARMONY,
    SPELLING_FEATURE: SPELLING,
}


class _Value(NamedTuple):
    kind: str
    """The feature without the number that sets it apart from others of its name."""
    feature: str
    value: str


class ModelWords:
    """Reads the grammar alone, so a folder gives what the induction gave, and edits show."""

    def __init__(self, grammar: Grammar, source: object) -> None:
        """`source` is the `Induction` that has the grammar's files, if there is one."""
        whole = open_whole(grammar, {}, may_lack_rules=True)
        names = respellings_of(whole, source) or {}
        self._inflector = Inflector(whole, names, phrases_of(whole, source))
        self._grammar = grammar
        self._entries = [whole.written.entries[id_] for id_ in grammar.written.entries]
        self._instances = list(map(whole.instance_of, self._entries))
        self._rules = {rule.name for rule in self._inflector.rules.rules}
        self._values, self._flaws = cache(self._values_of), cache(self._flaws_of)
        words_of = self._inflector.rules.words_of
        self.lemmas = [
            " ".join(words_of(entry, own, (LEMMA,)) if own else ()) or entry.name
            for entry, own in zip(self._entries, self._instances, strict=True)
        ]
        """In the order of the entries, as are the positions below."""

    @classmethod
    def of(cls, grammar: Grammar, source: object = None) -> ModelWords | None:
        """None, unless the grammar has rules that inflect its entries."""
        models = cls(grammar, source) if has_inflection(grammar) else None
        return models if models and models._rules else None

    def analysed_anew(self, glossary: Glossary) -> Lexemes:
        """The forms that the rules make, with whatever else the entries say, as a new input."""
        paradigms = list(map(self._inflector.paradigm, self._entries))
        flat = untyped(self._grammar.lexicon, self._grammar)
        named = zip(flat, paradigms, strict=True)
        flat = replace(flat, entries=tuple(entry._replace(id=own.lemma) for entry, own in named))
        forms = (own.forms for own in paradigms)
        words: list[tuple[str, Forms]] = list(zip(self.lemmas, forms, strict=True))
        cited = iter(self._inflector.lemma_cells)
        added = {LEMMA, PARADIGM, *self._features}
        return Lexemes(flat, glossary, EarlierAnalysis(words, added, next(cited, "")))

    def table(self, position: int) -> ParadigmTable:
        if self._instances[position] is None:
            return ParadigmTable(self.lemmas[position], ())
        forms = self._inflector.paradigm(self._entries[position]).forms
        return paradigm_table(self.lemmas[position], forms)

    def model(self, type_: str) -> int | None:
        """The entry that shows a type, if those below it share their class or a stem change."""
        positions = list(members(self._grammar.extents.get(type_, 0)))
        kinds = grouped(positions, lambda n: self._values(self._instances[n]))
        shared = {own.kind for own in frozenset.intersection(*kinds)} if kinds else set()
        if CLASS_FEATURE in shared:
            name = self._value(positions[0], CLASS_FEATURE)
            subclass_of = partial(self._value, kind=SUBCLASS_FEATURE)
            positions = main_subclass(positions, subclass_of, name.startswith)
        elif not shared - {HARMONY_FEATURE}:
            return None
        return model_word(positions, self.lemmas, self._all_flaws)

    def changed_form(self, type_: str, position: int) -> str:
        """A form of the entry in which the stem change that the type stands for shows."""
        instance = self._instances[position]
        rules = {f"{own.value}_irule" for own in self._defining[type_]}
        forms = self._inflector.paradigm(self._entries[position]).forms if instance else {}
        changed: list[str] = []
        unchanged: list[str] = []
        for applied, cells in self._inflector.derivations(instance) if instance else ():
            own = changed if any(rule.name in rules for rule in applied) else unchanged
            own += (form for cell in cells for form in forms.get(cell, ()))
        return other_stem(self.lemmas[position], changed, unchanged)

    @cached_property
    def dimensions(self) -> dict[str, str]:
        """The types that stand for one class, harmony or stem change, each with its dimension."""
        return {
            type_: _DIMENSIONS.get(own[0].kind, ALTERNATIONS)
            for type_, own in self._defining.items()
            if own
        }

    @cached_property
    def _defining(self) -> dict[str, list[_Value]]:
        """What each type states that no entry outside it has. Harmony crosses parts of speech."""
        sizes = Counter(own for instance in self._instances for own in self._values(instance))

        def defining(type_: str, extent: int) -> Iterator[_Value]:
            parts = self._grammar.written.types.get(type_, ())
            stated = {t[0] for part in parts for t in part.description if isinstance(t, tuple)}
            for own in self._values(self._instances[extent.bit_length() - 1]):
                is_whole = own.kind == HARMONY_FEATURE or sizes[own] == extent.bit_count()
                if own.feature in stated and is_whole:
                    yield own

        return {
            type_: sorted(
                defining(type_, extent),
                key=lambda own: (own.kind != CLASS_FEATURE, not type_.startswith(own.value), own),
            )
            for type_, extent in self._grammar.extents.items()
        }

    @cached_property
    def _all_flaws(self) -> Sequence[int]:
        return list(map(self._flaws, self._instances))

    @cached_property
    def _features(self) -> dict[str, str]:
        """Those that decide how a stem inflects, each with its kind."""
        introducers = self._grammar.system.introducers
        # The input may have a CLASS of its own, but only ours come with the paradigm.
        ours = (f for f in introducers if introducers[f] == introducers[PARADIGM])
        return {match[0]: match[1] for match in map(_DECIDING.fullmatch, ours) if match}

    def _value(self, position: int, kind: str) -> str:
        values = self._values(self._instances[position])
        return next((own.value for own in values if own.kind == kind), "")

    def _values_of(self, instance: Instance | None) -> frozenset[_Value]:
        if instance is None:
            return frozenset()
        system, sign = self._inflector.grammar.system, instance.workspace
        values = set()
        for feature in self._features.keys() & set(system.features_of(sign.types[0])):
            inner, node = sign.peek(0, feature)
            own = _Value(self._features[feature], feature, inner.types[node])
            is_change = own.kind.endswith("CHANGE")
            is_set = own.value != system.appropriate[feature]
            if f"{own.value}_irule" in self._rules if is_change else is_set:
                values.add(own)
        return frozenset(values)

    def _flaws_of(self, instance: Instance | None) -> int:
        """As the analysis counts them: the stem changes, less the regular cells."""
        regular = {
            cell
            for rules, cells in (self._inflector.derivations(instance) if instance else ())
            if not any(rule.name.startswith(IRREGULAR) for rule in rules)
            for cell in cells
        }
        return sum(own.kind.endswith("CHANGE") for own in self._values(instance)) - len(regular)

"""List the forms that no rule makes, so that they belong to their own word and to no other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from typeind.core import LEMMA, Fact, Slot, folded, grouped
from typeind.extension.entries import DefinitionText
from typeind.extension.lexemes.classes import ClassInventory, ModelWord
from typeind.extension.lexemes.fitting import ClassFit
from typeind.extension.target import Facts, TargetGrammar, WordFact
from typeind.extension.words import NewWord
from typeind.induction import (
    IRREGULAR,
    MISSING,
    NEVER,
    REGULAR,
    RuleVocabulary,
    irregular_rule_name,
    irregular_status,
)
from typeind.morphology import DEFECTIVE, bundles_of, is_phrase
from typeind.parsing import Inflector
from typeind.tdl import Namespace


class IrregularForms:
    """A form is listed for a stem. Other entries with that stem say nothing of it and cannot be
    edited, so the rule for a homograph's form asks for that word's lemma and values.
    """

    def __init__(
        self,
        target: TargetGrammar,
        inflector: Inflector,
        inventory: ClassInventory,
        fits: Sequence[ClassFit],
    ) -> None:
        self._target, self._inflector = target, inflector
        self._names = RuleVocabulary(target.system)
        self._old = grouped(inventory.words, lambda word: word.stem)
        self._new = grouped(fits, lambda fit: fit.stem)
        written = target.grammar.whole
        self._free = Namespace([*target.system.hierarchy, *(own.name for own in written.rules)])
        self._rules = {rule.name: rule for rule in inflector.rules.rules}
        self._listed: dict[str, set[tuple[str, str]]] = {}
        """The cells and statuses for which each stem has forms."""
        for _, name, stem, _ in written.spelling.irregular_forms:
            if rule := self._rules.get(name):
                self._listed.setdefault(stem, set()).update(inflector.statuses_for(rule))
        self._shared = {
            cell: rule.name
            for rule in self._rules.values()
            for cell, status in inflector.statuses_for(rule)
            if rule.name == irregular_rule_name(IRREGULAR, inflector.cell_paths[cell][-1])
            if status == self._status(IRREGULAR, cell)
        }
        self._bundles = bundles_of(sorted(inflector.cell_paths))
        self.definitions: list[str] = []
        self.lines: dict[str, None] = {}

    def statuses(self, fit: ClassFit) -> Iterator[WordFact]:
        """What the entry must say of its cells."""
        listed = self._listed.setdefault(fit.stem, set())
        contested = {cell for cell, _ in listed}
        contested |= {cell for other in self._new[fit.stem] for cell in irregular_words(other)}
        own = irregular_words(fit)
        for cell, path in self._inflector.cell_paths.items():
            if cell in own:
                names = (self._status(irregular_status(n), cell) for n in count(1))
                status = next(name for name in names if (cell, name) not in listed)
                listed.add((cell, status))
                yield Fact(path, status)
            elif fit.irregular.get(cell) == ():
                yield Fact(path, self._status(DEFECTIVE, cell))
            elif cell in fit.made and cell in fit.irregular:
                yield Fact(path, self._status(MISSING, cell))
            elif cell in contested:
                yield Fact(path, self._status(REGULAR if cell in fit.made else MISSING, cell))

    def inseparable(self, word: NewWord, fit: ClassFit) -> ModelWord | None:
        """An entry that no rule could tell from this word, though their forms differ."""
        values = {f.path[0]: f.value for f in word.stated if f.path and isinstance(f.value, str)}
        for old in self._old.get(fit.stem, ()) if fit.irregular else ():
            if old.lemma == word.text and all(values.get(f, v) == v for f, v in old.values.items()):
                return old
        return None

    def add(self, id_: str, word: NewWord, fit: ClassFit) -> None:
        stated = {fact.path: fact for fact in word.stated}
        is_homograph = fit.stem in self._old or len(self._new[fit.stem]) > 1
        for cell, forms in irregular_words(fit).items():
            status = stated[self._inflector.cell_paths[cell]]
            if is_homograph or status.value != self._status(IRREGULAR, cell):
                own = (f for f in word.stated if len(f.path) == 1 and self._is_distinctive(f))
                name = irregular_rule_name(id_, status.path[-1])
                rule = self._define(name, cell, (*own, status), word.strings)
            elif not (rule := self._shared.get(cell, "")):
                name = irregular_rule_name(IRREGULAR, status.path[-1])
                rule = self._shared[cell] = self._define(name, cell, (status,), ())
            self.lines |= dict.fromkeys(f"{folded(form)} {rule} {fit.stem}" for form in forms)

    def _is_distinctive(self, fact: WordFact) -> bool:
        is_old = fact.path[0] in self._target.system.introducers
        return is_old and (fact.path == (LEMMA,) or not isinstance(fact.value, Slot))

    def _define(self, name: str, cell: str, asked: Facts, strings: Sequence[str]) -> str:
        name = self._free.claim_like(name)
        of_daughter = (Fact((self._names.daughter, *path), value) for path, value in asked)
        facts = [*self._names.cell_facts(self._bundles[cell]), *of_daughter]
        text = DefinitionText.of([self._names.irregular_rule], facts, self._target.writer)
        body = text.definition(name, strings).removeprefix(f"{name} :=").lstrip()
        self.definitions.append(f"{name} :=\n{NEVER}\n{body}")
        return name

    def _status(self, name: str, cell: str) -> str:
        feature = self._inflector.cell_paths[cell][-1]
        return self._names.status(name, self._target.system.appropriate[feature])


def irregular_words(fit: ClassFit) -> dict[str, list[str]]:
    """Its irregular forms, less those that are phrases."""
    words = {c: [f for f in forms if not is_phrase(f)] for c, forms in fit.irregular.items()}
    return {cell: forms for cell, forms in words.items() if forms}

"""Which rules an induced grammar gets: those of its paradigms, its productions or its valence."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from typeind.core import Grammar, Lexicon, Progress, Writer
from typeind.errors import Problem, Source, UsageError
from typeind.induction.inducer import Inducer
from typeind.induction.inflection.lexemes import Lexemes, has_paradigms
from typeind.induction.inflection.models import ModelWords
from typeind.induction.inflection.rules import InflectionRules
from typeind.induction.inflection.summary import summarise
from typeind.induction.inflection.verification import verify_forms
from typeind.induction.keeping.keeper import rules_left_out
from typeind.induction.productions.compilation import CompiledProductions
from typeind.induction.productions.rules import ProductionRules
from typeind.induction.result import InflectionSummary
from typeind.induction.selection.names_file import NamesFile
from typeind.induction.syntax.geometry import SignGeometry
from typeind.induction.syntax.obstacles import obstacle
from typeind.induction.syntax.order import WordOrder
from typeind.induction.syntax.starter import StarterRules
from typeind.induction.terms.glossary import read_glossary
from typeind.induction.types.draft import Draft

_Row = tuple[str, str, str]
_NO_RULES = "none"
_INFLECTION_LEFT_OUT = Problem(
    "the result has no inflection rules: those need all entries, and no `order`", severity="warning"
)
_OTHER_METHOD = "starter rules go with maxent and compact, without defaults"
_ANALYSING = "Analysing the paradigms"


class RulePlan:
    """Its methods are the steps of `induce` that depend on the rules, in their order."""

    def __init__(
        self, lexicon: Lexicon, terms: Source | None, word_order: str | None, folder: Path | None
    ) -> None:
        """Without a `word_order`, that of the rules in the output `folder` is kept."""
        self.lexicon = lexicon
        """As the rules need it: with stems for paradigms, and the terminals of productions."""
        self._is_declined = (word_order or "").lower() == _NO_RULES
        self._is_asked_for = bool(word_order) and not self._is_declined
        self._order = WordOrder.of(word_order or "") if self._is_asked_for else WordOrder()
        if folder and not word_order:
            self._order = WordOrder.in_folder(folder) or self._order
        shipped = self._order.glossary()
        self.glossary = read_glossary(terms, shipped) if terms else shipped
        self._lexemes: Lexemes | None = None
        self._productions: CompiledProductions | None = None
        self._geometry: SignGeometry | None = None
        self._respelled: list[_Row] = []
        self.notes: list[Problem] = []
        self.starter_rules: tuple[str, ...] = ()
        self.word_order: str | None = None
        self.why_no_rules: str | None = None

    def prepare(
        self, grammar: Grammar | None, source: object, progress: Progress, *, may_inflect: bool
    ) -> None:
        """`grammar` is what the lexicon was expanded from, as read from `source`."""
        lexicon = self.lexicon
        if may_inflect and has_paradigms(lexicon):
            progress(_ANALYSING)
            self._lexemes = Lexemes(lexicon, self.glossary)
        elif grammar and (models := ModelWords.of(grammar, source)):
            if may_inflect and len(lexicon) == len(models.lemmas):
                progress(_ANALYSING)
                self._lexemes = models.analysed_anew(self.glossary)
            else:
                self.notes.append(_INFLECTION_LEFT_OUT)
        elif grammar:
            self.notes += rules_left_out(grammar)
        elif lexicon.phrase_structure:
            self._productions = CompiledProductions(lexicon, lexicon.phrase_structure)
        if own := self._lexemes or self._productions:
            self.lexicon = own.lexicon

    def inducer(self, requests: NamesFile | None, *, selects_types: bool) -> Inducer:
        """`selects_types` says that the method is no theory's, and uses no defaults."""
        classes = list(self._lexemes.given_classes()) if self._lexemes else ()
        inducer = Inducer(self.lexicon, requests, self.glossary, classes, self._productions)
        if self.lexicon.is_typed or self._lexemes or self._productions:
            refusal: str | None = "the input has rules of its own"
        elif self._is_declined:
            return inducer
        else:
            geometry = SignGeometry(inducer.packed, inducer.roles)
            refusal = self.why_no_rules = obstacle(geometry, inducer.signature) or (
                None if selects_types else _OTHER_METHOD
            )
            if not refusal:
                self._geometry, inducer.unified = geometry, geometry.selected_nodes()
        if refusal and self._is_asked_for:
            raise UsageError(f"`word_order` cannot be used: {refusal}")
        return inducer

    def add_to(self, draft: Draft) -> Callable[[Writer], dict[str, str]] | None:
        """Give the draft the types that the rules need. Returns what writes their files."""
        if self._lexemes:
            inflection = InflectionRules(draft, self._lexemes)
            self._respelled = inflection.respelled
            return inflection.files
        if self._productions:
            return ProductionRules(draft, self._productions).files
        if self._geometry:
            starter = StarterRules(draft, self._geometry, self._order)
            self.starter_rules, self.word_order = tuple(starter.names), str(self._order)
            self.notes += starter.notes
            return starter.files
        return None

    def verify(self, grammar: Grammar, files: Mapping[str, str], rows: list[_Row]) -> list[_Row]:
        """Returns the `rows` of respellings, with those that the rules add."""
        rows = rows + self._respelled
        if self._lexemes:
            verify_forms(grammar, files, rows, self._lexemes.words)
        return rows

    def inflection(self, grammar: Grammar) -> InflectionSummary | None:
        return summarise(self._lexemes, grammar) if self._lexemes else None

"""The trees that are shown, with the labels that the grammar gives their nodes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from typeind.core import filler_of, is_literal
from typeind.parsing.edges import ChartEdge
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign
from typeind.tdl import respellings_of

if TYPE_CHECKING:
    from typeind.parsing.paradigms import Inflector

_LABEL_NAME = "LABEL-NAME"


@dataclass(frozen=True)
class ParseTree:
    """A rule with its daughters, or an entry without any."""

    name: str
    words: tuple[str, ...]
    daughters: tuple[ParseTree, ...] = ()
    label: str = ""
    """The grammar's own, such as NP; for a word made from a paradigm, its lemma and cell."""

    def __str__(self) -> str:
        inside = map(str, self.daughters) if self.daughters else [f'"{" ".join(self.words)}"']
        return f"({self.name} {' '.join(inside)})"


def trees_of(edges: list[ChartEdge], labels: NodeLabels | None = None) -> tuple[ParseTree, ...]:
    made: dict[ChartEdge, ParseTree] = {}
    return tuple(_tree(edge, labels, made, is_top=True) for edge in edges)


def _tree(
    edge: ChartEdge, labels: NodeLabels | None, made: dict[ChartEdge, ParseTree], *, is_top: bool
) -> ParseTree:
    if is_top or edge not in made:
        daughters = tuple(_tree(own, labels, made, is_top=False) for own in edge.daughters)
        label = labels.of(edge, is_top=is_top) if labels else ""
        made[edge] = ParseTree(edge.made_by.name, edge.words, daughters, label)
    return made.pop(edge) if is_top else made[edge]


class NodeLabels:
    def __init__(self, rules: RuleSet, source: object) -> None:
        """`source` is what the grammar was loaded from."""
        self._rules, grammar = rules, rules.grammar
        self._inflector = None
        if grammar.lemma:
            from typeind.parsing.paradigms import Inflector  # It brings in the readers of tables.

            self._inflector = Inflector(grammar, respellings_of(grammar, source) or {})
        self._templates: list[tuple[str, Sign]] = []
        for definition in grammar.written.instances.get("label", {}).values():
            own = rules.expanded(definition)
            if own and is_literal(name := Sign(own).type_at((_LABEL_NAME,))):
                # Only its features count: its type need not fit any sign's.
                template = own.part(0, {_LABEL_NAME})
                template.types[0] = grammar.hierarchy.top
                self._templates.append((str(filler_of(name)), Sign(template)))

    def of(self, edge: ChartEdge, *, is_top: bool) -> str:
        """As in the LKB, the first label that unifies with the node."""
        if is_top and self._inflector:
            return self._lemma_and_cells(edge, self._inflector)
        unified = self._rules.quick_check.unified
        return next((name for name, own in self._templates if unified(own, edge.sign)), "")

    def _lemma_and_cells(self, edge: ChartEdge, inflector: Inflector) -> str:
        cells: list[str] = []
        while isinstance(rule := edge.made_by, GrammarRule):
            if not rule.is_lexical:
                return ""
            cells[:0] = inflector.cells_of(rule)
            edge = edge.daughters[0]
        instance = self._rules.grammar.instance_of(rule)
        assert instance
        lemma = self._rules.lemma_of(rule, instance)
        return f"{lemma}: {', '.join(cells)}" if cells else lemma

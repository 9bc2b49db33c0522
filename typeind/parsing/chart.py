"""A bottom-up chart parser.

What can be made of some words does not depend on the words around them. So the chart is a table
from sequences of words to their edges, and the sentences of a test suite share most of the work.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

from typeind.core import BrokenError, Definition, Grammar, Workspace, WorkspaceError, literal
from typeind.errors import LimitError
from typeind.parsing.edges import ChartEdge
from typeind.parsing.lookup import WordLookup
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign

EDGE_LIMIT = 20_000
"""For one sentence. Five times what the Grammar Matrix allows the LKB."""
_LONGEST_CHAIN = 60
"""Of rules with one daughter. The Grammar Matrix allows 42."""
_MOST_KEPT = 30_000
"""So many edges are kept for later sentences, which bounds the memory."""

Words = tuple[str, ...]


class EdgeLimitError(LimitError):
    """A sentence has too many words and phrases."""


class ChartCell:
    """The edges for one sequence of words."""

    def __init__(self) -> None:
        self.edges: list[ChartEdge] = []
        self.unfinished: list[ChartEdge] = []
        """Stems that still lack some of their affixes."""
        self.as_daughter: dict[tuple[GrammarRule, int], list[ChartEdge]] = {}
        self.starting: dict[int, list[GrammarRule]] = {}
        """The rules whose first daughter is among the edges, by their number of daughters."""

    def __len__(self) -> int:
        return len(self.edges) + len(self.unfinished)


class Parser:
    def __init__(self, grammar: Grammar, max_edges: int = EDGE_LIMIT) -> None:
        self.rules = rules = RuleSet(grammar)
        self.lookup = WordLookup(rules)
        self.cells: dict[Words, ChartCell] = {}
        self._max_edges, self._room, self._kept = max_edges, 0, 0
        self._spanning_only = {name.lower() for name in rules.parameter("spanning-only")}
        self._arities = sorted({len(rule.daughters) for rule in rules.rules} - {0, 1})
        self._is_for_lkb = grammar.written.engine == "lkb"
        self._signs: dict[int, Sign | None] = {}

    def parses(self, words: Words) -> list[ChartEdge]:
        """Raises `EdgeLimitError`."""
        if self._kept > _MOST_KEPT:
            self.cells, self._kept = {}, 0
        self._room = self._max_edges
        for length in range(1, len(words) + 1):
            for part in (words[start : start + length] for start in range(len(words) - length + 1)):
                if part in self.cells:
                    self._room -= len(self.cells[part])
                else:
                    self.cells[part] = self._cell(part)
                    self._kept += len(self.cells[part]) + 1
        edges = self.cells[words].edges if words else []
        return [edge for edge in edges if self.rules.is_root(edge.sign)]

    def forget(self, word: str) -> None:
        """Drop what was found for a word, after its entries have changed."""
        self.cells = {words: cell for words, cell in self.cells.items() if word not in words}

    def sign_of(self, entry: Definition) -> Sign | None:
        if id(entry) not in self._signs:
            workspace = self.rules.expanded(entry)
            self._signs[id(entry)] = Sign(workspace) if workspace else None
        return self._signs[id(entry)]

    def splits(self, words: Words, parts: int) -> Iterator[list[ChartCell]]:
        for cuts in combinations(range(1, len(words)), parts - 1):
            cells = [self.cells[words[a:b]] for a, b in pairwise((0, *cuts, len(words)))]
            if all(cell.edges for cell in cells):
                yield cells

    def _cell(self, words: Words) -> ChartCell:
        cell = ChartCell()
        waiting = [
            ChartEdge(sign, (*words[:-1], stem), entry)
            for stem, entry in self.lookup.stems(words)
            if (sign := self.sign_of(entry))
        ]
        for parts in self._arities:
            for cells in self.splits(words, parts):
                for rule in cells[0].starting.get(parts, ()):
                    candidates = [own.as_daughter.get((rule, n), ()) for n, own in enumerate(cells)]
                    for edge in self._phrases(rule, candidates, words) if all(candidates) else ():
                        waiting.append(edge)
                        self._check_room(waiting)
        for edge in waiting:
            (cell.edges if edge.words == words else cell.unfinished).append(edge)
            waiting += self._built_on(edge, words, cell)
            self._check_room(waiting)
        self._room -= len(waiting)
        return cell

    def _check_room(self, edges: Sequence[ChartEdge]) -> None:
        last = edges[-1]
        if last.depth > _LONGEST_CHAIN:
            words = " ".join(last.words)
            raise EdgeLimitError(f"'{last.made_by.name}' applies to '{words}' without end")
        if len(edges) > self._room:
            ((busiest, _),) = Counter(edge.made_by.name for edge in edges).most_common(1)
            raise EdgeLimitError(
                f"there are more than {self._max_edges:,} edges, of late mostly from '{busiest}'; "
                "`max_edges` allows more"
            )

    def _built_on(self, edge: ChartEdge, words: Words, cell: ChartCell) -> Iterator[ChartEdge]:
        """What rules of one daughter make of an edge. For the other rules, it is filed."""
        rules, is_whole = self.rules, edge.words == words
        is_word = not isinstance(edge.made_by, GrammarRule) or edge.made_by.is_lexical
        respellings = self.lookup.respellings(words[-1])[edge.words[-1]] if is_word else {}
        is_inner = edge.made_by.name in self._spanning_only
        for rule, position in () if is_inner else rules.places_for(edge.sign):
            if len(rule.daughters) > 1:
                if is_whole:
                    if not position and (rule, 0) not in cell.as_daughter:
                        cell.starting.setdefault(len(rule.daughters), []).append(rule)
                    cell.as_daughter.setdefault((rule, position), []).append(edge)
            elif rule.changes_spelling:
                for form in respellings.get(rule, ()):
                    spelled = (*words[:-1], form)
                    applied = rules.quick_check.unified(rule.daughters[0], edge.sign)
                    if applied and self._spell(applied, spelled):
                        yield ChartEdge(rules.mother(applied), spelled, rule, (edge,))
            elif self._may_apply(rule, is_word=is_word, is_whole=is_whole) and (
                applied := rules.quick_check.unified(rule.daughters[0], edge.sign)
            ):
                yield ChartEdge(rules.mother(applied), edge.words, rule, (edge,))

    def _may_apply(self, rule: GrammarRule, *, is_word: bool, is_whole: bool) -> bool:
        """The LKB has no lexical phase, and never applies a rule that lacks a needed affix."""
        if not rule.is_lexical:
            return is_whole
        return not rule.needs_affix if self._is_for_lkb else is_word

    def _spell(self, mother: Workspace, words: Words) -> bool:
        """The engines put the new form into the mother, where a rule may contradict it."""
        settings = self.rules.grammar.settings
        cons = mother.system.introducers.get(settings.first)
        cell = mother.reach(settings.orth) if settings.orth and cons else None
        if cell is None or not cons or not mother.system.hierarchy.meets[mother.types[cell], cons]:
            return True
        with suppress(WorkspaceError, BrokenError):
            for word in words:
                mother.constrain(mother.follow(cell, settings.first), literal(word))
                cell = mother.follow(cell, settings.rest)
            return True
        return False

    def _phrases(
        self, rule: GrammarRule, candidates: Sequence[Sequence[ChartEdge]], words: Words
    ) -> Iterator[ChartEdge]:
        unified = self.rules.quick_check.unified
        others = [n for n in range(len(candidates)) if n != rule.key]

        def filled(wanted: list[Sign], chosen: dict[int, ChartEdge]) -> Iterator[ChartEdge]:
            position = others[len(chosen) - 1]
            for edge in candidates[position]:
                if applied := unified(wanted[position], edge.sign):
                    more = chosen | {position: edge}
                    if len(more) < len(candidates):
                        yield from filled(rule.daughters_in(applied), more)
                    else:
                        daughters = tuple(more[n] for n in range(len(more)))
                        yield ChartEdge(self.rules.mother(applied), words, rule, daughters)

        for key in candidates[rule.key]:
            if wanted := self.with_daughter(rule, rule.daughters, rule.key, key):
                yield from filled(wanted, {rule.key: key})

    def with_daughter(
        self, rule: GrammarRule, wanted: Sequence[Sign], position: int, edge: ChartEdge
    ) -> list[Sign] | None:
        """What a rule asks of its daughters once it has this one too; None if it does not fit."""
        is_first = wanted is rule.daughters
        if is_first and (rule, position) in edge.as_first:
            return edge.as_first[rule, position]
        applied = self.rules.quick_check.unified(wanted[position], edge.sign)
        result = rule.daughters_in(applied) if applied else None
        if is_first:
            edge.as_first[rule, position] = result
        return result

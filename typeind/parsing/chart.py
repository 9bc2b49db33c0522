"""A bottom-up chart parser.

What can be made of some words does not depend on the words around them. So the chart is a table
from sequences of words to their edges, and the sentences of a test suite share most of the work.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, product

from typeind.core import Definition, Grammar
from typeind.errors import LimitError
from typeind.parsing.edges import ChartEdge
from typeind.parsing.lookup import WordLookup
from typeind.parsing.restriction import RestrictedSigns, Wanted, WholeSigns
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign

EDGE_LIMIT = 20_000
"""For one sentence. Five times what the Grammar Matrix allows the LKB."""
_LONGEST_CHAIN = 60
"""Of rules with one daughter. The Grammar Matrix allows 42."""
_HIGHEST_TREE = 200
"""What Python's stack allows, with room to spare."""
_TRIES_PER_EDGE = 25
"""A failed try counts as this fraction of an edge, which is roughly its share of the time."""
_MOST_STRUCTURES, _MOST_EDGES = 15_000, 200_000
"""So many are kept for later sentences, which bounds the memory."""

Words = tuple[str, ...]
Alike = dict[Sign, list[ChartEdge]]
"""Edges by their restricted sign."""


class EdgeLimitError(LimitError):
    """A sentence has too many words and phrases."""


class ChartCell:
    """The edges for one sequence of words."""

    def __init__(self) -> None:
        self.edges: list[ChartEdge] = []
        self.unfinished: list[ChartEdge] = []
        """Stems that still lack some of their affixes."""
        self.as_daughter: dict[tuple[GrammarRule, int], Alike] = {}
        self.starting: dict[int, list[GrammarRule]] = {}
        """The rules whose first daughter is among the edges, by their number of daughters."""
        self.cost = 0.0
        """What it counts towards the limit."""


class Parser:
    def __init__(self, grammar: Grammar, max_edges: int = EDGE_LIMIT) -> None:
        self.rules = rules = RuleSet(grammar)
        self.lookup = WordLookup(rules)
        self._max_edges, self._room = max_edges, 0.0
        self._words: Words = ()
        self._spanning_only = {name.lower() for name in rules.parameter("spanning-only")}
        self.arities = sorted({len(rule.daughters) for rule in rules.rules} - {0, 1})
        self._is_for_lkb = grammar.written.engine == "lkb"
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.cells: dict[Words, ChartCell] = {}
        self._entries: dict[int, Sign | None] = {}
        self.restricted = RestrictedSigns(self.rules)
        self.whole = WholeSigns(self.rules, self.sign_of)
        self._places_for = cache(self.rules.places_for)
        self.may_be_root = cache(self.rules.is_root)
        self._kept = 0

    def parses(self, words: Words) -> list[ChartEdge]:
        """Raises `EdgeLimitError`."""
        if self._kept > _MOST_EDGES or len(self.restricted) + len(self.whole) > _MOST_STRUCTURES:
            self._start_afresh()
        self._room, self._words = self._max_edges, words
        for length in range(1, len(words) + 1):
            for part in (words[start : start + length] for start in range(len(words) - length + 1)):
                if part not in self.cells:
                    self.cells[part] = self._cell(part)
                self._room -= self.cells[part].cost
        return [
            edge
            for edge in (self.cells[words].edges if words else ())
            if self.may_be_root(edge.sign)
            and (sign := self.whole.of(edge))
            and self.rules.is_root(sign)
        ]

    def forget(self, word: str) -> None:
        """Drop what was found for a word, after its entries have changed."""
        self.cells = {words: cell for words, cell in self.cells.items() if word not in words}

    def sign_of(self, entry: Definition) -> Sign | None:
        if id(entry) not in self._entries:
            workspace = self.rules.expanded(entry)
            self._entries[id(entry)] = Sign(workspace) if workspace else None
        return self._entries[id(entry)]

    def splits(
        self, words: Words, parts: int, rule: GrammarRule | None = None
    ) -> Iterator[list[ChartCell]]:
        """Each way to divide the words into parts with edges that may be the rule's last ones."""
        for end in range(1 if parts > 1 else len(words), len(words) - parts + 2):
            cell = self.cells[words[:end]]
            if (rule, len(rule.daughters) - parts) in cell.as_daughter if rule else cell.edges:
                rests = self.splits(words[end:], parts - 1, rule) if parts > 1 else [[]]
                yield from ([cell, *rest] for rest in rests)

    def _cell(self, words: Words) -> ChartCell:
        cell = ChartCell()
        waiting = [
            ChartEdge(self.restricted.of(sign.workspace), (*words[:-1], stem), entry)
            for stem, entry in self.lookup.stems(words)
            if (sign := self.sign_of(entry))
        ]
        for parts in self.arities:
            for end in range(1, len(words) - parts + 2):
                first = self.cells[words[:end]]
                for rule in first.starting.get(parts, ()):
                    for rest in self.splits(words[end:], parts - 1, rule):
                        self._add_phrases(rule, [first, *rest], words, waiting, cell)
        for edge in waiting:
            (cell.edges if edge.words == words else cell.unfinished).append(edge)
            waiting += self._built_on(edge, words, cell)
            self._check_room(waiting, cell)
        cell.cost += len(waiting)
        self._kept += len(waiting) + 1
        return cell

    def _check_room(self, edges: Sequence[ChartEdge], cell: ChartCell) -> None:
        if len(edges) + cell.cost > self._room:
            parts = (
                self.cells.get(self._words[start:end])
                for start, end in combinations(range(len(self._words) + 1), 2)
            )
            made = chain(edges, *(part.edges for part in parts if part))
            ((busiest, _),) = Counter(edge.made_by.name for edge in made).most_common(1)
            raise EdgeLimitError(
                f"it needs more than {self._max_edges:,} edges, mostly from '{busiest}'; "
                "`max_edges` allows more"
            )

    def _built_on(self, edge: ChartEdge, words: Words, cell: ChartCell) -> Iterator[ChartEdge]:
        """What rules of one daughter make of an edge. For the other rules, it is filed."""
        if edge.height > _HIGHEST_TREE:
            raise EdgeLimitError(f"it has a tree of more than {_HIGHEST_TREE} levels")
        if edge.made_by.name in self._spanning_only or self._is_false_repeat(edge):
            return
        is_whole, restricted = edge.words == words, self.restricted
        is_word = not isinstance(edge.made_by, GrammarRule) or edge.made_by.is_lexical
        next_forms = self.lookup.analyses(words[-1])[edge.words[-1]] if is_word else {}
        for place in self._places_for(edge.sign):
            rule, position = place
            if len(rule.daughters) > 1:
                if is_whole:
                    if not position and place not in cell.as_daughter:
                        cell.starting.setdefault(len(rule.daughters), []).append(rule)
                    cell.as_daughter.setdefault(place, {}).setdefault(edge.sign, []).append(edge)
                continue
            if rule.changes_spelling:
                forms = [(*words[:-1], form) for form in next_forms.get(rule, ())]
            else:
                forms = [edge.words] * self._may_apply(rule, is_word=is_word, is_whole=is_whole)
            if forms and (mother := restricted.mother(restricted.wanted(rule)[0], edge.sign)):
                yield from (ChartEdge(mother, form, rule, (edge,)) for form in forms)

    def _is_false_repeat(self, edge: ChartEdge) -> bool:
        """What keeps a rule from applying again may be just what restriction leaves out."""
        below = edge
        for _ in range(edge.depth):
            below = below.daughters[0]
            if below.made_by is edge.made_by:
                if not self.whole.of(edge):
                    return True
                break
        if edge.depth > _LONGEST_CHAIN:
            words = " ".join(edge.words)
            raise EdgeLimitError(f"'{edge.made_by.name}' applies to '{words}' without end")
        return False

    def _may_apply(self, rule: GrammarRule, *, is_word: bool, is_whole: bool) -> bool:
        """The LKB has no lexical phase, and never applies a rule that lacks a needed affix."""
        if not rule.is_lexical:
            return is_whole
        return not rule.needs_affix if self._is_for_lkb else is_word

    def _add_phrases(
        self,
        rule: GrammarRule,
        parts: Sequence[ChartCell],
        words: Words,
        found: list[ChartEdge],
        cell: ChartCell,
    ) -> None:
        restricted = self.restricted
        order = [rule.key, *(n for n in range(len(parts)) if n != rule.key)]
        waiting: list[tuple[Wanted, list[list[ChartEdge]]]] = [(restricted.wanted(rule), [])]
        while waiting:
            wanted, chosen = waiting.pop()
            position = order[len(chosen)]
            candidates = parts[position].as_daughter[rule, position]
            cell.cost += len(candidates) / _TRIES_PER_EDGE
            self._check_room(found, cell)
            for sign, edges in candidates.items():
                if position != order[-1]:
                    if further := restricted.with_daughter(wanted, position, sign):
                        waiting.append((further, [*chosen, edges]))
                elif mother := restricted.mother(wanted[position], sign):
                    key, *others = *chosen, edges
                    for daughters in product(*others[: rule.key], key, *others[rule.key :]):
                        found.append(ChartEdge(mother, words, rule, daughters))
                        self._check_room(found, cell)

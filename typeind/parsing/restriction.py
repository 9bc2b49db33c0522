"""Parse with restricted signs (Shieber 1985): those without their spelling and their meaning.

These two make a sign large and unlike any other, and seldom make a rule fail. Without them, a few
signs stand for most words and phrases, and each pair is unified once. A restricted sign is more
general than the whole one, so no parse is lost; `WholeSigns` then weeds out the false ones.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable, Iterable
from contextlib import suppress

from typeind.core import BrokenError, Definition, Workspace, WorkspaceError, literal
from typeind.parsing.edges import ChartEdge
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign

_MEANING = ("RELS", "HCONS", "ICONS", "C-CONT", "LKEYS", "PRED", "CARG", "RESTR", "LISZT")
"""As DELPH-IN grammars name it. Any choice gives the same parses; a good one gives them sooner."""
_HANDLES = ("LTOP", "GTOP", "LBL", "ICONS-KEY", "CLAUSE-KEY")
"""These only point into the meaning."""
_OPERANDS = ("APPEND", "OR", "AND")
"""The Grammar Matrix computes with types. A rule needs these; in a sign they are only history."""

Wanted = tuple[Sign, ...]
"""What a rule asks of each daughter, given those that it has."""


class RestrictedSigns:
    """Equal signs are one object, so what is known of it serves for all."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._ignored = frozenset((*_MEANING, *_HANDLES, *rules.orth[-1:])) - {
            *rules.daughters_path
        }
        self._ignored_in_signs = self._ignored.union(_OPERANDS)
        # Grammars seldom delete LCOORD-DTR and its like, by which a phrase keeps its whole tree.
        features = rules.grammar.system.introducers
        self._daughters = rules.deleted | {name for name in features if name.endswith("-DTR")}
        self._signs: dict[bytes, Sign] = {}
        self._wanted: dict[GrammarRule, Wanted] = {}
        self._partial: dict[tuple[Sign, Sign], Wanted] = {}
        self._mothers: dict[tuple[Sign, Sign], Sign | None] = {}

    def __len__(self) -> int:
        """How many structures it keeps."""
        return len(self._signs) + len(self._partial) + len(self._mothers) // 20

    def of(self, workspace: Workspace, without: frozenset[str] = frozenset()) -> Sign:
        part = workspace.part(0, without, self._ignored_in_signs)
        key = marshal.dumps((part.types, part.arcs), 2)  # Later versions also record identity.
        if key not in self._signs:
            self._signs[key] = Sign(part)
        return self._signs[key]

    def wanted(self, rule: GrammarRule) -> Wanted:
        if rule not in self._wanted:
            self._wanted[rule] = self._rules.daughters_of(rule.workspace.part(0, (), self._ignored))
        return self._wanted[rule]

    def with_daughter(self, wanted: Wanted, position: int, sign: Sign) -> Wanted:
        """Empty if it does not fit."""
        if (pair := (wanted[position], sign)) not in self._partial:
            applied = self._rules.quick_check.unified(*pair)
            self._partial[pair] = tuple(Sign(applied, s.node) for s in wanted) if applied else ()
        return self._partial[pair]

    def mother(self, last: Sign, sign: Sign) -> Sign | None:
        """What a rule makes when this sign is the last daughter that it lacks."""
        if (pair := (last, sign)) not in self._mothers:
            applied = self._rules.quick_check.unified(last, sign)
            self._mothers[pair] = self.of(applied, self._daughters) if applied else None
        return self._mothers[pair]


class WholeSigns:
    """Makes an edge again with nothing left out."""

    def __init__(self, rules: RuleSet, of_entry: Callable[[Definition], Sign | None]) -> None:
        self._rules, self._of_entry = rules, of_entry
        self._edges: dict[ChartEdge, Sign | None] = {}

    def __len__(self) -> int:
        return len(self._edges)

    def of(self, edge: ChartEdge) -> Sign | None:
        """None if the edge is false."""
        if not isinstance(rule := edge.made_by, GrammarRule):
            return self._of_entry(rule)
        if edge not in self._edges:
            applied = self.applied(rule, enumerate(edge.daughters))
            if applied and rule.changes_spelling and not self._spell(applied, edge.words):
                applied = None
            self._edges[edge] = self._rules.mother(applied) if applied else None
        return self._edges[edge]

    def applied(
        self, rule: GrammarRule, daughters: Iterable[tuple[int, ChartEdge]]
    ) -> Workspace | None:
        """A copy of the rule with these daughters at their positions."""
        applied = rule.workspace.copy()
        with suppress(WorkspaceError, BrokenError):
            for position, edge in daughters:
                if not (sign := self.of(edge)):
                    return None
                applied.unify(rule.daughters[position].node, sign.workspace)
            return applied
        return None

    def _spell(self, mother: Workspace, words: tuple[str, ...]) -> bool:
        """The engines put the new form into the mother, where a rule may contradict it."""
        settings = self._rules.grammar.settings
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

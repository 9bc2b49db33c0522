"""A grammar's rules and roots, ready to be applied."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from typeind.core import (
    ARGS,
    LEMMA,
    Affix,
    Definition,
    Grammar,
    Instance,
    Path,
    Workspace,
    feature_name,
    filler_of,
    holder_of,
    is_literal,
)
from typeind.fca import members
from typeind.parsing.signs import DaughterIndex, QuickCheck, Sign
from typeind.tdl import LEXICAL_RULES, ROOT, RULES

_DAUGHTERS, _ANY_SIGN = (ARGS,), "sign"
"""What the LKB takes for the daughters and the root, unless it is told otherwise."""
NEEDS_AFFIX, _KEY = "NEEDS-AFFIX", "KEY-ARG"
"""These mark a rule that changes the spelling, and the daughter to try first."""


@dataclass(frozen=True, eq=False)
class GrammarRule:
    definition: Definition
    workspace: Workspace
    """The mother, with the daughters inside it."""
    daughters: tuple[Sign, ...]
    is_lexical: bool
    affix: Affix | None
    changes_spelling: bool
    """It has an affix or irregular forms, so it applies only where the spelling asks for it."""

    @cached_property
    def name(self) -> str:
        return self.definition.name.lower()

    @cached_property
    def key(self) -> int:
        """The daughter that tells most about the others: the marked one, the head, or the first."""
        head = (self.workspace.arcs[0] or {}).get("HEAD-DTR")
        marked = [n for n, own in enumerate(self.daughters) if own.type_at((_KEY,)) == "+"]
        heads = [n for n, own in enumerate(self.daughters) if own.node == head]
        return (marked or heads or [0])[0]

    @cached_property
    def needs_affix(self) -> bool | None:
        """What the rule itself says of that, if it has the feature."""
        if NEEDS_AFFIX not in self.workspace.system.features_of(self.workspace.types[0]):
            return None
        return Sign(self.workspace).type_at((NEEDS_AFFIX,)) == "+"


class RuleSet:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.quick_check = QuickCheck(grammar.system)
        self.daughters_path = self._features("daughters") or _DAUGHTERS
        self.deleted = frozenset(self._features("deleted-daughters"))
        self._mothers: dict[GrammarRule, Sign] = {}
        self._fillers: dict[tuple[Instance, Path], list[str | int]] = {}
        self.rules = [rule for status in (LEXICAL_RULES, RULES) for rule in self._rules(status)]
        """Those without an error, the lexical ones first."""
        self._places = [(rule, n) for rule in self.rules for n in range(len(rule.daughters))]
        self._index = DaughterIndex([r.daughters[n] for r, n in self._places], self.quick_check)

    def parameter(self, name: str) -> tuple[str, ...]:
        """What the script or configuration sets it to."""
        found = self.grammar.written.parameters.get(name)
        return found.words if found else ()

    def mother(self, applied: Workspace) -> Sign:
        """What a rule has made, once it has all its daughters."""
        return Sign(applied.part(0, self.deleted))

    def most_general_mother(self, rule: GrammarRule) -> Sign:
        if rule not in self._mothers:
            self._mothers[rule] = self.mother(rule.workspace)
        return self._mothers[rule]

    @cached_property
    def orth(self) -> Path:
        """The path of a sign's whole spelling; empty if the grammar has none."""
        grammar = self.grammar
        path = grammar.settings.orth or (None if grammar.errors else grammar.lexicon.orthography)
        return holder_of(path) if path else ()

    @cached_property
    def possible_roots(self) -> dict[str, Definition]:
        """All that is defined but the types, entries and rules."""
        instances = self.grammar.written.instances
        others = (named for status, named in instances.items() if not status.endswith(RULES))
        return {name: own for named in others for name, own in named.items()}

    @cached_property
    def roots(self) -> dict[str, Sign]:
        """What a whole sentence must unify with."""
        grammar, defined, roots = self.grammar, self.possible_roots, {}
        usual = [name for name in defined if name.startswith(ROOT)] or [_ANY_SIGN]
        for name in map(str.lower, self.parameter("roots") or usual):
            if name in defined and (workspace := self.expanded(defined[name])):
                roots[name] = Sign(workspace)
            elif name in grammar.hierarchy:
                roots[name] = Sign(grammar.system.constraints[name])
        return roots

    def is_root(self, sign: Sign) -> bool:
        # The time goes by the size of the second.
        return any(self.quick_check.unified(sign, root) for root in self.roots.values())

    def derivations(
        self, sign: Sign, done: tuple[GrammarRule, ...] = ()
    ) -> Iterator[tuple[GrammarRule, ...]]:
        """Each chain of lexical rules, none of them twice, that makes a root of this sign."""
        if self.is_root(sign):
            yield done
        for rule, _ in self.places_for(sign):
            is_new = rule.is_lexical and rule not in done
            if is_new and (applied := self.quick_check.unified(rule.daughters[0], sign)):
                yield from self.derivations(self.mother(applied), (*done, rule))

    def places_for(self, sign: Sign) -> list[tuple[GrammarRule, int]]:
        """Each rule of which the sign may be a daughter, with that daughter's position."""
        return [self._places[bit] for bit in members(self._index.fitting(sign))]

    def expanded(self, definition: Definition) -> Workspace | None:
        """An entry, rule or root with its strings and its defaults; None if it has an error."""
        if not (instance := self.grammar.instance_of(definition)):
            return None
        if definition.strings:  # in place of the stand-ins
            instance = self.grammar.instantiate(definition.part)
        return self.grammar.with_defaults(instance).part()

    def words_of(self, entry: Definition, instance: Instance, path: Path = ()) -> list[str]:
        """An entry's spelling, or its strings at another path."""
        if (fillers := self._fillers.get((instance, path))) is None:
            literals = self._literals_at(path or self.orth, instance.workspace)
            fillers = self._fillers[instance, path] = list(map(filler_of, literals))
        return [entry.strings[own] if isinstance(own, int) else own for own in fillers]

    def lemma_of(self, entry: Definition, instance: Instance) -> str:
        """For a grammar that was induced from paradigms."""
        return "".join(self.words_of(entry, instance, (LEMMA,)))

    def _literals_at(self, path: Path, workspace: Workspace) -> list[str]:
        """They may be one string, a list or a difference list."""
        settings, features_of = self.grammar.settings, self.grammar.system.features_of
        node, words = 0, []
        for feature in path:
            workspace, node = workspace.peek(node, feature)
        if is_literal(workspace.types[node]):
            return [workspace.types[node]]
        for wrapper in (settings.items, "LST"):
            if wrapper in features_of(workspace.types[node]):
                workspace, node = workspace.peek(node, wrapper)
        while is_literal(word := Sign(workspace, node).type_at((settings.first,))):
            words.append(word)
            workspace, node = workspace.peek(node, settings.rest)
        return words

    def _features(self, parameter: str) -> Path:
        return tuple(map(feature_name, self.parameter(parameter)))

    def _rules(self, status: str) -> Iterator[GrammarRule]:
        grammar, spelling = self.grammar, self.grammar.written.spelling
        with_irregular_forms = {form.rule for form in spelling.irregular_forms}
        for name, definition in grammar.written.instances.get(status, {}).items():
            if not (workspace := self.expanded(definition)):
                continue
            daughters = self.daughters_of(workspace)
            is_lexical = status == LEXICAL_RULES
            affix = spelling.affixes.get(name) if is_lexical else None
            changes_spelling = is_lexical and (affix is not None or name in with_irregular_forms)
            yield GrammarRule(definition, workspace, daughters, is_lexical, affix, changes_spelling)

    def daughters_of(self, rule: Workspace) -> tuple[Sign, ...]:
        settings, daughters = self.grammar.settings, []
        cell = rule.reach(self.daughters_path)
        while cell is not None and settings.first in rule.system.features_of(rule.type_of(cell)):
            daughters.append(rule.follow(cell, settings.first))
            cell = rule.follow(cell, settings.rest)
        return tuple(Sign(rule, node) for node in daughters)

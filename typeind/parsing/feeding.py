"""What can feed each rule of a grammar, whatever the sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from typeind.core import Grammar, is_literal
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign, mismatch

_ROUNDS = 4
"""A rule that can apply this often, and uses nothing up, is taken never to stop. By judgement."""


class Feeding:
    """Which rules can ever apply. Each is judged by its most general result, so none is missed."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules = RuleSet(grammar)
        self.unified = self.rules.quick_check.unified
        self.mothers = {rule: self.rules.most_general_mother(rule) for rule in self.rules.rules}
        self.signs: list[tuple[str, Sign]] = list(self._words(grammar))
        """Those of the words and, once they are found, of the usable rules."""
        self.usable: list[GrammarRule] = []
        hungry = {rule: list(rule.daughters) for rule in self.rules.rules if rule.daughters}
        tried = 0
        while tried < len(self.signs):
            new, tried = [sign for _, sign in reversed(self.signs[tried:])], len(self.signs)
            for rule, daughters in list(hungry.items()):
                daughters[:] = [d for d in daughters if not any(self.unified(d, s) for s in new)]
                if not daughters:
                    del hungry[rule]
                    self.usable.append(rule)
                    self.signs.append((rule.name, self.mothers[rule]))
        written = grammar.written
        is_whole = grammar.instances and not written.missing and not grammar.left_out
        self.starved = {rule: daughters[0] for rule, daughters in hungry.items() if is_whole}
        """The other rules, each with a daughter that nothing fits."""

    @staticmethod
    def _words(grammar: Grammar) -> Iterator[tuple[str, Sign]]:
        """One for each body, with any string where it has one."""
        generic = grammar.written.instances.get("generic-lex-entry", {}).values()
        first = {own: entry.name for entry in generic if (own := grammar.instance_of(entry))}
        for definition, instance in grammar.sound_entries():
            first.setdefault(instance, definition.name)
        string = grammar.settings.string
        for instance, name in first.items():
            word = instance.workspace.copy()
            word.types = [string if is_literal(type_) else type_ for type_ in word.types]
            yield name, Sign(word)

    def nearest_miss(self, daughter: Sign) -> tuple[tuple[str, ...], str]:
        """What tells this failure from others, and the failure in words."""
        wanted, meets = daughter.types[0], self.rules.grammar.hierarchy.meets
        of_type = {sign: name for name, sign in self.signs if meets[wanted, sign.types[0]]}
        if not of_type:
            return (wanted,), f": no word or rule is of the type '{wanted}'"
        sign = self.rules.quick_check.nearest(daughter, list(of_type))
        name, error = of_type[sign], mismatch(daughter, sign)
        assert error
        return (wanted, *error.path, *error.values), f"; '{name}' comes nearest, but {error}"

    def never_stops(self, cycle: Sequence[GrammarRule]) -> bool:
        return self._after_rounds(cycle, self.mothers[cycle[-1]])

    def start_of(self, cycle: Sequence[GrammarRule]) -> str | None:
        """A word or another rule that sets the cycle going."""
        own = {self.mothers[rule] for rule in cycle}
        for name, sign in self.signs:
            if sign not in own and any(self._after_rounds(c, sign) for c in (cycle, cycle[::-1])):
                return name
        return None

    def _after_rounds(self, cycle: Sequence[GrammarRule], sign: Sign) -> bool:
        for rule in [*cycle] * _ROUNDS:
            if not (applied := self.unified(rule.daughters[0], sign)):
                return False
            sign = self.rules.mother(applied)
        return True

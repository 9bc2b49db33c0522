"""Questions to a linguist about the rules that a lexicon suggests, and the answers so far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from typeind.core import Fact, Label
from typeind.errors import InputError
from typeind.fca import Implication, Knowledge, conjectures, mask_of, members
from typeind.formats import rule_text
from typeind.implications.finding import Rule, described
from typeind.implications.observations import Observations


@dataclass(frozen=True)
class Question:
    """Does the rule hold of every word? Step 1 asks of implications, step 2 of disjunctions."""

    step: int
    rule: Rule

    @property
    def given(self) -> tuple[str, ...]:
        """The facts that every counterexample has. In step 2 it has no others."""
        return (*self.rule.premise, *self.rule.implied)


@dataclass(frozen=True)
class Counterexample:
    id: str
    facts: tuple[str, ...]


class _Example(NamedTuple):
    id: str
    row: int


class Inquiry:
    """`data` is the lexicon with the counterexamples."""

    def __init__(self, lexicon: Observations, method: str) -> None:
        self._lexicon = self.data = lexicon
        self._method = method
        self._knowledge = Knowledge(lexicon.rivals)
        self._answers: list[Implication | _Example] = []
        self._skipped: set[Implication] = set()
        self._waiting: Iterator[tuple[int, Implication]] | None = None
        self._current: tuple[Implication, Question] | None = None

    @property
    def answers(self) -> tuple[Rule | Counterexample, ...]:
        return tuple(
            Counterexample(answer.id, self.data.names(answer.row))
            if isinstance(answer, _Example)
            else self._rule(answer)
            for answer in self._answers
        )

    @property
    def skipped(self) -> int:
        return len(self._skipped)

    def pending(self) -> tuple[Implication, Question] | None:
        if self._current:
            return self._current
        if self._waiting is None:
            self._waiting = conjectures(self.data.context, self.data.weights, self._method)
        for step, conjecture in self._waiting:
            if (rule := self._knowledge.unsettled(conjecture)) and rule not in self._skipped:
                shown = self._knowledge.essential(rule.premise)
                question = Question(step, described(self.data, rule, shown))
                self._current = rule._replace(premise=shown), question
                return self._current
        return None

    def attributes(self, facts: Iterable[Fact[Label]]) -> int:
        """Raises `InputError` for a fact that the lexicon does not have."""
        numbers = []
        for fact in facts:
            if (number := self.data.attribute(fact)) is None:
                raise InputError(self.data.unknown(fact))
            numbers.append(number)
        return mask_of(numbers)

    def accept(self, rule: Implication) -> None:
        """Raises `InputError` if an entry breaks the rule."""
        if broken := rule.conditional().exceptions(self.data.context.columns, self.data.everyone):
            entries = ", ".join(self.data.examples(broken))
            raise InputError(f"the accepted rule '{self._rule(rule)}' is not true of {entries}")
        self._knowledge.rules.append(rule)
        self._answers.append(rule)
        self._current = None

    def add_example(self, name: str, row: int, against: Implication | None = None) -> None:
        """Raises `InputError` if it breaks an accepted rule, or does not break `against`."""
        if clash := self._knowledge.clash(row):
            raise InputError(f"{name} cannot have both {' and '.join(self.data.names(clash)[:2])}")
        for rule in self._knowledge.rules:
            if rule.is_broken_by(row):
                raise InputError(f"{name} breaks the accepted rule '{self._rule(rule)}'")
        if against and not against.is_broken_by(row):
            lacking = " and ".join(self.data.names(against.premise & ~row))
            cause = f"lacks {lacking}" if lacking else "meets the conclusion"
            raise InputError(f"{name} is no counterexample: it {cause}")
        self._answers.append(_Example(name, row))
        self._start_again()

    def skip(self, rule: Implication) -> None:
        self._skipped.add(self._knowledge.unsettled(rule) or rule)
        self._current = None

    def undo(self) -> None:
        if isinstance(self._answers.pop(), Implication):
            self._knowledge.rules.pop()
        self._start_again()

    def theory(self) -> str:
        """The accepted rules and what goes without asking, as the text of a theory file."""
        names, rules = self.data.context.attributes, self._knowledge.rules
        lines = [str(self._rule(rule)) for rule in rules]
        named = {
            m for rule in rules for own in (rule.premise, *rule.alternatives) for m in members(own)
        }
        for group in map(members, self._knowledge.rivals):
            lines += [rule_text((names[a], names[b]), ()) for a, b in combinations(group, 2)]
            named.update(group)
        lines += [rule_text([name], [()]) for m, name in enumerate(names) if m not in named]
        return "".join(f"{line}\n" for line in lines)

    def _rule(self, rule: Implication) -> Rule:
        return Rule(self.data.names(rule.premise), tuple(map(self.data.names, rule.alternatives)))

    def _start_again(self) -> None:
        lexicon = self._lexicon
        added = [answer for answer in self._answers if isinstance(answer, _Example)]
        rows = [
            *zip(lexicon.context.rows, lexicon.entries, strict=True),
            *((example.row, [at]) for at, example in enumerate(added, len(lexicon.ids))),
        ]
        ids = [*lexicon.ids, *(example.id for example in added)]
        self.data = Observations(lexicon.facts, ids, rows)
        self._waiting = self._current = None

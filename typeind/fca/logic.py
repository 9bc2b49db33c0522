"""Observational logic: rules between formulas of `and` and `or` (Osswald & Petersen 2002, 2.1)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from typeind.fca.sets import members


@dataclass(frozen=True)
class And:
    """With no parts, true."""

    parts: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Or:
    """With no parts, false."""

    parts: tuple[Formula, ...] = ()


Formula: TypeAlias = "int | And | Or"
"""A number is an attribute."""


class Conditional(NamedTuple):
    """A rule between any two formulas, as a theory file has them."""

    premise: Formula
    conclusion: Formula

    def exceptions(self, columns: Sequence[int], objects: int) -> int:
        """Those of the objects that break the rule."""
        premise, conclusion = (_extent(side, columns, objects) for side in self)
        return premise & ~conclusion


class Implication(NamedTuple):
    """What has all of `premise` has all of one of the `alternatives`; with none, nothing has."""

    premise: int
    alternatives: tuple[int, ...]

    def is_broken_by(self, row: int) -> bool:
        return not self.premise & ~row and all(option & ~row for option in self.alternatives)

    def conditional(self) -> Conditional:
        premise, *options = (And(tuple(members(m))) for m in (self.premise, *self.alternatives))
        return Conditional(premise, Or(tuple(options)))


class Knowledge:
    """The accepted rules, and sets of `rivals`: attributes of which nothing has two."""

    def __init__(self, rivals: Sequence[int] = ()) -> None:
        self.rivals = rivals
        self.rules: list[Implication] = []

    def clash(self, attributes: int) -> int:
        """Rivals among the attributes, if any."""
        shared = (attributes & group for group in self.rivals)
        return next((own for own in shared if own.bit_count() > 1), 0)

    def closure(self, attributes: int) -> int | None:
        """The attributes with what follows from them, or None if nothing can have them."""
        before = None
        while attributes != before:
            before = attributes
            for premise, alternatives in self.rules:
                if premise & attributes == premise and len(alternatives) < 2:
                    if not alternatives:
                        return None
                    attributes |= alternatives[0]
        return None if self.clash(attributes) else attributes

    def unsettled(self, rule: Implication) -> Implication | None:
        """What is left to ask of a rule, with all that follows from its premise moved there."""
        known = self.closure(rule.premise)
        if known is None or not rule.is_broken_by(known):
            return None
        left = Implication(known, tuple(option & ~known for option in rule.alternatives))
        is_answered = any(
            accepted.is_broken_by(known)
            and not sum(accepted.alternatives) & ~sum(left.alternatives)
            for accepted in self.rules
        )
        return None if is_answered else left

    def essential(self, premise: int) -> int:
        """A part of a closed premise from which the rest follows."""
        kept = premise
        for attribute in reversed(members(premise)):
            if self.closure(kept ^ 1 << attribute) == premise:
                kept ^= 1 << attribute
        return kept


def _extent(formula: Formula, columns: Sequence[int], objects: int) -> int:
    if isinstance(formula, int):
        return columns[formula] & objects
    parts = (_extent(part, columns, objects) for part in formula.parts)
    return reduce(and_, parts, objects) if isinstance(formula, And) else reduce(or_, parts, 0)

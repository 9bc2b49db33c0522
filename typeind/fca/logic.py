"""Observational logic: rules between formulas of `and` and `or` (Osswald & Petersen 2002, 2.1)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from typeind.fca.bits import members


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


def _extent(formula: Formula, columns: Sequence[int], objects: int) -> int:
    if isinstance(formula, int):
        return columns[formula] & objects
    parts = (_extent(part, columns, objects) for part in formula.parts)
    return reduce(and_, parts, objects) if isinstance(formula, And) else reduce(or_, parts, 0)

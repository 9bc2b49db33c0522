"""The canonical universe of a theory (Osswald & Petersen 2002, 2.3), found by a SAT solver."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from typeind.errors import LimitError
from typeind.fca.logic import And, Conditional, Formula
from typeind.fca.sets import mask_of, members

MAX_ELEMENTS = 50_000
"""Each element costs a call of the solver. The bound was chosen by judgement."""
_MANY_ELEMENTS, _MOST_CHANGES = 1_000, 200
"""When to look for a quick refusal, and how many changes to try for it; both by judgement."""


def canonical_universe(
    rules: Sequence[Conditional], width: int, limit: int = MAX_ELEMENTS
) -> list[int]:
    """The sets of `width` attributes that break no rule, smallest first.

    >>> canonical_universe([Conditional(0, 1)], 2)
    [0, 2, 3]
    """
    found: list[int] = []
    with _solver(_Clauses(rules, width)) as (solver, switches):
        for switch in switches:
            solver.add_clause([switch])
        while solver.solve():
            if len(found) == limit or (
                len(found) == _MANY_ELEMENTS and _is_surely_larger(rules, width, limit)
            ):
                raise LimitError(f"the theory allows more than {limit:,} combinations")
            literals = solver.get_model()[:width]
            found.append(_element(literals))
            solver.add_clause([-literal for literal in literals])
    return sorted(found, key=lambda element: (element.bit_count(), members(element)))


def _is_surely_larger(rules: Sequence[Conditional], width: int, limit: int) -> bool:
    """Does an element allow so many separate changes, in any combination, that they pass `limit`?

    With k such changes there are 2 ** k elements. These are kept as a column for each attribute.
    """
    with _solver(_Clauses(rules, width)) as (solver, switches):
        solver.solve(switches)
        literals = solver.get_model()
        first, changed, count = _element(literals[:width]), 0, 1
        columns = [first >> attribute & 1 for attribute in range(width)]
        for literal in literals[: width : width // _MOST_CHANGES + 1]:
            solver.set_phases(literals)  # so that the next element differs little
            if not solver.solve([*switches, -literal]):
                continue
            if (change := first ^ _element(solver.get_model()[:width])) & changed:
                continue
            doubled = [column | column << count for column in columns]
            new = ((1 << count) - 1) << count
            for attribute in members(change):
                doubled[attribute] ^= new
            if not any(rule.exceptions(doubled, new) for rule in rules):
                columns, changed, count = doubled, changed | change, 2 * count
                if count > limit:
                    return True
    return False


def _element(literals: Sequence[int]) -> int:
    return mask_of(literal - 1 for literal in literals if literal > 0)


def contradiction(rules: Sequence[Conditional], width: int) -> list[int]:
    """The positions of rules that nothing can meet together, none of them needless."""
    with _solver(_Clauses(rules, width)) as (solver, switches):
        if solver.solve(switches):
            return []
        core = sorted(solver.get_core())
        for switch in core[:]:
            if not solver.solve(others := [other for other in core if other != switch]):
                core = others
        return [switches.index(switch) for switch in core]


class _Clauses:
    """Tseitin's encoding. Attribute `m` is variable `m + 1`, and each rule has a switch."""

    def __init__(self, rules: Sequence[Conditional], width: int) -> None:
        self._last = width + 1
        # The solver reports only on variables up to the highest that it has seen.
        self.clauses = [[self._last]]
        self.switches = []
        for premise, conclusion in rules:
            clause = [-self._literal(premise), self._literal(conclusion)]
            self.switches.append(self._fresh())
            self.clauses.append([-self.switches[-1], *clause])

    def _fresh(self) -> int:
        self._last += 1
        return self._last

    def _literal(self, formula: Formula) -> int:
        if isinstance(formula, int):
            return formula + 1
        # A disjunction is the negated conjunction of its negated parts.
        sign = 1 if isinstance(formula, And) else -1
        parts = [sign * self._literal(part) for part in formula.parts]
        if len(parts) == 1:
            return sign * parts[0]
        whole = self._fresh()
        self.clauses += [[-whole, part] for part in parts]
        self.clauses.append([whole, *(-part for part in parts)])
        return sign * whole


@contextmanager
def _solver(encoded: _Clauses) -> Iterator[tuple[Any, list[int]]]:
    from pysat.solvers import Minisat22

    with Minisat22(bootstrap_with=encoded.clauses) as solver:
        yield solver, encoded.switches

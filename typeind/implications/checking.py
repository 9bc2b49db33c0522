"""The entries that break a given theory."""

from __future__ import annotations

from dataclasses import dataclass

from typeind.errors import Place, Problem
from typeind.formats import Theory
from typeind.implications.observations import Observations


@dataclass(frozen=True)
class Breach:
    """A rule or a system as it is written, and the ids of the entries that break it."""

    rule: str
    place: Place
    entries: tuple[str, ...]


@dataclass(frozen=True)
class TheoryCheck:
    """`rules`, `entries` and `failing` are counts: the last, of entries that break any rule."""

    rules: int
    entries: int
    failing: int
    breaches: tuple[Breach, ...]
    warnings: tuple[Problem, ...]


def check_theory(data: Observations, theory: Theory, earlier: list[Problem]) -> TheoryCheck:
    columns = [data.column(fact, is_choice=fact in theory.choices) for fact in theory.facts]
    warnings = [
        Problem(data.unknown(fact), place, "warning")
        for fact, place, column in zip(theory.facts, theory.places, columns, strict=True)
        if not column and data.attribute(fact) is None
    ]
    breaches, failing = [], 0
    for statement in theory.statements:
        exceptions = 0
        for conditional in statement.conditionals:
            exceptions |= conditional.exceptions(columns, data.everyone)
        if exceptions:
            breaches.append(Breach(statement.text, statement.place, data.entry_ids(exceptions)))
            failing |= exceptions
    counts = len(theory.statements), len(data.ids), data.weigh(failing)
    return TheoryCheck(*counts, tuple(breaches), (*earlier, *warnings))

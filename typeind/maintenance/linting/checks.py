"""Run the checks and rank what they find."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from typeind.maintenance.linting.costly import costly_parents
from typeind.maintenance.linting.findings import Finding
from typeind.maintenance.linting.implied import implied
from typeind.maintenance.linting.repeated import repeated
from typeind.maintenance.linting.spelled_out import spelled_out
from typeind.maintenance.linting.survey import Survey
from typeind.maintenance.linting.twins import duplicate_entries, same_types
from typeind.maintenance.linting.unused import unused_types

CHECKS: dict[str, Callable[[Survey], Iterator[Finding]]] = {
    "duplicate-entry": duplicate_entries,
    "repeated": repeated,
    "spelled-out": spelled_out,
    "same-type": same_types,
    "implied": implied,
    "costly-parent": costly_parents,
    "unused-type": unused_types,
}
"""By code, the most pressing first."""


def run_checks(survey: Survey, codes: Collection[str], files: Collection[str]) -> list[Finding]:
    """The weightiest finding of each code, then the second of each, and so on."""
    found = [own for code, check in CHECKS.items() if code in codes for own in check(survey)]
    found = [own for own in found if own.file in files]
    found.sort(key=lambda own: (-own.weight, own.file, own.line, own.message))
    seen: Counter[str] = Counter()
    ranks = []
    for own in found:
        seen[own.code] += 1
        ranks.append((seen[own.code], list(CHECKS).index(own.code)))
    return [own for _, own in sorted(zip(ranks, found, strict=True), key=lambda pair: pair[0])]

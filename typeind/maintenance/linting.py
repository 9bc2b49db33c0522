"""Find what a grammar says needlessly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import CHECKSUM_FILE, Files, public
from typeind.errors import LimitError, Problem, UsageError
from typeind.maintenance.checks import (
    Finding,
    GrammarIndex,
    costly_parents,
    duplicate_entries,
    implied,
    repeated,
    same_types,
    spelled_out,
    unused_types,
)
from typeind.maintenance.folder import GrammarFolder
from typeind.maintenance.loading import load_leniently, missing_files
from typeind.tdl import GrammarOptions

__all__ = ["Finding", "Lint", "lint"]


@dataclass(frozen=True)
class Lint:
    findings: tuple[Finding, ...]
    """The weightiest of each code, then the second of each, and so on."""
    counts: Mapping[str, int]
    """The number of findings for each code that was checked."""
    warnings: tuple[Problem, ...]


@public(GrammarOptions)
def lint(
    grammar: Files,
    *,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    only: Files = (),
    **options: Unpack[GrammarOptions],
) -> Lint:
    """Check for the `select`ed codes, or all, but those to `ignore`. `only` names files."""
    wanted, unwanted = _codes(select) or CHECKS, _codes(ignore)
    codes = [code for code in CHECKS if code in wanted and code not in unwanted]
    loaded = load_leniently(grammar, options)
    folder = GrammarFolder(loaded, CHECKSUM_FILE)
    files = folder.chosen(only)
    try:
        found = run_checks(GrammarIndex(loaded, folder.words_elsewhere), codes, files)
    except RecursionError:
        raise LimitError("a definition nests too deeply to be checked") from None
    counts = Counter(finding.code for finding in found)
    by_code = immutabledict({code: counts[code] for code in codes})
    return Lint(tuple(found), by_code, tuple(missing_files(loaded)))


def _codes(given: Sequence[str]) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given)
    codes = text.replace(",", " ").split()
    for code in codes:
        if code not in CHECKS:
            raise UsageError(f"there is no code '{code}'; choose from {', '.join(CHECKS)}")
    return codes


CHECKS: dict[str, Callable[[GrammarIndex], Iterator[Finding]]] = {
    "duplicate-entry": duplicate_entries,
    "repeated": repeated,
    "spelled-out": spelled_out,
    "same-type": same_types,
    "implied": implied,
    "costly-parent": costly_parents,
    "unused-type": unused_types,
}
"""By code, the most pressing first."""


def run_checks(
    index: GrammarIndex, codes: Collection[str], files: Collection[str]
) -> list[Finding]:
    """The weightiest finding of each code, then the second of each, and so on."""
    found = [own for code, check in CHECKS.items() if code in codes for own in check(index)]
    found = [own for own in found if own.file in files]
    found.sort(key=lambda own: (-own.weight, own.file, own.line, own.message))
    seen: Counter[str] = Counter()
    ranks = []
    for own in found:
        seen[own.code] += 1
        ranks.append((seen[own.code], list(CHECKS).index(own.code)))
    return [own for _, own in sorted(zip(ranks, found, strict=True), key=lambda pair: pair[0])]

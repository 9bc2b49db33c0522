"""Find what a grammar says needlessly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import NOTHING_LEFT_OUT, Files, LeftOut, check_choice, public, sound_part
from typeind.errors import LimitError, Problem
from typeind.maintenance import checks, open_lists, rule_checks
from typeind.maintenance.doubts import beyond_doubt
from typeind.maintenance.findings import Finding, GrammarIndex
from typeind.maintenance.folder import GrammarFolder
from typeind.tdl import GrammarFromFiles, GrammarLike, GrammarOptions, open_whole, read_again

CHECKS: dict[str, Callable[[GrammarIndex], Iterator[Finding]]] = {
    "self-feeding": rule_checks.self_feeding_rules,
    "open-list": open_lists.open_lists,
    "dead-rule": rule_checks.dead_rules,
    "duplicate-entry": checks.duplicate_entries,
    "repeated": checks.repeated,
    "spelled-out": checks.spelled_out,
    "same-type": checks.same_types,
    "implied": checks.implied,
    "costly-parent": checks.costly_parents,
    "unused-type": checks.unused_types,
}
"""By code, the most pressing first."""


@dataclass(frozen=True)
class Lint:
    findings: tuple[Finding, ...]
    """The weightiest of each code, then the second of each, and so on."""
    counts: Mapping[str, int]
    """The number of findings for each code that was checked."""
    warnings: tuple[Problem, ...]
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""


@public(GrammarOptions)
def lint(
    grammar: GrammarLike,
    *,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    only: Files = (),
    **options: Unpack[GrammarOptions],
) -> Lint:
    """Find what a grammar says needlessly. Nothing is changed.

    Args:
        grammar: Files or a loaded grammar, as for `load_grammar`. One that was loaded without
            its rules is read again with them.
        select: The codes to check, such as `"implied"`; by default, all.
        ignore: Codes not to check.
        only: The files to report on; by default, all.
        **options: `encoding` and `settings`, as for `load_grammar`.

    Raises:
        InputError: If the grammar has errors, unless there is `on_errors`, as for `load_grammar`.
            A missing file of rules is only a warning.
    """
    wanted, unwanted = _codes(select) or CHECKS, _codes(ignore)
    codes = [code for code in CHECKS if code in wanted and code not in unwanted]
    loaded = open_whole(grammar, options, may_lack_rules=True)
    if isinstance(loaded.whole, GrammarFromFiles) and not loaded.whole.is_at_hand:
        loaded = read_again(loaded.whole, may_lack_rules=True)
    loaded = sound_part(loaded, options.get("on_errors"))
    folder = GrammarFolder(loaded)
    index, files = GrammarIndex(loaded, folder.words_elsewhere), folder.chosen(only)
    try:
        found = [own for code in codes for own in CHECKS[code](index) if own.file in files]
    except RecursionError:
        raise LimitError("a definition nests too deeply to be checked") from None
    found = beyond_doubt(found, loaded)
    counts = Counter(finding.code for finding in found)
    by_code = immutabledict({code: counts[code] for code in codes})
    return Lint(_ranked(found), by_code, folder.warnings, left_out=loaded.left_out)


def _codes(given: Sequence[str]) -> list[str]:
    codes = ",".join(given).replace(",", " ").split()
    for code in codes:
        check_choice("code", code, CHECKS)
    return codes


def _ranked(found: Iterable[Finding]) -> tuple[Finding, ...]:
    """The weightiest finding of each code, then the second of each, and so on."""
    by_code: dict[str, list[Finding]] = {code: [] for code in CHECKS}
    for own in sorted(found, key=lambda own: (-own.weight, own.file, own.line, own.message)):
        by_code[own.code].append(own)
    return tuple(own for row in zip_longest(*by_code.values()) for own in row if own)

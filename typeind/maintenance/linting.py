"""Find the likely bugs of a grammar, and what it says needlessly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack, get_args

from immutabledict import immutabledict

from typeind.core import (
    NOTHING_LEFT_OUT,
    Files,
    LeftOut,
    WrittenGrammar,
    check_choice,
    grouped,
    public,
    sound_part,
    tracked,
)
from typeind.errors import LimitError, Problem
from typeind.maintenance import (
    costly_parents,
    open_lists,
    rule_checks,
    same_types,
    slip_checks,
    tidying_checks,
    unused_types,
    word_checks,
)
from typeind.maintenance.doubts import beyond_doubt
from typeind.maintenance.findings import Finding, GrammarIndex, Level
from typeind.tdl import (
    GrammarFolder,
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    dismissed,
    open_whole,
    read_again,
)

CHECKS: dict[str, Callable[[GrammarIndex], Iterator[Finding]]] = {
    "self-feeding": rule_checks.self_feeding_rules,
    "open-list": open_lists.open_lists,
    "odd-feature": slip_checks.odd_features,
    "odd-value": slip_checks.odd_values,
    "odd-spelling": word_checks.odd_spellings,
    "redefined": slip_checks.redefinitions,
    "lone-tag": slip_checks.lone_tags,
    "odd-predicate": word_checks.odd_predicates,
    "duplicate-entry": slip_checks.duplicate_entries,
    "duplicate-rule": slip_checks.duplicate_rules,
    "dead-rule": rule_checks.dead_rules,
    "repeated": tidying_checks.repeated,
    "spelled-out": tidying_checks.spelled_out,
    "implied": tidying_checks.implied,
    "same-type": same_types.same_types,
    "costly-parent": costly_parents.costly_parents,
    "unused-type": unused_types.unused_types,
}
"""By code, the most pressing first."""
_FIRST_OF_A_CODE = 4
"""After so many causes, a code gives way to the others of its level. Chosen by judgement."""


@dataclass(frozen=True)
class Lint:
    findings: tuple[Finding, ...]
    """Likely bugs, then advice, then minor findings. In each level, one of each cause is first."""
    counts: Mapping[str, int]
    """The number of findings for each code that was checked."""
    warnings: tuple[Problem, ...]
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""
    library: tuple[str, ...] = field(default=(), kw_only=True)
    """The Grammar Matrix's own files that were not reported on."""

    @property
    def by_cause(self) -> list[list[Finding]]:
        """The findings, with those of one cause together."""
        return _by_cause(self.findings)


@public(GrammarOptions)
def lint(
    grammar: GrammarLike,
    *,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    only: Files = (),
    library: bool = False,
    **options: Unpack[GrammarOptions],
) -> Lint:
    """Find the likely bugs of a grammar, and what it says needlessly. Nothing is changed.

    Args:
        grammar: Files or a loaded grammar, as for `load_grammar`. One that was loaded without
            its rules is read again with them.
        select: The codes to check, such as `"implied"`; by default, all.
        ignore: Codes not to check.
        only: The files to report on; by default, all but the Grammar Matrix's own.
        library: Report on the Grammar Matrix's own files too.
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
    index = GrammarIndex(loaded, folder.words_elsewhere)
    skipped = () if library or only else tuple(sorted(index.library))
    files = {*folder.chosen(only)}.difference(skipped)
    try:
        checks = tracked(codes, "checks done")
        found = [own for code in checks for own in CHECKS[code](index) if own.file in files]
    except RecursionError:
        raise LimitError("a definition nests too deeply to be checked") from None
    found = _not_dismissed(beyond_doubt(found, loaded), loaded.written)
    counts = Counter(finding.code for finding in found)
    by_code = immutabledict({code: counts[code] for code in codes})
    return Lint(
        _ranked(_bugs_before_tidying(found)),
        by_code,
        folder.warnings,
        left_out=loaded.left_out,
        library=skipped,
    )


def _codes(given: Sequence[str]) -> list[str]:
    codes = ",".join(given).replace(",", " ").split()
    for code in codes:
        check_choice("code", code, CHECKS)
    return codes


def _not_dismissed(found: list[Finding], written: WrittenGrammar) -> list[Finding]:
    by_name = grouped(written.definitions, lambda own: (own.source.name, own.name))

    def is_dismissed(finding: Finding) -> bool:
        # A type and its addenda share a name.
        namesakes = by_name.get((finding.file, finding.name), ())
        above = [own for own in namesakes if own.place.line <= finding.line]
        return bool(above) and dismissed(max(above, key=lambda own: own.start), finding.code)

    return [finding for finding in found if not is_dismissed(finding)]


def _bugs_before_tidying(found: list[Finding]) -> Iterator[Finding]:
    """Advice on a definition that has a bug may well go away with the bug."""
    faulty = {own.name for own in found if own.level == "bug"}
    for own in found:
        names = (own.name, *own.related) if own.code == "same-type" else (own.name,)
        can_wait = own.level == "advice" and not faulty.isdisjoint(names)
        yield replace(own, level="minor") if can_wait else own


def _by_cause(found: Iterable[Finding]) -> list[list[Finding]]:
    return list(grouped(found, lambda own: (own.level, own.code, own.cause or id(own))).values())


def _ranked(found: Iterable[Finding]) -> tuple[Finding, ...]:
    """By level. In each, the first few causes of each code, its other causes, then the repeats."""
    levels, codes = get_args(Level), list(CHECKS)
    causes = _by_cause(
        sorted(found, key=lambda own: (-own.weight, own.file, own.line, own.message))
    )
    causes.sort(key=lambda cause: -cause[0].weight - len(cause).bit_length())
    turns: Counter[tuple[str, str]] = Counter()
    ranked = []
    for cause in causes:
        level, code = kind = cause[0].level, cause[0].code
        turn = turns[kind] // _FIRST_OF_A_CODE
        turns[kind] += 1
        for own in cause:
            ranked.append(
                ((levels.index(level), own is not cause[0], turn, codes.index(code)), own)
            )
    return tuple(own for _, own in sorted(ranked, key=lambda pair: pair[0]))

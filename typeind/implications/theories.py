"""`rules`, and its search for the rules that hold or nearly hold in a lexicon."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import isqrt, prod
from typing import Literal, Unpack, overload

from typeind.core import FileName, as_path, as_paths, public, read_unicode, refuse
from typeind.errors import LimitError, Problem, UsageError
from typeind.fca import (
    BRIEF,
    GLANCE,
    PATIENT,
    Effort,
    Implication,
    members,
    near_rules,
    shortened,
    theory_of,
)
from typeind.formats import InputOptions
from typeind.implications.checking import TheoryCheck, check_theory
from typeind.implications.elimination import Elimination, eliminate
from typeind.implications.evidence import Kind, Rule, with_evidence
from typeind.implications.observations import (
    Observable,
    Observations,
    as_input,
    as_lexicon,
    observe,
)
from typeind.implications.prediction import Prediction, predict_path

_KINDS: tuple[Kind, ...] = ("near", "disjunction", "implication", "exclusion")
_BISECTIONS = 8
"""Enough to come within 5% of the least support that is feasible, for 100,000 entries."""


@dataclass(frozen=True)
class Rules:
    """Rules that nearly hold, then disjunctions, implications and exclusions; each best first."""

    method: str
    entries: int
    rules: tuple[Rule, ...]
    free: tuple[str, ...]
    """The facts that none of the rules names."""
    warnings: tuple[Problem, ...] = ()
    unsearched_below: int | None = None
    """If the search had to be cut: rules whose premise has fewer entries were not searched for."""

    def __repr__(self) -> str:
        cut = f", none with under {self.unsearched_below}" if self.unsearched_below else ""
        return f"<{len(self.rules)} {self.method} rules of {self.entries} entries{cut}>"

    def __str__(self) -> str:
        """The text of a theory file."""
        lines = (*self.caveats, *self.rules, *self.declarations)
        return "".join(f"{line}\n" for line in lines)

    @property
    def caveats(self) -> tuple[str, ...]:
        """Comments for a theory file, on what was not searched for."""
        if not (least := self.unsearched_below):
            return ()
        return (
            f"; Rules of fewer than {least:,} entries were not searched for: it takes too long.",
        )

    @property
    def declarations(self) -> tuple[Rule, ...]:
        """Rules that say nothing, so that a theory file names the `free` facts too."""
        return tuple(Rule((fact,), ((),)) for fact in self.free)


@overload
def rules(  # type: ignore[overload-overlap]
    source: Observable,
    *,
    method: Literal["elimination"],
    held_out: Observable | None = None,
    min_entries: int = 0,
    **options: Unpack[InputOptions],
) -> Elimination: ...


@overload
def rules(
    source: Observable,
    *,
    predict: str,
    held_out: Observable | None = None,
    min_entries: int = 0,
    **options: Unpack[InputOptions],
) -> Prediction: ...


@overload
def rules(
    source: Observable,
    *,
    method: str = "horn",
    complete: bool = False,
    confidence: float = 1.0,
    min_entries: int = 0,
    check: None = None,
    **options: Unpack[InputOptions],
) -> Rules: ...


@overload
def rules(
    source: Observable, *, check: FileName, **options: Unpack[InputOptions]
) -> TheoryCheck: ...


@public(InputOptions)
def rules(
    source: Observable,
    *,
    method: str = "horn",
    complete: bool = False,
    confidence: float = 1.0,
    min_entries: int = 0,
    check: FileName | None = None,
    predict: str | None = None,
    held_out: Observable | None = None,
    **options: Unpack[InputOptions],
) -> Rules | TheoryCheck | Prediction | Elimination:
    """The theory of the input in one class of rules; with `check`, what breaks that theory file.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        method: The class of rules: horn, inheritance, exclusion, inheritance-exclusion, lattice,
            aoc, observational or disjunctive. For a corpus that is read with `format='tokens'`,
            elimination gives an `Elimination`.
        complete: Add the rules that no entry supports.
        confidence: Below 1, add the rules that hold of this share of the entries that meet their
            premise.
        min_entries: The least support of a rule. Without it, a search that would take long is
            cut to the best supported rules, and `unsearched_below` says where.
        check: A theory file. The result is then a `TheoryCheck`.
        predict: A path, whose value is to be told from the other facts and the spelling. The
            result is then a `Prediction`.
        held_out: Entries to test a prediction or an elimination on, which are read as `source` is.
            By default, tenths of `source` are held out.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        LimitError: If the search for the rules that `complete` or `min_entries` asks for is too
            long.
    """
    source = as_input(source)
    if complete and min_entries > 0:
        raise UsageError("`complete` and `min_entries` do not go together")
    warnings: list[Problem] = []
    if predict is not None or method == "elimination":
        others = {"check": check, "complete": complete, "confidence": confidence < 1}
        others["method"] = predict is not None and method != "horn"
        refuse(others, f"does not go with {'`predict`' if predict else 'elimination rules'}")
        lexicon = as_lexicon(source, options, warnings.append)
        if (options.get("format") or "").lower() == "tokens":
            options["min_count"] = 1  # A rule may name a word that is rare in the held-out part.
        test = None if held_out is None else as_lexicon(held_out, options, warnings.append)
        if predict is None:
            return eliminate(lexicon, test, min_entries, warnings)
        return predict_path(lexicon, predict, test, min_entries, warnings)
    if held_out is not None:
        raise UsageError("`held_out` goes with `predict` or `method='elimination'`")
    if check is not None:
        from typeind.formats import read_theory

        if (method, complete, confidence, min_entries) != ("horn", False, 1.0, 0):
            raise UsageError(
                "`check` does not go with `method`, `complete`, `confidence`, `min_entries`"
            )
        theory = read_theory(read_unicode(as_paths(as_path(check))[0]))
        return check_theory(observe(source, options, warnings.append), theory, warnings)
    data = observe(source, options, warnings.append)
    search, least = partial(_search, data, method, confidence), 1
    if complete or min_entries > 0:
        found = search(max(min_entries, 0), PATIENT if min_entries > 1 else BRIEF)
    else:
        found, least = _best_supported(search, len(data.ids))
    ranked = _best_first(data, found, method)
    free = _free_facts(data, ranked)
    unsearched = least if least > 1 else None
    return Rules(method, len(data.ids), tuple(ranked), free, tuple(warnings), unsearched)


def _search(
    data: Observations, method: str, confidence: float, least: int, effort: Effort
) -> list[Implication]:
    found = theory_of(data.context, method, data.weights, least, effort)
    if least:
        found = [rule for rule in found if not _is_obvious(data, rule)]
    near = near_rules(data.context, data.weights, confidence, least, effort)
    for rule in near if confidence < 1 else ():
        if not _is_simple(method) or shortened(data.context, rule.premise).bit_count() <= 1:
            found.append(rule)
    return found


def _best_supported(
    search: Callable[[int, Effort], list[Implication]], entries: int
) -> tuple[list[Implication], int]:
    """All rules with support or, if that takes long, those down to the support that is returned."""
    with suppress(LimitError):
        return search(1, BRIEF), 1
    too_low, least = 1, entries
    found = search(least, BRIEF)
    for _ in range(_BISECTIONS):
        middle = max(isqrt(too_low * least), too_low + 1)
        if middle >= least:
            break
        try:
            found, least = search(middle, GLANCE), middle
        except LimitError:
            too_low = middle
    return found, least


def _is_simple(method: str) -> bool:
    """Are its rules read off single attributes? Then they are as short as they can be."""
    return method.startswith(("inheritance", "exclusion"))


def _best_first(data: Observations, found: list[Implication], method: str) -> list[Rule]:
    context = data.context

    def shown(rule: Implication) -> int:
        extent = context.extent_mask(rule.premise)
        is_near = any(extent & ~context.extent_mask(own) for own in rule.alternatives)
        is_short = _is_simple(method) and not is_near
        return rule.premise if is_short else shortened(context, rule.premise)

    ranked = (_ranked(data, rule, shown(rule)) for rule in found)
    return [rule for _, rule in sorted(ranked, key=lambda pair: pair[0])]


def _free_facts(data: Observations, rules: list[Rule]) -> tuple[str, ...]:
    named = {fact for rule in rules for own in (rule.premise, *rule.alternatives) for fact in own}
    return tuple(fact for fact in data.context.attributes if fact not in named)


def _ranked(data: Observations, found: Implication, premise: int) -> tuple[tuple[float, ...], Rule]:
    rule = with_evidence(data, found, premise)
    evidence: float = rule.support
    if not rule.support and not _is_obvious(data, Implication(premise, ())):
        # A gap is the more telling, the more entries chance alone would have put there.
        columns = data.context.columns
        evidence = prod(data.weigh(columns[m]) / max(len(data.ids), 1) for m in members(premise))
    return (_KINDS.index(rule.kind), -rule.confidence, -evidence, len(rule.premise)), rule


def _is_obvious(data: Observations, rule: Implication) -> bool:
    """Whether the rule only says that a path does not have two values."""
    clashes = (data.same_path[m] & rule.premise for m in members(rule.premise))
    return not rule.alternatives and any(values.bit_count() > 1 for values in clashes)

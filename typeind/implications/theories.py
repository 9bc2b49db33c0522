"""The rules that hold or nearly hold in a lexicon, and the entries that break a given theory."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import or_
from typing import Literal, NamedTuple, Unpack, overload

from typeind.core import FileName, as_path, as_paths, public, read_source
from typeind.errors import Place, Problem, UsageError
from typeind.fca import Implication, members, near_rules, shortened, theory_of
from typeind.formats import InputOptions, Theory, rule_text
from typeind.implications.observations import Observable, Observations, as_input, observe

Kind = Literal["near", "disjunction", "implication", "exclusion"]
_KINDS: tuple[Kind, ...] = ("near", "disjunction", "implication", "exclusion")


class Outlier(NamedTuple):
    """An entry that is an exception to a rule."""

    id: str
    instead: tuple[str, ...]
    """What it has at the paths of the conclusion."""


@dataclass(frozen=True)
class Rule:
    """What has all facts of `premise` has all of one of the `alternatives`; none means false."""

    premise: tuple[str, ...]
    alternatives: tuple[tuple[str, ...], ...]
    implied: tuple[str, ...] = ()
    """What other rules add to the premise. With it, a Horn rule's premise is a pseudo-intent."""
    support: int = 0
    """The number of entries that meet premise and conclusion."""
    examples: tuple[str, ...] = ()
    exceptions: tuple[Outlier, ...] = ()

    def __str__(self) -> str:
        return rule_text(self.premise, self.alternatives)

    def wrapped(self, width: int) -> str:
        """The same in lines of this width, which a theory file may have too."""
        return rule_text(self.premise, self.alternatives, width)

    @property
    def confidence(self) -> float:
        return self.support / (self.support + len(self.exceptions)) if self.exceptions else 1.0

    @property
    def kind(self) -> Kind:
        if self.exceptions:
            return "near"
        if len(self.alternatives) > 1:
            return "disjunction"
        return "implication" if self.alternatives else "exclusion"


@dataclass(frozen=True)
class Rules:
    """Rules that nearly hold, then disjunctions, implications and exclusions; each best first."""

    method: str
    entries: int
    rules: tuple[Rule, ...]
    free: tuple[str, ...]
    """The facts that none of the rules names."""
    warnings: tuple[Problem, ...] = ()

    def __repr__(self) -> str:
        return f"<{len(self.rules)} {self.method} rules of {self.entries} entries>"

    def __str__(self) -> str:
        """The text of a theory file."""
        return "".join(f"{rule}\n" for rule in (*self.rules, *self.declarations))

    @property
    def declarations(self) -> tuple[Rule, ...]:
        """Rules that say nothing, so that a theory file names the `free` facts too."""
        return tuple(Rule((fact,), ((),)) for fact in self.free)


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
    **options: Unpack[InputOptions],
) -> Rules | TheoryCheck:
    """The theory of the input in one class of rules; with `check`, what breaks that theory file.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        method: The class of rules: horn, inheritance, exclusion, inheritance-exclusion, lattice,
            aoc, observational or disjunctive.
        complete: Add the rules that no entry supports.
        confidence: Below 1, add the rules that hold of this share of the entries that meet their
            premise.
        min_entries: The least support of a rule.
        check: A theory file. The result is then a `TheoryCheck`.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        LimitError: If the search for rules is too long.
    """
    source = as_input(source)
    if complete and min_entries > 0:
        raise UsageError("`complete` and `min_entries` do not go together")
    warnings: list[Problem] = []
    if check is not None:
        from typeind.formats import read_theory

        if (method, complete, confidence, min_entries) != ("horn", False, 1.0, 0):
            raise UsageError(
                "`check` does not go with `method`, `complete`, `confidence`, `min_entries`"
            )
        theory = read_theory(read_source(as_paths(as_path(check))[0]))
        return _check_theory(observe(source, options, warnings.append), theory, warnings)
    data = observe(source, options, warnings.append)
    found = _find_rules(
        data, method, complete=complete, min_entries=min_entries, confidence=confidence
    )
    return Rules(method, len(data.ids), tuple(found), _free_facts(data, found), tuple(warnings))


def with_evidence(data: Observations, rule: Implication, premise: int) -> Rule:
    """The rule with its evidence. `premise` is as much of its premise as is to be shown."""
    context = data.context
    extent = context.extent_mask(rule.premise)
    met = extent & reduce(or_, map(context.extent_mask, rule.alternatives), 0)
    exceptions: list[tuple[int, Outlier]] = []
    if extent != met:
        paths = reduce(or_, (data.same_path[m] for m in members(sum(rule.alternatives))), 0)
        for g in members(extent ^ met):
            instead = data.names(context.rows[g] & paths)
            exceptions += [(at, Outlier(data.ids[at], instead)) for at in data.entries[g]]
    return Rule(
        data.names(premise),
        tuple(map(data.names, rule.alternatives)),
        data.names(rule.premise ^ premise),
        data.weigh(met),
        data.examples(met),
        tuple(outlier for _, outlier in sorted(exceptions)),
    )


def _find_rules(
    data: Observations, method: str, *, complete: bool, min_entries: int, confidence: float
) -> list[Rule]:
    context = data.context
    least = max(min_entries, 0 if complete else 1)
    # Exclusions read off single attributes are as short as they can be.
    is_simple = method.startswith(("inheritance", "exclusion"))
    found = theory_of(context, method, data.weights, least)
    if not complete:
        found = [rule for rule in found if not _is_obvious(data, rule)]
    ranked = [
        _ranked(data, rule, rule.premise if is_simple else shortened(context, rule.premise))
        for rule in found
    ]
    for rule in near_rules(context, data.weights, confidence, least) if confidence < 1 else ():
        premise = shortened(context, rule.premise)
        if not is_simple or premise.bit_count() <= 1:
            ranked.append(_ranked(data, rule, premise))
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


def _check_theory(data: Observations, theory: Theory, earlier: list[Problem]) -> TheoryCheck:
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

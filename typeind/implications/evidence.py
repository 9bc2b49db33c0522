"""A rule, with the entries that bear it out and those that break it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Literal, NamedTuple

from typeind.fca import Implication, members
from typeind.formats import rule_text
from typeind.implications.instances import Cue, LabelledInstance
from typeind.implications.observations import Observations

Kind = Literal["near", "disjunction", "implication", "exclusion"]
_EXAMPLES = 3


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


def attested(
    premise: Sequence[Cue | str],
    conclusion: tuple[str, ...],
    met: Sequence[LabelledInstance],
    is_right: Callable[[str], bool],
) -> Rule:
    """A learned rule, with the instances that it applies to. `is_right` tests their values."""
    words = [instance.word for instance in met if is_right(instance.value)]
    distinct = list(dict.fromkeys(words))
    step = max(len(distinct) // _EXAMPLES, 1)
    return Rule(
        tuple(map(str, premise)),
        (conclusion,) if conclusion else (),
        support=len(words),
        examples=tuple(distinct[step // 2 :: step][:_EXAMPLES]),
        exceptions=tuple(Outlier(i.id, (i.value,)) for i in met if not is_right(i.value)),
    )

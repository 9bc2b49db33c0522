"""Rules that tell one path's value from an entry's other facts and its spelling."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from typeind.core import Lexicon, grouped, holder_of, tracked
from typeind.errors import Problem, UsageError, keyword
from typeind.fca import not_found
from typeind.formats import existing_path, without_list_steps
from typeind.implications.decision_lists import ListLearner, deciders
from typeind.implications.evidence import Rule, attested
from typeind.implications.instances import LabelledInstance, Sample, instances_of, splits


@dataclass(frozen=True)
class Prediction:
    """An ordered list of rules: the first that fits an entry decides, and the last fits all."""

    path: str
    entries: int
    """Those that have a value at the path."""
    rules: tuple[Rule, ...]
    """A rule's support and exceptions are among the entries that no earlier rule fits."""
    tested: int
    """How many entries were held out, and told by a list that was learned without them."""
    accuracy: float | None
    """The share of those that were told rightly; None if there are too few entries to test."""
    baseline: float | None
    """The share of those that have the commonest value of all `entries`."""
    warnings: tuple[Problem, ...] = ()

    def __repr__(self) -> str:
        return f"<{len(self.rules)} rules for {self.path} of {self.entries} entries>"

    def __str__(self) -> str:
        return "".join(f"{rule}\n" for rule in self.rules)


def predict_path(
    lexicon: Lexicon,
    path: str,
    held_out: Lexicon | None,
    min_entries: int,
    warnings: Sequence[Problem],
) -> Prediction:
    instances = _instances(lexicon, path, "the input")
    others = None if held_out is None else _instances(held_out, path, "`held_out`")
    sample = Sample(instances)
    decisions = ListLearner(sample, min_entries).learn()
    decided = grouped(zip(deciders(decisions, sample), instances, strict=True), lambda own: own[0])
    rules = tuple(
        attested(premise, (value,), [i for _, i in decided.get(number, ())], value.__eq__)
        for number, (premise, value) in enumerate(decisions)
    )
    tested = right = 0
    values = Counter[str]()
    for known, unknown in tracked(splits(instances, others), "parts tested"):
        own = decisions if others else ListLearner(Sample(known), min_entries).learn()
        test = Sample(unknown)
        told = (own[number].value for number in deciders(own, test))
        right += sum(map(str.__eq__, told, test.values))
        values.update(test.values)
        tested += len(unknown)
    # The commonest value of each part's rest would be just the one that the part is short of.
    counts = Counter(sample.values)
    guessed = values[max(counts, key=lambda value: (counts[value], values[value]))]
    accuracy, baseline = (right / tested, guessed / tested) if tested else (None, None)
    return Prediction(path, len(instances), rules, tested, accuracy, baseline, tuple(warnings))


def _instances(lexicon: Lexicon, path: str, name: str) -> list[LabelledInstance]:
    try:
        target = existing_path(lexicon, path, "predict")
    except UsageError:
        paths = sorted({without_list_steps(p) for shape in lexicon.shapes for p in shape.paths()})
        known = (".".join(lexicon.spelled(own)) for own in paths if own)
        raise UsageError(f"`predict`: {not_found(path, f'path of {name}', known)}") from None
    if lexicon.orthography and holder_of(target) == holder_of(lexicon.orthography):
        raise UsageError(f"{keyword('predict', path)}: this is the spelling itself")
    if not (instances := instances_of(lexicon, target)):
        raise UsageError(f"{keyword('predict', path)}: {name} has no atom or string at this path")
    return instances

"""Score each selection method against hand-written hierarchies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean

from typeind.comparison.classes import score
from typeind.comparison.training import Example, fit
from typeind.core import GLB_LIMIT, Hierarchy, count_glbs
from typeind.errors import LimitError
from typeind.fca import ORDER_METHODS, TYPE_LIMIT, Partition
from typeind.induction import (
    SELECTORS,
    Classes,
    Model,
    Tuning,
    arrange,
    classes_of,
    maxent,
    order_for,
)

BASELINES = ("random-uniform", "random-n-best")
MOST_TYPES = 10_000
"""Larger hierarchies are scored but not written out, so their size is not known."""


@dataclass(frozen=True)
class Measurement:
    """One method on one grammar. What could not be measured is None, and `note` says why."""

    grammar: str
    method: str
    precision: float | None = None
    recall: float | None = None
    f: float | None = None
    types: int | None = None
    glbs: int | None = None
    statements: int | None = None
    trained_on: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Evaluation:
    measurements: tuple[Measurement, ...]

    @property
    def mean_f(self) -> dict[str, float]:
        """For each method that was measured on every grammar."""
        scores: dict[str, list[float | None]] = {}
        for measurement in self.measurements:
            scores.setdefault(measurement.method, []).append(measurement.f)
        return {
            method: fmean(f or 0 for f in own) for method, own in scores.items() if None not in own
        }


def evaluate_methods(
    examples: Sequence[Example], methods: Sequence[str], seed: int, progress: Callable[[str], None]
) -> Evaluation:
    models: dict[Example, Model] = {}
    for group in related_groups(examples) if "maxent" in methods else ():
        if others := [example for example in examples if example not in group]:
            progress(f"Training without {', '.join(example.name for example in group)}")
            models |= dict.fromkeys(group, fit(others))
    measurements = []
    for example in examples:
        for method in methods:
            progress(f"Scoring {method} on {example.name}")
            measurements.append(_measure(example, method, models.get(example), seed))
    return Evaluation(tuple(measurements))


def related_groups(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Grammars that share most of a lexicon would give each other's answers away."""
    related: Partition[Example] = Partition()
    for one, other in combinations(examples, 2):
        # Words alone only show that the language is the same, and features that the framework is.
        words, features = one.words & other.words, one.features & other.features
        fewer_words = min(len(one.words), len(other.words))
        if 2 * len(words) > fewer_words and 2 * len(features) > len(one.features | other.features):
            related.unite([one, other])
    for first in dict.fromkeys(map(related.find, examples)):
        yield [example for example in examples if related.find(example) is first]


def _measure(example: Example, method: str, model: Model | None, seed: int) -> Measurement:
    study, result = example.study, partial(Measurement, example.name, method)
    if method == "maxent" and model is None:
        return result(note="needs an unrelated grammar to train on")
    order = None
    if method in ORDER_METHODS:
        try:
            order = order_for(study.whole_population, method, Tuning())
        except LimitError:
            return result(note=f"over {TYPE_LIMIT:,} concepts")
    classes = (
        classes_of(study.whole_population, order)
        if order
        else _chosen(example, method, model, seed)
    )
    draft = None
    if len(classes.shapes) <= MOST_TYPES:
        draft = study.draft_of_order(order, classes, Tuning()) if order else study.draft(classes)
    shapes = (
        [draft.shapes[t] for t in draft.parents if t in draft.shapes] if draft else classes.shapes
    )
    total = len(study.packed.lexicon.entries)
    found = {mask for mask in map(example.entries_of, shapes) if 1 < mask.bit_count() < total}
    agreement = score(found, example.wanted)
    result = partial(result, agreement.precision, agreement.recall, agreement.f)
    if draft is None:
        return result(note=f"{len(classes.shapes):,} concepts are scored but not written out")
    trained_on = model.trained_on if model and method == "maxent" else ()
    glbs = count_glbs(Hierarchy(draft.parents))
    note = "glbs are counted no further" * (glbs >= GLB_LIMIT)
    return result(len(draft.parents), glbs, draft.count_statements(), trained_on, note)


def _chosen(example: Example, method: str, model: Model | None, seed: int) -> Classes:
    study = example.study
    if method in SELECTORS:
        return study.select(SELECTORS[method](study.population, Tuning(model=model)))
    chance, extents = Random(seed), example.candidates.extents[1:]
    if method == "random-uniform":
        picked = [extent for extent in extents if chance.random() < 0.5]
    else:
        picked = chance.sample(extents, min(len(example.wanted), len(extents)))
    return arrange(study.population, maxent.with_joins(study.population, picked), 2)

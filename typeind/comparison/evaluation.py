"""Score each selection method against hand-written hierarchies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Unpack

from typeind.comparison.classes import score
from typeind.comparison.references import Grammars, ReferenceGrammar, read_references
from typeind.comparison.training import fit
from typeind.core import (
    GLB_LIMIT,
    Hierarchy,
    Progress,
    check_choice,
    count_glbs,
    ignore_progress,
    public,
)
from typeind.errors import LimitError
from typeind.fca import ORDER_METHODS, TYPE_LIMIT, Partition
from typeind.induction import (
    METHODS,
    SELECTORS,
    ClassHierarchy,
    Model,
    SelectionOptions,
    arrange,
    classes_of,
    maxent,
    order_for,
)
from typeind.tdl import GrammarOptions

BASELINES = ("random-uniform", "random-n-best")
_MOST_FOLDS = 5
"""With more unrelated grammars than this, several are left out of each training at once."""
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
    flat_f: float | None = None
    """The other figures are for the grammar with its value types; this, for its flat lexicon."""


@dataclass(frozen=True)
class Evaluation:
    measurements: tuple[Measurement, ...]

    @property
    def mean_f(self) -> dict[str, float]:
        """The typed F, for each method that was measured on every grammar."""
        return self._mean("f")

    @property
    def mean_flat_f(self) -> dict[str, float]:
        return self._mean("flat_f")

    def _mean(self, measure: str) -> dict[str, float]:
        scores: dict[str, list[float | None]] = {}
        for measurement in self.measurements:
            scores.setdefault(measurement.method, []).append(getattr(measurement, measure))
        return {
            method: fmean(f or 0 for f in own) for method, own in scores.items() if None not in own
        }


def evaluate_methods(
    references: Sequence[ReferenceGrammar], methods: Sequence[str], seed: int, progress: Progress
) -> Evaluation:
    models: dict[ReferenceGrammar, Model] = {}
    groups = list(related_groups(references)) if "maxent" in methods else []
    for fold in range(min(len(groups), _MOST_FOLDS)):
        group = [reference for own in groups[fold::_MOST_FOLDS] for reference in own]
        if others := [reference for reference in references if reference not in group]:
            progress(f"Training without {', '.join(reference.name for reference in group)}")
            models |= dict.fromkeys(group, fit(others))
    measurements = []
    for reference in references:
        for method in methods:
            progress(f"Scoring {method} on {reference.name}")
            typed, flat = (
                _measure(own, method, models.get(reference), seed)
                for own in (reference, reference.flat)
            )
            measurements.append(replace(typed, flat_f=flat.f))
    return Evaluation(tuple(measurements))


def related_groups(references: Sequence[ReferenceGrammar]) -> Iterator[list[ReferenceGrammar]]:
    """Grammars that share most of a lexicon would give each other's answers away."""
    related: Partition[ReferenceGrammar] = Partition()
    for one, other in combinations(references, 2):
        # Words alone only show that the language is the same, and features that the framework is.
        words, features = one.words & other.words, one.features & other.features
        fewer_words = min(len(one.words), len(other.words))
        if 2 * len(words) > fewer_words and 2 * len(features) > len(one.features | other.features):
            related.unite([one, other])
    for first in dict.fromkeys(map(related.find, references)):
        yield [reference for reference in references if related.find(reference) is first]


def _measure(
    reference: ReferenceGrammar, method: str, model: Model | None, seed: int
) -> Measurement:
    inducer, result = reference.inducer, partial(Measurement, reference.name, method)
    if method == "maxent" and model is None:
        return result(note="needs an unrelated grammar to train on")
    order = None
    if method in ORDER_METHODS:
        try:
            order = order_for(inducer.full_context, method, SelectionOptions())
        except LimitError:
            return result(note=f"over {TYPE_LIMIT:,} concepts")
    classes = (
        classes_of(inducer.full_context, order)
        if order
        else _chosen(reference, method, model, seed)
    )
    draft = None
    if len(classes.shapes) <= MOST_TYPES:
        draft = (
            inducer.draft_of_order(order, classes, SelectionOptions())
            if order
            else inducer.draft(classes)
        )
    shapes = (
        [draft.shapes[t] for t in draft.parents if t in draft.shapes] if draft else classes.shapes
    )
    total = len(inducer.packed.lexicon.entries)
    found = {mask for mask in map(reference.entries_of, shapes) if 1 < mask.bit_count() < total}
    agreement = score(found, reference.wanted)
    result = partial(result, agreement.precision, agreement.recall, agreement.f)
    if draft is None:
        return result(note=f"{len(classes.shapes):,} concepts are scored but not written out")
    trained_on = model.trained_on if model and method == "maxent" else ()
    glbs = count_glbs(Hierarchy(draft.parents))
    note = "glbs are counted no further" * (glbs >= GLB_LIMIT)
    return result(len(draft.parents), glbs, draft.count_statements(), trained_on, note)


def _chosen(
    reference: ReferenceGrammar, method: str, model: Model | None, seed: int
) -> ClassHierarchy:
    inducer = reference.inducer
    if method in SELECTORS:
        return inducer.select(method, SelectionOptions(model=model))
    chance, extents = Random(seed), reference.candidates.extents[1:]
    if method == "random-uniform":
        picked = [extent for extent in extents if chance.random() < 0.5]
    else:
        picked = chance.sample(extents, min(len(reference.wanted), len(extents)))
    return arrange(inducer.context, maxent.with_joins(inducer.context, picked), 2)


@public(GrammarOptions)
def evaluate(
    grammars: Grammars,
    *,
    methods: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Evaluation:
    """Compare what each method induces from each grammar's lexicon with the grammar's own classes.

    For each grammar, `maxent` is trained on those of the others that do not share its lexicon.

    Args:
        grammars: Hand-written grammars, each loaded or named by one file or folder.
        methods: The methods to score; by default all, and two random baselines.
        seed: For those baselines.
        progress: Is called with the name of each step as it begins.
        **options: How to read the grammars, as for `load_grammar`.
    """
    known = (*METHODS, *BASELINES)
    for method in methods:
        check_choice("method", method, known)
    references = read_references(grammars, options, progress)
    return evaluate_methods(
        references, methods or [method for method in known if method != "auto"], seed, progress
    )

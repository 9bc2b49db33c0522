"""Fit a pruning model to hand-written hierarchies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log
from typing import Any

from typeind.comparison.classes import classes
from typeind.core import Grammar, word_of
from typeind.errors import InputError, UsageError
from typeind.fca import mask_of
from typeind.induction import Candidates, Evidence, Model, Study, Tree, gather

_LEARNING_RATE = 0.06
_BOOSTING = {
    "n_estimators": 200,
    "learning_rate": _LEARNING_RATE,
    "max_depth": 4,
    "min_samples_leaf": 20,
    "max_features": 0.15,
    "random_state": 0,
}
_SIZE_DISCOUNT = 0.4
"""A grammar's weight grows more slowly than its number of candidates, so no one grammar rules."""


class Example:
    """A grammar's lexicon with its lexical types forgotten, and the classes that they made."""

    def __init__(self, name: str, grammar: Grammar) -> None:
        self.name = name
        self.study = Study(grammar.lexicon, grammar)
        self.wanted = classes(grammar, {id_: n for n, id_ in enumerate(grammar.written.entries)})
        """Masks over the entries."""
        self._entries = [mask_of(entries) for entries in self.study.packed.entries]

    @cached_property
    def words(self) -> set[str]:
        packed = self.study.packed
        return {word_of(entry, packed.orth).lower() for entry in packed.lexicon.entries}

    @cached_property
    def features(self) -> set[str]:
        return set(self.study.packed.feature_order)

    def entries_of(self, shapes: Iterable[int]) -> int:
        return sum(map(self._entries.__getitem__, shapes))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.study.population)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return gather(self.candidates)

    @cached_property
    def verdicts(self) -> list[bool]:
        """For each candidate, whether the grammar's authors wrote it."""
        rows = [self.entries_of(shapes) for shapes in self.study.population.shapes]
        written = {
            mask_of(r for r, own in enumerate(rows) if own & mask): mask for mask in self.wanted
        }
        exact = {
            e for e, mask in written.items() if self.study.population.weight(e) == mask.bit_count()
        }
        return [extent in exact for extent in self.candidates.extents[1:]]


def fit(examples: Sequence[Example]) -> Model:
    try:
        from sklearn.ensemble import GradientBoostingClassifier
    except ImportError:
        raise UsageError(
            "training needs scikit-learn: install typeind with its extra 'train'"
        ) from None
    verdicts = [verdict for example in examples for verdict in example.verdicts]
    if len(set(verdicts)) < 2:
        names = ", ".join(example.name for example in examples)
        raise InputError(f"there are too few lexical classes in {names} to learn from")
    evidence = [known for example in examples for known in example.evidence]
    weights = [len(e.verdicts) ** -_SIZE_DISCOUNT for e in examples for _ in e.verdicts]
    booster = GradientBoostingClassifier(**_BOOSTING)
    booster.fit([list(known.values()) for known in evidence], verdicts, sample_weight=weights)
    kept = sum(weight for weight, verdict in zip(weights, verdicts, strict=True) if verdict)
    return Model(
        tuple(evidence[0]),
        round(log(kept / (sum(weights) - kept)), 6),
        tuple(_plain(estimator.tree_, 0) for (estimator,) in booster.estimators_),
        tuple(example.name for example in examples),
    )


def _plain(tree: Any, node: int) -> Tree:
    low, high = tree.children_left[node], tree.children_right[node]
    if low < 0:
        return round(float(tree.value[node].item()) * _LEARNING_RATE, 6)
    threshold = float(f"{tree.threshold[node]:.7g}")
    return int(tree.feature[node]), threshold, _plain(tree, low), _plain(tree, high)

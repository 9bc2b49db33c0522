"""Fit a pruning model to hand-written hierarchies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from typing import Any, Unpack

from typeind.comparison.familiar import familiar_types
from typeind.comparison.references import Grammars, ReferenceGrammar, read_references
from typeind.core import FileName, Progress, as_path, ignore_progress, public, write_file
from typeind.errors import InputError, UsageError
from typeind.induction import Model, Tree
from typeind.tdl import GrammarOptions

# Chosen by cross-validation on the training grammars; docs/figures.md has the method.
_LEARNING_RATE = 0.05
_BOOSTING = {
    "n_estimators": 300,
    "learning_rate": _LEARNING_RATE,
    "max_depth": 6,
    "min_samples_leaf": 20,
    "max_features": "sqrt",
    "random_state": 0,
}
_COMMON = 0.2
"""Evidence about a feature is used if this share of the lexicons have it."""
_SIZE_DISCOUNT = 0.5
"""A grammar's weight grows more slowly than its number of candidates, so no one grammar rules."""


def fit(grammars: Sequence[ReferenceGrammar]) -> Model:
    """Learn from each grammar twice: with its value types, and flat."""
    try:
        from sklearn.ensemble import GradientBoostingClassifier
        from sklearn.feature_extraction import DictVectorizer
    except ImportError:
        raise UsageError(
            "training needs scikit-learn: install typeind with its extra 'train'"
        ) from None
    references = [reference for own in grammars for reference in (own, own.flat)]
    verdicts = [verdict for reference in references for verdict in reference.verdicts]
    names = tuple(grammar.name for grammar in grammars)
    if len(set(verdicts)) < 2:
        raise InputError(f"there are too few lexical classes in {', '.join(names)} to learn from")
    users = Counter(name for own in references for name in set().union(*own.evidence))
    common = [name for name, count in users.items() if count >= _COMMON * len(references)]
    vectorizer = DictVectorizer().fit([dict.fromkeys(common, 1)])
    table = vectorizer.transform(known for own in references for known in own.evidence)
    weights = [len(r.verdicts) ** -_SIZE_DISCOUNT for r in references for _ in r.verdicts]
    booster = GradientBoostingClassifier(**_BOOSTING).fit(
        table.astype("float32").toarray(), verdicts, sample_weight=weights
    )
    trees = [estimator.tree_ for (estimator,) in booster.estimators_]
    used = sorted({int(column) for tree in trees for column in tree.feature if column >= 0})
    numbers = {column: number for number, column in enumerate(used)}
    kept = sum(weight for weight, verdict in zip(weights, verdicts, strict=True) if verdict)
    return Model(
        tuple(vectorizer.feature_names_[column] for column in used),
        round(log(kept / (sum(weights) - kept)), 6),
        tuple(_plain(tree, 0, numbers) for tree in trees),
        names,
        tuple(familiar_types(references)),
    )


def _plain(tree: Any, node: int, numbers: Mapping[int, int]) -> Tree:
    low, high = tree.children_left[node], tree.children_right[node]
    if low < 0:
        return round(float(tree.value[node].item()) * _LEARNING_RATE, 4)
    feature, threshold = numbers[tree.feature[node]], float(f"{tree.threshold[node]:.7g}")
    return feature, threshold, _plain(tree, low, numbers), _plain(tree, high, numbers)


@public(GrammarOptions)
def train(
    grammars: Grammars,
    output: FileName | None = None,
    *,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Model:
    """Learn which classes linguists write, for `induce(model=...)`. Needs scikit-learn.

    Args:
        grammars: Hand-written grammars, each loaded or named by one file or folder.
        output: The JSON file to write.
        force: Replace that file if it has other content.
        progress: Is called with the name of each step as it begins.
        **options: How to read the grammars, as for `load_grammar`.
    """
    output = None if output is None else as_path(output)
    references = read_references(grammars, options, progress)
    progress("Training")
    model = fit(references)
    if output is not None:
        inputs = [file for reference in references for file in reference.grammar.written.files]
        write_file(output, model.to_json(), inputs=inputs, force=force)
    return model

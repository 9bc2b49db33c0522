"""Fit a pruning model to hand-written hierarchies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log
from pathlib import Path
from typing import Any, Unpack

from typeind.comparison.classes import classes
from typeind.core import FileName, Grammar, Progress, ignore_progress, public, write_file
from typeind.errors import InputError, UsageError
from typeind.fca import mask_of
from typeind.induction import Candidates, Evidence, Inducer, Model, Tree, gather
from typeind.tdl import GrammarOptions, load_grammar

Grammars = FileName | Grammar | list[FileName | Grammar] | tuple[FileName | Grammar, ...]

# Chosen while looking at the held-out scores of the six grammars in docs/figures.md.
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


class ReferenceGrammar:
    """A grammar's lexicon with its lexical types forgotten, and the classes that they made."""

    def __init__(self, name: str, grammar: Grammar) -> None:
        self.name, self.grammar = name, grammar
        self.inducer = Inducer(grammar.lexicon)
        self.wanted = classes(grammar, {id_: n for n, id_ in enumerate(grammar.written.entries)})
        """Masks over the entries."""
        self._entries = [mask_of(entries) for entries in self.inducer.packed.entries]

    @cached_property
    def words(self) -> set[str]:
        packed = self.inducer.packed
        return {packed.lexicon.word(entry).lower() for entry in packed.lexicon}

    @cached_property
    def features(self) -> set[str]:
        return set(self.inducer.packed.feature_order)

    def entries_of(self, shapes: Iterable[int]) -> int:
        return sum(map(self._entries.__getitem__, shapes))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.inducer.context)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return gather(self.candidates)

    @cached_property
    def verdicts(self) -> list[bool]:
        """For each candidate, whether the grammar's authors wrote it."""
        rows = [self.entries_of(shapes) for shapes in self.inducer.context.shapes]
        written = {
            mask_of(r for r, own in enumerate(rows) if own & mask): mask for mask in self.wanted
        }
        exact = {
            e for e, mask in written.items() if self.inducer.context.weight(e) == mask.bit_count()
        }
        return [extent in exact for extent in self.candidates.extents[1:]]


def fit(references: Sequence[ReferenceGrammar]) -> Model:
    try:
        from sklearn.ensemble import GradientBoostingClassifier
    except ImportError:
        raise UsageError(
            "training needs scikit-learn: install typeind with its extra 'train'"
        ) from None
    verdicts = [verdict for reference in references for verdict in reference.verdicts]
    if len(set(verdicts)) < 2:
        names = ", ".join(reference.name for reference in references)
        raise InputError(f"there are too few lexical classes in {names} to learn from")
    evidence = [known for reference in references for known in reference.evidence]
    weights = [len(e.verdicts) ** -_SIZE_DISCOUNT for e in references for _ in e.verdicts]
    booster = GradientBoostingClassifier(**_BOOSTING)
    booster.fit([list(known.values()) for known in evidence], verdicts, sample_weight=weights)
    kept = sum(weight for weight, verdict in zip(weights, verdicts, strict=True) if verdict)
    return Model(
        tuple(evidence[0]),
        round(log(kept / (sum(weights) - kept)), 6),
        tuple(_plain(estimator.tree_, 0) for (estimator,) in booster.estimators_),
        tuple(reference.name for reference in references),
    )


def _plain(tree: Any, node: int) -> Tree:
    low, high = tree.children_left[node], tree.children_right[node]
    if low < 0:
        return round(float(tree.value[node].item()) * _LEARNING_RATE, 6)
    threshold = float(f"{tree.threshold[node]:.7g}")
    return int(tree.feature[node]), threshold, _plain(tree, low), _plain(tree, high)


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
        force: Replace that file even if you have edited it.
        progress: Is called with the name of each step as it begins.
        **options: How to read the grammars, as for `load_grammar`.
    """
    references = read_references(grammars, options, progress)
    progress("Training")
    model = fit(references)
    if output is not None:
        inputs = [file for reference in references for file in reference.grammar.written.files]
        write_file(output, model.to_json(), inputs=inputs, force=force)
    return model


def read_references(
    grammars: Grammars, options: GrammarOptions, progress: Progress
) -> list[ReferenceGrammar]:
    references: list[ReferenceGrammar] = []
    sources = grammars if isinstance(grammars, list | tuple) else [grammars]
    for source in sources:
        progress(f"Reading {source}")
        grammar = load_grammar(source, with_rules=False, **options)
        name = _name(grammar.written.files[0]) if grammar.written.files else "grammar"
        earlier = sum(reference.name.partition(" (")[0] == name for reference in references)
        references.append(ReferenceGrammar(f"{name} ({earlier + 1})" if earlier else name, grammar))
    if not references:
        raise UsageError("name at least one grammar")
    return references


def _name(first_file: Path) -> str:
    """A grammar goes by its folder."""
    folder = first_file.resolve().parent
    return (folder.parent if folder.name in ("lkb", "ace") else folder).name

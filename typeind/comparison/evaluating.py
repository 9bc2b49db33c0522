"""Score the selection methods."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

from typeind.comparison.evaluation import BASELINES, Evaluation, evaluate_methods
from typeind.comparison.fitting import Grammars, read_examples
from typeind.core import Progress, ignore_progress, public
from typeind.errors import UsageError
from typeind.induction import METHODS
from typeind.tdl import GrammarOptions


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
    """
    known = (*METHODS, *BASELINES)
    for method in methods:
        if method not in known:
            raise UsageError(f"there is no method '{method}'; choose from {', '.join(known)}")
    examples = read_examples(grammars, options, progress)
    return evaluate_methods(
        examples, methods or [method for method in known if method != "auto"], seed, progress
    )

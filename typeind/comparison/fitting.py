"""Fit the pruning model."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from typeind.comparison.training import Example, fit
from typeind.core import FileName, Grammar, Progress, ignore_progress, public, write_file
from typeind.errors import UsageError
from typeind.induction import Model
from typeind.tdl import GrammarOptions, load_grammar

Grammars = FileName | Grammar | Sequence[FileName | Grammar]


@public(GrammarOptions)
def train(
    grammars: Grammars,
    output: FileName | None = None,
    *,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Model:
    """Learn from each of the grammars which classes linguists write. Needs scikit-learn."""
    examples = read_examples(grammars, options, progress)
    progress("Training")
    model = fit(examples)
    if output is not None:
        inputs = [file for e in examples if e.study.given for file in e.study.given.written.files]
        write_file(Path(output), model.to_json(), inputs=inputs, force=force)
    return model


def read_examples(grammars: Grammars, options: GrammarOptions, progress: Progress) -> list[Example]:
    examples: list[Example] = []
    for grammar in [grammars] if isinstance(grammars, str | PathLike | Grammar) else grammars:
        if not isinstance(grammar, Grammar):
            progress(f"Reading {grammar}")
            grammar = load_grammar(grammar, with_rules=False, **options)
        name = _name(grammar.written.files[0]) if grammar.written.files else "grammar"
        earlier = sum(example.name.partition(" (")[0] == name for example in examples)
        examples.append(Example(f"{name} ({earlier + 1})" if earlier else name, grammar))
    if not examples:
        raise UsageError("name at least one grammar")
    return examples


def _name(first_file: Path) -> str:
    """A grammar goes by its folder."""
    folder = first_file.resolve().parent
    return (folder.parent if folder.name in ("lkb", "ace") else folder).name

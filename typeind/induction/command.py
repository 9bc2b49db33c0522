"""The main job."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import FileName, Progress, ignore_progress, public, read_source, write_folder
from typeind.errors import UsageError, nesting_limit
from typeind.formats import Input, InputOptions, existing_path, read
from typeind.induction.exporting import EXPORTS
from typeind.induction.pipeline import induce_grammar
from typeind.induction.result import Induction
from typeind.induction.selection.model import Model, read_model
from typeind.induction.selection.requests import read_wishes
from typeind.induction.selection.tuning import Tuning


@public(InputOptions)
def induce(
    source: Input,
    output: FileName | None = None,
    *,
    method: str | None = None,
    detail: int = 0,
    names: FileName | None = None,
    model: FileName | Model | None = None,
    min_entries: int = 0,
    max_types: int | None = None,
    order: Sequence[str] = (),
    defaults: bool = False,
    docstrings: bool = False,
    export: Sequence[str] = (),
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Induction:
    """Induce a type hierarchy from a lexicon or a grammar, and write it to the folder `output`.

    The default `method` is `compact` for a flat lexicon and `maxent` for a grammar. `detail` runs
    from -5, coarse, to 5, fine. `names` is a names file, and `model` comes from `train`.
    `defaults` lets subtypes override values, and `export` names further notations to write.
    `progress` is called with the name of each step as it begins.

    The result has been read back, expanded and compared with the input.
    """
    export = [export] if isinstance(export, str) else export
    for notation in set(export) - EXPORTS.keys():
        raise UsageError(f"cannot export '{notation}'; choose from {', '.join(EXPORTS)}")
    writers = [EXPORTS[notation] for notation in export]
    progress("Reading")
    also_read = [Path(file) for file in (names, model) if file and not isinstance(file, Model)]
    wishes = read_wishes(read_source(Path(names))) if names else None
    if model is not None and not isinstance(model, Model):
        model = read_model(read_source(Path(model)))
    given = read(source, options)
    names_in_order = ",".join([order] if isinstance(order, str) else order).split(",")
    paths = tuple(
        existing_path(given.lexicon, name.strip(), "order") for name in names_in_order if name
    )
    tuning = Tuning(detail, model, defaults, min_entries, max_types, paths)
    with nesting_limit():
        induction = induce_grammar(
            given.lexicon, given.grammar, method, tuning, wishes, progress, docstrings
        )
    exported = {file: write(induction) for file, write in writers}
    induction = replace(induction, files=immutabledict({**induction.files, **exported}))
    if output is not None:
        write_folder(Path(output), induction.files, inputs=[*given.files, *also_read], force=force)
    return induction

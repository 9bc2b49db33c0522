"""The main job."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from typeind.api.inputs import FileName, Input, InputOptions, paused_collector, read
from typeind.api.output import write_folder
from typeind.induction.pipeline import Progress, induce_grammar
from typeind.induction.result import Induction


@paused_collector()
def induce(
    source: Input,
    output: FileName | None = None,
    *,
    method: str = "compact",
    force: bool = False,
    progress: Progress = lambda step: None,
    **options: Unpack[InputOptions],
) -> Induction:
    """Induce a type hierarchy from a lexicon or a grammar, and write it to the folder `output`.

    The result has been read back, expanded and compared with the input. `progress` is called with
    the name of each step as it begins.
    """
    progress("Reading")
    given = read(source, options)
    induction = induce_grammar(given.lexicon, method, given.grammar, progress)
    if output is not None:
        write_folder(Path(output), induction.files, inputs=given.files, force=force)
    return induction

"""Induce lexical types for new words below the types of an existing grammar."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import (
    FileName,
    Files,
    Grammar,
    Lexicon,
    Progress,
    ignore_progress,
    public,
    read_source,
    write_folder,
)
from typeind.errors import InputError, Problem, Source
from typeind.extension.adding import (
    encoded,
    first_place,
    lexicon_encoding,
    read_words,
    target_grammar,
)
from typeind.extension.onto.drafting import draft_mapping
from typeind.extension.onto.extending import extend
from typeind.extension.onto.mapping import read_mapping
from typeind.extension.onto.results import Extension
from typeind.extension.onto.sheet import Sheet
from typeind.extension.placement.precedents import Precedents
from typeind.formats import InputOptions

__all__ = ["Extension", "induce_onto"]

MAPPING_FILE = "mapping.toml"


@public(InputOptions)
def induce_onto(
    source: Files | Lexicon,
    grammar: Files | Grammar,
    output: FileName | None = None,
    *,
    mapping: FileName | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Extension:
    """Write `new-types.tdl` and `new-lexicon.tdl`, which extend `grammar`, to the folder `output`.

    `mapping` is a file that says what the columns mean. Without it, one is drafted, used, and
    written as `mapping.toml`; if the draft does not work, it alone is written, to be put right.
    """
    progress("Reading")
    given = read_words(source, options)
    target = target_grammar(grammar, options, with_rules=True)
    precedents = Precedents(target)
    sheet = Sheet(given.lexicon, precedents)
    inputs = [*given.files, *target.written.files, *([Path(mapping)] if mapping else [])]

    def write(files: Mapping[str, str | bytes]) -> None:
        if output is not None:
            write_folder(Path(output), files, inputs=inputs, force=force)

    if mapping:
        text, draft = read_source(Path(mapping)), {}
    else:
        text = Source(str(Path(output or "", MAPPING_FILE)), draft_mapping(sheet, precedents))
        draft = {MAPPING_FILE: text.text}
    encoding, locate = lexicon_encoding(target, options), partial(first_place, given.files, options)
    try:
        columns = read_mapping(text, sheet, target)
        result = extend(sheet, columns, precedents, locate, encoding, progress)
    except InputError as error:
        if not draft or output is None:
            raise
        write(draft)
        advice = f"only the draft {text.name} was written; edit it, and give it with `mapping`"
        raise InputError([*error.problems, Problem(advice, severity="note")]) from None
    write({name: encoded(tdl, encoding) for name, tdl in result.files.items()} | draft)
    return replace(result, files=immutabledict({**result.files, **draft}))

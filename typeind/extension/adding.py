"""Write entries for new words under the types of an existing grammar."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from typeind.core import (
    FileName,
    Progress,
    as_path,
    ignore_progress,
    public,
    write_file,
    write_folder,
)
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.intake import take_in
from typeind.extension.results import Addition
from typeind.formats import Input, InputOptions
from typeind.tdl import GrammarLike


@public(InputOptions)
def add(
    words: Input,
    to: GrammarLike,
    output: FileName | None = None,
    *,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Addition:
    """Write an entry for each new word under the best lexical type of a grammar.

    The entries have been read back and expanded with the grammar, which is left as it is. Words
    that it has already, or that no type fits, are listed in the result. For a grammar that
    `induce` wrote, the values, features and leaf types that the words need are declared.

    Args:
        words: Any flat lexicon that `read_lexicon` takes; or rows such as `glorp, like: sleep`,
            as texts or in a file.
        to: The grammar: its files, a `Grammar`, an `Induction`, or a grammar's whole lexicon.
        output: The TDL file to write, if any. Declarations go beside it: those for `new.tdl` in
            `new-types.tdl`.
        force: Replace `output` even if it is the user's own work.
        progress: Is called with the name of each step.
        **options: How the words are read, as for `read_lexicon`. `settings` is for the grammar,
            and so is `encoding`, which then applies to the words only if they are not Unicode.

    Raises:
        InputError: If a column is no path of a hand-written grammar, or `like` names no entry.
        OutputError: If `output` cannot be written, or may not be replaced.
    """
    progress("Reading")
    path = None if output is None else as_path(output)
    given = WordsAndGrammar(words, to, options, with_rules=False)
    result = take_in(given, progress, declares=given.is_induced)
    if path is not None and result.types_tdl:
        texts = {types_file_for(path).name: result.types_tdl, path.name: result.tdl}
        files = {name: given.encode(text) for name, text in texts.items()}
        write_folder(path.parent, files, inputs=given.files, force=force)
    elif path is not None:
        write_file(path, given.encode(result.tdl), inputs=given.files, force=force)
    return result


def types_file_for(output: Path) -> Path:
    """Where `add` puts its declarations, which cannot stand in a lexicon file."""
    return output.with_name(f"{output.stem}-types.tdl")

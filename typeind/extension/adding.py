"""Write entries for new words under the types of an existing grammar."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from typeind.core import (
    FileName,
    Progress,
    as_path,
    ignore_progress,
    is_sealed,
    public,
    sealed,
    write_file,
    write_together,
)
from typeind.errors import UsageError
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.intake import learn_unknown_words, take_in
from typeind.extension.lexemes.adding import add_lexemes
from typeind.extension.results import Addition
from typeind.formats import Input, InputOptions
from typeind.parsing import Sentences
from typeind.tdl import GrammarLike


@public(InputOptions)
def add(
    words: Input | None,
    to: GrammarLike,
    output: FileName | None = None,
    *,
    sentences: Sentences | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Addition:
    """Write an entry for each new word under the best lexical type of a grammar.

    The entries have been read back and expanded with the grammar, which is left as it is. Words
    that it has already, or that no type fits, are listed in the result. For a grammar that
    `induce` wrote, the values, features and leaf types that the words need are declared. If it
    has rules of inflection, each word gets the stem and class that make its known forms.

    Args:
        words: Any flat lexicon that `read_lexicon` takes; or rows such as `glorp, like: sleep`,
            as texts or in a file. With None, they are the unknown words of the `sentences`.
        to: The grammar: its files, a `Grammar`, an `Induction`, or a grammar's whole lexicon.
        output: The TDL file to write, if any. Declarations go beside it: those for `new.tdl` in
            `new-types.tdl`, and lines for `irregs.tab` in `new-irregs.tab`.
        sentences: A file or a list of sentences, with `*` before the ungrammatical. They decide
            between the types that a word may have, and the result says which parse differently.
        force: Replace `output` if it has other content, such as an earlier batch of words.
        progress: Is called with the name of each step.
        **options: How the words are read, as for `read_lexicon`. `settings` is for the grammar,
            and so is `encoding`, which then applies to the words only if they are not Unicode.

    Raises:
        InputError: If a column is no path of a hand-written grammar, or `like` names no entry.
        OutputError: If `output` cannot be written, or may not be replaced.
    """
    progress("Reading")
    path = None if output is None else as_path(output)
    if words is None and sentences is None:
        raise UsageError("there is nothing to add; give words, or `sentences` to learn them from")
    given = WordsAndGrammar(words, to, options, sentences, with_rules=False)
    if words is None and given.inflects:
        raise UsageError("this grammar was induced from paradigms, so give lemmas and their forms")
    if words is None:
        result = learn_unknown_words(given, progress)
    elif given.inflects:
        result = add_lexemes(given, progress)
    else:
        result = take_in(given, progress, declares=given.is_induced)
    result = replace(result, left_out=given.target.grammar.left_out)
    if path is not None:
        if result.types_tdl:
            # By the seal, a later run that needs no declarations knows that these may go.
            result = replace(result, types_tdl=sealed(result.types_tdl.encode(), "tdl").decode())
        _write(result, path, given, force)
    return result


def types_file_for(output: Path) -> Path:
    """Where `add` puts its declarations, which cannot stand in a lexicon file."""
    return output.parent / f"{output.stem}-types.tdl"


def supplement_for(output: Path, name: str) -> Path:
    """Where `add` puts the lines for one of the grammar's files, such as `irregs.tab`."""
    return output.parent / f"{output.stem}-{name}"


def _write(result: Addition, path: Path, given: WordsAndGrammar, force: bool) -> None:
    types = types_file_for(path)
    texts = {types.name: result.types_tdl, path.name: result.tdl}
    texts |= {supplement_for(path, name).name: text for name, text in result.supplements.items()}
    files = {name: given.encode(text) for name, text in texts.items() if name == path.name or text}
    obsolete = [types.name] if _is_unedited(types, given.encoding) else []
    if len(files) == 1 and os.path.islink(path):  # noqa: PTH114 (Path.is_symlink can raise)
        write_file(path, files[path.name], inputs=given.files, force=force)
        return
    objection = "this file may hold earlier words, and new ones belong in another"
    write_together(
        path.parent, files, inputs=given.files, force=force, objection=objection, obsolete=obsolete
    )


def _is_unedited(types: Path, encoding: str) -> bool:
    try:
        return types.is_file() and is_sealed(types.read_bytes().decode(encoding).encode(), "tdl")
    except (OSError, UnicodeError):
        return False

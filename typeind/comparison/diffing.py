"""Compare two grammars, or a grammar with what its own lexicon induces."""

from __future__ import annotations

from typing import Unpack

from typeind.comparison.alignment import Operand
from typeind.comparison.comparison import compare
from typeind.comparison.findings import Diff
from typeind.core import Files, Grammar, Progress, as_paths, ignore_progress, public
from typeind.errors import Source, UsageError
from typeind.induction import Induction, induce
from typeind.tdl import (
    NAMES_FILE,
    GrammarOptions,
    is_grammar,
    open_grammar,
    read_respellings,
    respellings_of,
)

__all__ = ["Diff", "diff"]


@public(GrammarOptions)
def diff(
    a: Files | Grammar | Induction,
    b: Files | Grammar | Induction | None = None,
    *,
    method: str | None = None,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Diff:
    """Compare `b` with the reference `a` by meaning.

    Without `b`, compare with what `method` induces from the lexicon of `a`.
    """
    if b is not None and method is not None:
        raise UsageError("`method` is for one grammar; with two, nothing is induced")
    progress("Reading")
    first = _operand(a, options, with_rules=b is not None)
    if b is not None:
        second = _operand(b, options, with_rules=True)
    else:
        second = Operand(induce(first.grammar, method=method, progress=progress).grammar, True)
    progress("Comparing")
    return compare(first, second, lexicon_only=b is None)


def _operand(
    source: Files | Grammar | Induction, options: GrammarOptions, *, with_rules: bool
) -> Operand:
    if not isinstance(source, Grammar | Induction):
        for path in as_paths(source):
            if not is_grammar(path):
                raise UsageError(f"{path} is no grammar; run 'typeind induce' on a lexicon first")
        source = open_grammar(source, options, with_rules=with_rules)
    grammar = source.grammar if isinstance(source, Induction) else source
    grammar.raise_errors()
    if isinstance(source, Induction):
        respelled = read_respellings(Source(NAMES_FILE, source.files[NAMES_FILE]))
    else:
        respelled = respellings_of(source)
    return Operand(grammar) if respelled is None else Operand(grammar, True, respelled)

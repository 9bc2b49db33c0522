"""Check a grammar: its size, and everything that is wrong with it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Unpack

from typeind.core import public
from typeind.errors import Problem
from typeind.tdl.loader import GrammarLike, GrammarOptions, open_whole


@dataclass(frozen=True)
class Check:
    """The size of a grammar, and what is wrong with it."""

    types: int
    """The written types and the top type."""
    glbs: int
    entries: int
    errors: tuple[Problem, ...]
    warnings: tuple[Problem, ...]


@public(GrammarOptions)
def check(grammar: GrammarLike, **options: Unpack[GrammarOptions]) -> Check:
    """Expand every type, entry and rule, and report every error instead of raising it.

    Args:
        grammar: Files or a loaded grammar, as for `load_grammar`.
        **options: `encoding` and `settings`, as for `load_grammar`.
    """
    loaded = open_whole(grammar, options)
    problems = loaded.problems
    return Check(
        len(loaded.hierarchy.parents),
        loaded.glbs,
        len(loaded.written.entries),
        tuple(problem for problem in problems if problem.severity == "error"),
        tuple(problem for problem in problems if problem.severity != "error"),
    )

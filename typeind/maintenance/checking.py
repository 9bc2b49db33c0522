"""Check a grammar: its size, and everything that is wrong with it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack, cast

from typeind.core import GLB_LIMIT, Engine, Files, Grammar, WrittenGrammar, as_paths, public
from typeind.errors import InputError, Problem
from typeind.maintenance.divergence import divergences
from typeind.parsing import find_faults
from typeind.tdl import (
    GrammarLike,
    GrammarOptions,
    configurations_of,
    idle_triggers,
    is_loaded,
    open_whole,
    refusals,
    sharing_parses,
)


@dataclass(frozen=True)
class Check:
    """The size of a grammar, and what is wrong with it.

    Of a folder, the size is that by its first configuration, and the problems are those of all.
    """

    types: int
    """The written types and the top type."""
    glbs: int
    """A lower bound, unless `are_glbs_exact`."""
    entries: int
    errors: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    engine: Engine | None = None
    """By whose rules the grammar was judged, if it has a script or a configuration."""
    configurations: Mapping[str, Check] = field(default_factory=dict, hash=False)
    """If a folder has several: the result of each, by its file."""

    @property
    def are_glbs_exact(self) -> bool:
        return self.glbs < GLB_LIMIT


@public(GrammarOptions)
def check(grammar: GrammarLike, **options: Unpack[GrammarOptions]) -> Check:
    """Expand every type, entry and rule, and report every error instead of raising it.

    Args:
        grammar: Files or a loaded grammar, as for `load_grammar`. Of a folder, each LKB script
            and ACE configuration is tried.
        **options: `encoding` and `settings`, as for `load_grammar`.
    """
    paths = [] if is_loaded(grammar) else as_paths(cast(Files, grammar))
    if len(files := configurations_of(paths)) > 1:
        return _check_each(files, options)
    return _check(open_whole(paths or grammar, options), is_named=True)


def _check(grammar: Grammar, *, is_named: bool) -> Check:
    written = grammar.written
    problems = [*grammar.problems, *refusals(written, is_named=is_named), *idle_triggers(written)]
    problems += find_faults(grammar)
    size = len(grammar.hierarchy.parents), grammar.glbs, len(written.entries)
    return Check(*size, *_by_severity(problems), written.engine)


@sharing_parses()
def _check_each(files: list[Path], options: GrammarOptions) -> Check:
    results: dict[str, Check] = {}
    first: dict[Engine | None, WrittenGrammar] = {}
    for file in files:
        try:
            grammar = open_whole(file, options)
        except InputError as error:
            results[str(file)] = Check(0, 0, 0, *_by_severity(error.problems))
        else:
            results[str(file)] = _check(grammar, is_named=False)
            first.setdefault(grammar.written.engine, grammar.written)
    problems = _merged(results)
    if not first:
        raise InputError(problems)
    if "lkb" in first and "ace" in first:
        problems += divergences(first["lkb"], first["ace"])
    errors, warnings = _by_severity(problems)
    main = next(own for own in results.values() if own.types)
    return replace(main, errors=errors, warnings=warnings, configurations=results)


def _merged(results: Mapping[str, Check]) -> list[Problem]:
    """Each problem once. An error that not every configuration has says which do."""
    found: dict[Problem, list[str]] = {}
    for file, result in results.items():
        for problem in (*result.errors, *result.warnings):
            found.setdefault(problem, []).append(file)
    return [
        replace(problem, message=f"{problem.message} (loaded by {', '.join(files)})")
        if problem.severity == "error" and len(files) < len(results)
        else problem
        for problem, files in found.items()
    ]


def _by_severity(problems: Sequence[Problem]) -> tuple[tuple[Problem, ...], tuple[Problem, ...]]:
    errors = tuple(problem for problem in problems if problem.severity == "error")
    return errors, tuple(problem for problem in problems if problem.severity != "error")

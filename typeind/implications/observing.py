"""Any input as objects and attributes.

A context or a theory that stands alone is taken as it is, empty columns and all. Anything else is
read as a lexicon, whose attributes are its facts.
"""

from __future__ import annotations

from collections.abc import Callable

from typeind.core import Fact, Grammar, Hierarchy, Label, Lexicon, as_paths, context_of, read_source
from typeind.errors import Problem
from typeind.fca import Context
from typeind.formats import (
    Input,
    InputOptions,
    ReadOptions,
    format_of,
    read,
    read_context,
    reading_options,
)
from typeind.implications.observations import Observations, observe_context, observe_lexicon

Warn = Callable[[Problem], None]


def as_context(source: Input | Context, options: InputOptions, warn: Warn) -> Context:
    """An object for each entry."""
    given = _read(source, options, warn)
    return given[0] if isinstance(given[0], Context) else context_of(*given)


def observe(source: Input | Context, options: InputOptions, warn: Warn) -> Observations:
    given = _read(source, options, warn)
    return observe_context(*given) if isinstance(given[0], Context) else observe_lexicon(*given)


def plain_format(source: Input | Context, options: InputOptions) -> str | None:
    """The format of an input that is one file, read with no option but its encoding."""
    is_plain = reading_options(options) == ReadOptions(options.get("encoding"))
    if isinstance(source, Context | Lexicon | Grammar) or not is_plain:
        return None
    path, *others = as_paths(source)
    return (
        None
        if others or path.is_dir()
        else (options.get("format") or format_of(path) or "").lower()
    )


def _read(
    source: Input | Context, options: InputOptions, warn: Warn
) -> tuple[Context, tuple[Fact[Label], ...] | None] | tuple[Lexicon, Hierarchy | None]:
    format_ = plain_format(source, options)
    if isinstance(source, Context):
        return source, None
    if format_ in ("cxt", "theory") and not isinstance(source, Lexicon | Grammar):
        text = read_source(as_paths(source)[0], options.get("encoding"))
        if format_ == "cxt":
            return read_context(text), None
        from typeind.formats import read_theory, universe_of

        theory = read_theory(text)
        return universe_of(theory), theory.facts
    given = read(source, options)
    for warning in given.lexicon.warnings:
        warn(warning)
    return given.lexicon, given.grammar.hierarchy if given.grammar else None

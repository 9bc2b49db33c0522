"""The concepts of a lexicon or context, without types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Unpack

from typeind.api.inputs import Input, InputOptions, as_paths, paused_collector, read
from typeind.avm.lexicon import Lexicon
from typeind.errors import Problem, UsageError
from typeind.fca.context import Context
from typeind.fca.order import ConceptOrder
from typeind.formats.cxt import read_context
from typeind.formats.registry import format_of
from typeind.formats.text import read_source
from typeind.induction.encoding import context_of
from typeind.induction.methods import ORDERS
from typeind.tdl.locate import is_grammar
from typeind.tfs.grammar import Grammar


@paused_collector()
def concepts(
    source: Input | Context,
    *,
    method: str = "lattice",
    warn: Callable[[Problem], None] = lambda warning: None,
    **options: Unpack[InputOptions],
) -> ConceptOrder:
    """The concept lattice or the AOC-poset, with its cover relation.

    `warn` is called with each remark on how the input was read.
    """
    if method not in ORDERS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(ORDERS)}")
    return ORDERS[method](as_context(source, options, warn))


def as_context(
    source: Input | Context, options: InputOptions, warn: Callable[[Problem], None]
) -> Context:
    """A `.cxt` file as it stands, empty columns and all; else the entries and their facts."""
    if isinstance(source, Context):
        return source
    if not isinstance(source, Lexicon | Grammar):
        path, *others = as_paths(source)
        is_filtered = any(map(options.get, ("strings", "atoms", "ignore")))
        if not (others or is_filtered or is_grammar(path)) and format_of(path) == "cxt":
            return read_context(read_source(path, options.get("encoding")))
    given = read(source, options)
    for warning in given.lexicon.warnings:
        warn(warning)
    return context_of(given.lexicon, given.grammar.hierarchy if given.grammar else None)

"""Read new definitions back, and expand them together with the grammar."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from typeind.core import Grammar
from typeind.errors import Problem, Source, VerificationError
from typeind.extension.placement.bodies import Expansion
from typeind.tdl import read_texts

PREFACE = "the output is wrong, so nothing was written; this is a fault in typeind"


def extended(
    grammar: Grammar,
    types: Source,
    lexicon: Source,
    addenda: Collection[str] = (),
    *,
    is_whole: bool = False,
) -> Grammar:
    """The grammar's types with the new ones, and the new entries.

    `addenda` names the types that the new text adds to. With `is_whole`, the grammar's own
    entries and rules are there too.
    """
    old = grammar.written
    # The reader wants a definition before each addendum; the real ones then take their place.
    stubs = "".join(f"{name} := {old.settings.top}. " for name in addenda)
    new = read_texts(Source(types.name, stubs + types.text), lexicon, old.settings)
    merged = old.types | new.types | {t: old.types[t] + new.types[t][1:] for t in addenda}
    if is_whole:
        new = replace(new, entries=old.entries | new.entries, instances=old.instances)
    return Grammar(replace(new, types=merged))


def verify(expanded: Grammar, wanted: Iterable[tuple[str, Expansion]]) -> None:
    """Each wanted entry must be there, and expand as it was meant to."""
    if errors := [problem for problem in expanded.problems if problem.severity == "error"]:
        raise VerificationError([Problem(PREFACE), *errors])
    found = {entry.id: (entry.shape, entry.strings) for entry in expanded.lexicon.entries}
    equal_shapes = set()
    for name, (shape, strings) in wanted:
        own_shape, own_strings = found.pop(name, (None, ()))
        pair = id(shape), id(own_shape)
        if own_strings != strings or not (pair in equal_shapes or own_shape == shape):
            raise VerificationError([Problem(PREFACE), Problem(f"'{name}' expands differently")])
        equal_shapes.add(pair)

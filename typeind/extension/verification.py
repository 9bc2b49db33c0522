"""Read new definitions back from their text, and expand them together with the grammar."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from typeind.core import Grammar, Spelling
from typeind.errors import Problem, Source, VerificationError
from typeind.extension.entries import Expansion
from typeind.tdl import AFFIX_RULES_FILE, IRREGULAR_FILE, read_grammar_texts


def extended_grammar(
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
    new = read_grammar_texts(Source(types.name, stubs + types.text), lexicon, old.settings)
    merged = old.types | new.types | {t: old.types[t] + new.types[t][1:] for t in addenda}
    if is_whole:
        new = replace(new, entries=old.entries | new.entries, instances=old.instances)
        new.parameters, new.spelling = old.parameters, old.spelling
    return Grammar(replace(new, types=merged, engine=old.engine))


def with_irregular_forms(grammar: Grammar, rules: str, lines: str) -> Grammar:
    """With the new rules and irregular forms, read back from their text."""
    if not lines:
        return grammar
    old, nothing = grammar.written, Source("", "")
    texts = {AFFIX_RULES_FILE: rules, IRREGULAR_FILE: f'"\n{lines}"\n'}
    new = read_grammar_texts(nothing, nothing, old.settings, texts)
    instances = {
        status: old.instances.get(status, {}) | new.instances.get(status, {})
        for status in old.instances | new.instances
    }
    spelling = Spelling(
        old.spelling.affixes | new.spelling.affixes,
        old.spelling.letter_sets,
        old.spelling.irregular_forms + new.spelling.irregular_forms,
    )
    return Grammar(replace(old, instances=instances, spelling=spelling, problems=new.problems))


def verify(expanded: Grammar, wanted: Iterable[tuple[str, Expansion]]) -> None:
    """Each wanted entry must be there, and expand as it was meant to."""
    refuse_output(expanded.errors)
    found = {entry.id: (entry.shape, entry.strings) for entry in expanded.lexicon.entries}
    equal_shapes = set()
    for name, (shape, strings) in wanted:
        own_shape, own_strings = found.pop(name, (None, ()))
        pair = id(shape), id(own_shape)
        if own_strings != strings or not (pair in equal_shapes or own_shape == shape):
            refuse_output([Problem(f"'{name}' expands differently")])
        equal_shapes.add(pair)


def refuse_output(problems: Sequence[Problem]) -> None:
    """Raises `VerificationError` if there are any."""
    if problems:
        raise VerificationError([Problem(VerificationError.PREFACE), *problems])

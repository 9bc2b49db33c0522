"""Hand-written grammars as the answers to learn from and to be scored by."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from typeind.comparison.classes import classes
from typeind.core import Entry, FileName, Grammar, Lexicon, Progress
from typeind.errors import UsageError
from typeind.fca import mask_of
from typeind.formats import untyped
from typeind.induction import POS, Candidates, Evidence, Inducer, gather, shipped_glossary
from typeind.tdl import GrammarOptions, load_grammar

Grammars = FileName | Grammar | list[FileName | Grammar] | tuple[FileName | Grammar, ...]
_MOST_OF_A_SHAPE = 40
"""In the flat measure, by its definition."""


class ReferenceGrammar:
    """A grammar's lexicon with its lexical types forgotten, and the classes that they made.

    A flat one has lost its value types too, and has at most 40 entries of each shape.
    """

    def __init__(self, name: str, grammar: Grammar, *, is_flat: bool = False) -> None:
        self.name, self.grammar, self.is_flat = name, grammar, is_flat
        lexicon = _sample(grammar.lexicon) if is_flat else grammar.lexicon
        self._positions = {entry.id.lower(): n for n, entry in enumerate(lexicon)}
        self.wanted = classes(grammar, self._positions)
        """Masks over the entries."""
        self.inducer = Inducer(_flattened(lexicon, grammar) if is_flat else lexicon)
        self._entries = [mask_of(entries) for entries in self.inducer.packed.entries]

    @cached_property
    def words(self) -> set[str]:
        packed = self.inducer.packed
        return {packed.lexicon.word(entry).lower() for entry in packed.lexicon}

    @cached_property
    def features(self) -> set[str]:
        return set(self.inducer.packed.feature_order)

    def entries_of(self, shapes: Iterable[int]) -> int:
        return sum(map(self._entries.__getitem__, shapes))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.inducer.context)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return gather(self.candidates)

    @cached_property
    def flat(self) -> ReferenceGrammar:
        return ReferenceGrammar(self.name, self.grammar, is_flat=True)

    @cached_property
    def rows_of_types(self) -> dict[str, int]:
        """For each type, the rows of the context that have some of its entries."""
        extents = self.grammar.extents_among(self._positions)
        return {type_: self._rows_with(entries) for type_, entries in extents.items()}

    @cached_property
    def written(self) -> set[int]:
        """The sets of rows that are just the entries of a class."""
        weight = self.inducer.context.weight
        return {
            rows
            for mask in self.wanted
            if weight(rows := self._rows_with(mask)) == mask.bit_count()
        }

    @cached_property
    def verdicts(self) -> list[bool]:
        """For each candidate, whether the grammar's authors wrote it."""
        return [extent in self.written for extent in self.candidates.extents[1:]]

    def _rows_with(self, entries: int) -> int:
        return mask_of(row for row, own in enumerate(self._entries_of_rows) if own & entries)

    @cached_property
    def _entries_of_rows(self) -> list[int]:
        return list(map(self.entries_of, self.inducer.context.shapes))


def _sample(lexicon: Lexicon) -> Lexicon:
    kept = sorted(n for own in lexicon.shapes.values() for n in own[:_MOST_OF_A_SHAPE])
    return replace(lexicon, entries=tuple(lexicon.entries[n] for n in kept))


def _flattened(lexicon: Lexicon, grammar: Grammar) -> Lexicon:
    """With made-up ids and strings, and no type on a node with features but a part of speech."""
    hierarchy = grammar.hierarchy
    plain = [type_ for type_ in hierarchy if type_ in shipped_glossary().values[POS]]
    labels = {label for shape in lexicon.shapes for label in shape.labels if isinstance(label, str)}
    heads = {label: pos for pos in plain for label in labels if pos in hierarchy.ancestors[label]}
    flat = untyped(lexicon, grammar, heads)
    entries = (
        Entry(f"w{n}", entry.shape, tuple(f"w{n}-{slot}" for slot in range(len(entry.strings))))
        for n, entry in enumerate(flat)
    )
    return replace(flat, entries=tuple(entries), orth=flat.orthography)


def read_references(
    grammars: Grammars, options: GrammarOptions, progress: Progress
) -> list[ReferenceGrammar]:
    references: list[ReferenceGrammar] = []
    sources = grammars if isinstance(grammars, list | tuple) else [grammars]
    for source in sources:
        progress(f"Reading {source}")
        grammar = load_grammar(source, with_rules=False, **options)
        name = _name(grammar.written.files[0]) if grammar.written.files else "grammar"
        earlier = sum(reference.name.partition(" (")[0] == name for reference in references)
        references.append(ReferenceGrammar(f"{name} ({earlier + 1})" if earlier else name, grammar))
    if not references:
        raise UsageError("name at least one grammar")
    return references


def _name(first_file: Path) -> str:
    """A grammar goes by its folder."""
    folder = first_file.resolve().parent
    return (folder.parent if folder.name in ("lkb", "ace") else folder).name

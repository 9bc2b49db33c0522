"""From patterns back to word forms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from typeind.core import Grammar, Lexicon, Structure, feature_name, word_of
from typeind.errors import InputError, Place
from typeind.morphology import DEFECTIVE, Pattern, read_cell
from typeind.tdl import NAMES_FILE, read_grammar, read_grammar_file, read_respellings

_Original = Callable[[str, str], str]
"""From a kind of name (id, feature or value) and a name to the input's spelling of it."""


class Paradigm(NamedTuple):
    lemma: str
    forms: dict[str, tuple[str, ...]]
    """By the path of their cell, in upper case. A defective cell has none."""


def word_forms(source: Lexicon | str | PathLike[str]) -> list[Paradigm]:
    """The forms of each entry of a lexicon with patterns, or of a folder that `induce` wrote.

    Raises `InputError` if the grammar has errors, or a pattern does not fit its entry's stem.
    """
    if isinstance(source, Lexicon):
        return list(_paradigms(source, lambda kind, name: name))
    path = Path(source)
    grammar = Grammar(read_grammar([path], with_rules=False))
    folder = path if path.is_dir() else path.parent
    return list(_paradigms(grammar.lexicon, _originals(grammar, folder / NAMES_FILE)))


def _originals(grammar: Grammar, names: Path) -> _Original:
    # Expansion folds the case of types, and in a pattern it counts.
    spelled = {("value", name): own[0].name for name, own in grammar.written.types.items()}
    if (respelled := read_respellings(read_grammar_file(names, None))) is None:
        raise InputError("this is not the table that 'typeind induce' wrote", Place(str(names)))
    spelled |= respelled
    return lambda kind, name: spelled.get((kind, name.lower()), name)


def _paradigms(lexicon: Lexicon, original: _Original) -> Iterator[Paradigm]:
    @cache
    def cells(shape: Structure) -> dict[str, tuple[Pattern, ...]]:
        atoms = (
            (path, original("value", label))
            for path, label in zip(shape.paths(), shape.labels, strict=True)
            if isinstance(label, str)
        )
        return {
            ".".join(feature_name(original("feature", step)) for step in path): patterns
            for path, atom in atoms
            if (patterns := read_cell(atom)) or atom == DEFECTIVE
        }

    orth = lexicon.orthography
    for entry in lexicon.entries:
        stem = word_of(entry, orth)
        forms = {
            cell: tuple(_form(pattern, stem, cell) for pattern in patterns)
            for cell, patterns in cells(entry.shape).items()
        }
        yield Paradigm(original("id", entry.id), forms)


def _form(pattern: Pattern, stem: str, cell: str) -> str:
    if (form := pattern.apply(stem)) is None:
        raise InputError(f"the pattern {pattern} of {cell} does not fit the stem '{stem}'")
    return form

"""From word forms to patterns relative to a stem, and back.

The lexemes that a reader finds become a table of patterns such as people write, which is then read
as any table is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from typeind.core import FieldRole, FieldUse, Lexicon, Reading, Structure, feature_name, tracked
from typeind.errors import InputError, Place, Problem
from typeind.formats.grid import Grid
from typeind.formats.lexeme_tables import LexemeTable
from typeind.formats.paths import STEM, header_path, made_distinct
from typeind.formats.table import read_grid
from typeind.morphology import (
    DEFECTIVE,
    Lexeme,
    Pattern,
    find_patterns,
    find_stems,
    read_cell,
    write_cell,
)

OWN_ROLES = (FieldRole.WORD, FieldRole.ID, FieldRole.FORM)
"""In a table of patterns, the stem is the word and the forms have become classes."""


class Paradigm(NamedTuple):
    """An entry's lemma, as the input spelled it, and its word forms."""

    lemma: str
    forms: dict[str, tuple[str, ...]]
    """By the path of their cell, in upper case. A defective cell has none."""


def pattern_forms(
    lexicon: Lexicon, originals: Mapping[tuple[str, str], str] | None = None
) -> list[Paradigm]:
    """The forms that each entry's patterns make.

    `originals` has the input's spelling of each kind of name (id, feature or value) and name.
    """

    def original(kind: str, name: str) -> str:
        return (originals or {}).get((kind, name.lower()), name)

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

    paradigms = []
    for entry in tracked(lexicon.entries, "paradigms made"):
        stem = lexicon.word(entry)
        forms = {
            cell: tuple(_form(pattern, stem, cell) for pattern in patterns)
            for cell, patterns in cells(entry.shape).items()
        }
        paradigms.append(Paradigm(original("id", entry.id), forms))
    return paradigms


def tabulate(table: LexemeTable) -> Lexicon:
    """An entry for each lexeme, with its stem and a pattern for each cell."""
    grid, lexemes, cells, options, remarks, reading = table
    if not any(lexeme.forms for lexeme in lexemes):
        raise InputError("there are no word forms", Place(grid.name))
    properties = list(dict.fromkeys(name for lexeme in lexemes for name in lexeme.values))
    header = _distinct([*STEM, *properties, *cells])
    stems = [lexeme.word for lexeme in lexemes]
    if not all(stems):
        stems = [own or found for own, found in zip(stems, find_stems(lexemes), strict=True)]
    all_forms = (lexeme.forms for lexeme in tracked(lexemes, "paradigms aligned"))
    all_patterns = find_patterns(zip(stems, all_forms, strict=True))
    rows = [header]
    written = tracked(lexemes, "paradigms written as patterns")
    for lexeme, stem, patterns in zip(written, stems, all_patterns, strict=True):
        atoms = {
            cell: write_cell(map(patterns.__getitem__, forms))
            for cell, forms in lexeme.cells.items()
        }
        values = (lexeme.values.get(name, "") for name in properties)
        rows.append([stem, *values, *(atoms.get(cell, "") for cell in cells)])
    headers = dict(zip(cells, header[-len(cells) :], strict=True))
    said = (use for use in options.reading.fields if use.role not in OWN_ROLES)
    uses = (
        FieldUse(header[0], FieldRole.WORD),
        *said,
        *(FieldUse(name, FieldRole.CLASS) for name in headers.values()),
    )
    lexicon = read_grid(
        Grid(grid.name, rows, lambda row, _: grid.place(lexemes[row - 1].row if row else 0, 0)),
        replace(options, id_column=header[0], reading=Reading(uses)),
    )
    classes = {use.field for use in lexicon.reading.fields if use.role is FieldRole.CLASS}
    patterned = {cell: name for cell, name in headers.items() if name in classes}
    _check_forms(grid, lexicon, lexemes, patterned)
    examples = {
        cell: own[0] for lexeme in lexemes[::-1] for cell, own in lexeme.cells.items() if own
    }
    as_forms = {
        name: FieldUse(name, FieldRole.FORM, examples.get(cell, ""))
        for cell, name in patterned.items()
    }
    named = zip(lexicon.entries, lexemes, strict=True)
    notes = (Problem(text, Place(grid.name), "note") for text in _notes(lexemes, stems))
    return replace(
        lexicon,
        entries=tuple(entry._replace(id=lexeme.lemma) for entry, lexeme in named),
        warnings=(*remarks, *notes, *lexicon.warnings),
        reading=reading
        or Reading(tuple(as_forms.get(use.field, use) for use in lexicon.reading.fields)),
    )


def _check_forms(
    grid: Grid, lexicon: Lexicon, lexemes: Sequence[Lexeme], headers: Mapping[str, str]
) -> None:
    """Raises `InputError` unless the finished entries give back each form of the file."""
    paths = {header_path(name): cell for cell, name in headers.items()}

    @cache
    def patterns_of(shape: Structure) -> dict[str, tuple[Pattern, ...]]:
        spelled = (
            tuple(feature_name(lexicon.spellings.get(f, f)) for f in path) for path in shape.paths()
        )
        atoms = zip(spelled, shape.labels, strict=True)
        return {
            paths[p]: read_cell(atom) or ()
            for p, atom in atoms
            if p in paths and isinstance(atom, str)
        }

    for lexeme, entry in zip(tracked(lexemes, "paradigms checked"), lexicon, strict=True):
        stem, patterns = lexicon.word(entry), patterns_of(entry.shape)
        for cell, forms in lexeme.cells.items():
            own = patterns.get(cell, ())
            if len(own) == len(forms) == 1 and own[0].apply(stem) == forms[0]:
                continue
            made = {pattern.apply(stem) or "" for pattern in own}
            if cell in headers and _spaced(made) != _spaced(forms):
                raise InputError(
                    f"no pattern gives back {', '.join(forms)} as {cell} of '{lexeme.lemma}'; "
                    "`format='csv'` keeps the cells as they are",
                    grid.place(lexeme.row, 0),
                )


def _spaced(forms: Iterable[str]) -> set[str]:
    """In an atom, a run of white space is one space."""
    return {" ".join(form.split()) for form in forms}


def _form(pattern: Pattern, stem: str, cell: str) -> str:
    if (form := pattern.apply(stem)) is None:
        raise InputError(f"the pattern {pattern} of {cell} does not fit the stem '{stem}'")
    return form


def _distinct(headers: Sequence[str]) -> list[str]:
    """A cell may be called `stem`, or differ from another only in case."""
    folded = list(map(feature_name, headers))
    numbered = zip(headers, folded, made_distinct(folded, "-"), strict=True)
    return [header if name == distinct else distinct for header, name, distinct in numbered]


def _notes(lexemes: Sequence[Lexeme], stems: Sequence[str]) -> Iterator[str]:
    pairs = (pair for pair in zip(lexemes, stems, strict=True) if not pair[0].word)
    if found := [f"'{stem}' for '{own.lemma}'" for own, stem in pairs if stem != own.lemma]:
        yield (
            f"the stem comes from the forms where the lemma is none of them ({len(found):,} of "
            f"{len(lexemes):,}), such as {found[0]}"
        )
    several = [
        f"{cell} of '{lexeme.lemma}'"
        for lexeme in lexemes
        for cell, forms in lexeme.cells.items()
        if len(forms) > 1
    ]
    if several:
        yield f"cells with several forms ({len(several):,}), such as {several[0]}, keep them all"

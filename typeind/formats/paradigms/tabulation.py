"""From lexemes to a lexicon, by way of a table of patterns like those that people write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from typeind.core import Lexicon, feature_name
from typeind.errors import InputError, Place, Problem, UsageError
from typeind.formats.grid import Grid
from typeind.formats.headers import STEM, header_path
from typeind.formats.numbering import made_distinct
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid
from typeind.morphology import Lexeme, find_patterns, find_stems, write_cell


def tabulate(
    grid: Grid,
    lexemes: Sequence[Lexeme],
    cells: Sequence[str],
    options: ReadOptions,
    remarks: Iterable[Problem],
    *,
    ids_are_forms: bool = False,
) -> Lexicon:
    """An entry for each of the lexemes of a grid, with the `cells` in this order."""
    if options.id_column is not None:
        raise UsageError(
            f"`id_column` does not apply to {grid.name}, whose lemmas name the entries"
        )
    if not any(lexeme.forms for lexeme in lexemes):
        raise InputError("there are no word forms", Place(grid.name))
    properties = list(dict.fromkeys(name for lexeme in lexemes for name in lexeme.values))
    header = _distinct([*STEM, *properties, *cells])
    stems = find_stems(lexemes, ids_are_forms=ids_are_forms)
    all_patterns = find_patterns(zip(stems, (lexeme.forms for lexeme in lexemes), strict=True))
    rows = [header]
    for lexeme, stem, patterns in zip(lexemes, stems, all_patterns, strict=True):
        atoms = {
            cell: write_cell(map(patterns.__getitem__, forms))
            for cell, forms in lexeme.cells.items()
        }
        values = (lexeme.values.get(name, "") for name in properties)
        rows.append([stem, *values, *(atoms.get(cell, "") for cell in cells)])
    strings = set(map(header_path, options.strings))
    patterned = (name for name in header[-len(cells) :] if header_path(name) not in strings)
    lexicon = read_grid(
        Grid(grid.name, rows, lambda row, _: grid.place(lexemes[row - 1].row if row else 0, 0)),
        replace(options, id_column=header[0], atoms=(*options.atoms, *patterned)),
    )
    named = zip(lexicon.entries, lexemes, strict=True)
    notes = (Problem(text, Place(grid.name), "note") for text in _notes(lexemes, stems))
    return replace(
        lexicon,
        entries=tuple(entry._replace(id=lexeme.lemma) for entry, lexeme in named),
        warnings=(*remarks, *notes, *lexicon.warnings),
    )


def note_rows(grid: Grid, rows: Sequence[int], what: str) -> list[Problem]:
    """One note for all these rows, placed at the first."""
    more = f" (and {len(rows) - 1:,} more like it)" * (len(rows) > 1)
    return [Problem(f"this row {what}{more}", grid.place(row, 0), "note") for row in rows[:1]]


def note_repeats(grid: Grid, rows: Sequence[int]) -> list[Problem]:
    return note_rows(grid, rows, "repeats an earlier one and counts once")


def _distinct(headers: Sequence[str]) -> list[str]:
    """A cell may be called `stem`, or differ from another only in case."""
    folded = list(map(feature_name, headers))
    numbered = zip(headers, folded, made_distinct(folded, "-"), strict=True)
    return [header if name == distinct else distinct for header, name, distinct in numbered]


def _notes(lexemes: Sequence[Lexeme], stems: Sequence[str]) -> Iterator[str]:
    pairs = zip(lexemes, stems, strict=True)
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

"""From word forms to patterns relative to a stem, and back.

A wide table has a row for each lexeme and a column for each cell. Like the lines of UniMorph and
Paralex, it becomes a table of patterns such as people write, which is then read as any table is.
"""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import NamedTuple, cast

from typeind.core import (
    FieldRole,
    FieldUse,
    Grammar,
    Lexicon,
    Reading,
    Structure,
    feature_name,
    public,
)
from typeind.errors import InputError, Place, Problem, Source, UsageError
from typeind.formats.form_columns import forms_in
from typeind.formats.grid import Grid
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, header_path, made_distinct
from typeind.formats.roles import assign_roles
from typeind.formats.table import check_cells, read_grid
from typeind.morphology import (
    DEFECTIVE,
    Lexeme,
    Pattern,
    find_patterns,
    find_stems,
    read_cell,
    write_cell,
)
from typeind.tdl import NAMES_FILE, GrammarLike, open_grammar, read_grammar_file, read_respellings

_Original = Callable[[str, str], str]
"""From a kind of name (id, feature or value) and a name to the input's spelling of it."""

_OWN_ROLES = (FieldRole.WORD, FieldRole.ID, FieldRole.FORM)
"""In a table of patterns, the stem is the word and the forms have become classes."""


class Paradigm(NamedTuple):
    """An entry's lemma, as the input spelled it, and its word forms."""

    lemma: str
    forms: dict[str, tuple[str, ...]]
    """By the path of their cell, in upper case. A defective cell has none."""


@public()
def word_forms(source: Lexicon | GrammarLike) -> list[Paradigm]:
    """The word forms of each entry, made from its stem and its patterns.

    Args:
        source: A lexicon with patterns; or what `induce` made of one, as its result or as the
            folder that it wrote; or the grammar, or some of the entries, loaded from that folder.

    Raises:
        InputError: If the grammar has errors, or a pattern does not fit its entry's stem.
    """
    if isinstance(source, Lexicon) and not source.is_typed:
        return list(_paradigms(source, lambda kind, name: name))
    grammar = open_grammar(cast(GrammarLike, source), {})
    lexicon = source if isinstance(source, Lexicon) else grammar.lexicon
    # An `Induction` has the text of its files, which need not be on disk.
    if text := getattr(source, "files", {}).get(NAMES_FILE):
        names = Source(NAMES_FILE, text)
    elif grammar.written.files:
        names = read_grammar_file(_names_file(grammar), None)
    else:
        raise UsageError(
            "this grammar has no files, so its patterns cannot be told from its types' names; "
            "give the result of `induce`, or the folder that it wrote"
        )
    return list(_paradigms(lexicon, _originals(grammar, names)))


def has_word_forms(grid: Grid, options: ReadOptions | None = None) -> bool:
    """Whether some columns hold forms of each row's word."""
    try:
        return bool(assign_roles(grid.table, options or ReadOptions(), has_forms=None).forms)
    except (InputError, UsageError):
        return False


def read_forms(grid: Grid, options: ReadOptions) -> Lexicon:
    """An entry for each row. Columns that hold no forms, such as gender, are read as in a table."""
    table = grid.table
    roles = assign_roles(table, options, has_forms=True)
    check_cells(table, roles)
    if not (cells := roles.forms):
        cause = "no column holds forms of the words; `format='csv'` reads the cells as values"
        raise InputError(cause, table.header_place(roles.ids))
    others = {
        roles.columns[path].header: (roles.columns[path], role)
        for path, role in roles.roles.items()
        if role not in (FieldRole.FORM, FieldRole.WORD)
    }
    words = roles.words or next(
        (roles.columns[p] for p, role in roles.roles.items() if role is FieldRole.WORD), None
    )
    lexemes: dict[tuple[str, ...], Lexeme] = {}
    spelled, repeats = [], []
    texts = zip(*(column.cells for column in table.columns), strict=True)
    for entry, (row, text) in enumerate(zip(table.entry_rows, texts, strict=True)):
        if text in lexemes:
            repeats.append(row)
            continue
        name = roles.ids.cells[entry]
        spelled.append(word := words.cells[entry] if words else "")
        forms = {c.header: forms_in(c.cells[entry], word or name) for c in cells if c.cells[entry]}
        values = {header: column.cells[entry] for header, (column, _) in others.items()}
        lexemes[text] = Lexeme(name, row, forms, values)
    note = "read as word forms and turned into patterns (`format='csv'` keeps them): "
    note += ", ".join(f"'{column.header}'" for column in cells)
    remarks = [*table.warnings, Problem(note, Place(grid.name), "note")]
    uses = tuple(FieldUse(header, role) for header, (_, role) in others.items())
    lexicon = tabulate(
        grid,
        list(lexemes.values()),
        [column.header for column in cells],
        ReadOptions(reading=Reading(uses)),
        [*remarks, *note_repeats(grid, repeats)],
        words=spelled,
    )
    return replace(lexicon, reading=roles.reading)


def tabulate(
    grid: Grid,
    lexemes: Sequence[Lexeme],
    cells: Sequence[str],
    options: ReadOptions,
    remarks: Iterable[Problem],
    *,
    words: Sequence[str] = (),
) -> Lexicon:
    """An entry for each of the lexemes of a grid, with the `cells` in this order.

    Where a lexeme has one of the `words`, that is its stem.
    """
    if not any(lexeme.forms for lexeme in lexemes):
        raise InputError("there are no word forms", Place(grid.name))
    properties = list(dict.fromkeys(name for lexeme in lexemes for name in lexeme.values))
    header = _distinct([*STEM, *properties, *cells])
    stems = list(words)
    if not (stems and all(stems)):
        found = find_stems(lexemes)
        stems = [word or stem for word, stem in zip_longest(words, found)]
    all_patterns = find_patterns(zip(stems, (lexeme.forms for lexeme in lexemes), strict=True))
    rows = [header]
    for lexeme, stem, patterns in zip(lexemes, stems, all_patterns, strict=True):
        atoms = {
            cell: write_cell(map(patterns.__getitem__, forms))
            for cell, forms in lexeme.cells.items()
        }
        values = (lexeme.values.get(name, "") for name in properties)
        rows.append([stem, *values, *(atoms.get(cell, "") for cell in cells)])
    headers = dict(zip(cells, header[-len(cells) :], strict=True))
    said = (use for use in options.reading.fields if use.role not in _OWN_ROLES)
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
    notes = (Problem(text, Place(grid.name), "note") for text in _notes(lexemes, stems, words))
    return replace(
        lexicon,
        entries=tuple(entry._replace(id=lexeme.lemma) for entry, lexeme in named),
        warnings=(*remarks, *notes, *lexicon.warnings),
        reading=Reading(tuple(as_forms.get(use.field, use) for use in lexicon.reading.fields)),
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

    for entry, lexeme in zip(lexicon.entries, lexemes, strict=True):
        stem, patterns = lexicon.word(entry), patterns_of(entry.shape)
        for cell, forms in lexeme.cells.items():
            made = {pattern.apply(stem) or "" for pattern in patterns.get(cell, ())}
            if cell in headers and made != set(forms) and _spaced(made) != _spaced(forms):
                raise InputError(
                    f"no pattern gives back {', '.join(forms)} as {cell} of '{lexeme.lemma}'; "
                    "`format='csv'` keeps the cells as they are",
                    grid.place(lexeme.row, 0),
                )


def _spaced(forms: Iterable[str]) -> set[str]:
    """In an atom, a run of white space is one space."""
    return {" ".join(form.split()) for form in forms}


def note_repeats(grid: Grid, rows: Sequence[int]) -> list[Problem]:
    return note_rows(grid, rows, "repeats an earlier one and counts once")


def _names_file(grammar: Grammar) -> pathlib.Path:
    """The table of respelled names, which lies beside one of the grammar's files."""
    candidates = [file.parent / NAMES_FILE for file in grammar.written.files]
    return next(filter(pathlib.Path.is_file, candidates), candidates[0])


def _originals(grammar: Grammar, names: Source) -> _Original:
    # Expansion folds the case of types, and in a pattern it counts.
    spelled = {("value", name): own[0].name for name, own in grammar.written.types.items()}
    if (respelled := read_respellings(names)) is None:
        raise InputError("this is not the table that 'typeind induce' wrote", Place(names.name))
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

    for entry in lexicon.entries:
        stem = lexicon.word(entry)
        forms = {
            cell: tuple(_form(pattern, stem, cell) for pattern in patterns)
            for cell, patterns in cells(entry.shape).items()
        }
        yield Paradigm(original("id", entry.id), forms)


def _form(pattern: Pattern, stem: str, cell: str) -> str:
    if (form := pattern.apply(stem)) is None:
        raise InputError(f"the pattern {pattern} of {cell} does not fit the stem '{stem}'")
    return form


def note_rows(grid: Grid, rows: Sequence[int], what: str) -> list[Problem]:
    """One note for all these rows, placed at the first."""
    more = f" (and {len(rows) - 1:,} more like it)" * (len(rows) > 1)
    return [Problem(f"this row {what}{more}", grid.place(row, 0), "note") for row in rows[:1]]


def _distinct(headers: Sequence[str]) -> list[str]:
    """A cell may be called `stem`, or differ from another only in case."""
    folded = list(map(feature_name, headers))
    numbered = zip(headers, folded, made_distinct(folded, "-"), strict=True)
    return [header if name == distinct else distinct for header, name, distinct in numbered]


def _notes(lexemes: Sequence[Lexeme], stems: Sequence[str], words: Sequence[str]) -> Iterator[str]:
    pairs = (
        pair for pair, word in zip_longest(zip(lexemes, stems, strict=True), words) if not word
    )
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

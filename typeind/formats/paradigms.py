"""From word forms to patterns relative to a stem, and back.

A wide table has a row for each lexeme and a column for each cell. UniMorph has a line for each
form, with lemma, form and tags between tabs. Both become a table of patterns like those that people
write, which is then read as any table is.
"""

from __future__ import annotations

import io
import pathlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse, groupby, islice, zip_longest
from typing import NamedTuple, cast
from unicodedata import combining, normalize

from typeind.core import (
    FieldRole,
    FieldUse,
    Grammar,
    Lexicon,
    Reading,
    Structure,
    feature_name,
    public,
    trim,
)
from typeind.errors import InputError, Place, Problem, Source, UsageError
from typeind.formats.form_columns import forms_in
from typeind.formats.grid import Grid, split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, header_path, made_distinct
from typeind.formats.roles import assign_roles
from typeind.formats.table import check_cells, read_grid
from typeind.morphology import (
    DEFECTIVE,
    GENDERS,
    Lexeme,
    Pattern,
    cell_name,
    cell_order,
    find_patterns,
    find_stems,
    read_cell,
    split_tags,
    write_cell,
)
from typeind.tdl import NAMES_FILE, GrammarLike, open_grammar, read_grammar_file, read_respellings

_Original = Callable[[str, str], str]
"""From a kind of name (id, feature or value) and a name to the input's spelling of it."""

_SAMPLE_LINES = 50
"""This bounds the effort of recognising UniMorph. Chosen by judgement, not fitted."""
_OWN_ROLES = (FieldRole.WORD, FieldRole.ID, FieldRole.FORM)
"""In a table of patterns, the stem is the word and the forms have become classes."""
_HEADER = re.compile(r"(lemma|lexeme)\t\w* ?form\t(tags?|features?|msd)", re.IGNORECASE)
_NO_FORM = ("", "-", "--", "—", "–")


class Paradigm(NamedTuple):
    """An entry's lemma, as the input spelled it, and its word forms."""

    lemma: str
    forms: dict[str, tuple[str, ...]]
    """By the path of their cell, in upper case. A defective cell has none."""


class _TaggedForm(NamedTuple):
    row: int
    lemma: str
    part_of_speech: str
    tags: tuple[str, ...]
    form: str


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


def is_unimorph(source: Source) -> bool:
    """Whether the first lines have a lemma, a form, and tags with a part of speech."""
    lines = list(islice(filter(str.strip, io.StringIO(source.text)), _SAMPLE_LINES))
    try:
        rows = list(filter(None, map(_fields, _unimorph_grid(Source("", "".join(lines))).rows)))
    except InputError:
        return False
    tagged = [len(row) > 2 and _are_tags(row[2]) for row in rows]
    # Under a header of its own, a column of tags is a column of values.
    first = next((row for row in rows if len(row) > 2 and row[2]), None)
    is_headed = first is not None and not (_split_tags(first[2])[0] or _is_header(first))
    return 2 * sum(tagged) > len(tagged) and not is_headed


def read_unimorph(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each lemma and part of speech.

    >>> read_unimorph(Source("example", "ox\\tox\\tN;SG\\nox\\toxen\\tN;PL"), ReadOptions())
    <Lexicon of 1 entries>
    """
    grid = _unimorph_grid(source)
    homonyms: dict[tuple[str, str], list[list[_TaggedForm]]] = {}
    for key, block in groupby(_tagged_forms(grid), lambda line: line[1:3] if line else None):
        if key:
            _file_block(list(filter(None, block)), homonyms.setdefault(key, []))
    paradigms = sorted(
        part for group in homonyms.values() for lines in group for part in _by_gender(lines)
    )
    names: dict[frozenset[str], str] = {}

    @cache
    def name(tags: tuple[str, ...], gender: str) -> str:
        own = [tag for tag in tags if tag != gender]
        return names.setdefault(frozenset(own), cell_name(own))

    lexemes, repeats = [], []
    for lines in paradigms:
        gender = _inherent_gender(lines)
        values = {"POS": lines[0].part_of_speech.lower(), "GENDER": gender.lower()}
        lexeme = Lexeme(lines[0].lemma, lines[0].row, {}, {k: v for k, v in values.items() if v})
        for line in lines:
            cell = name(line.tags, gender)
            if line.form in _NO_FORM and line.form != line.lemma:
                lexeme.cells.setdefault(cell, [])
            elif not lexeme.add(cell, line.form):
                repeats.append(line.row)
        lexemes.append(lexeme)
    longer = [row for row, cells in enumerate(grid.rows) if len(cells) > 3 and any(cells[3:])]
    remarks = [
        *note_repeats(grid, sorted(repeats)),
        *_note_rows(grid, longer, "has more than lemma, form and tags; the rest is left out"),
    ]
    cells = sorted(set(names.values()), key=cell_order)
    words = list(map(_headword, lexemes))
    return tabulate(grid, lexemes, cells, options, remarks, words=words)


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
    return _note_rows(grid, rows, "repeats an earlier one and counts once")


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


def _unimorph_grid(source: Source) -> Grid:
    """UniMorph knows no quoting, but a spreadsheet may have saved the file."""
    if "\t" not in source.text or source.text.startswith(('"', "sep=")):
        return split_rows(source)
    rows = [line.split("\t") for line in source.text.split("\n")]

    def place(row: int, column: int) -> Place:
        before = sum(len(cell) + 1 for cell in rows[row][:column])
        return source.place(source.line_starts[row] + before)

    return Grid(source.name, rows, place)


def _fields(cells: Sequence[str]) -> list[str]:
    fields = list(map(trim, cells))
    return fields if any(fields) else []


def _headword(lexeme: Lexeme) -> str:
    """The lemma if a form holds it; or else the plainest form that only adds accents to it."""
    forms = lexeme.forms
    if any(lexeme.lemma in form for form in forms):
        return lexeme.lemma
    decomposed = sorted((len(own := normalize("NFD", form)), own, form) for form in forms)
    bare = (("".join(filterfalse(combining, own)), form) for _, own, form in decomposed)
    return next((form for letters, form in bare if letters == lexeme.lemma), "")


def _are_tags(text: str) -> bool:
    return (";" in text or "|" in text) and bool(_split_tags(text)[0])


def _split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """Files of segmentations have a bar between the tags of two morphemes: `V|PST`."""
    found = split_tags(text)
    return found if found[0] else split_tags(text.replace("|", ";"))


def _is_header(fields: Sequence[str]) -> bool:
    return _HEADER.fullmatch("\t".join(fields[:3])) is not None


def _tagged_forms(grid: Grid) -> Iterator[_TaggedForm | None]:
    """`None` for a blank line."""
    split = cache(_split_tags)
    for row, fields in enumerate(map(_fields, grid.rows)):
        if not fields or _is_header(fields):
            yield None
        elif len(fields) < 3 or not (fields[0] and fields[2]):
            cause = "expected a lemma, a form and tags such as N;PL, with tabs between them"
            raise InputError(cause, grid.place(row, 0))
        else:
            yield _TaggedForm(row, fields[0], *split(fields[2]), fields[1])


def _file_block(block: list[_TaggedForm], paradigms: list[list[_TaggedForm]]) -> None:
    """Lines go on with their lemma's last paradigm, unless they fill most of its cells anew."""
    if len(block) > 1 and paradigms:
        forms = {(line.tags, line.form) for line in block}
        for earlier in paradigms:
            if forms <= {(line.tags, line.form) for line in earlier}:
                earlier += block
                return
        cells = {line.tags for line in paradigms[-1]}
        again = len(cells.intersection(line.tags for line in block))
        if again > 1 and 2 * again > len(cells):
            paradigms.append([])
    if not paradigms:
        paradigms.append([])
    paradigms[-1] += block


def _by_gender(lines: list[_TaggedForm]) -> list[list[_TaggedForm]]:
    """Der See and die See are two nouns, but gato and gata are one: only one has the lemma."""
    if not any(tag in GENDERS for tag in lines[0].tags):
        return [lines]
    parts: dict[str, list[_TaggedForm]] = {}
    for line in lines:
        parts.setdefault(_inherent_gender([line]), []).append(line)
    are_nouns = all(any(line.form == line.lemma for line in part) for part in parts.values())
    return list(parts.values()) if are_nouns and "" not in parts else [lines]


def _inherent_gender(lines: Sequence[_TaggedForm]) -> str:
    """That which all forms of a noun have is no part of their cells."""
    genders = GENDERS if lines[0].part_of_speech in ("N", "PROPN") else ()
    return next((gender for gender in genders if all(gender in line.tags for line in lines)), "")


def _note_rows(grid: Grid, rows: Sequence[int], what: str) -> list[Problem]:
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

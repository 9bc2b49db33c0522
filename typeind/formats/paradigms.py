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
from itertools import groupby, islice
from typing import NamedTuple, cast

from typeind.core import Grammar, Lexicon, Path, Structure, feature_name, public, trim
from typeind.errors import InputError, Place, Problem, Source, UsageError
from typeind.formats.columns import ColumnRoles, assign_roles
from typeind.formats.grid import Column, Grid, find_table, split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, header_path, is_marked, is_named_as_string, made_distinct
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
    resembles,
    split_tags,
    write_cell,
)
from typeind.tdl import NAMES_FILE, GrammarLike, open_grammar, read_grammar_file, read_respellings

_Original = Callable[[str, str], str]
"""From a kind of name (id, feature or value) and a name to the input's spelling of it."""

# These bound the effort of recognising a format: the rows that are looked at, and the columns that
# the others are compared with. Chosen by judgement, not fitted.
_SAMPLE, _SAMPLE_LINES, _ANCHORS = 100, 50, 6
_DASHES = frozenset(["-", "--", "–", "—", "#DEF#"])
_BETWEEN_FORMS = re.compile(r"[,;/~|\n]")
_WORD = re.compile(r"(?![<\[⟨_#]).*[^\W\d_].*", re.DOTALL)
# The shares of a column's cells that resemble another form of their row: enough to take the table
# for one of forms, and then enough to take a column for one. Chosen by judgement, not fitted.
_SURELY_FORMS, _MAYBE_FORMS = 0.6, 0.3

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


def has_word_forms(grid: Grid) -> bool:
    """Whether two columns or more hold forms of each row's word, by the first rows."""
    try:
        table = find_table(replace(grid, rows=grid.rows[:_SAMPLE]))
        roles = assign_roles(table, ReadOptions())
    except (InputError, UsageError):
        return False
    for column in table.columns:
        if is_marked(column.header) or 2 * sum(map(_is_pattern, column.cells)) > len(column.cells):
            return False
    shares, _ = _likeness(roles)
    sure = [roles.columns[path] for path, share in shares.items() if share >= _SURELY_FORMS]
    sure = [column for column in sure if len(column.distinct) > 1]
    return len({tuple(column.cells) for column in sure}) > 1


def read_forms(grid: Grid, options: ReadOptions) -> Lexicon:
    """An entry for each row. Columns that hold no forms, such as gender, are read as in a table."""
    table = find_table(grid)
    roles = assign_roles(table, options)
    check_cells(table, roles)
    shares, ids_are_forms = _likeness(roles)
    cells = [roles.columns[path] for path, share in shares.items() if share >= _MAYBE_FORMS]
    if not cells:
        cause = "no column holds forms of the words; `format='csv'` reads the cells as values"
        raise InputError(cause, table.header_place(roles.ids))
    others = [column for column in roles.columns.values() if column not in cells]
    lexemes: dict[tuple[str, ...], Lexeme] = {}
    repeats = []
    texts = zip(*(column.cells for column in table.columns), strict=True)
    for entry, (row, text) in enumerate(zip(table.entry_rows, texts, strict=True)):
        if text in lexemes:
            repeats.append(row)
            continue
        forms = {c.header: _forms_in(c.cells[entry]) for c in cells if c.cells[entry]}
        values = {column.header: column.cells[entry] for column in others}
        lexemes[text] = Lexeme(roles.ids.cells[entry], row, forms, values)
    note = "read as word forms and turned into patterns (`format='csv'` keeps them): "
    note += ", ".join(f"'{column.header}'" for column in cells)
    remarks = [*table.warnings, Problem(note, Place(grid.name), "note")]
    return tabulate(
        grid,
        list(lexemes.values()),
        [column.header for column in cells],
        ReadOptions(strings=_headers(roles, roles.strings), atoms=_headers(roles, roles.atoms)),
        [*remarks, *note_repeats(grid, repeats)],
        ids_are_forms=ids_are_forms,
    )


def is_unimorph(source: Source) -> bool:
    """Whether the first lines have a lemma, a form, and tags with a part of speech."""
    lines = list(islice(filter(str.strip, io.StringIO(source.text)), _SAMPLE_LINES))
    try:
        rows = list(filter(None, map(_fields, _unimorph_grid(Source("", "".join(lines))).rows)))
    except InputError:
        return False
    tagged = [len(row) > 2 and ";" in row[2] and bool(split_tags(row[2])[0]) for row in rows]
    # Under a header of its own, a column of tags is a column of values.
    first = next((row for row in rows if len(row) > 2 and row[2]), None)
    is_headed = first is not None and not (split_tags(first[2])[0] or _is_header(first))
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
    return tabulate(grid, lexemes, sorted(set(names.values()), key=cell_order), options, remarks)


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


def _headers(roles: ColumnRoles, paths: frozenset[Path]) -> tuple[str, ...]:
    return tuple(column.header for path, column in roles.columns.items() if path in paths)


def _forms_in(cell: str) -> list[str]:
    forms = dict.fromkeys(map(trim, _BETWEEN_FORMS.split(cell)))
    return [form for form in forms if form and form not in _DASHES]


def _is_pattern(cell: str) -> bool:
    return "*" in cell and bool(read_cell(cell))


def _likeness(roles: ColumnRoles) -> tuple[Mapping[Path, float], bool]:
    """How far each column resembles the ids, or else another column; and whether it is the ids."""
    candidates = {
        path: column
        for path, column in roles.columns.items()
        if path not in roles.strings | roles.atoms and _may_hold_forms(column, roles.ids)
    }

    def shares(anchor: Column) -> dict[Path, float]:
        return {path: _share_alike(anchor, column) for path, column in candidates.items()}

    def count(found: Mapping[Path, float]) -> int:
        return sum(share >= _MAYBE_FORMS for share in found.values())

    by_ids = shares(roles.ids)
    if count(by_ids) == len(candidates):
        return by_ids, True
    by_column = max(map(shares, islice(candidates.values(), _ANCHORS)), key=count)
    # A column always resembles itself.
    if count(by_column) > max(1, 2 * count(by_ids)):
        return by_column, False
    return by_ids, True


def _may_hold_forms(column: Column, ids: Column) -> bool:
    """Values recur from word to word, and forms do not."""
    path = header_path(column.header)
    if not path or path[:1] == STEM or is_named_as_string(path):
        return False
    pairs = _filled(ids, column)
    words = {cell for _, cell in pairs if _WORD.fullmatch(cell)}
    return 3 * len(words) > 2 * len({name for name, _ in pairs})


def _share_alike(anchor: Column, column: Column) -> float:
    pairs = _filled(anchor, column)
    alike = (
        any(resembles(a, b) for a in _forms_in(one) for b in _forms_in(cell)) for one, cell in pairs
    )
    return sum(alike) / max(1, len(pairs))


def _filled(first: Column, second: Column) -> Sequence[tuple[str, str]]:
    pairs = zip(first.cells, second.cells, strict=True)
    return list(islice((p for p in pairs if all(p) and _DASHES.isdisjoint(p)), _SAMPLE))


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


def _is_header(fields: Sequence[str]) -> bool:
    return _HEADER.fullmatch("\t".join(fields[:3])) is not None


def _tagged_forms(grid: Grid) -> Iterator[_TaggedForm | None]:
    """`None` for a blank line."""
    split = cache(split_tags)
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

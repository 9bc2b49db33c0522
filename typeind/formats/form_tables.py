"""Tables of word forms: wide, with a row for each lexeme, or long, with a row for each form."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from typeind.core import FieldRole, FieldUse, Lexicon, Reading, grouped
from typeind.errors import InputError, Place, Problem, UsageError, listed
from typeind.formats.form_cells import NOT_FORMS, forms_in
from typeind.formats.grid import Column, Grid
from typeind.formats.headers import LEMMA_HEADER, names_cell, word_rank, words_of
from typeind.formats.lexeme_tables import LexemeTable, merged, note_repeats, stacked
from typeind.formats.long_layout import LongLayout, find_layout
from typeind.formats.long_tables import long_lexemes
from typeind.formats.options import ReadOptions
from typeind.formats.paradigms import OWN_ROLES, tabulate
from typeind.formats.paralex import has_paralex_headers, paralex_lexemes
from typeind.formats.roles import assign_roles
from typeind.formats.table_checks import check_cells
from typeind.formats.unimorph import are_tags, unimorph_lexemes
from typeind.morphology import Lexeme


def has_word_forms(grid: Grid, options: ReadOptions | None = None) -> bool:
    """Whether each row is a form, or some columns hold forms of each row's word."""
    options = options or ReadOptions()
    try:
        return bool(_long_table(grid, options, is_known=False)) or _is_wide(grid, options)
    except (InputError, UsageError):
        return False


def read_forms(grids: Sequence[Grid], options: ReadOptions) -> Lexicon:
    """An entry for each lexeme of these tables, which may be long or wide."""
    parts = []
    for alike in grouped(grids, lambda grid: tuple(map(tuple, grid.rows[:1]))).values():
        grid = stacked(alike, has_header=True)
        read = _long_table(grid, options, is_known=False)
        if not read and (by_headers := _long_table(grid, options, is_known=True)):
            read = None if _is_wide(grid, options) else by_headers
        parts.append(read() if read else _wide_lexemes(grid, _with_words(grid, options)))
    return tabulate(merged(parts))


def _long_table(
    grid: Grid, options: ReadOptions, *, is_known: bool
) -> Callable[[], LexemeTable] | None:
    """The reader of a long table. To choose the words' column is to make each row an entry."""
    headers = [column.header for column in grid.table.columns]
    if options.id_column or any(options.role_of(header) in OWN_ROLES for header in headers):
        return None
    if has_paralex_headers(headers):
        return partial(paralex_lexemes, grid.table, options)
    layout = find_layout(grid, is_known=is_known)
    if layout and (lines := _as_unimorph(layout)):
        return partial(unimorph_lexemes, lines, options)
    return partial(long_lexemes, layout, options) if layout else None


def _as_unimorph(layout: LongLayout) -> Grid | None:
    """The lines of a table that has only lemmas, forms and UniMorph's tags, in that order."""
    table, [tags, *more] = layout.table, layout.features
    if more or layout.others or layout.part_of_speech or not all(map(are_tags, tags.distinct)):
        return None
    rows: list[Sequence[str]] = [()] * len(table.grid.rows)
    for row, *line in zip(
        table.entry_rows, layout.lemmas.cells, layout.forms.cells, tags.cells, strict=True
    ):
        rows[row] = line
    return replace(table.grid, rows=rows, warnings=table.warnings)


def _is_wide(grid: Grid, options: ReadOptions) -> bool:
    return bool(assign_roles(grid.table, _with_words(grid, options), has_forms=None).forms)


def _with_words(grid: Grid, options: ReadOptions) -> ReadOptions:
    """A table may begin with a cell. Its lemmas are in a column headed so, or are that cell."""
    headers = [column.header for column in grid.table.columns]
    roles = list(map(options.role_of, headers))
    if options.id_column or FieldRole.WORD in roles or FieldRole.ID in roles:
        return options
    lemmas = [column.header for column in grid.table.columns if _holds_lemmas(column)]
    if lemmas and names_cell(headers[0]):
        use = FieldUse(lemmas[0], FieldRole.ID)
    elif roles[0] is FieldRole.FORM:
        use = FieldUse(headers[0], FieldRole.WORD)
    else:
        return options
    return replace(options, reading=Reading((use, *options.reading.fields)))


def _holds_lemmas(column: Column) -> bool:
    """An infinitive is a cell like any other, and under `verb` there may be only yes and no."""
    name = words_of(column.header)
    is_varied = name in ("lemma", "lexeme") or 2 * len(column.distinct) > len(column.cells)
    return bool(LEMMA_HEADER.fullmatch(name)) and name != "infinitive" and is_varied


def _with_lemmas(cells: Sequence[Column]) -> Column:
    """The first cell. A word that lacks it, such as a plurale tantum, goes by its next form."""

    def lemma(row: tuple[str, ...]) -> str:
        if row[0] not in NOT_FORMS:
            return row[0]
        return next((form for cell in row for form in forms_in(cell) or ()), row[0])

    rows = zip(*(column.cells for column in cells), strict=True)
    return replace(cells[0], cells=list(map(lemma, rows)))


def _wide_lexemes(grid: Grid, options: ReadOptions) -> LexemeTable:
    """A lexeme for each row. Columns that hold no forms, such as gender, are read as in a table."""
    table = grid.table
    # Other spellings of a lemma classify nothing, however few the rows.
    variants = (c.header for c in table.columns[1:] if words_of(c.header) == "variants")
    said = (*options.reading.fields, *(FieldUse(header, FieldRole.TEXT) for header in variants))
    options = replace(options, reading=Reading(said))
    roles = assign_roles(table, options, has_forms=True)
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
    reading = roles.reading
    if words and names_cell(words.header) and word_rank(words.header) is None:
        cells = [words, *cells]
        as_form = FieldUse(words.header, FieldRole.FORM, next(iter(words.distinct), ""))
        reading = Reading(tuple(as_form if u.field == words.header else u for u in reading.fields))
        is_id, words = words is roles.ids, _with_lemmas(cells)
        roles = replace(roles, ids=words) if is_id else roles
    check_cells(table, roles)
    lexemes: dict[tuple[str, ...], Lexeme] = {}
    repeats = []
    texts = zip(*(column.cells for column in table.columns), strict=True)
    for entry, (row, text) in enumerate(zip(table.entry_rows, texts, strict=True)):
        if text in lexemes:
            repeats.append(row)
            continue
        name, word = roles.ids.cells[entry], words.cells[entry] if words else ""
        forms = {
            column.header: own
            for column in cells
            if (own := forms_in(column.cells[entry], word or name)) is not None
        }
        values = {header: column.cells[entry] for header, (column, _) in others.items()}
        lexemes[text] = Lexeme(name, row, forms, values, word)
    headers = [column.header for column in cells]
    names = listed([f"'{header}'" for header in headers])
    note = f"read as paradigms, with forms in {names} (`format='csv'` takes them for plain values)"
    remarks = [*table.warnings, Problem(note, Place(grid.name), "note")]
    uses = tuple(FieldUse(header, role) for header, (_, role) in others.items())
    return LexemeTable(
        grid,
        list(lexemes.values()),
        headers,
        ReadOptions(reading=Reading(uses)),
        [*remarks, *note_repeats(grid, repeats)],
        reading,
    )

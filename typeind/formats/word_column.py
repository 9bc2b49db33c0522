"""Which column of a table holds the words, and which names the entries."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from typeind.core import FieldRole, Path
from typeind.errors import InputError, UsageError, keyword
from typeind.formats.form_columns import find_forms
from typeind.formats.grid import Column, Table
from typeind.formats.headers import names_cell, names_class, names_key, names_text, word_rank
from typeind.formats.paths import ID, STEM, TRANSCRIPTION, header_path, is_marked

_SERIAL = re.compile(r"[A-Za-z_-]*[0-9]+(\.0)?")
_HAS_LETTERS = re.compile(r"(?![<\[⟨]).*[^\W\d_]", re.DOTALL)
_FEWEST_ROWS = 4
"""In a shorter table, repeats and their absence are chance. Chosen by judgement, not fitted."""


def find_words(
    table: Table, columns: Mapping[Path, Column], said: Mapping[Path, FieldRole]
) -> tuple[Column, Column | None]:
    """The column that names the entries, and that of the words, which may be the same.

    Raises `InputError` if either of two columns may hold the words.
    """
    ids, words = (_said_to_be(role, columns, said) for role in (FieldRole.ID, FieldRole.WORD))
    if words:
        return ids or words, words
    free = [column for path, column in columns.items() if path not in said]
    if not (first := ids or next(iter(free), None)):
        raise UsageError("no column is left for the words; `id_column` chooses one")
    others = [column for column in free if column is not first]
    if header_path(first.header) == ID and any(path[:1] == STEM for path in columns):
        return first, None
    if is_marked(first.header) or word_rank(first.header) is not None:
        return first, first
    is_key = _is_serial(first) or (names_key(first.header) and not _is_repetitive(first))
    is_feature = not ids and (_is_repetitive(first) or names_class(first.header))
    is_value = is_feature or (not ids and names_text(first.header))
    if headed := _headed_as_words(others, also_lemmas=is_key or is_value):
        can_name = all(first.cells) and not is_value and (is_key or _may_be_names(first))
        return first if ids or can_name else headed, headed
    is_numbered = _is_serial(first) and (names_key(first.header) or first.cells[0].isdecimal())
    if ids or not (is_numbered or (is_feature and len(first.cells) >= _FEWEST_ROWS)):
        return first, first
    likely = list(filter(_may_be_words, others))
    if not likely and is_numbered:
        transcribed = (c for c in others if TRANSCRIPTION.fullmatch(c.header.upper()))
        likely = list(filter(_holds_words, transcribed))[:1]
    # Where these are all cells of a paradigm, no one of them is the word.
    if not likely or (len(likely) > 1 and find_forms(first, likely, is_known=False) == likely):
        return first, first
    rivals = likely if is_numbered or names_class(first.header) else [*likely, first]
    if len(rivals) > 1:
        raise _undecided(table, *rivals[:2])
    return likely[0] if is_feature else first, likely[0]


def _said_to_be(
    role: FieldRole, columns: Mapping[Path, Column], said: Mapping[Path, FieldRole]
) -> Column | None:
    found = [column for path, column in columns.items() if said.get(path) is role]
    if len(found) > 1:
        raise UsageError(
            f"`reading`: only one column can be the {role}, "
            f"but '{found[0].header}' and '{found[1].header}' both are"
        )
    return next(iter(found), None)


def _headed_as_words(columns: Sequence[Column], *, also_lemmas: bool) -> Column | None:
    ranked = [
        (rank, position)
        for position, column in enumerate(columns)
        if (rank := word_rank(column.header)) is not None
        and (also_lemmas or not rank)
        and ((also_lemmas and not rank) or not _is_repetitive(column))
        and not (rank and _is_serial(column))
        and 2 * column.cells.count("") < len(column.cells)
    ]
    return columns[min(ranked)[1]] if ranked else None


def _may_be_words(column: Column) -> bool:
    if any(test(column.header) for test in (names_text, names_class, names_cell, is_marked)):
        return False
    return _holds_words(column)


def _holds_words(column: Column) -> bool:
    is_varied = 4 * len(column.distinct) > 3 * len(column.cells) > 3
    is_spelled = 2 * sum(map(bool, map(_HAS_LETTERS.match, column.distinct))) > len(column.distinct)
    return is_varied and is_spelled and all(column.cells) and not _is_serial(column)


def _may_be_names(column: Column) -> bool:
    is_unique = len(column.distinct) == len(column.cells)
    return is_unique and _may_be_words(column) and not re.search(r"[,;]", "".join(column.cells))


def _is_serial(column: Column) -> bool:
    return all(map(_SERIAL.fullmatch, column.distinct))


def _is_repetitive(column: Column) -> bool:
    return 2 * len(column.distinct) <= len(column.cells)


def _undecided(table: Table, one: Column, other: Column) -> InputError:
    return InputError(
        f"the words may be in the column '{one.header}' ({one.distinct[0]}) or in "
        f"'{other.header}' ({other.distinct[0]}); "
        f"choose one, as with {keyword('id_column', one.header)}",
        table.header_place(one),
    )

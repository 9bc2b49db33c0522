"""What each column of a table is for, decided on the whole table before any entry is built.

What the user says comes first. Then come the words and the ids, the cells of a paradigm, and last
whether each other column holds text, sets or classes.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from typeind.core import FIRST, REST, FieldRole, FieldUse, Path, Reading, dotted
from typeind.errors import InputError, UsageError
from typeind.formats.columns import (
    ParsedCell,
    expects_strings,
    mothers_among,
    parse_column,
    placing,
)
from typeind.formats.form_columns import are_forms_of, find_forms
from typeind.formats.grid import Column, Table
from typeind.formats.headers import names_key, names_meaning, word_rank
from typeind.formats.options import ReadOptions
from typeind.formats.paths import (
    STEM,
    check_apart,
    header_path,
    is_marked,
    made_distinct,
    split_header,
    without_list_steps,
)
from typeind.formats.sets import are_crosses, holds_sets
from typeind.formats.word_column import find_words

STRING_ROLES = (FieldRole.WORD, FieldRole.MEANING, FieldRole.TEXT)


@dataclass(frozen=True)
class ColumnRoles:
    """The decision on a table. Paths are those of the entries' values."""

    table: Table
    ids: Column
    words: Column | None
    id_path: Path | None
    """Where an entry keeps the spelling of its id, as a list of one string."""
    columns: Mapping[Path, Column]
    """The columns that give values."""
    chosen: Mapping[Path, FieldRole]
    """The roles that the user gives, and those of the words and the forms."""

    @property
    def forms(self) -> list[Column]:
        return [self.columns[p] for p, role in self.chosen.items() if role is FieldRole.FORM]

    @cached_property
    def roles(self) -> dict[Path, FieldRole]:
        """The role of each of the `columns`."""
        roles = {path: self.chosen.get(path) or self._guess(path) for path in self.columns}
        classes = [path for path, role in roles.items() if role not in STRING_ROLES]
        undecided = [p for p in classes if p not in self.chosen and self._may_be_flags(p)]
        crossed = [self.columns[p] for p in classes if p in undecided or roles[p] is FieldRole.SET]
        if len(crossed) == len(classes) and are_crosses(crossed):
            roles |= dict.fromkeys(undecided, FieldRole.SET)
        return roles

    @property
    def reading(self) -> Reading:
        found = {self.columns[path].position: role for path, role in self.roles.items()}
        found[self.ids.position] = FieldRole.WORD if self.ids is self.words else FieldRole.ID
        uses = (
            FieldUse(
                c.header, found.get(c.position, FieldRole.LEFT_OUT), next(iter(c.distinct), "")
            )
            for c in self.table.columns
        )
        return Reading(tuple(uses))

    @property
    def spellings(self) -> dict[str, str]:
        own = {self.id_path: self.ids} if self.id_path == header_path(self.ids.header) else {}
        first: dict[str, str] = {}
        for path, column in (*own.items(), *self.columns.items()):
            for feature, spelling in zip(path or (), split_header(column.header), strict=True):
                first.setdefault(feature, spelling)
        return first

    def parse(self, path: Path, strings: bool | None) -> tuple[dict[str, ParsedCell], bool]:
        """As `parse_column`, but once for each column."""
        if (path, strings) not in self._parsed:
            with placing(self.table, self.columns[path]):
                found = parse_column(self.columns[path], strings)
            self._parsed[path, strings] = self._parsed[path, found[1]] = found
        return self._parsed[path, strings]

    @cached_property
    def _parsed(self) -> dict[tuple[Path, bool | None], tuple[dict[str, ParsedCell], bool]]:
        return {}

    @cached_property
    def _mothers(self) -> frozenset[Path]:
        return mothers_among(self.columns)

    def _may_be_flags(self, path: Path) -> bool:
        is_exact = is_marked(self.ids.header) or is_marked(self.columns[path].header)
        return bool(path) and path not in self._mothers and not is_exact

    def _guess(self, path: Path) -> FieldRole:
        column = self.columns[path]
        is_named = expects_strings(path, self._mothers, has_own_stem=self.words is None)
        if not is_named and self._may_be_flags(path) and holds_sets(column):
            return FieldRole.SET
        if not self.parse(path, is_named)[1]:
            return FieldRole.CLASS
        if self.words is None and path == STEM:
            return FieldRole.WORD
        return FieldRole.MEANING if names_meaning(column.header) else FieldRole.TEXT


def assign_roles(table: Table, options: ReadOptions, *, has_forms: bool | None) -> ColumnRoles:
    """The role of each column. With `has_forms=None`, the cells tell whether any are word forms.

    Raises:
        InputError: If two headers are the same, or either of two columns may hold the words.
        UsageError: If an option does not fit.
    """
    said = _said(table, options)
    columns = _by_path(table, [path for path, role in said.items() if role is FieldRole.LEFT_OUT])
    ids, words = find_words(table, columns, said)
    del columns[header_path(ids.header)]
    chosen = {p: said[p] for p in columns if said.get(p, FieldRole.FORM) is not FieldRole.FORM}
    if words is not ids and words is not None:
        chosen[header_path(words.header)] = FieldRole.WORD
    if has_forms is not False:
        forms = _forms(words or ids, columns, said, is_known=bool(has_forms))
        chosen |= dict.fromkeys(forms, FieldRole.FORM)
        is_free = words and said.get(header_path(words.header)) is not FieldRole.WORD
        if words and forms and is_free and not are_forms_of(words, [columns[p] for p in forms]):
            if words is not ids:
                chosen[header_path(words.header)] = FieldRole.TEXT
            words = None
    id_path: Path | None = STEM if words is ids else None
    if id_path and any(path[:1] == STEM for path in columns):
        id_path = header_path(ids.header) or None
    elif words and without_list_steps(header_path(words.header)) == STEM and words is not ids:
        words = None
    roles = ColumnRoles(table, ids, words, id_path, columns, chosen)
    return roles if is_marked(ids.header) else _apart_from_lists(roles)


def _said(table: Table, options: ReadOptions) -> dict[Path, FieldRole]:
    """The roles that the options give."""
    found = ((header_path(c.header), options.role_of(c.header)) for c in table.columns)
    said = {path: role for path, role in found if role}
    ignored = _named(table, "`ignore`", options.ignore, with_daughters=True)
    strings = _named(table, "`strings`", options.strings)
    atoms = _named(table, "`atoms`", options.atoms)
    check_apart(strings, atoms)
    naming = _naming(table, options)
    if naming in ignored | atoms and (options.id_column or naming == _first_if_words(table)):
        raise UsageError(
            f"{dotted(naming)} names the entries, so `ignore` and `atoms` do not apply to it; "
            "choose another column with `id_column`"
        )
    for column in table.columns:
        path = header_path(column.header)
        # Words are strings anyway, so `strings` does not say that they are in another column.
        may_be_words = path == naming or word_rank(column.header) == 0
        if path in strings and not may_be_words:
            said[path] = FieldRole.MEANING if names_meaning(column.header) else FieldRole.TEXT
    said |= dict.fromkeys(atoms, FieldRole.CLASS) | dict.fromkeys(ignored, FieldRole.LEFT_OUT)
    if options.id_column is not None:
        said = {path: role for path, role in said.items() if role is not FieldRole.ID}
        column = next(c for c in table.columns if header_path(c.header) == naming)
        is_id = FieldRole.WORD in said.values() or names_key(column.header)
        if said.get(naming) is not FieldRole.WORD:
            said[naming] = FieldRole.ID if is_id else FieldRole.WORD
    return said


def _naming(table: Table, options: ReadOptions) -> Path:
    name = table.columns[0].header if options.id_column is None else options.id_column
    if all(header_path(column.header) != header_path(name) for column in table.columns):
        raise _no_column(table, "`id_column`", name)
    return header_path(name)


def _first_if_words(table: Table) -> Path | None:
    """The path of the first column, unless another is headed as the words."""
    first, *others = (column.header for column in table.columns)
    has_rival = word_rank(first) is None and any(word_rank(own) is not None for own in others)
    return None if has_rival else header_path(first)


def _forms(
    words: Column, columns: Mapping[Path, Column], said: Mapping[Path, FieldRole], *, is_known: bool
) -> list[Path]:
    """A column that has another role is still evidence that the table is one of paradigms."""
    is_known = is_known or FieldRole.FORM in said.values()
    others = [column for column in columns.values() if column is not words]
    are_said = all(path in said for path in columns)
    found = {c.position for c in ([] if are_said else find_forms(words, others, is_known=is_known))}
    return [
        path
        for path, column in columns.items()
        if said.get(path) is FieldRole.FORM or (path not in said and column.position in found)
    ]


def _apart_from_lists(roles: ColumnRoles) -> ColumnRoles:
    """`first` is a list's feature only below another, and beside nothing but `rest`."""
    sisters: dict[Path, dict[str, None]] = {}
    for path in roles.columns:
        for depth, feature in enumerate(path):
            sisters.setdefault(path[:depth], {})[feature] = None
    names = {
        mother: dict(zip(own, made_distinct(list(own), "-", (FIRST, REST)), strict=True))
        for mother, own in sisters.items()
        if not mother or own.keys() - {FIRST, REST}
    }

    def moved(path: Path) -> Path:
        return tuple(names.get(path[:n], {}).get(step, step) for n, step in enumerate(path))

    columns = {moved(path): column for path, column in roles.columns.items()}
    return replace(roles, columns=columns, chosen={moved(p): r for p, r in roles.chosen.items()})


def _named(
    table: Table, option: str, names: Iterable[str], *, with_daughters: bool = False
) -> frozenset[Path]:
    """The paths of the named columns. A path that heads no column stands for those below it."""
    paths = [header_path(column.header) for column in table.columns]
    named: set[Path] = set()
    for name in names:
        wanted = header_path(name)
        below = [path for path in paths if path[: len(wanted)] == wanted]
        if not below:
            raise _no_column(table, option, name)
        named.update(below if with_daughters or wanted not in below else [wanted])
    return frozenset(named)


def _no_column(table: Table, option: str, name: str) -> UsageError:
    listed = ", ".join(f"'{column.header}'" for column in table.columns)
    return UsageError(f"{option}: {table.grid.name} has no column '{name}'; it has {listed}")


def _by_path(table: Table, ignored: Collection[Path]) -> dict[Path, Column]:
    columns: dict[Path, Column] = {}
    for column in table.columns:
        path = header_path(column.header)
        if path not in ignored and (first := columns.setdefault(path, column)) is not column:
            raise InputError(
                f"duplicate header: '{column.header}' names the same path as '{first.header}' in "
                f"column {first.position + 1}; rename one, or add a header row if this is an entry",
                table.header_place(column),
            )
    return columns

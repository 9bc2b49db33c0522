"""What the headers of a table mean: paths, the id, the orthography, and what the options name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from typeind.core import Path, dotted, feature_name
from typeind.errors import InputError, UsageError
from typeind.formats.grid import Column, Table
from typeind.formats.options import ReadOptions

STEM = ("STEM",)
ID = ("ID",)
ROOT_HEADER = "< >"
AVM_MARK = " (avm)"
"""Ends the header of a column whose cells are all in AVM notation, so that nothing is guessed."""
_MARKED = re.compile(r"(?<=\S) ?[(（]avm[)）]$", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The part that each column plays."""

    ids: Column
    id_path: Path | None
    """Where an entry keeps the spelling of its id, as a list of one string."""
    columns: Mapping[Path, Column]
    """The columns that give values."""
    strings: frozenset[Path]
    atoms: frozenset[Path]
    spellings: Mapping[str, str]


def is_marked(header: str) -> bool:
    """Whether the header ends in `AVM_MARK`, however that is typed.

    >>> is_marked("PRED (avm)"), is_marked("pred(AVM)"), is_marked("avm")
    (True, True, False)
    """
    return _MARKED.search(header) is not None


def split_header(header: str) -> Path:
    """The features of a header, as they are spelled.

    >>> [split_header(h) for h in ("SYN.HEAD", "SYN | HEAD", "<sing nom>")]
    [('SYN', 'HEAD'), ('SYN', 'HEAD'), ('sing', 'nom')]
    >>> split_header("noun class"), split_header("gen. sg.")
    (('noun class',), ('gen. sg.',))
    >>> split_header("SEM.PRED (avm)"), split_header("< >")
    (('SEM', 'PRED'), ())
    """
    header = _MARKED.sub("", " ".join(header.split()))
    if header == ROOT_HEADER:
        return ()
    if bracketed := re.fullmatch(r"[<⟨](.*)[>⟩]", header):
        steps = re.findall(r"[^ .|]+", bracketed[1])
    else:
        steps = re.split(r" ?[.|] ?", header)
    return tuple(steps) if steps and all(steps) else (header,)


def header_path(header: str) -> Path:
    """The path that a header or an option names."""
    return tuple(map(feature_name, split_header(unicodedata.normalize("NFC", header))))


def paths_named(texts: Iterable[str], is_known: Callable[[Path], bool]) -> list[tuple[str, Path]]:
    """Each name in the texts of an option, with its path, which may be unknown.

    Commas separate names, unless the whole text is a known path.

    >>> paths_named(["agr.num, case", "a,b"], lambda path: path == ("A,B",))
    [('agr.num', ('AGR', 'NUM')), ('case', ('CASE',)), ('a,b', ('A,B',))]
    """

    def path_of(name: str) -> Path:
        whole = (feature_name(name.strip()),)
        return whole if is_known(whole) else header_path(name)

    parts = (p for text in texts for p in ([text] if is_known(path_of(text)) else text.split(",")))
    return [(part.strip(), path_of(part)) for part in parts if part]


def read_layout(table: Table, options: ReadOptions) -> Layout:
    """Raises `InputError` for a duplicate header, `UsageError` for an option that does not fit."""
    ignored = _named(table, "`ignore`", options.ignore, with_daughters=True)
    id_header = _id_header(table, options)
    strings = _named(table, "`strings`", options.strings)
    atoms = _named(table, "`atoms`", options.atoms)
    if id_header in ignored | atoms:
        raise UsageError(
            f"{dotted(id_header)} names the entries, so `ignore` and `atoms` do not apply to it; "
            "choose another column with `id_column`"
        )
    if both := strings & atoms:
        raise UsageError(f"{dotted(min(both))} is named by both `strings` and `atoms`")
    columns = _by_path(table, ignored)
    ids = columns.pop(id_header)
    id_path: Path | None = STEM
    if any(path[:1] == STEM for path in columns):
        id_path = None if id_header in (ID, ()) else id_header
    spelled = [ids] if id_path == id_header else []
    spellings = _spellings([*spelled, *columns.values()])
    return Layout(ids, id_path, columns, strings, atoms, spellings)


def _id_header(table: Table, options: ReadOptions) -> Path:
    if options.id_column is None:
        return header_path(table.columns[0].header)
    path = header_path(options.id_column)
    if all(header_path(column.header) != path for column in table.columns):
        raise _no_column(table, "`id_column`", options.id_column)
    return path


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


def _by_path(table: Table, ignored: frozenset[Path]) -> dict[Path, Column]:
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


def _spellings(columns: Iterable[Column]) -> dict[str, str]:
    first: dict[str, str] = {}
    for column in columns:
        for spelling in split_header(column.header):
            first.setdefault(feature_name(spelling), spelling)
    return first

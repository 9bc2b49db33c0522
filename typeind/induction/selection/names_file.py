"""The names file, in which a linguist names, keeps and forbids classes.

A class is given by its constraints, so that what is said of it still holds when the data change.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from typeind.core import Description, Slot, nest, read_toml, terms_of
from typeind.errors import InputError, Place, Source
from typeind.formats import header_path
from typeind.tdl import parse_value

_VERSION = 1
_TABLES = {"names": "[ ... ]", "values": "[ ... ]", "sorts": "PATH"}


class ClassRequest(NamedTuple):
    constraints: Description
    place: Place
    name: str | None = None


@dataclass(frozen=True)
class NamesFile:
    keep: tuple[ClassRequest, ...] = ()
    """Named classes are kept too."""
    forbid: tuple[ClassRequest, ...] = ()
    values: tuple[ClassRequest, ...] = ()
    """Names for value types, each by constraints that its nodes meet."""
    sorts: tuple[ClassRequest, ...] = ()
    """Names for sorts, each by a path that has a value of that sort."""


def read_names_file(source: Source) -> NamesFile:
    data = read_toml(source, "the names file")
    place = source.place_of
    for key in sorted(data.keys() - {"version", "keep", "forbid", *_TABLES}):
        cause = f"'{key}' is none of version, keep, forbid, [names], [values] and [sorts]"
        raise InputError(cause, place(key))
    if data.get("version", _VERSION) != _VERSION:
        raise InputError(f"this typeind reads names files of version {_VERSION}", place("version"))
    tables = {key: data.get(key, {}) for key in _TABLES}
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise InputError(
                f"expected a [{key}] table of lines name = '{_TABLES[key]}'", place(key)
            )
        for misplaced in {"keep", "forbid"} & table.keys():
            raise InputError(f"'{misplaced}' must stand above [{key}]", place(misplaced))

    def request(text: Any, key: str, name: str | None = None) -> ClassRequest:
        if not isinstance(text, str):
            raise InputError("expected constraints in quotes, such as '[ HEAD verb ]'", place(key))
        try:
            constraints, *_ = parse_value(text)
        except InputError as error:
            cause = error.problems[0].message.removeprefix("in 'value': ")
            raise InputError(cause, place(text)) from None
        if any(isinstance(term, Slot) for term in terms_of(constraints)):
            raise InputError("a string belongs to one entry and makes no class", place(text))
        return ClassRequest(constraints, place(name or text), name)

    def listed(key: str) -> Iterator[ClassRequest]:
        texts = data.get(key, [])
        return (request(text, key) for text in (texts if isinstance(texts, list) else [texts]))

    def sort(name: str, text: Any) -> ClassRequest:
        if not isinstance(text, str) or not header_path(text):
            raise InputError("expected a path in quotes, such as 'HEAD.AGR'", place(name))
        return ClassRequest(nest(header_path(text), []), place(name), name)

    named, values = (
        tuple(request(text, name, name) for name, text in tables[key].items())
        for key in ("names", "values")
    )
    sorts = tuple(sort(name, text) for name, text in tables["sorts"].items())
    return NamesFile((*named, *listed("keep")), tuple(listed("forbid")), values, sorts)

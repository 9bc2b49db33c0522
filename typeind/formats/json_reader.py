"""JSON and JSON Lines whose entries are nested objects."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from typeind.core import Lexicon, Mark, Path, Tag, feature_name
from typeind.errors import InputError, LimitError, Place, Source, UsageError
from typeind.formats.headers import ID, STEM
from typeind.formats.jsonl import checked_text, read_nodes
from typeind.formats.options import ReadOptions
from typeind.formats.records import Record, Statement, Text, assemble, list_paths

ID_KEY, TYPE_KEY, STRING_KEY, TAG_KEY, LIST_KEY = "@id", "@type", "@string", "@tag", "@list"
LISTS = {"empty": Mark.NULL, "open": Mark.OPEN_LIST}

_BETWEEN_VALUES = re.compile(r"[\s,:\[{]?\s*")
_FORM = 'expected an object such as {"id": "dog", "cat": "noun"}'


class _Object(list[tuple[str, Any]]):
    """The pairs of an object; a `dict` would drop one of two equal keys."""


# Numbers keep their spelling: 1.0 and 1.00 are names.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str
)


def read_jsonl(source: Source, options: ReadOptions) -> Lexicon:
    """An object in each line; the first says whether they are nested or list their nodes."""
    lines = zip(source.line_starts, source.text.split("\n"), strict=True)
    objects = ((start, None, _load(source, line, start)) for start, line in lines if line.strip())
    first = next(objects, None)
    if first and isinstance(first[2], _Object) and _lists_nodes(dict(first[2])):
        return read_nodes(source, options)
    return _lexicon([first, *objects] if first else [], source, options)


def read_json(source: Source, options: ReadOptions) -> Lexicon:
    """An array of entries, alone or as an object's only member, or an object from ids to entries.

    >>> read_json(Source("example", '{"dog": {"cat": "n"}, "runs": {"cat": "v"}}'), ReadOptions())
    <Lexicon of 2 entries>
    """
    whole = _load(source, source.text, 0)
    start = len(source.text) - len(source.text.lstrip())
    if isinstance(whole, _Object) and len(whole) == 1 and type(whole[0][1]) is list:
        whole, start = whole[0][1], _offsets(source.text, start, 2)[1]
    if isinstance(whole, _Object):
        keys = _offsets(source.text, start, 2 * len(whole))[::2]
        named = [(offset, *pair) for offset, pair in zip(keys, whole, strict=True)]
        return _lexicon(named, source, options)
    if not isinstance(whole, list):
        raise InputError("expected an array of entries", source.place(start))
    items = zip(_offsets(source.text, start, len(whole)), whole, strict=True)
    return _lexicon([(offset, None, item) for offset, item in items], source, options)


def _lists_nodes(members: dict[str, Any]) -> bool:
    return type(members.get("nodes")) is list and type([*members["nodes"], None][0]) is list


def _load(source: Source, text: str, start: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        advice = "; for an object in each line, give `format='jsonl'`"
        cause = f"this is not JSON: {error.msg}" + advice * (text[error.pos :][:1] == "{")
        raise InputError(cause, source.place(start + error.pos)) from None
    except RecursionError:
        raise LimitError(f"this nests too deeply; {_FORM}", source.place(start)) from None


def _offsets(text: str, opening: int, count: int) -> list[int]:
    """Where the keys and values in an array or object start; `json` keeps no positions."""
    offsets, end = [], opening
    for _ in range(count):
        while text[end].isspace():
            end += 1
        gap = _BETWEEN_VALUES.match(text, end)
        offsets.append(gap.end() if gap else end)
        end = _DECODER.raw_decode(text, offsets[-1])[1]
    return offsets


def _lexicon(
    objects: Sequence[tuple[int, str | None, Any]], source: Source, options: ReadOptions
) -> Lexicon:
    if not objects:
        raise InputError("the file has no entries", Place(source.name, 1))
    for offset, name, members in objects:
        if name is not None and not isinstance(members, _Object):
            cause = f"'{name}' is no entry: expected an array of entries, or ids with their entries"
            raise InputError(cause, source.place(offset))
        if not isinstance(members, _Object) or (name is None and not members):
            raise InputError(_FORM, source.place(offset))
    is_keyed = objects[0][1] is not None and options.id_column is None
    id_key = None if is_keyed else _id_key(objects[0][2], source, options.id_column)
    records = []
    for offset, name, members in objects:
        try:
            records.append(_record(offset, name, members, id_key, source))
        except ValueError as error:
            raise InputError(str(error), source.place(offset)) from None
        except RecursionError:
            raise LimitError("this nests too deeply", source.place(offset)) from None
    if id_key and all(len(members) == 1 for _, _, members in objects):
        raise InputError(f"no entry has more than an id; {_FORM}", source.place(objects[0][0]))
    keys = {feature_name(key) for _, _, members in objects for key, _ in members} - {id_key}
    is_word = id_key not in (None, *ID, *STEM, feature_name(ID_KEY))
    other_orth = (id_key,) if id_key and is_word else None
    return assemble(
        records, source.place, options, other_orth=other_orth, has_own_stem=STEM[0] in keys
    )


def _id_key(first: _Object, source: Source, chosen: str | None) -> str:
    keys = [feature_name(key) for key, _ in first]
    if chosen is None:
        return next(key for key in (feature_name(ID_KEY), *ID, *keys) if key in keys)
    if feature_name(chosen) not in keys:
        raise UsageError(f"`id_column`: the first entry of {source.name} has no key '{chosen}'")
    return feature_name(chosen)


def _record(
    offset: int, name: str | None, members: _Object, id_key: str | None, source: Source
) -> Record:
    others = _Object(pair for pair in members if feature_name(pair[0]) != id_key)
    if id_key is not None:
        ids = [value for key, value in members if feature_name(key) == id_key]
        name = ids[0] if len(ids) == 1 else None
        if not isinstance(name, str):
            raise ValueError(
                f"expected one text under '{id_key.lower()}'; `id_column` names another key"
            )
    if not name:
        raise ValueError("the id is empty")
    statements = list(_statements(others, (), lambda: source.place(offset))) if others else []
    return Record(checked_text(name), statements, offset)


def _statements(value: Any, path: Path, place: Callable[[], Place]) -> Iterator[Statement]:
    if isinstance(value, _Object):
        yield from _members(value, path, place)
    elif isinstance(value, list):
        paths, end = list_paths(path, len(value), place)
        for item, own in zip(value, paths, strict=True):
            yield own, None
            yield from _statements(item, own, place)
        yield end, Mark.NULL
    elif isinstance(value, bool):
        yield path, Text(json.dumps(value), False)
    elif value is not None and (text := checked_text(value).strip()):
        yield path, Text(text)


def _members(members: _Object, path: Path, place: Callable[[], Place]) -> Iterator[Statement]:
    seen = set()
    if not members:
        yield path, None
    for written, value in members:
        if not (key := checked_text(written)):
            raise ValueError("a key is empty")
        if feature_name(key) in seen:
            raise ValueError(f"the key '{key}' occurs twice in one object; case does not count")
        seen.add(feature_name(key))
        if key not in (TYPE_KEY, STRING_KEY, TAG_KEY, LIST_KEY):
            feature = key[1:] if key.startswith("@@") else key
            yield from _statements(value, (*path, feature), place)
        elif not isinstance(value, str) or (key == LIST_KEY and value not in LISTS):
            raise ValueError(f"'{key}' takes {' or '.join(LISTS) if key == LIST_KEY else 'text'}")
        elif key in (TAG_KEY, LIST_KEY):
            yield path, Tag(value) if key == TAG_KEY else LISTS[value]
        else:
            yield path, Text(checked_text(value), key == STRING_KEY)

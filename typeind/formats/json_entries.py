"""Read nested objects such as `{"id": "dog", "agr": {"num": "sg"}}`, from JSON or as dicts."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

from typeind.core import FieldRole, FieldUse, Lexicon, Mark, Path, Tag, feature_name, tracked
from typeind.errors import InputError, LimitError, Place, Source, UsageError
from typeind.formats.grid import number_text
from typeind.formats.headers import word_rank
from typeind.formats.json_nodes import checked_text, read_nodes
from typeind.formats.options import ReadOptions
from typeind.formats.paths import ID, STEM, split_header
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble, list_paths

ID_KEY, TYPE_KEY, STRING_KEY, TAG_KEY, LIST_KEY = "@id", "@type", "@string", "@tag", "@list"
LIST_MARKS = {"empty": Mark.NULL, "open": Mark.OPEN_LIST}

_BETWEEN_VALUES = re.compile(r"[\s,:\[{]?\s*")
_FORM = 'expected an object such as {"id": "dog", "cat": "noun"}'
_ADVICE = {
    "{": "; for an object in each line, give `format='jsonl'`",
    "/": "; JSON has no comments",
    "#": "; JSON has no comments",
    ",]": "; no comma may follow the last item",
}
"""By what stands at the place of a syntax error."""

_Locate = Callable[[int], Place]


class _Object(list[tuple[str, Any]]):
    """The pairs of an object; a `dict` would drop one of two equal keys."""


class _PythonObject(_Object):
    """The pairs of a dict, whose keys may be whole paths."""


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
    return _lexicon([first, *objects] if first else [], source.place, options)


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
        return _lexicon(named, source.place, options)
    if not isinstance(whole, list):
        raise InputError("expected an array of entries", source.place(start))
    items = zip(_offsets(source.text, start, len(whole)), whole, strict=True)
    return _lexicon([(offset, None, item) for offset, item in items], source.place, options)


def read_dicts(entries: Iterable[Any], options: ReadOptions) -> Lexicon:
    """Dicts, or a dict from ids to dicts, are read as the JSON that they would make."""

    def locate(position: int) -> Place:
        return Place("<dicts>", position + 1)

    pairs = entries.items() if isinstance(entries, Mapping) else ((None, e) for e in entries)
    objects = []
    for position, (name, entry) in enumerate(pairs):
        try:
            objects.append((position, None if name is None else str(name), _as_json(entry)))
        except TypeError as error:
            raise InputError(str(error), locate(position)) from None
        except RecursionError:
            raise LimitError("this nests too deeply", locate(position)) from None
    if not objects:
        raise InputError("there are no entries")
    return _lexicon(objects, locate, options)


def _as_json(value: object) -> object:
    """What `_DECODER` gives for a value. NaN is what pandas has for an empty cell."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return _PythonObject((str(key), _as_json(own)) for key, own in value.items())
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, Real):
        return number_text(value) if value == value else None
    raise TypeError(f"expected a text, a number, a list or a dict, but got {type(value).__name__}")


def _lists_nodes(members: dict[str, Any]) -> bool:
    return type(members.get("nodes")) is list and type([*members["nodes"], None][0]) is list


def _load(source: Source, text: str, start: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 1]
        if found in ("]", "}") and text[: error.pos].rstrip().endswith(","):
            found = ",]"
        cause = f"this is not JSON: {error.msg}{_ADVICE.get(found, '')}"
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
    objects: Sequence[tuple[int, str | None, Any]], locate: _Locate, options: ReadOptions
) -> Lexicon:
    """Each object comes with its position, which `locate` takes, and with its id if it has one."""
    if not objects:
        raise InputError("the file has no entries", Place(locate(0).file, 1))
    for offset, name, members in objects:
        if name is not None and not isinstance(members, _Object):
            cause = f"'{name}' is no entry: expected an array of entries, or ids with their entries"
            raise InputError(cause, locate(offset))
        if not isinstance(members, _Object) or (name is None and not members):
            raise InputError(_FORM, locate(offset))
    is_keyed = objects[0][1] is not None and options.id_column is None
    id_key = None if is_keyed else _id_key(objects[0][2], locate(0).file, options)
    word_key = _word_key(objects[0][2], id_key, options)
    records = []
    for offset, name, members in tracked(objects, "objects read"):
        try:
            records.append(_record(offset, name, members, id_key, word_key, locate))
        except ValueError as error:
            raise InputError(str(error), locate(offset)) from None
        except RecursionError:
            raise LimitError("this nests too deeply", locate(offset)) from None
    if id_key and all(len(members) == 1 for _, _, members in objects):
        raise InputError(f"no entry has more than an id; {_FORM}", locate(objects[0][0]))
    keys = {feature_name(key) for _, _, members in objects for key, _ in members} - {id_key}
    is_word = id_key not in (None, *ID, *STEM, feature_name(ID_KEY))
    other_orth = (id_key,) if id_key and is_word else None
    roles = {id_key: FieldRole.ID, word_key or id_key: FieldRole.WORD}
    naming = [
        FieldUse(key, roles[feature_name(key)], value)
        for key, value in objects[0][2]
        if feature_name(key) in roles
    ]
    has_own_stem = STEM[0] in keys - {word_key}
    return assemble(
        records, locate, options, other_orth=other_orth, has_own_stem=has_own_stem, naming=naming
    )


def _id_key(first: _Object, file: str, options: ReadOptions) -> str:
    if (chosen := options.id_column) is not None:
        if all(feature_name(key) != feature_name(chosen) for key, _ in first):
            raise UsageError(f"`id_column`: the first entry of {file} has no key '{chosen}'")
        return feature_name(chosen)

    def rank(key: str) -> tuple[bool, ...]:
        name, role = feature_name(key), options.role_of(key)
        is_id = (role is FieldRole.ID, name == feature_name(ID_KEY), (name,) == ID and not role)
        return (*is_id, role is FieldRole.WORD, not role, key in _spelling_keys(first))

    return feature_name(max((key for key, _ in first), key=rank))


def _spelling_keys(members: _Object) -> list[str]:
    return [key for key, value in members if isinstance(value, str) and word_rank(key) == 0]


def _word_key(first: _Object, id_key: str | None, options: ReadOptions) -> str | None:
    """The key of the words, if that is not the id's: `orth` beside `id`."""
    said = [key for key, _ in first if options.role_of(key) is FieldRole.WORD]
    has_stem = any((feature_name(key),) == STEM for key, _ in first)
    if not said and id_key in ID and not has_stem:
        said = [key for key in _spelling_keys(first) if not options.role_of(key)]
    return next((feature_name(key) for key in said if feature_name(key) != id_key), None)


def _record(
    offset: int,
    name: str | None,
    members: _Object,
    id_key: str | None,
    word_key: str | None,
    locate: _Locate,
) -> RawEntry:
    others = type(members)(p for p in members if feature_name(p[0]) not in (id_key, word_key))
    words = [value for key, value in members if feature_name(key) == word_key] if word_key else []
    if word_key and not (len(words) == 1 and words[0] and isinstance(words[0], str)):
        raise ValueError(f"expected one word under '{word_key.lower()}'")
    if id_key is not None:
        ids = [value for key, value in members if feature_name(key) == id_key]
        name = ids[0] if len(ids) == 1 else None
        if not isinstance(name, str):
            raise ValueError(
                f"expected one text under '{id_key.lower()}'; `id_column` names another key"
            )
    if not name:
        raise ValueError("the id is empty")
    statements = list(_statements(others, (), lambda: locate(offset))) if others else []
    return RawEntry(checked_text(name), statements, offset, list(map(checked_text, words)))


def _statements(value: Any, path: Path, place: Callable[[], Place]) -> Iterator[PathValue]:
    if isinstance(value, _Object):
        yield from _members(value, path, place)
    elif isinstance(value, list):
        paths, end = list_paths(path, len(value), place)
        for item, own in zip(value, paths, strict=True):
            yield own, None
            yield from _statements(item, own, place)
        yield end, Mark.NULL
    elif isinstance(value, bool):
        yield path, RawValue(json.dumps(value), False)
    elif value is not None and (text := checked_text(value).strip()):
        yield path, RawValue(text)


def _members(members: _Object, path: Path, place: Callable[[], Place]) -> Iterator[PathValue]:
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
            steps = split_header(feature) if isinstance(members, _PythonObject) else (feature,)
            yield from _statements(value, (*path, *steps), place)
        elif not isinstance(value, str) or (key == LIST_KEY and value not in LIST_MARKS):
            raise ValueError(
                f"'{key}' takes {' or '.join(LIST_MARKS) if key == LIST_KEY else 'text'}"
            )
        elif key in (TAG_KEY, LIST_KEY):
            yield path, Tag(value) if key == TAG_KEY else LIST_MARKS[value]
        else:
            yield path, RawValue(checked_text(value), key == STRING_KEY)

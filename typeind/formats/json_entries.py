"""Entries in JSON, in two layouts.

People write nested objects, `{"id": "dog", "agr": {"num": "sg"}}`, and so do Python's dicts. JSON
Lines may instead list each entry's nodes, `{"id": ..., "nodes": [[label, {FEATURE: node}], ...]}`.
What is written here reads back the same, with no options.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any

from typeind.core import (
    FIRST,
    PATH_LIMIT,
    REST,
    Description,
    Entry,
    FieldRole,
    FieldUse,
    Label,
    Lexicon,
    Mark,
    Path,
    Slot,
    Structure,
    Tag,
    feature_name,
    freeze,
    literal,
    normalise,
    with_shared_shapes,
)
from typeind.errors import (
    InputError,
    LimitError,
    OutputError,
    Place,
    Source,
    UnificationError,
    UsageError,
)
from typeind.formats.avm import AvmNotation
from typeind.formats.grid import number_text
from typeind.formats.headers import word_rank
from typeind.formats.options import ReadOptions, Written
from typeind.formats.paths import ID, STEM, holds_strings, split_header, without_list_steps
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble, list_paths

_ID_KEY, _TYPE_KEY, _STRING_KEY, _TAG_KEY, _LIST_KEY = "@id", "@type", "@string", "@tag", "@list"
_LISTS = {"empty": Mark.NULL, "open": Mark.OPEN_LIST}

_BETWEEN_VALUES = re.compile(r"[\s,:\[{]?\s*")
_FORM = 'expected an object such as {"id": "dog", "cat": "noun"}'

_Locate = Callable[[int], Place]


_LIST_NAMES = {mark: name for name, mark in _LISTS.items()}

_LIST_LABELS = {Mark.NULL: "< >", Mark.OPEN_LIST: "< ... >"}
_MARKS = {text: mark for mark, text in _LIST_LABELS.items()}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NAMES_TO_REMEMBER = 10_000
_NODES_FORM = 'expected {"id": ..., "nodes": [[label, {FEATURE: node}], ...]}'

_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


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
        return _read_nodes(source, options)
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


def write_json(lexicon: Lexicon) -> Written:
    """An array with an entry in each line. Raises `OutputError` for what nests too deeply."""
    try:
        writer = _JsonWriter(lexicon)
        lines = [json.dumps(entry, ensure_ascii=False) for entry in writer.entries()]
    except RecursionError:
        raise OutputError("an entry nests too deeply for JSON; write .avm or .jsonl") from None
    return Written("[\n" + ",\n".join(lines) + "\n]\n")


def write_jsonl(lexicon: Lexicon) -> Written:
    """A line of nodes for each entry. A grammar's ids are in lower case, as the LKB gives them."""
    lower_ids = lexicon.is_typed
    pieces = {shape: _line_pieces(shape) for shape in lexicon.shapes}
    parts = []
    for entry in lexicon.entries:
        first, *others = pieces[entry.shape]
        parts += ['{"id":', _dump(entry.id.lower() if lower_ids else entry.id), first]
        for text, piece in zip(entry.strings, others, strict=True):
            parts += [_dump(literal(text)), piece]
    return Written("".join(parts))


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
    word_key = _word_key([members for _, _, members in objects], id_key, options)
    records = []
    for offset, name, members in objects:
        try:
            records.append(_record(offset, name, members, id_key, word_key, locate))
        except ValueError as error:
            raise InputError(str(error), locate(offset)) from None
        except RecursionError:
            raise LimitError("this nests too deeply", locate(offset)) from None
    if id_key and all(len(members) == 1 for _, _, members in objects):
        raise InputError(f"no entry has more than an id; {_FORM}", locate(objects[0][0]))
    keys = {feature_name(key) for _, _, members in objects for key, _ in members} - {id_key}
    is_word = id_key not in (None, *ID, *STEM, feature_name(_ID_KEY))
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
        is_id = (role is FieldRole.ID, name == feature_name(_ID_KEY), (name,) == ID and not role)
        return (*is_id, role is FieldRole.WORD, not role, key in _spelling_keys(first))

    return feature_name(max((key for key, _ in first), key=rank))


def _spelling_keys(members: _Object) -> list[str]:
    return [key for key, value in members if isinstance(value, str) and word_rank(key) == 0]


def _word_key(objects: Sequence[_Object], id_key: str | None, options: ReadOptions) -> str | None:
    """The key of the words, if that is not the id's: `orth` beside `id`."""
    said = [key for key, _ in objects[0] if options.role_of(key) is FieldRole.WORD]
    has_stem = any((feature_name(key),) == STEM for key, _ in objects[0])
    if not said and id_key in ID and not has_stem:
        said = [key for key in _spelling_keys(objects[0]) if not options.role_of(key)]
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
    return RawEntry(_checked_text(name), statements, offset, list(map(_checked_text, words)))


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
    elif value is not None and (text := _checked_text(value).strip()):
        yield path, RawValue(text)


def _members(members: _Object, path: Path, place: Callable[[], Place]) -> Iterator[PathValue]:
    seen = set()
    if not members:
        yield path, None
    for written, value in members:
        if not (key := _checked_text(written)):
            raise ValueError("a key is empty")
        if feature_name(key) in seen:
            raise ValueError(f"the key '{key}' occurs twice in one object; case does not count")
        seen.add(feature_name(key))
        if key not in (_TYPE_KEY, _STRING_KEY, _TAG_KEY, _LIST_KEY):
            feature = key[1:] if key.startswith("@@") else key
            steps = split_header(feature) if isinstance(members, _PythonObject) else (feature,)
            yield from _statements(value, (*path, *steps), place)
        elif not isinstance(value, str) or (key == _LIST_KEY and value not in _LISTS):
            raise ValueError(f"'{key}' takes {' or '.join(_LISTS) if key == _LIST_KEY else 'text'}")
        elif key in (_TAG_KEY, _LIST_KEY):
            yield path, Tag(value) if key == _TAG_KEY else _LISTS[value]
        else:
            yield path, RawValue(_checked_text(value), key == _STRING_KEY)


class _JsonWriter:
    """A value is plain text wherever the reader takes it rightly for an atom or a string."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.notation = AvmNotation(lexicon)
        self.described = {shape: self.notation.describe(shape) for shape in lexicon.shapes}
        atoms: dict[Path, list[str]] = {}
        strings: dict[Path, list[str]] = {}
        for shape, rows in lexicon.shapes.items():
            for path, leaf in _plain_leaves(self.described[shape], ()):
                if isinstance(leaf, Slot):
                    texts = (lexicon.entries[row].strings[leaf.index] for row in rows)
                    strings.setdefault(path, []).extend(filter(_is_plain, texts))
                elif _is_plain(leaf):
                    atoms.setdefault(path, []).extend([leaf] * len(rows))
        self.plain_atoms = {p for p, texts in atoms.items() if not holds_strings(p, texts, True)}
        self.plain_strings = {p for p, texts in strings.items() if holds_strings(p, texts, True)}
        self.plain_strings -= self.plain_atoms

    def entries(self) -> Iterator[dict[str, object]]:
        has_id = any(shape.follow(ID) is not None for shape in self.described)
        has_stem = any(shape.follow(STEM) is not None for shape in self.described)
        for entry in self.lexicon.entries:
            members = self._members(self.described[entry.shape], (), entry.strings, {})
            # Without this key, the reader would make a STEM of each id.
            no_stem = {} if has_stem else {STEM[0]: None}
            yield {_ID_KEY if has_id else "id": entry.id, **members, **no_stem}

    def _value(
        self, terms: Description, path: Path, strings: Sequence[str], tags: dict[Tag, str]
    ) -> object:
        if (items := _items(terms, path)) is not None:
            return [self._value(item, (*path, FIRST), strings, tags) for item in items]
        match terms:
            case [str(atom)] if without_list_steps(path) in self.plain_atoms and _is_plain(atom):
                return atom
            case [Slot(index)] if without_list_steps(path) in self.plain_strings:
                if _is_plain(strings[index]):
                    return strings[index]
        return self._members(terms, path, strings, tags)

    def _members(
        self, terms: Description, path: Path, strings: Sequence[str], tags: dict[Tag, str]
    ) -> dict[str, object]:
        members: dict[str, object] = {}
        for term in terms:
            if isinstance(term, tuple):
                key = self.notation.spelled[term[0]]
                key = f"@{key}" if key[0] == "@" else key
                members[key] = self._value(term[1], (*path, term[0]), strings, tags)
            elif isinstance(term, Tag):
                members[_TAG_KEY] = tags.setdefault(term, str(len(tags) + 1))
            elif isinstance(term, Slot):
                members[_STRING_KEY] = strings[term.index]
            elif isinstance(term, Mark):
                members[_LIST_KEY] = _LIST_NAMES[term]
            else:
                members[_TYPE_KEY] = term
        return members


def _items(terms: Description, path: Path) -> list[Description] | None:
    """The items, if this is a whole list whose cells have no label and are not shared."""
    items: list[Description] = []
    while terms != [Mark.NULL]:
        arcs = dict(term for term in terms if isinstance(term, tuple))
        if len(terms) != 2 or arcs.keys() != {FIRST, REST}:
            return None
        items.append(arcs[FIRST])
        terms = arcs[REST]
    return items if len(items) + len(path) <= PATH_LIMIT else None


def _plain_leaves(terms: Description, path: Path) -> Iterator[tuple[Path, str | Slot]]:
    """The values that could be plain text, with the paths that the reader counts them under."""
    if path and (items := _items(terms, path)) is not None:
        for item in items:
            yield from _plain_leaves(item, (*path, FIRST))
    elif path and len(terms) == 1 and isinstance(terms[0], str | Slot):
        yield without_list_steps(path), terms[0]
    else:
        for feature, value in (term for term in terms if isinstance(term, tuple)):
            yield from _plain_leaves(value, (*path, feature))


def _is_plain(text: str) -> bool:
    return bool(text) and text == text.strip()


def _line_pieces(shape: Structure) -> list[str]:
    """The rest of a line, cut where its strings go."""
    nodes = list(zip(map(_label_text, shape.labels), map(dict, shape.arcs), strict=True))
    return re.split(r'(?<=\[)""(?=,\{\}\])', f',"nodes":{_dump(nodes)}}}\n')


def _label_text(label: Label) -> str | None:
    if isinstance(label, Mark):
        return _LIST_LABELS.get(label, "")
    return f"\\{label}" if label and label[0] in '"<\\' else label


def _read_nodes(source: Source, options: ReadOptions) -> Lexicon:
    """Labels are read as atoms, also where they were a grammar's types."""
    if options.id_column or options.strings or options.atoms or options.ignore:
        raise UsageError(
            f"`id_column`, `strings`, `atoms` and `ignore` do not apply to {source.name}"
        )
    entries = with_shared_shapes(_node_entries(source))
    if not entries:
        raise InputError("the file has no entries", Place(source.name, 1))
    return Lexicon(entries)


def _node_entries(source: Source) -> Iterator[Entry]:
    for start, line in zip(source.line_starts, source.text.split("\n"), strict=True):
        if not line.strip():
            continue
        try:
            entry = _node_entry(json.loads(line))
        except json.JSONDecodeError as error:
            cause = f"this is not JSON: {error.msg}"
            raise InputError(cause, source.place(start + error.pos)) from None
        except (ValueError, UnificationError) as error:
            raise InputError(str(error), source.place(start)) from None
        except RecursionError:
            raise InputError(_NODES_FORM, source.place(start)) from None
        yield entry


def _node_entry(record: object) -> Entry:
    match record:
        case {"id": str(name), "nodes": list(nodes)} if nodes:
            labels, texts, arcs = zip(*(_node(node, len(nodes)) for node in nodes), strict=True)
        case _:
            raise ValueError(_NODES_FORM)
    if isinstance(labels[0], Mark):
        raise ValueError("an entry must be a feature structure, not a string or a list")
    shape, old_nodes = freeze(labels, arcs)
    return Entry(_name(name), shape, tuple(texts[old_nodes[node]] for node in shape.string_nodes))


def _node(node: object, count: int) -> tuple[Label, str, dict[str, int]]:
    match node:
        case [str() | None as written, dict(own)]:
            label, text = _label(written)
            arcs = {_feature(feature): value for feature, value in own.items()}
        case _:
            raise ValueError(_NODES_FORM)
    for feature, value in arcs.items():
        if type(value) is not int or not 0 <= value < count:
            raise ValueError(f"{feature} must give the number of a node, from 0 to {count - 1}")
    if len(arcs) < len(own):
        raise ValueError(f"one feature has two spellings among {', '.join(own)}")
    if arcs and isinstance(label, Mark):
        raise ValueError(f"{written} cannot have features")
    return label, text, arcs


@lru_cache(maxsize=_NAMES_TO_REMEMBER)
def _label(written: str | None) -> tuple[Label, str]:
    """The label, and the text if it is a string."""
    if written is None:
        return None, ""
    if len(written) > 1 and written[0] == written[-1] == '"':
        return Mark.STRING, _checked_text(written)[1:-1]
    return _MARKS.get(written) or _name(written.removeprefix("\\")), ""


@lru_cache(maxsize=_NAMES_TO_REMEMBER)
def _feature(written: str) -> str:
    return feature_name(_name(written))


def _name(written: str) -> str:
    if name := _checked_text(written):
        return name
    raise ValueError("an id, a label or a feature is empty")


def _checked_text(written: str) -> str:
    """JSON's escapes can say what no text file would."""
    if stray := _NOT_TEXT.search(written):
        raise ValueError(f"U+{ord(stray[0]):04X} is not a character of text")
    return normalise(written)

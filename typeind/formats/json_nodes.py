"""JSON Lines that list each entry's nodes, as `{"id": ..., "nodes": [[label, arcs], ...]}`.

This layout holds any structure, however deep, with its sharing and its types.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from typeind.core import (
    Entry,
    Label,
    Lexicon,
    Mark,
    Structure,
    feature_name,
    freeze,
    literal,
    normalise,
    tracked,
    with_shared_shapes,
)
from typeind.errors import InputError, Source, UnificationError, UsageError
from typeind.formats.options import ReadOptions, Written

_LIST_LABELS = {Mark.NULL: "< >", Mark.OPEN_LIST: "< ... >"}
_MARKS = {text: mark for mark, text in _LIST_LABELS.items()}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NAMES_TO_REMEMBER = 10_000
_NODES_FORM = 'expected {"id": ..., "nodes": [[label, {FEATURE: node}], ...]}'

_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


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


def _line_pieces(shape: Structure) -> list[str]:
    """The rest of a line, cut where its strings go."""
    nodes = list(zip(map(_label_text, shape.labels), map(dict, shape.arcs), strict=True))
    return re.split(r'(?<=\[)""(?=,\{\}\])', f',"nodes":{_dump(nodes)}}}\n')


def _label_text(label: Label) -> str | None:
    if isinstance(label, Mark):
        return _LIST_LABELS.get(label, "")
    return f"\\{label}" if label and label[0] in '"<\\' else label


def read_nodes(source: Source, options: ReadOptions) -> Lexicon:
    """Labels are read as atoms, also where they were a grammar's types."""
    if options.id_column or options.strings or options.atoms or options.ignore:
        raise UsageError(
            f"`id_column`, `strings`, `atoms` and `ignore` do not apply to {source.name}"
        )
    return Lexicon(with_shared_shapes(_node_entries(source)))


def _node_entries(source: Source) -> Iterator[Entry]:
    lines = tracked(source.text.split("\n"), "lines read")
    for line, start in zip(lines, source.line_starts, strict=True):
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
        return Mark.STRING, checked_text(written)[1:-1]
    return _MARKS.get(written) or _name(written.removeprefix("\\")), ""


@lru_cache(maxsize=_NAMES_TO_REMEMBER)
def _feature(written: str) -> str:
    return feature_name(_name(written))


def _name(written: str) -> str:
    if name := checked_text(written):
        return name
    raise ValueError("an id, a label or a feature is empty")


@lru_cache(maxsize=_NAMES_TO_REMEMBER)
def checked_text(written: str) -> str:
    """JSON's escapes can say what no text file would."""
    if stray := _NOT_TEXT.search(written):
        raise ValueError(f"U+{ord(stray[0]):04X} is not a character of text")
    return normalise(written)

"""Write a lexicon as nested JSON objects that read back the same, with no options."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from typeind.core import FIRST, PATH_LIMIT, REST, Description, Lexicon, Mark, Path, Slot, Tag
from typeind.errors import OutputError
from typeind.formats.avm import AvmNotation
from typeind.formats.json_entries import ID_KEY, LIST_KEY, LIST_MARKS, STRING_KEY, TAG_KEY, TYPE_KEY
from typeind.formats.options import Written
from typeind.formats.paths import ID, STEM, without_list_steps
from typeind.formats.text_values import holds_strings

_LIST_NAMES = {mark: name for name, mark in LIST_MARKS.items()}


def write_json(lexicon: Lexicon) -> Written:
    """An array with an entry in each line. Raises `OutputError` for what nests too deeply."""
    try:
        writer = _JsonWriter(lexicon)
        lines = [json.dumps(entry, ensure_ascii=False) for entry in writer.entries()]
    except RecursionError:
        raise OutputError("an entry nests too deeply for JSON; write .avm or .jsonl") from None
    return Written("[\n" + ",\n".join(lines) + "\n]\n")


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
            yield {ID_KEY if has_id else "id": entry.id, **members, **no_stem}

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
                members[TAG_KEY] = tags.setdefault(term, str(len(tags) + 1))
            elif isinstance(term, Slot):
                members[STRING_KEY] = strings[term.index]
            elif isinstance(term, Mark):
                members[LIST_KEY] = _LIST_NAMES[term]
            else:
                members[TYPE_KEY] = term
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

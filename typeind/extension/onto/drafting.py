"""A first mapping, guessed from the names in the sheet and in the grammar."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from typeind.core import Path, Structure, dotted, feature_name
from typeind.extension.onto.mapping import ANY_ROW, VERSION
from typeind.extension.onto.sheet import Column, Sheet
from typeind.extension.placement.paths import paths_in
from typeind.extension.placement.precedents import Precedents, weight
from typeind.tdl import Namespace, legalise

_CATEGORY = re.compile(r"POS|PART.OF.SPEECH|CAT(EGORY)?|TYPE|WORD.CLASS")
_GLOSS = re.compile(r"GLOSS|MEANING|ENGLISH|TRANSLATION")
_AGREEMENT = {"GENDER": "GEND", "NUMBER": "NUM", "PERSON": "PER"}
"""With the Grammar Matrix's names for them."""
_AGREEMENT_HOSTS = (("HOOK", "INDEX", "PNG"), ("PNG",), ("AGR",))
_SYNONYMS = (
    {"n", "noun"},
    {"v", "verb"},
    {"a", "aj", "adj", "adjective"},
    {"av", "adv", "adverb"},
    {"p", "prep", "preposition", "adp", "adposition"},
    {"d", "det", "determiner"},
)
_SHORTEST_ABBREVIATION = 3
_MOST_ALTERNATIVES = 3
_HEAD = f"""\
# What the columns of the sheet mean in the grammar. This is a guess: check it, edit it,
# and give it to 'typeind induce --onto' with --mapping.
version = {VERSION}
"""

_Row = tuple[tuple[Path, str], ...]


def draft_mapping(sheet: Sheet, precedents: Precedents) -> str:
    return _HEAD + "".join(f"{line}\n" for line in _Drafter(sheet, precedents).lines())


class _Drafter:
    def __init__(self, sheet: Sheet, precedents: Precedents) -> None:
        self._sheet, self._precedents = sheet, precedents
        self._features = Namespace(precedents.system.introducers)
        ancestors = precedents.system.hierarchy.ancestors
        self._name_parts = {t: (_parts([t]), _parts(ancestors[t])) for t in precedents.bare}
        self._typing = [
            key for key, column in sheet.columns.items() if self._picks_type(key, column)
        ]
        self._rows: dict[Structure, _Row] = {
            shape: tuple((key, cells[key]) for key in self._typing if key in cells)
            for shape, cells in sheet.cells.items()
        }
        self._types = {row: self._best_types(row) for row in dict.fromkeys(self._rows.values())}

    def lines(self) -> Iterator[str]:
        columns, spell = self._sheet.columns, self._precedents.writer.spell_type
        gloss = next((key for key in columns if _GLOSS.search(key[-1])), None)
        if gloss:
            yield "\n# The column for predicate names, where the grammar makes them of glosses."
            yield _line("gloss", columns[gloss].header)
        yield "\n# The type of each kind of row. The line that names most of a row's cells wins."
        yield "[types]"
        for row, types in self._types.items():
            cells = ", ".join(f"{columns[column].header}={value}" for column, value in row)
            best, *others = list(map(spell, types)) or [""]
            yield _line(cells or ANY_ROW, best, _alternatives(others))
        yield '\n# The path that each column feeds; "" leaves it out. New features are declared.'
        yield "[paths]"
        for key, column in columns.items():
            if key != gloss and key not in self._typing:
                yield _line(column.header, *self._path(key, column))
        yield "\n# A value keeps its name unless a table like this gives another."
        yield '# [values.gender]\n# m = "masc"'

    def _picks_type(self, key: Path, column: Column) -> bool:
        """Is it the part of speech, or are its values parts of the names of lexical types?"""
        if _CATEGORY.fullmatch(key[-1]):
            return bool(column.atoms)
        own = {part for parts, _ in self._name_parts.values() for part in parts}
        long = [atom for atom in column.atoms if len(atom) >= _SHORTEST_ABBREVIATION]
        named = sum(_is_among(atom, own) for atom in long)
        return 2 * named > len(column.atoms) and key[-1] not in self._precedents.system.introducers

    def _best_types(self, row: _Row) -> list[str]:
        precedents = self._precedents
        for _, value in row:
            if value.lower() in self._name_parts:
                return [value.lower()]

        def score(type_: str) -> tuple[int, int, int]:
            own, inherited = (
                sum(_is_among(value, parts) for _, value in row)
                for parts in self._name_parts[type_]
            )
            return inherited, own, weight(precedents.of_type.get(type_, ()))

        scores = {type_: score(type_) for type_ in self._name_parts}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        most = scores[ranked[0]][0]
        return [type_ for type_ in ranked if scores[type_][0] == most] if most or not row else []

    def _path(self, key: Path, column: Column) -> tuple[str, str]:
        """A path for the column, and a remark on it."""
        precedents = self._precedents
        types = dict.fromkeys(t for s in column.shapes for t in self._types[self._rows[s]][:1])
        shapes = [precedents.bare[type_].shape for type_ in types or precedents.of_type]
        first, known = precedents.settings.first, precedents.system.introducers
        for name in sorted((f for f in known if _abbreviates(f, key[-1])), key=lambda f: -len(f)):
            ending = (*key[:-1], name)
            stated = [p for p in precedents.paths if p[-len(ending) :] == ending]
            usable = [p for p in stated if all(s.follow(p) is not None for s in shapes)]
            if found := usable or paths_in(shapes, ending, first):
                return dotted(found[0]), _alternatives(list(map(dotted, found[1:])))
        if column.has_strings:
            return "", "free text"
        hosts = (*(_AGREEMENT_HOSTS if key[-1] in _AGREEMENT else ()), ("HEAD",))
        paths = (path for ending in hosts for path in paths_in(shapes, ending, first))
        shared = (p for p in paths if first not in p and all(s.follow(p) for s in shapes))
        host = next(shared, ())
        name = _AGREEMENT[key[-1]] if host[-1:] == ("PNG",) else legalise("-".join(key))
        return dotted((*host, feature_name(self._features.claim_like(name, "-")))), "a new feature"


def _parts(names: Iterable[str]) -> set[str]:
    return {part for name in names for part in re.split("[-_]", name)}


def _abbreviates(short: str, long: str) -> bool:
    return short == long or (len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short))


def _is_among(value: str, parts: set[str]) -> bool:
    """Is each word of a value one of the parts, or long or short for one?"""

    def is_known(word: str) -> bool:
        if synonyms := next((group for group in _SYNONYMS if word in group), None):
            return not synonyms.isdisjoint(parts)
        return any(_abbreviates(part, word) or _abbreviates(word, part) for part in parts)

    words = re.findall(r"[^\W_]+", value.lower())
    return bool(words) and all(map(is_known, words))


def _alternatives(names: list[str]) -> str:
    return f"or {', '.join(names[:_MOST_ALTERNATIVES])}" if names else ""


def _line(key: str, value: str, remark: str = "") -> str:
    key, value = (json.dumps(text, ensure_ascii=False) for text in (key, value))
    bare = key[1:-1] if re.fullmatch(r'"[A-Za-z0-9_-]+"', key) else key
    return f"{bare} = {value}" + f"  # {remark}" * bool(remark)

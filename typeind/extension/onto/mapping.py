"""What the columns of a table of words mean in a grammar.

A mapping file says which type each kind of row has, and which path each column feeds. It is read
here, and a first one is drafted from the names in the table and in the grammar.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import takewhile
from typing import Any, NamedTuple

from typeind.core import (
    FIRST,
    LAST,
    LIST,
    REST,
    Fact,
    Grammar,
    Lexicon,
    Path,
    Slot,
    Structure,
    dotted,
    feature_name,
    read_toml,
)
from typeind.errors import InputError, Place, Problem, Source
from typeind.extension.target import TargetGrammar, WordFact, count_entries
from typeind.extension.words import TYPE, facts_of_shape, spelling_paths
from typeind.tdl import Namespace, is_legal, legalise

VERSION = 1
ANY_ROW = "*"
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
"""Shorter names would begin too many others. Chosen by judgement."""
_MOST_ALTERNATIVES = 3
_HEAD = f"""\
# What the columns of the sheet mean in the grammar. This is a guess: check it, edit it,
# and give it to 'typeind induce --onto' with --mapping.
version = {VERSION}
"""
RowAtoms = dict[Path, str]
_TypingCells = tuple[tuple[Path, str], ...]


@dataclass
class InputColumn:
    """What the rows have in one column. Dicts serve as sets that keep their order."""

    header: str
    atoms: dict[str, None] = field(default_factory=dict)
    has_strings: bool = False
    list_step: str | None = None
    """The first feature inside its lists, if it has any."""
    shapes: dict[Structure, None] = field(default_factory=dict)


def column_of(path: Path) -> Path:
    """A list is one cell, whatever is said inside it."""
    return tuple(takewhile(lambda feature: feature not in (FIRST, REST, LIST, LAST), path)) or path


class WordTable:
    """A flat lexicon seen as columns, with a row for each shape."""

    def __init__(self, lexicon: Lexicon, target: TargetGrammar) -> None:
        self.lexicon = lexicon
        self.spelling: dict[Structure, list[WordFact]] = {}
        self.stated: dict[Structure, list[WordFact]] = {}
        """All but the spelling. A label on the root counts as the column `type`."""
        self.cells: dict[Structure, RowAtoms] = {}
        """The cells that hold one atom."""
        columns: dict[Path, InputColumn] = {}
        _, holders = spelling_paths(lexicon, target)
        ranks = lexicon.feature_order

        def rank(path: Path) -> list[int]:
            return [ranks.get(feature, -1) for feature in path]

        for shape in lexicon.shapes:
            self.spelling[shape], self.stated[shape], self.cells[shape] = [], [], {}
            for path, value in sorted(facts_of_shape(shape), key=lambda f: rank(f.path)):
                fact = Fact(path or TYPE, value)
                if any(map(fact.is_within, holders)):
                    self.spelling[shape].append(fact)
                    continue
                self.stated[shape].append(fact)
                for used in fact.paths:
                    key = column_of(used)
                    header = ".".join(lexicon.spellings.get(f, f.lower()) for f in key)
                    column = columns.setdefault(key, InputColumn(header))
                    column.shapes[shape] = None
                    if key != used or value == "":
                        column.list_step = column.list_step or (*used, FIRST)[len(key)]
                    column.has_strings |= isinstance(value, Slot)
                    if isinstance(value, str) and value and key == used:
                        column.atoms[value] = None
                        self.cells[shape][key] = value
        self.columns = {key: columns[key] for key in sorted(columns, key=rank)}

    def word_with(self, shape: Structure) -> str:
        return self.lexicon.entries[self.lexicon.shapes[shape][0]].id


class TypeRule(NamedTuple):
    """A line of [types]: the rows with these cells have this type."""

    cells: RowAtoms
    type: str
    place: Place


class ColumnMapping:
    """A mapping file, read and checked against a table and a grammar."""

    def __init__(self, source: Source, table: WordTable, grammar: Grammar) -> None:
        self._source, self._table, self._grammar = source, table, grammar
        self._headers = {_path(column.header): key for key, column in table.columns.items()}
        self.warnings: dict[str, Problem] = {}
        """One for each header that the table lacks."""
        self._data = data = read_toml(source, "the mapping")
        if data.get("version") != VERSION:
            raise self._error(f"a mapping must say 'version = {VERSION}'", "version")
        for key in sorted(data.keys() - {"version", "gloss", "types", "paths", "values"}):
            raise self._error(f"'{key}' is none of version, gloss, [types], [paths], [values]", key)
        self.rules = [self._rule(key, type_) for key, type_ in self._lines("types")]
        paths = {self._column(key): self._grammar_path(text) for key, text in self._lines("paths")}
        self.paths = {column: path for column, path in paths.items() if path}
        """The path in the grammar that each column feeds."""
        self.values = {
            (self._column(".".join(header)), atom): self._name(name)
            for (*header, atom), name in self._flat(self._section("values"))
        }
        if not isinstance(gloss := data.get("gloss", ""), str):
            raise self._error("expected the name of a column, in quotes", "gloss")
        self.gloss = self._column(gloss) if gloss else None
        used = {self.gloss, *paths, *(column for rule in self.rules for column in rule.cells)}
        for path, column in table.columns.items():
            if path not in used:
                cause = f"nothing is said of the column '{column.header}'"
                raise self._error(f'{cause}; give it a path, or "" to leave it out', "[paths]")

    def place(self, text: str) -> Place:
        """The first use of a text outside comments."""
        word = rf"(?<![\w-]){re.escape(text)}(?![\w-])"
        found = re.search(rf"^[^#\n]*?({word})", self._source.text, re.MULTILINE | re.IGNORECASE)
        return self._source.place(found.start(1) if found else 0)

    def type_for(self, cells: RowAtoms, word: str) -> TypeRule:
        """The rule that names most of a row's cells."""
        matching = [rule for rule in self.rules if rule.cells.items() <= cells.items()]
        if not matching:
            raise InputError(f"no line of [types] fits '{word}'", self.place("[types]"))
        best = max(matching, key=lambda rule: len(rule.cells))
        for rule in matching:
            if len(rule.cells) == len(best.cells) and rule.type != best.type:
                cause = f"this and line {best.place.line} both fit '{word}'"
                raise InputError(f"{cause}; add a line with the cells of both", rule.place)
        return best

    def _error(self, cause: str, text: str) -> InputError:
        return InputError(cause, self.place(text))

    def _section(self, name: str) -> dict[str, Any]:
        table = self._data.get(name, {})
        if not isinstance(table, dict):
            raise self._error(f"expected a table [{name}]", name)
        return table

    def _lines(self, name: str) -> Iterator[tuple[str, str]]:
        return ((".".join(keys), text) for keys, text in self._flat(self._section(name)))

    def _flat(self, table: dict[str, Any]) -> Iterator[tuple[Path, str]]:
        """TOML takes a dotted header without quotes for tables within tables."""
        for key, value in table.items():
            if isinstance(value, dict):
                yield from (((key, *keys), text) for keys, text in self._flat(value))
            elif isinstance(value, str):
                yield (key,), value.strip()
            else:
                raise self._error(f"the value of '{key}' must be in quotes", key)

    def _column(self, header: str) -> Path:
        """A mapping may serve several sheets, so a column that this one lacks is no error."""
        if _path(header) not in self._headers:
            close = _suggestion(header, (c.header for c in self._table.columns.values()))
            message = f"the sheet has no values in a column '{header}'{close}"
            self.warnings[header] = Problem(message, self.place(header), "warning")
        return self._headers.get(_path(header), _path(header))

    def _rule(self, key: str, type_: str) -> TypeRule:
        types = self._grammar.written.types
        if not type_:
            raise self._error(f"name one of the grammar's lexical types for '{key}'", key)
        if type_.lower() not in types:
            close = _suggestion(type_.lower(), types)
            raise self._error(f"the grammar has no type '{type_}'{close}", type_)
        cells = {}
        for cell in re.split(r",(?=[^,=]+=)", key) if key.strip() != ANY_ROW else ():
            header, _, value = cell.partition("=")
            if not value.strip():
                raise self._error(f'expected "column=value, column=value" or "{ANY_ROW}"', key)
            cells[self._column(header.strip())] = value.strip()
        return TypeRule(cells, type_.lower(), self.place(f'"{key}"'))

    def _grammar_path(self, text: str) -> Path:
        path = _path(text) if text else ()
        known = self._grammar.system.introducers
        for feature in path:
            if feature not in known and not is_legal(feature):
                raise self._error(f"'{feature}' is no legal name for a feature", text)
        return path

    def _name(self, name: str) -> str:
        if name.lower() not in self._grammar.written.types and not is_legal(name):
            raise self._error(f"'{name}' is no legal name for a type", name)
        return name.lower()


def draft_mapping(table: WordTable, target: TargetGrammar) -> str:
    return _HEAD + "".join(f"{line}\n" for line in _MappingDrafter(table, target).lines())


class _MappingDrafter:
    def __init__(self, table: WordTable, target: TargetGrammar) -> None:
        self._table, self._target = table, target
        self._features = Namespace(target.system.introducers)
        ancestors = target.system.hierarchy.ancestors
        self._name_parts = {t: (_parts([t]), _parts(ancestors[t])) for t in target.bare}
        self._typing = [
            key for key, column in table.columns.items() if self._picks_type(key, column)
        ]
        self._rows: dict[Structure, _TypingCells] = {
            shape: tuple((key, cells[key]) for key in self._typing if key in cells)
            for shape, cells in table.cells.items()
        }
        self._types = {row: self._best_types(row) for row in dict.fromkeys(self._rows.values())}

    def lines(self) -> Iterator[str]:
        columns, spell = self._table.columns, self._target.writer.spell_type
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

    def _picks_type(self, key: Path, column: InputColumn) -> bool:
        """Is it the part of speech, or are its values parts of the names of lexical types?"""
        if _CATEGORY.fullmatch(key[-1]):
            return bool(column.atoms)
        own = {part for parts, _ in self._name_parts.values() for part in parts}
        long = [atom for atom in column.atoms if len(atom) >= _SHORTEST_ABBREVIATION]
        named = sum(_is_among(atom, own) for atom in long)
        return 2 * named > len(column.atoms) and key[-1] not in self._target.system.introducers

    def _best_types(self, row: _TypingCells) -> list[str]:
        target = self._target
        for _, value in row:
            if value.lower() in self._name_parts:
                return [value.lower()]

        def score(type_: str) -> tuple[int, int, int]:
            own, inherited = (
                sum(_is_among(value, parts) for _, value in row)
                for parts in self._name_parts[type_]
            )
            return inherited, own, count_entries(target.of_type.get(type_, ()))

        scores = {type_: score(type_) for type_ in self._name_parts}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        most = scores[ranked[0]][0]
        return [type_ for type_ in ranked if scores[type_][0] == most] if most or not row else []

    def _path(self, key: Path, column: InputColumn) -> tuple[str, str]:
        """A path for the column, and a remark on it."""
        target = self._target
        types = dict.fromkeys(t for s in column.shapes for t in self._types[self._rows[s]][:1])
        shapes = [target.bare[type_].shape for type_ in types or target.of_type]
        first, known = target.settings.first, target.system.introducers
        for name in sorted((f for f in known if _abbreviates(f, key[-1])), key=lambda f: -len(f)):
            ending = (*key[:-1], name)
            stated = target.stated_paths(ending)
            usable = [p for p in stated if all(s.follow(p) is not None for s in shapes)]
            if found := usable or target.paths_in(shapes, ending):
                return dotted(found[0]), _alternatives(list(map(dotted, found[1:])))
        if column.has_strings:
            return "", "free text"
        hosts = (*(_AGREEMENT_HOSTS if key[-1] in _AGREEMENT else ()), ("HEAD",))
        paths = (path for ending in hosts for path in target.paths_in(shapes, ending))
        shared = (p for p in paths if first not in p and all(s.follow(p) for s in shapes))
        host = next(shared, ())
        name = _AGREEMENT[key[-1]] if host[-1:] == ("PNG",) else legalise("-".join(key))
        return dotted((*host, feature_name(self._features.claim_like(name, "-")))), "a new feature"


def _path(text: str) -> Path:
    return tuple(feature_name(" ".join(step.split())) for step in re.split(r"[.|]", text))


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), 1)
    return f"; did you mean '{close[0]}'?" if close else ""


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

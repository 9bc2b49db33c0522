"""Draft a mapping from the labels in a table of words. Each line is a guess, and says so."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Fact, Path, Structure, dotted, feature_name, toml_key, toml_string
from typeind.extension.categories import (
    CATEGORY_COLUMN,
    SHORTEST_ABBREVIATION,
    TypeFinder,
    TypeGuess,
    abbreviates,
    is_among,
    read_category,
    words_of,
)
from typeind.extension.onto.mapping import ANY_ROW, VERSION, InputColumn, RowAtoms, WordTable
from typeind.extension.results import MOST_RIVALS, Guess
from typeind.extension.target import TargetGrammar
from typeind.extension.words import gloss_column
from typeind.tdl import Namespace, legalise

_MORPH_TYPE = ("MORPH-TYPE",)
"""Where FieldWorks tells stems from prefixes and suffixes."""
_AGREEMENT = {"GENDER": "GEND", "NUMBER": "NUM", "PERSON": "PER"}
"""With the Grammar Matrix's names for them."""
_AGREEMENT_HOSTS = (("HOOK", "INDEX", "PNG"), ("PNG",), ("AGR",))
_MOST_OTHER_PATHS = 3
_HEAD = f"""\
# What the columns of the sheet mean in the grammar. Check each GUESS, edit the file,
# and give it to 'typeind induce --onto' with --mapping.
version = {VERSION}"""
_Cells = tuple[tuple[Path, str], ...]


class MappingDraft:
    """The columns that hold labels choose the types, and each other column gets a path."""

    def __init__(self, table: WordTable, target: TargetGrammar) -> None:
        self._table, self._target, self._finder = table, target, TypeFinder(target)
        self._features = Namespace(target.system.introducers)
        columns = table.columns
        self._gloss = gloss_column(table.lexicon)
        others = {key: column for key, column in columns.items() if key != self._gloss}
        self._typing = [key for key, column in others.items() if self._picks_type(key, column)]
        self._rows = {shape: self._labels(cells) for shape, cells in table.cells.items()}
        self._types = {row: self._guess(row) for row in dict.fromkeys(self._rows.values())}
        self._paths = {k: self._path(k, c) for k, c in others.items() if k not in self._typing}
        self._values = {key: dict(self._known_values(key)) for key in self._paths}
        for shape, cells in table.cells.items():
            self._refine(shape, cells)

    def guess_for(self, shape: Structure) -> TypeGuess:
        return self._types[self._rows[shape]]

    @property
    def guesses(self) -> Iterator[Guess]:
        """The lines of the mapping. Each has the cells or the column in the place of a path."""
        columns, spell = self._table.columns, self._target.writer.spell_type
        for row, (type_, evidence, _) in self._types.items():
            if type_:
                yield Guess(self._key(row), spell(type_), evidence)
        for key, (path, evidence) in self._paths.items():
            if path:
                yield Guess(columns[key].header, dotted(path), evidence)
            for atom, name in self._values[key].items():
                if name != atom.lower():
                    yield Guess(self._key(((key, atom),)), name, "the names are alike")

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        columns, spell = self._table.columns, self._target.writer.spell_type
        yield _HEAD
        if self._gloss:
            yield "\n# The column for predicate names, where the grammar makes them of glosses."
            yield _line("gloss", columns[self._gloss].header)
        yield '\n# The type of each kind of row; "" leaves it out. The line with most cells wins.'
        yield "[types]"
        for row, (type_, evidence, rivals) in self._types.items():
            mark = "GUESS" if type_ else "NO TYPE"
            yield _line(self._key(row), spell(type_ or ""), f"{mark}: {evidence}")
            yield from (f"#   or {rival.type}: {rival.evidence}" for rival in rivals[:MOST_RIVALS])
        yield '\n# The path that each column feeds; "" leaves it out. New features are declared.'
        yield "[paths]"
        for key, (path, evidence) in self._paths.items():
            yield _line(columns[key].header, dotted(path) if path else "", f"GUESS: {evidence}")
        yield "\n# A value keeps its name unless a table like this gives another."
        yield '# [values.gender]\n# m = "masc"'
        for key, names in self._values.items():
            lines = [_line(a, name, "GUESS") for a, name in names.items() if name != a.lower()]
            yield from [f"\n[values.{toml_key(columns[key].header)}]", *lines] if lines else ()

    def _key(self, row: _Cells) -> str:
        cells = (f"{self._table.columns[column].header}={value}" for column, value in row)
        return ", ".join(cells) or ANY_ROW

    def _picks_type(self, key: Path, column: InputColumn) -> bool:
        """Is it the part of speech, or do its values name kinds of words or lexical types?"""
        if CATEGORY_COLUMN.fullmatch(key[-1]):
            return bool(column.atoms)
        parts = {part for type_ in self._target.bare for part in words_of(type_)}

        def is_label(atom: str) -> bool:
            words = words_of(atom) if len(atom) >= SHORTEST_ABBREVIATION else []
            is_named = bool(words) and all(is_among(word, parts) for word in words)
            return is_named or bool(read_category(atom).kinds)

        named = sum(map(is_label, column.atoms))
        is_feature = key == _MORPH_TYPE or key[-1] in self._target.system.introducers
        return 2 * named > len(column.atoms) and not is_feature

    def _labels(self, cells: RowAtoms) -> _Cells:
        keys = [_MORPH_TYPE] if cells.get(_MORPH_TYPE, "").endswith("fix") else []
        return tuple((key, cells[key]) for key in (*self._typing, *keys) if key in cells)

    def _guess(self, row: _Cells) -> TypeGuess:
        if _MORPH_TYPE in dict(row):
            return TypeGuess(None, "an affix needs a rule, not an entry")
        if self._typing and not row:
            return TypeGuess(None, "the row has no label")
        return self._finder.guess(value for _, value in row)

    def _refine(self, shape: Structure, cells: RowAtoms) -> None:
        """A row whose values clash with its label's type, as a gender may, gets its own line."""
        row, type_ = self._rows[shape], self.guess_for(shape).type
        known = tuple((k, atom) for k, atom in cells.items() if atom in self._values.get(k, ()))
        stated = tuple(Fact(self._paths[key][0], self._values[key][atom]) for key, atom in known)
        if type_ and not self._target.fit(type_, stated):
            self._rows[shape] = (*row, *known)
            if self._rows[shape] not in self._types:
                self._types[self._rows[shape]] = self._finder.guess((v for _, v in row), stated)

    def _known_values(self, key: Path) -> Iterator[tuple[str, str]]:
        """The grammar's value for each atom that is one, or is short or long for just one."""
        system, path = self._target.system, self._paths[key][0]
        sort = system.appropriate.get(path[-1]) if path else None
        if sort is None or sort == system.hierarchy.top:
            return
        values = [
            t
            for t in system.hierarchy.descendants[sort]
            if t in self._target.grammar.written.types and t != sort
        ]
        leaves = [value for value in values if not system.hierarchy.children[value]]
        for atom in self._table.columns[key].atoms:
            name = atom.lower()
            alike = [
                v for v in leaves if (v.startswith(name) and v.isalpha()) or abbreviates(v, name)
            ]
            if name in values or len(alike) == 1:
                yield atom, name if name in values else alike[0]

    def _path(self, key: Path, column: InputColumn) -> tuple[Path, str]:
        """A path for the column, and why."""
        target = self._target
        types = dict.fromkeys(filter(None, (self.guess_for(s).type for s in column.shapes)))
        if key == _MORPH_TYPE:
            return (), "it says nothing of the words' grammar"
        if not types:
            return (), "only rows without a type have it"
        shapes = [target.bare[type_].shape for type_ in types]
        first, known = target.settings.first, target.system.introducers
        for name in sorted((f for f in known if abbreviates(f, key[-1])), key=lambda f: -len(f)):
            ending = (*key[:-1], name)
            stated = target.stated_paths(ending)
            usable = [p for p in stated if all(s.follow(p) is not None for s in shapes)]
            on_index = target.paths_in(shapes, (*_AGREEMENT_HOSTS[0], *ending))
            on_index = [path for path in on_index if first not in path]
            if found := usable or on_index or target.paths_in(shapes, ending):
                others = "".join(f"; or {dotted(p)}" for p in found[1:][:_MOST_OTHER_PATHS])
                return found[0], f"the names are alike{others}"
        if column.has_strings:
            return (), "free text"
        hosts = (*(_AGREEMENT_HOSTS if key[-1] in _AGREEMENT else ()), ("HEAD",))
        paths = (path for ending in hosts for path in target.paths_in(shapes, ending))
        shared = (p for p in paths if first not in p and all(s.follow(p) for s in shapes))
        host = next(shared, ())
        name = _AGREEMENT[key[-1]] if host[-1:] == ("PNG",) else legalise("-".join(key))
        return (*host, feature_name(self._features.claim_like(name, "-"))), "a new feature"


def _line(key: str, value: str, remark: str = "") -> str:
    return f"{toml_key(key)} = {toml_string(value)}" + f"  # {remark}" * bool(remark)

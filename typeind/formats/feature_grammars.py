"""The words and productions of NLTK's feature grammars."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, count
from warnings import catch_warnings

from lark import Token

from typeind.core import Lexicon, Mark, Path, Tag, feature_name, normalise
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.options import ReadOptions
from typeind.formats.parse_trees import ParseTree, branches, offset_of, parse, tokens
from typeind.formats.productions import (
    RawProduction,
    RawProductions,
    unusable_rule,
    with_productions,
)
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble, list_paths

_TERMINALS = {
    "NAME": "a name",
    "FEATURE": "a name",
    "TERMINAL": "a word in quotes",
    "OPEN": "'['",
    "SIGNED": "a name",
    "ID": "a number such as (1)",
    "QUOTED": "text in quotes",
    "LOGIC": "a formula in <...>",
    "_NEWLINE": "the end of the line",
}
_START = re.compile(r"%\s*start\s+(.*)")
_VARIABLE = re.compile(r"[?@]\w")
_CONSTANTS = {"True": RawValue("+", False), "False": RawValue("-", False)}


def read_fcfg(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each right-hand side that has only words, and a production for each other.

    >>> read_fcfg(Source("example", "N[NUM=sg] -> 'dog' | 'cat'"), ReadOptions())
    <Lexicon of 2 entries>
    """
    tree = parse("fcfg", source, _TERMINALS)
    warnings = [
        Problem(f"'{line.strip()}' is not followed", source.place(line.start_pos or 0), "warning")
        for line in tokens(tree)
        if not _START.match(line)
    ]
    reader = _CategoryReader(source, tree)
    records = []
    phrasal: list[tuple[ParseTree, ParseTree]] = []
    for production in branches(tree):
        category, *sides = branches(production)
        lexical = [tokens(side) for side in sides if tokens(side) and not branches(side)]
        phrasal += [(category, side) for side in sides if branches(side) or not tokens(side)]
        statements = reader.read(category) if lexical else []
        for terminals in lexical:
            offset = terminals[0].start_pos or 0
            # In a word, NLTK takes a backslash as it stands.
            if words := [word[1:-1] for word in terminals if word[1:-1].strip()]:
                records.append(RawEntry(" ".join(words), statements, offset, words))
            else:
                cause = "this word is blank and is left out"
                warnings.append(Problem(cause, source.place(offset), "warning"))
    if not records:
        raise InputError("there is no lexical production such as N -> 'dog'", source.place(0))
    read_words = partial(assemble, records, source.place, warnings=[*reader.warnings, *warnings])
    if not phrasal:
        return read_words(options)
    return with_productions(read_words, _ProductionReader(reader, tree).read_all(phrasal), options)


class _CategoryReader:
    def __init__(self, source: Source, tree: ParseTree) -> None:
        self.source = source
        self.warnings: list[Problem] = []
        self.spellings: dict[str, dict[str, None]] = {}
        self._defined: set[str] = set()
        used = {tokens(pair)[0].lstrip("+-").upper() for pair in tree.find_data("pair")}
        self._type = "*TYPE*" if "CAT" in used else "CAT"
        self._slash = "*SLASH*" if "SLASH" in used else "SLASH"

    def read(self, category: ParseTree, path: Path = ()) -> list[PathValue]:
        self._defined.clear()
        try:
            return list(self._category(category, path, is_value=False))
        except RecursionError:
            raise LimitError("the structure nests too deeply", self._place(category)) from None

    def _category(self, node: ParseTree, path: Path, *, is_value: bool) -> Iterator[PathValue]:
        """A lone name is an atom where a value stands, and a category elsewhere."""
        for child in node.children:
            if not isinstance(child, Token):
                if child.data == "bracket":
                    yield from self._bracket(child, path)
                else:
                    yield from self._category(child, (*path, self._slash), is_value=False)
            elif child.type == "ID":
                if child in self._defined:
                    raise InputError(f"{child} is defined twice", self._place(node))
                self._defined.add(child)
                yield path, Tag(str(child))
            elif is_value and len(node.children) == 1:
                yield path, _symbol(child)
            else:
                yield (*path, self._type), _symbol(child, is_category=True)

    def _bracket(self, node: ParseTree, path: Path) -> Iterator[PathValue]:
        prefix, elements = tokens(node)[0][:-1], branches(node)
        pairs = [element for element in elements if element.data == "pair"]
        if elements and not pairs and not prefix:
            yield from self._list(node, elements, path)
            return
        if len(pairs) < len(elements):
            stray = next(element for element in elements if element.data != "pair")
            raise InputError("expected FEATURE=value, +FEATURE or -FEATURE", self._place(stray))
        yield ((*path, self._type), _symbol(prefix, is_category=True)) if prefix else (path, None)
        for pair in pairs:
            (name,) = tokens(pair)
            if name.type == "SIGNED":
                yield (*path, self._feature(name[1:], pair)), RawValue(name[0], False)
            else:
                yield from self._value(branches(pair)[0], (*path, self._feature(str(name), pair)))

    def _value(self, node: ParseTree, path: Path) -> Iterator[PathValue]:
        if node.data == "category":
            yield from self._category(node, path, is_value=True)
        elif node.data == "text":
            (text,) = tokens(node)
            if text.type == "LOGIC":
                yield path, self._formula(text[1:-1].strip())
            else:
                yield path, RawValue(self._unquoted(text, node))
        elif node.data == "reference":
            if (name := tokens(node)[0]) not in self._defined:
                raise InputError(f"{name} is not defined before this", self._place(node))
            yield path, Tag(str(name))
        elif node.data == "concatenation":
            yield path, self._concatenation(node)
        else:
            items = branches(node)
            yield from self._list(
                node, sorted(items, key=repr) if node.data == "set" else items, path
            )

    def _formula(self, text: str) -> RawValue | None:
        return RawValue(text, True)

    def _concatenation(self, node: ParseTree) -> RawValue | None:
        raise InputError("an entry cannot hold a concatenation", self._place(node))

    def _list(self, node: ParseTree, items: list[ParseTree], path: Path) -> Iterator[PathValue]:
        paths, end = list_paths(path, len(items), lambda: self._place(node))
        for item, own in zip(items, paths, strict=True):
            yield from self._value(item, own)
        yield end, Mark.NULL

    def _unquoted(self, text: str, node: ParseTree) -> str:
        """A value is a string of Python, with its escapes."""
        try:
            with catch_warnings(action="ignore"):  # An unknown escape keeps its backslash.
                return normalise(ast.literal_eval(text).encode().decode())
        except (SyntaxError, ValueError):
            cause = (
                "a backslash here begins no escape of Python; double it, or put r before the quote"
            )
            raise InputError(cause, self._place(node)) from None

    def _feature(self, name: str, pair: ParseTree) -> str:
        spellings = self.spellings.setdefault(feature_name(name), {name: None})
        if name not in spellings:
            cause = f"'{name}' and '{next(iter(spellings))}' are one feature here, but two in NLTK"
            self.warnings.append(Problem(cause, self._place(pair), "warning"))
            spellings[name] = None
        return {"*type*": self._type, "*slash*": self._slash}.get(name, name)

    def _place(self, node: ParseTree) -> Place:
        return self.source.place(offset_of(node))


class _ProductionReader(_CategoryReader):
    """Reads categories with variables, once the words have been read."""

    def __init__(self, words: _CategoryReader, tree: ParseTree) -> None:
        super().__init__(words.source, tree)
        self._tree = tree
        self._names = {name: name for own in words.spellings.values() for name in own}
        self._names["the spelling"] = "WORD" if "STEM" in words.spellings else "STEM"
        self._computed = 0

    def read_all(self, phrasal: list[tuple[ParseTree, ParseTree]]) -> RawProductions:
        file, productions = Place(self.source.name), []
        for mother, side in phrasal:
            try:
                productions.append(self._production([mother, *side.children]))
            except InputError as error:
                self.warnings.append(unusable_rule(error.problems[0].message, self._place(mother)))
        start = self._start()
        if self._computed:
            cause = (
                "the rules build no semantics; formulas with variables and concatenations "
                f"are left out of them: {self._computed:,}"
            )
            self.warnings.append(Problem(cause, file, "note"))
        cause = f"productions that are not lexical are left out: {len(phrasal):,}"
        if_unused = [Problem(cause, file, "note")]
        return RawProductions(productions, start, self._type, self._slash, self.warnings, if_unused)

    def _start(self) -> RawProduction | None:
        """The last that is declared, or else the mother of the first production."""
        tree, place = self._tree, Place(self.source.name)
        try:
            for line in tokens(self._tree):
                if declared := _START.match(line):
                    place = self.source.place(line.start_pos or 0)
                    text = declared[1].partition("#")[0]
                    tree = parse("fcfg", Source("", f"{text} ->"), _TERMINALS)
            return self._production([branches(branches(tree)[0])[0]])
        except InputError:
            cause = "the rules are left out, since the start symbol is no category"
            self.warnings.append(Problem(cause, place, "warning"))
            return None

    def _production(self, symbols: list[ParseTree | Token]) -> RawProduction:
        names: list[str] = []
        statements: list[PathValue] = []
        for position, symbol in enumerate(symbols):
            if isinstance(symbol, Token):
                if not symbol[1:-1].strip():
                    raise InputError("it has a blank word")
                names.append(symbol[1:-1])
                continue
            said = self.read(symbol, (str(position),))
            named = (v for path, v in said if path[1:] == (self._type,) and isinstance(v, RawValue))
            names.append(next(named, RawValue("")).text)
            # Unlike a variable, a number such as (1) holds only within its category.
            statements += [
                (path, Tag(f"{position}{v.name}") if isinstance(v, Tag) and v.name[0] == "(" else v)
                for path, v in said
            ]
        terminals = frozenset(n for n, own in enumerate(symbols) if isinstance(own, Token))
        mother, *daughters = map(_written, symbols)
        text = " ".join([mother, "->", *daughters])
        place = self._place(ParseTree("production", symbols))
        return RawProduction(names, statements, text, place, terminals)

    def _formula(self, text: str) -> RawValue | None:
        if not _VARIABLE.search(text):
            return super()._formula(text)
        self._computed += 1
        return None

    def _concatenation(self, node: ParseTree) -> RawValue | None:
        self._computed += 1
        return None

    def _feature(self, name: str, pair: ParseTree) -> str:
        """Two spellings stay two features, or the rules would rule out more than in NLTK."""
        if name not in self._names:
            taken = {feature_name(own): spelled for spelled, own in self._names.items()}
            candidates = chain([name], (f"{name}-{number}" for number in count(2)))
            own = self._names[name] = next(c for c in candidates if feature_name(c) not in taken)
            if own != name:
                cause = (
                    f"in NLTK, '{name}' is another feature than '{taken[feature_name(name)]}', "
                    f"so it becomes {feature_name(own)}"
                )
                self.warnings.append(Problem(cause, self._place(pair), "warning"))
        return super()._feature(self._names[name], pair) if name[0] == "*" else self._names[name]


def _written(symbol: ParseTree | Token) -> str:
    """A word in quotes, or a category without its features."""
    if isinstance(symbol, Token):
        return str(symbol)
    parts = (own for own in symbol.children if not isinstance(own, Token) or own.type != "ID")
    if symbol.data == "bracket":
        return tokens(symbol)[0][:-1] or "[...]"
    return "/".join(map(_written, parts))


def _symbol(name: str, *, is_category: bool = False) -> RawValue | Tag:
    if name.startswith("?"):
        return Tag(str(name))
    return RawValue(str(name), False) if is_category else _CONSTANTS.get(name, RawValue(str(name)))

"""The words of NLTK's feature grammars."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from warnings import catch_warnings

from lark import Token

from typeind.core import Lexicon, Mark, Path, Tag, feature_name, normalise
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.options import ReadOptions
from typeind.formats.parse_trees import ParseTree, branches, offset_of, parse, tokens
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
_CONSTANTS = {"True": RawValue("+", False), "False": RawValue("-", False)}


def read_fcfg(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each right-hand side that has only words.

    >>> read_fcfg(Source("example", "N[NUM=sg] -> 'dog' | 'cat'"), ReadOptions())
    <Lexicon of 2 entries>
    """
    tree = parse("fcfg", source, _TERMINALS)
    warnings = [
        Problem(f"'{line.strip()}' is not followed", source.place(line.start_pos or 0), "warning")
        for line in tokens(tree)
        if line[1:].split()[:1] != ["start"]
    ]
    reader = _CategoryReader(source, tree)
    records, rules = [], 0
    for production in branches(tree):
        category, *sides = branches(production)
        lexical = [tokens(side) for side in sides if tokens(side) and not branches(side)]
        rules += len(sides) - len(lexical)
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
    if rules:
        cause = f"productions that are not lexical are left out: {rules:,}"
        warnings.append(Problem(cause, Place(source.name), "note"))
    return assemble(records, source.place, options, warnings=[*reader.warnings, *warnings])


class _CategoryReader:
    def __init__(self, source: Source, tree: ParseTree) -> None:
        self.source = source
        self.warnings: list[Problem] = []
        self._spellings: dict[str, dict[str, None]] = {}
        self._defined: set[str] = set()
        used = {tokens(pair)[0].lstrip("+-").upper() for pair in tree.find_data("pair")}
        self._type = "*TYPE*" if "CAT" in used else "CAT"
        self._slash = "*SLASH*" if "SLASH" in used else "SLASH"

    def read(self, category: ParseTree) -> list[PathValue]:
        self._defined.clear()
        try:
            return list(self._category(category, (), is_value=False))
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
                yield path, RawValue(text[1:-1].strip(), True)
            else:
                yield path, RawValue(self._unquoted(text, node))
        elif node.data == "reference":
            if (name := tokens(node)[0]) not in self._defined:
                raise InputError(f"{name} is not defined before this", self._place(node))
            yield path, Tag(str(name))
        elif node.data == "concatenation":
            raise InputError("an entry cannot hold a concatenation", self._place(node))
        else:
            items = branches(node)
            yield from self._list(
                node, sorted(items, key=repr) if node.data == "set" else items, path
            )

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
        spellings = self._spellings.setdefault(feature_name(name), {name: None})
        if name not in spellings:
            cause = f"'{name}' and '{next(iter(spellings))}' are one feature here, but two in NLTK"
            self.warnings.append(Problem(cause, self._place(pair), "warning"))
            spellings[name] = None
        return {"*type*": self._type, "*slash*": self._slash}.get(name, name)

    def _place(self, node: ParseTree) -> Place:
        return self.source.place(offset_of(node))


def _symbol(name: str, *, is_category: bool = False) -> RawValue | Tag:
    if name.startswith("?"):
        return Tag(str(name))
    return RawValue(str(name), False) if is_category else _CONSTANTS.get(name, RawValue(str(name)))

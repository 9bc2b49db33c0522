"""The lexical productions of NLTK's feature grammars."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lark import Token

from typeind.core import Lexicon, Mark, Path, Tag, feature_name
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.options import ReadOptions
from typeind.formats.records import Record, Statement, Text, assemble, list_paths
from typeind.formats.syntax import Node, branches, offset_of, parse, tokens

_DESCRIBED = {
    "NAME": "a name",
    "OPEN": "'['",
    "SIGNED": "a name",
    "ID": "a number such as (1)",
    "QUOTED": "text in quotes",
    "LOGIC": "a formula in <...>",
    "_NEWLINE": "the end of the line",
}
_CONSTANTS = {"True": Text("+", False), "False": Text("-", False)}


def read_fcfg(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each right-hand side that has only words.

    >>> read_fcfg(Source("example", "N[NUM=sg] -> 'dog' | 'cat'"), ReadOptions())
    <Lexicon of 2 entries>
    """
    if options.id_column is not None:
        raise UsageError(
            "`id_column` is not for .fcfg files, whose entries are named by their words"
        )
    tree = parse("fcfg", source, _DESCRIBED)
    warnings = [
        Problem(f"'{line.strip()}' is not followed", source.place(line.start_pos or 0), "warning")
        for line in tokens(tree)
        if line[1:].split()[:1] != ["start"]
    ]
    reader = _Reader(source, tree)
    records, rules = [], 0
    for production in branches(tree):
        category, *sides = branches(production)
        lexical = [tokens(side) for side in sides if tokens(side) and not branches(side)]
        rules += len(sides) - len(lexical)
        statements = reader.read(category) if lexical else []
        for terminals in lexical:
            offset = terminals[0].start_pos or 0
            if words := [word for word in map(_unquoted, terminals) if word.strip()]:
                records.append(Record(" ".join(words), statements, offset, words))
            else:
                cause = "this word is blank and is left out"
                warnings.append(Problem(cause, source.place(offset), "warning"))
    if not records:
        raise InputError("there is no lexical production such as N -> 'dog'", source.place(0))
    if rules:
        cause = f"productions that are not lexical are left out: {rules:,}"
        warnings.append(Problem(cause, Place(source.name), "note"))
    return assemble(records, source.place, options, warnings=[*reader.warnings, *warnings])


def _unquoted(token: str) -> str:
    return re.sub(r"\\(['\"\\])", r"\1", token.lstrip("uU")[1:-1])


class _Reader:
    def __init__(self, source: Source, tree: Node) -> None:
        self.source = source
        self.warnings: list[Problem] = []
        self._spellings: dict[str, dict[str, None]] = {}
        self._defined: set[str] = set()
        used = {tokens(pair)[0].lstrip("+-").upper() for pair in tree.find_data("pair")}
        self._type = "*TYPE*" if "CAT" in used else "CAT"
        self._slash = "*SLASH*" if "SLASH" in used else "SLASH"

    def read(self, category: Node) -> list[Statement]:
        self._defined.clear()
        try:
            return list(self._category(category, (), is_value=False))
        except RecursionError:
            raise LimitError("the structure nests too deeply", self._place(category)) from None

    def _category(self, node: Node, path: Path, *, is_value: bool) -> Iterator[Statement]:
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

    def _bracket(self, node: Node, path: Path) -> Iterator[Statement]:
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
                yield (*path, self._feature(name[1:], pair)), Text(name[0], False)
            else:
                yield from self._value(branches(pair)[0], (*path, self._feature(str(name), pair)))

    def _value(self, node: Node, path: Path) -> Iterator[Statement]:
        if node.data == "category":
            yield from self._category(node, path, is_value=True)
        elif node.data == "text":
            (text,) = tokens(node)
            is_formula = text.type == "LOGIC"
            yield path, Text(text[1:-1].strip(), True) if is_formula else Text(_unquoted(text))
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

    def _list(self, node: Node, items: list[Node], path: Path) -> Iterator[Statement]:
        paths, end = list_paths(path, len(items), lambda: self._place(node))
        for item, own in zip(items, paths, strict=True):
            yield from self._value(item, own)
        yield end, Mark.NULL

    def _feature(self, name: str, pair: Node) -> str:
        spellings = self._spellings.setdefault(feature_name(name), {name: None})
        if name not in spellings:
            cause = f"'{name}' and '{next(iter(spellings))}' are one feature here, but two in NLTK"
            self.warnings.append(Problem(cause, self._place(pair), "warning"))
            spellings[name] = None
        return {"*type*": self._type, "*slash*": self._slash}.get(name, name)

    def _place(self, node: Node) -> Place:
        return self.source.place(offset_of(node))


def _symbol(name: str, *, is_category: bool = False) -> Text | Tag:
    if name.startswith("?"):
        return Tag(str(name))
    return Text(str(name), False) if is_category else _CONSTANTS.get(name, Text(str(name)))

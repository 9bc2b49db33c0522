"""The words of NLTK's feature grammars, and of PATR-II (Shieber 1986) with its templates."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken

from typeind.core import Lexicon, Mark, Path, Tag, feature_name
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.options import ReadOptions
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble, list_paths

_FCFG_TERMINALS = {
    "NAME": "a name",
    "OPEN": "'['",
    "SIGNED": "a name",
    "ID": "a number such as (1)",
    "QUOTED": "text in quotes",
    "LOGIC": "a formula in <...>",
    "_NEWLINE": "the end of the line",
}
_CONSTANTS = {"True": RawValue("+", False), "False": RawValue("-", False)}

_PATR_TERMINALS = {
    "NAME": "a name",
    "TAG": "a tag such as $1",
    "_WORD": "'Word NAME:'",
    "_LET": "'Let NAME be'",
    "_BE": "'be'",
}

ParseTree = Tree[Token]


def read_fcfg(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each right-hand side that has only words.

    >>> read_fcfg(Source("example", "N[NUM=sg] -> 'dog' | 'cat'"), ReadOptions())
    <Lexicon of 2 entries>
    """
    tree = _parse("fcfg", source, _FCFG_TERMINALS)
    warnings = [
        Problem(f"'{line.strip()}' is not followed", source.place(line.start_pos or 0), "warning")
        for line in _tokens(tree)
        if line[1:].split()[:1] != ["start"]
    ]
    reader = _CategoryReader(source, tree)
    records, rules = [], 0
    for production in _branches(tree):
        category, *sides = _branches(production)
        lexical = [_tokens(side) for side in sides if _tokens(side) and not _branches(side)]
        rules += len(sides) - len(lexical)
        statements = reader.read(category) if lexical else []
        for terminals in lexical:
            offset = terminals[0].start_pos or 0
            if words := [word for word in map(_unquoted, terminals) if word.strip()]:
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


def read_patr(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each `Word`, or for each of its senses.

    >>> text = "Let Noun be <cat> = n.  Word dog: Noun <agr num> = sg."
    >>> read_patr(Source("example", text), ReadOptions())
    <Lexicon of 1 entries>
    """
    tree = _parse("patr", source, _PATR_TERMINALS)
    templates = _Templates(source, tree)
    records = []
    for word in (node for node in _branches(tree) if node.data == "word"):
        spelling, *senses = _branches(word)
        words, offset = _names(spelling), _offset_of(spelling)
        try:
            records += [
                RawEntry(" ".join(words), templates.expand(s), offset, words) for s in senses
            ]
        except RecursionError:
            raise LimitError("templates or values nest too deeply", source.place(offset)) from None
    if not records:
        raise InputError("there is no entry such as 'Word dog: <cat> = n.'", source.place(0))
    skipped = len(_tokens(tree))
    note = f"rules, lexical rules and parameters are left out: {skipped:,}"
    notes = [Problem(note, Place(source.name), "note")] if skipped else []
    return assemble(records, source.place, options, warnings=notes)


def _unquoted(token: str) -> str:
    return re.sub(r"\\(['\"\\])", r"\1", token.lstrip("uU")[1:-1])


class _CategoryReader:
    def __init__(self, source: Source, tree: ParseTree) -> None:
        self.source = source
        self.warnings: list[Problem] = []
        self._spellings: dict[str, dict[str, None]] = {}
        self._defined: set[str] = set()
        used = {_tokens(pair)[0].lstrip("+-").upper() for pair in tree.find_data("pair")}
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
        prefix, elements = _tokens(node)[0][:-1], _branches(node)
        pairs = [element for element in elements if element.data == "pair"]
        if elements and not pairs and not prefix:
            yield from self._list(node, elements, path)
            return
        if len(pairs) < len(elements):
            stray = next(element for element in elements if element.data != "pair")
            raise InputError("expected FEATURE=value, +FEATURE or -FEATURE", self._place(stray))
        yield ((*path, self._type), _symbol(prefix, is_category=True)) if prefix else (path, None)
        for pair in pairs:
            (name,) = _tokens(pair)
            if name.type == "SIGNED":
                yield (*path, self._feature(name[1:], pair)), RawValue(name[0], False)
            else:
                yield from self._value(_branches(pair)[0], (*path, self._feature(str(name), pair)))

    def _value(self, node: ParseTree, path: Path) -> Iterator[PathValue]:
        if node.data == "category":
            yield from self._category(node, path, is_value=True)
        elif node.data == "text":
            (text,) = _tokens(node)
            is_formula = text.type == "LOGIC"
            yield (
                path,
                RawValue(text[1:-1].strip(), True) if is_formula else RawValue(_unquoted(text)),
            )
        elif node.data == "reference":
            if (name := _tokens(node)[0]) not in self._defined:
                raise InputError(f"{name} is not defined before this", self._place(node))
            yield path, Tag(str(name))
        elif node.data == "concatenation":
            raise InputError("an entry cannot hold a concatenation", self._place(node))
        else:
            items = _branches(node)
            yield from self._list(
                node, sorted(items, key=repr) if node.data == "set" else items, path
            )

    def _list(self, node: ParseTree, items: list[ParseTree], path: Path) -> Iterator[PathValue]:
        paths, end = list_paths(path, len(items), lambda: self._place(node))
        for item, own in zip(items, paths, strict=True):
            yield from self._value(item, own)
        yield end, Mark.NULL

    def _feature(self, name: str, pair: ParseTree) -> str:
        spellings = self._spellings.setdefault(feature_name(name), {name: None})
        if name not in spellings:
            cause = f"'{name}' and '{next(iter(spellings))}' are one feature here, but two in NLTK"
            self.warnings.append(Problem(cause, self._place(pair), "warning"))
            spellings[name] = None
        return {"*type*": self._type, "*slash*": self._slash}.get(name, name)

    def _place(self, node: ParseTree) -> Place:
        return self.source.place(_offset_of(node))


def _symbol(name: str, *, is_category: bool = False) -> RawValue | Tag:
    if name.startswith("?"):
        return Tag(str(name))
    return RawValue(str(name), False) if is_category else _CONSTANTS.get(name, RawValue(str(name)))


def _names(node: ParseTree) -> Path:
    return tuple(token.strip('"') for token in _tokens(node) if token.type == "NAME")


class _Templates:
    def __init__(self, source: Source, tree: ParseTree) -> None:
        self._source = source
        self._bodies: dict[str, ParseTree] = {}
        self._expanded: dict[str, list[PathValue] | None] = {}
        for template in (node for node in _branches(tree) if node.data == "template"):
            (name,) = _names(template)
            if name in self._bodies:
                raise self._error(f"the template '{name}' is defined twice", template)
            self._bodies[name] = _branches(template)[0]

    def expand(self, body: ParseTree, scope: str = "") -> list[PathValue]:
        """`scope` keeps the tags of a template apart from those of its users."""
        statements: list[PathValue] = []
        for part in _branches(body):
            if part.data == "use":
                statements += self._use(part)
            elif part.data == "avm":
                statements += _patr_value(part, (), scope)
            else:
                left, right = _branches(part)
                statements += _patr_value(right, _names(left), scope)
        return list(dict.fromkeys(statements))

    def _use(self, use: ParseTree) -> list[PathValue]:
        (name,) = _names(use)
        if name not in self._bodies:
            cause = f"no 'Let {name} be' defines this template; lexical rules are not applied"
            raise self._error(cause, use)
        if name not in self._expanded:
            self._expanded[name] = None
            self._expanded[name] = self.expand(self._bodies[name], name)
        if (statements := self._expanded[name]) is None:
            raise self._error(f"the template '{name}' contains itself", use)
        return statements

    def _error(self, cause: str, node: ParseTree) -> InputError:
        return InputError(cause, self._source.place(_offset_of(node)))


def _patr_value(node: ParseTree, path: Path, scope: str) -> Iterator[PathValue]:
    if node.data == "atom":
        yield path, RawValue(_names(node)[0])
    elif node.data == "path":
        tag = Tag(repr(_names(node)))
        yield from ((path, tag), (_names(node), tag))
    elif node.data == "tagged":
        yield path, Tag(scope + _tokens(node)[0])
        for avm in _branches(node):
            yield from _patr_value(avm, path, scope)
    else:
        yield path, None
        for pair in _branches(node):
            yield from _patr_value(_branches(pair)[0], path + _names(pair), scope)


@cache
def _parser(name: str) -> Lark:
    grammar = files("typeind.formats").joinpath(f"{name}.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", maybe_placeholders=False)


def _parse(name: str, source: Source, described: Mapping[str, str]) -> ParseTree:
    """Parse a file by the `.lark` grammar of this name.

    `described` has a user's words for the terminals that are patterns.
    """
    parser = _parser(name)
    try:
        return parser.parse(source.text + "\n")
    except UnexpectedCharacters as error:
        offset, expected = error.pos_in_stream, error.allowed
    except UnexpectedToken as error:
        is_end = error.token.type == "$END"
        offset = error.token.end_pos if is_end else error.token.start_pos
        expected = error.accepts or error.expected
    words = {t.name: f"'{t.pattern.value}'" for t in parser.terminals if t.pattern.type == "str"}
    words |= described
    listed = " or ".join(sorted({words[name] for name in expected if name in words}))
    raise InputError(f"expected {listed}", source.place(min(offset or 0, len(source.text))))


def _tokens(node: ParseTree) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def _branches(node: ParseTree) -> list[ParseTree]:
    return [child for child in node.children if isinstance(child, Tree)]


def _offset_of(node: ParseTree) -> int:
    """Where the first token is that the tree has kept."""
    starts = (token.start_pos or 0 for tree in node.iter_subtrees() for token in _tokens(tree))
    return min(starts, default=0)

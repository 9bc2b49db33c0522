"""The equations and templates of PATR-II, with PC-PATR's disjunctions and defaults."""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import chain, product
from math import prod
from typing import NamedTuple

from typeind.core import Path, Tag
from typeind.errors import InputError, LimitError, Source
from typeind.formats.parse_trees import ParseTree, branches, offset_of, parse, tokens
from typeind.formats.records import PathValue, RawValue, are_consistent

_TERMINALS = {
    "NAME": "a name",
    "TAG": "a tag such as $1",
    "_WORD": "'Word NAME:'",
    "_LET": "'Let NAME be'",
    "_BE": "'be'",
    "SYMBOL": "a category",
}
_ESCAPE = re.compile(r"\\(?=[<>\[\]{}():=])")
MOST_ALTERNATIVES = 1_000
"""Disjunctions multiply. Chosen to be far beyond what one word needs."""


class _Statement(NamedTuple):
    path: Path
    value: RawValue | Tag | None
    is_default: bool = False


_Alternatives = list[list[_Statement]]


def parse_patr(source: Source, start: str = "start") -> ParseTree:
    return parse("patr", source, _TERMINALS, start)


class Templates:
    """The `Let` statements of a file."""

    def __init__(self, source: Source, tree: ParseTree) -> None:
        self._source = source
        self._bodies: dict[str, ParseTree] = {}
        self._expanded: dict[str, _Alternatives | None] = {}
        for template in (node for node in branches(tree) if node.data == "template"):
            (name,) = names_in(template)
            if name in self._bodies:
                raise self._error(f"the template '{name}' is defined twice", template)
            self._bodies[name] = branches(template)[0]

    def expand(self, body: ParseTree) -> list[list[PathValue]]:
        """What a word of the same file says, in each of its alternatives."""
        return _settled(self._value(body, (), "", self._source))

    def expand_rule(self, body: ParseTree, symbols: Container[str]) -> list[list[PathValue]]:
        """The same for a rule. An equation holds only if these `symbols` include its own."""
        return _settled(self._value(_about(body, symbols), (), "", self._source))

    def expand_field(
        self, field: Source, category: str, flags: str, undefined: dict[str, None]
    ) -> list[list[PathValue]]:
        """The same for a field of a PC-PATR lexicon.

        A name that is no template is added to `undefined`, and kept below the feature `flags`.
        """
        body = parse_patr(field, "body")
        parts = [self._template(category, body)] if category in self._bodies else []
        for part in branches(body):
            if part.data == "use" and (name := names_in(part)[0]) not in self._bodies:
                undefined[name] = None
                parts.append([[_Statement((flags, name), RawValue("+", False))]])
            else:
                parts.append(self._value(part, (), "", field))
        return _settled(_combined(parts, body, field))

    def _value(self, node: ParseTree, path: Path, scope: str, source: Source) -> _Alternatives:
        """`scope` keeps the tags of a template apart from those of its users."""
        if node.data in ("atom", "default"):
            return [[_Statement(path, RawValue(names_in(node)[0]), node.data == "default")]]
        if node.data == "minus":  # Outside a disjunction, it may begin a sense.
            return [[_Statement(path, RawValue("-"))]]
        if node.data == "path":
            tag = Tag(repr(names_in(node)))
            return [[_Statement(path, tag), _Statement(names_in(node), tag)]]
        if node.data == "use":
            if (name := names_in(node)[0]) not in self._bodies:
                cause = f"no 'Let {name} be' defines this template; lexical rules are not applied"
                raise InputError(cause, source.place(offset_of(node)))
            return [[_below(path, s) for s in own] for own in self._template(name, node)]
        if node.data == "equation":
            left, right = branches(node)
            return self._value(right, names_in(left), scope, source)
        inner = path + names_in(node)
        parts = [self._value(part, inner, scope, source) for part in branches(node)]
        if node.data == "disjunction":
            return list(chain.from_iterable(parts))
        if node.data == "tagged":
            parts.insert(0, [[_Statement(path, Tag(scope + tokens(node)[0]))]])
        elif node.data == "avm":
            parts.insert(0, [[_Statement(path, None)]])
        return _combined(parts, node, source)

    def _template(self, name: str, use: ParseTree) -> _Alternatives:
        if name not in self._expanded:
            self._expanded[name] = None
            self._expanded[name] = self._value(self._bodies[name], (), name, self._source)
        if (alternatives := self._expanded[name]) is None:
            raise self._error(f"the template '{name}' contains itself", use)
        return alternatives

    def _error(self, cause: str, node: ParseTree) -> InputError:
        return InputError(cause, self._source.place(offset_of(node)))


def _about(node: ParseTree, symbols: Container[str]) -> ParseTree:
    def holds(part: ParseTree) -> bool:
        return all(names_in(path)[0] in symbols for path in part.find_data("path"))

    if node.data == "equation":
        return node if holds(node) else ParseTree("body", [])
    return ParseTree(node.data, [_about(part, symbols) for part in branches(node)])


def _below(path: Path, statement: _Statement) -> _Statement:
    """A template that is a value shares nothing with its uses at other paths."""
    value = statement.value
    if path and isinstance(value, Tag):
        value = Tag(repr((path, value)))
    return _Statement(path + statement.path, value, statement.is_default)


def _combined(parts: list[_Alternatives], node: ParseTree, source: Source) -> _Alternatives:
    if prod(map(len, parts)) > MOST_ALTERNATIVES:
        cause = f"the disjunctions give more than {MOST_ALTERNATIVES:,} alternatives"
        raise LimitError(cause, source.place(offset_of(node)))
    return [list(dict.fromkeys(chain.from_iterable(choice))) for choice in product(*parts)]


def _settled(alternatives: _Alternatives) -> list[list[PathValue]]:
    """Alternatives that contradict themselves go; if all do, the first stays to be reported."""
    settled = list(map(_with_defaults, alternatives))
    if len(settled) == 1:
        return settled
    return [own for own in settled if are_consistent(own)] or settled[:1]


def _with_defaults(statements: list[_Statement]) -> list[PathValue]:
    """A default holds where nothing contradicts it, and a later one comes first."""
    settled: list[PathValue] = [(s.path, s.value) for s in statements if not s.is_default]
    for path, value, is_default in reversed(statements):
        if is_default and are_consistent([*settled, (path, value)]):
            settled.append((path, value))
    return settled


def names_in(node: ParseTree) -> Path:
    names = (token for token in tokens(node) if token.type == "NAME")
    return tuple(name[1:-1] if name[0] == '"' else _ESCAPE.sub("", name) for name in names)

"""The rules of PATR-II, with PC-PATR's optional and alternative daughters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import chain, product
from math import prod

from lark import Token

from typeind.core import MOTHER, Path, Tag
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.parse_trees import ParseTree, branches, tokens
from typeind.formats.patr_templates import MOST_ALTERNATIVES, Templates, names_in, parse_patr
from typeind.formats.productions import RawProduction, RawProductions, unusable_rule
from typeind.formats.records import PathValue, RawValue

CATEGORY = "cat"
_START = re.compile(r"parameter:?\s+start\s+symbol\s+(?:is\s+)?([^\s.;]+)", re.I)
_INDEX = re.compile(r"(?<=.)_\w+$")
_ANY_CATEGORY = re.compile(r"X(_\w+|\d*)")


def read_rules(
    source: Source,
    tree: ParseTree,
    templates: Templates,
    categories: set[str],
    fields: Mapping[str, Path] | None = None,
) -> RawProductions:
    """`categories` are those of the words; `fields` has the paths where they keep some features."""
    reader = _RuleReader(templates, categories, fields or {})
    productions: list[RawProduction] = []
    notes, start, others = [], None, 0
    for statement in tokens(tree):
        place = source.place(statement.start_pos or 0)
        if statement[:4].lower() == "rule":
            try:
                productions += reader.read(parse_patr(Source("", statement), "rule"), place)
            except InputError as error:
                notes.append(unusable_rule(error.problems[0].message, place))
            except RecursionError:
                notes.append(unusable_rule("it nests too deeply", place))
        elif named := _START.match(statement):
            start = reader.start(named[1], place)
        else:
            others += 1
    if productions and others:
        cause = f"lexical rules, constraints and parameters are left out: {others:,}"
        notes.append(Problem(cause, Place(source.name), "note"))
    if productions and not start:
        start = reader.start(productions[0].symbols[0], productions[0].place)
    return RawProductions(productions, start, reader.category[0], None, notes)


class _RuleReader:
    def __init__(
        self, templates: Templates, categories: set[str], fields: Mapping[str, Path]
    ) -> None:
        self._templates, self._fields = templates, fields
        self.category = fields.get(CATEGORY, (CATEGORY,))
        self._spellings = {own.lower(): own for own in sorted(categories)}
        self._spellings |= {own: own for own in categories}
        self._categories = categories

    def start(self, name: str, place: Place) -> RawProduction:
        statements = [((MOTHER, *self.category), RawValue(own)) for own in self._named(name)]
        return RawProduction([name], statements, name, place)

    def read(self, rule: ParseTree, place: Place) -> list[RawProduction]:
        (mother,) = (str(token) for token in tokens(rule) if token.type == "SYMBOL")
        side, body = branches(rule)
        sides = _expansions(side)
        known = {mother, *chain.from_iterable(sides)}
        for path in (names_in(path) for path in body.find_data("path")):
            if not path or path[0] not in known:
                raise InputError(f"<{' '.join(path)}> begins with none of its symbols")
        return [own for side in sides for own in self._productions([mother, *side], body, place)]

    def _productions(
        self, symbols: list[str], body: ParseTree, place: Place
    ) -> Iterator[RawProduction]:
        # A path can only mean the first of two symbols that are written alike.
        positions = {own: str(n) for n, own in reversed(list(enumerate(symbols)))}
        text = " ".join([symbols[0], "->", *symbols[1:]])
        for said in self._templates.expand_rule(body, positions):
            statements: list[PathValue] = [((positions[p[0]], *p[1:]), value) for p, value in said]
            names = []
            for position, symbol in enumerate(symbols):
                path = (str(position), CATEGORY)
                stated = [v.text for p, v in statements if p == path and isinstance(v, RawValue)]
                named = stated or self._named(symbol)
                statements += [(path, RawValue(name)) for name in named[:1]]
                names.append(named[0] if named else symbol)
            yield RawProduction(names, [*self._in_fields(statements)], text, place)

    def _in_fields(self, statements: list[PathValue]) -> Iterator[PathValue]:
        """A feature that the words have under another name is shared with that."""
        for path, value in statements:
            yield path, value
            if len(path) == 2 and path[1] in self._fields:
                tag = Tag(f"field {path}")
                yield from ((path, tag), ((path[0], *self._fields[path[1]]), tag))

    def _named(self, symbol: str) -> list[str]:
        """The category that a symbol stands for, if any: NP_1 is an NP, or the words' `np`."""
        if _ANY_CATEGORY.fullmatch(symbol) and symbol not in self._categories:
            return []
        name = symbol if symbol in self._categories else _INDEX.sub("", symbol)
        return [self._spellings.get(name) or self._spellings.get(name.lower(), name)]


def _expansions(node: ParseTree | Token) -> list[tuple[str, ...]]:
    """Each sequence of daughters that a right-hand side allows."""
    if isinstance(node, Token):
        return [(str(node),)]
    parts = list(map(_expansions, node.children))
    if node.data != "daughters":
        return list(dict.fromkeys(chain(*parts, [()] if node.data == "optional" else [])))
    if prod(map(len, parts)) > MOST_ALTERNATIVES:
        raise LimitError(f"it has more than {MOST_ALTERNATIVES:,} alternatives")
    return [tuple(chain.from_iterable(choice)) for choice in product(*parts)]

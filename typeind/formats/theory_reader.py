"""Read rules and systemic networks.

As a lexicon, a theory has an entry for each combination of facts that it allows.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain, combinations
from typing import Any, TypeAlias

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken

from typeind.core import (
    FIRST,
    REST,
    Description,
    Fact,
    Label,
    Lexicon,
    LexiconBuilder,
    Mark,
    Path,
    Tag,
    feature_name,
    nest,
)
from typeind.errors import InputError, LimitError, Place, Problem, Source, UnificationError
from typeind.fca import (
    And,
    Conditional,
    Context,
    Formula,
    Or,
    canonical_universe,
    contradiction,
    members,
    shortened,
)
from typeind.formats.options import ReadOptions
from typeind.formats.paths import made_distinct, word_list
from typeind.formats.theory import KEYWORDS, WORD, Theory, TheoryStatement, canonical, fact_text

# A Lark tree: what its children are depends on its rule in the grammar.
_Tree: TypeAlias = Any

_MAX_DEPTH = 50
"""Formulas are walked recursively, so this keeps well within Python's stack."""
_OPERATORS = ("_AND", "_OR", "_IMPLIES", "_IFF", "_WHEN", "LBRACE", "COMMA")
_EXPECTED = {
    "WORD": "a name",
    "_AND": "'and'",
    "_OR": "'or'",
    "_IMPLIES": "'->'",
    "_WHEN": "'when'",
    "LBRACE": "'{'",
    "COMMA": "','",
    "RBRACE": "'}'",
    "RPAR": "')'",
    "_END": "the end of the line",
}


def read_theory_lexicon(source: Source, options: ReadOptions) -> Lexicon:
    """A system is a feature with its choices as values; a bare predicate has the value `+`."""
    theory = read_theory(source)
    universe = universe_of(theory)
    stem, descriptions, spellings = _descriptions(theory.facts)

    def describe(row: int) -> Description:
        facts = (term for fact in members(row) for term in descriptions[fact])
        return [*facts, (stem, word_list(1))]

    builder, conflicts = LexiconBuilder(describe), []
    for name, row in zip(universe.objects, universe.rows, strict=True):
        try:
            builder.add(name, row, (name,))
        except UnificationError as conflict:
            conflicts.append(str(conflict))
    warnings = []
    if conflicts:
        cause = (
            f"{len(conflicts):,} of the {len(universe.rows):,} combinations that the theory allows "
            f"cannot be entries; in the first, {conflicts[0]}"
        )
        if not builder.entries:
            raise InputError(cause, Place(source.name))
        warnings.append(Problem(cause, Place(source.name), "warning"))
    return builder.lexicon((stem,), spellings, warnings)


def universe_of(theory: Theory) -> Context:
    """Each combination of facts that the theory allows, named after those that imply the rest."""
    owners = [statement for statement in theory.statements for _ in statement.conditionals]
    rules = [rule for statement in theory.statements for rule in statement.conditionals]
    try:
        rows = tuple(canonical_universe(rules, len(theory.facts)))
    except LimitError as error:
        advice = "add exclusions such as 'a and b -> false', or group facts into systems"
        raise LimitError(f"{error}; {advice}", Place(theory.file)) from None
    if not rows:
        places = dict.fromkeys(owners[n].place for n in contradiction(rules, len(theory.facts)))
        cause = "nothing can meet " + ("all of these rules" if len(places) > 1 else "this rule")
        raise InputError([Problem(cause, place) for place in places])
    attributes = tuple(fact.attribute for fact in theory.facts)
    unnamed = Context(("",) * len(rows), attributes, rows)
    words = [_word(fact, theory) for fact in theory.facts]
    names = ["-".join(words[m] for m in members(shortened(unnamed, row))) or "any" for row in rows]
    return Context(tuple(made_distinct(names, "_")), attributes, rows)


def read_theory(source: Source) -> Theory:
    """The facts and statements of a theory file. Raises `InputError`.

    >>> theory = read_theory(Source("example", "system num { sg, pl } \\n mass -> sg"))
    >>> print(*(fact.attribute for fact in theory.facts))
    num:sg num:pl mass
    """
    nodes: list[Any] = _parse(source, "theory").children
    if not nodes:
        raise InputError("the file has no rules", Place(source.name, 1))
    reader = _TheoryReader(source)
    for node in nodes:
        if node.data == "system":
            reader.declare(node)
    statements = tuple(map(reader.statement, nodes))
    choices = frozenset(fact for facts in reader.choices.values() for fact in facts)
    return Theory(source.name, tuple(reader.facts), tuple(reader.places), statements, choices)


def read_facts(text: str) -> list[Fact[Label]]:
    """The facts of a list such as `gender:fem, "sing gen":*`. Raises `InputError`."""
    source = Source("facts", text)
    nodes: list[Any] = _parse(source, "facts").children
    return list(map(_TheoryReader(source).fact, nodes))


def _descriptions(facts: tuple[Fact[Label], ...]) -> tuple[str, list[Description], dict[str, str]]:
    """The feature for an entry's name, what each fact says, and how features are spelled."""
    spellings: dict[str, str] = {}
    for fact in (fact for fact in facts if fact.value is not None):
        for feature in chain.from_iterable(fact.paths):
            spellings.setdefault(feature_name(feature), feature)
    bare = [path[0] for path, value in facts if value is None]
    taken = (FIRST, REST, *spellings)
    stem, *features = made_distinct(["STEM", *map(feature_name, bare)], "-", taken)
    feature_of = dict(zip(bare, features, strict=True))
    descriptions: list[Description] = []
    for number, fact in enumerate(facts):
        if fact.value is None:
            descriptions.append([(feature_of[fact.path[0]], ["+"])])
            continue
        term = Tag(str(number)) if isinstance(fact.value, tuple) else fact.value
        paths = (tuple(map(feature_name, path)) for path in fact.paths)
        descriptions.append([own for path in paths for own in nest(path, [term])])
    return stem, descriptions, spellings | dict(zip(features, bare, strict=True))


def _word(fact: Fact[Label], theory: Theory) -> str:
    is_telling = isinstance(fact.value, str) and fact.value.isalpha()
    is_unique = sum(other.value == fact.value for other in theory.facts) == 1
    return str(fact.value) if is_telling and is_unique else fact.attribute


class _TheoryReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._numbers: dict[Fact[Label], int] = {}
        self._systems: dict[str, Place] = {}
        self.facts: list[Fact[Label]] = []
        self.places: list[Place] = []
        self.choices: dict[str, list[Fact[Label]]] = {}

    def declare(self, system: _Tree) -> None:
        token, _, *choices = system.children
        name, place = self._name(token), self._source.place(token.start_pos)
        first = self._systems.setdefault(feature_name(name), place)
        if first is not place:
            raise InputError(f"the system '{name}' is already defined in line {first.line}", place)
        for choice in choices:
            fact = Fact((name,), self._name(choice))
            if canonical(fact) in self._numbers:
                cause = f"the system '{name}' has the choice '{fact.value}' twice"
                raise InputError(cause, self._source.place(choice.start_pos))
            self.choices.setdefault(self._name(choice), []).append(fact)
            self._number(fact, choice.start_pos)

    def statement(self, node: _Tree) -> TheoryStatement:
        if node.data == "system":
            name, entry, *tokens = node.children
            facts = (Fact((self._name(name),), self._name(token)) for token in tokens)
            choices = tuple(self._numbers[canonical(fact)] for fact in facts)
            sides = [self._formula(entry) if entry else And(), Or(choices)]
            exclusions = [Conditional(And(pair), Or()) for pair in combinations(choices, 2)]
        else:
            sides, exclusions = list(map(self._formula, node.children)), []
        converse = [] if node.data == "rule" else [Conditional(*reversed(sides))]
        start = node.meta.start_pos
        text = " ".join(self._source.text[start : node.meta.end_pos].split())
        conditionals = (Conditional(*sides), *converse, *exclusions)
        return TheoryStatement(text, self._source.place(start), conditionals)

    def fact(self, node: _Tree) -> Fact[Label]:
        if node.data == "predicate":
            return Fact((self._name(node.children[0]),), None)
        path, value = node.children
        if node.data == "equation":
            return Fact(self._path(path), self._path(value))
        return Fact(self._path(path), Mark.NULL if value.type == "EMPTY" else self._name(value))

    def _formula(self, node: _Tree) -> Formula:
        if node.data in ("formula", "false"):
            return Or(tuple(map(self._formula, node.children)))
        if node.data in ("conjunction", "true"):
            return And(tuple(map(self._formula, node.children)))
        fact, start = self.fact(node), node.meta.start_pos
        if fact.value is None:
            fact, *others = self.choices.get(fact.path[0], [fact])
            if others:
                meant = " or ".join(map(fact_text, [fact, *others]))
                cause = f"several systems have the choice '{fact.value}'; write {meant}"
                raise InputError(cause, self._source.place(start))
        elif len(fact.path) == 1 and isinstance(fact.value, str):
            is_system = feature_name(fact.path[0]) in self._systems
            if is_system and canonical(fact) not in self._numbers:
                cause = f"the system '{fact.path[0]}' has no choice '{fact.value}'"
                raise InputError(cause, self._source.place(start))
        return self._number(fact, start)

    def _number(self, fact: Fact[Label], offset: int) -> int:
        number = self._numbers.setdefault(canonical(fact), len(self.facts))
        if number == len(self.facts):
            self.facts.append(fact)
            self.places.append(self._source.place(offset))
        return number

    def _path(self, node: _Tree) -> Path:
        return tuple(map(self._name, node.children)) if node else ()

    def _name(self, token: Token) -> str:
        try:
            name = str(json.loads(token, strict=False) if token.type == "STRING" else token)
        except ValueError:
            cause = 'within quotes, write a backslash as \\\\ and a quote as \\"'
        else:
            if name:
                return name
            cause = "a name cannot be empty"
        raise InputError(cause, self._source.place(token.start_pos or 0))


def _parse(source: Source, start: str) -> Tree[Token]:
    """Raises `InputError` with the place of the first fault."""
    parser = _lark().parse_interactive(start=start)
    try:
        for token in _tokens(source):
            before = parser.parser_state.state_stack[:]
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_eof()
    except UnexpectedCharacters as error:
        cause = f"{error.char!r} has no meaning here; a name that has it needs straight quotes"
        if error.char == '"':
            cause = "these quotes are never closed"
        raise InputError(cause, source.place(error.pos_in_stream or 0)) from None
    except UnexpectedToken:
        parser.parser_state.state_stack[:] = before
        parser.parser_state.value_stack[:] = [token] * len(before)
        cause = _complaint(token, set(parser.accepts()))
        raise InputError(cause, source.place(token.start_pos or 0)) from None
    return tree


@cache
def _lark() -> Lark:
    grammar = files("typeind.formats").joinpath("theory.lark").read_text("utf-8")
    return Lark(
        f"{grammar}\nWORD: /{WORD}/\n",
        parser="lalr",
        lexer="basic",
        start=["theory", "facts"],
        propagate_positions=True,
    )


def _tokens(source: Source) -> Iterator[Token]:
    """A line break ends a statement, unless it is within brackets or beside an operator."""
    opened: list[Token] = []
    previous = line_break = None
    for token in _lark().lex(source.text + "\n"):
        if token.type == "_END":
            line_break = line_break or token
            continue
        if token.type == "WORD" and token in KEYWORDS:
            token = token.update(f"_{token.upper()}")
        goes_on = opened or not previous or {previous.type, token.type}.intersection(_OPERATORS)
        if line_break and not goes_on:
            yield line_break
        if token.type in ("LPAR", "LBRACE"):
            opened.append(token)
            if len(opened) > _MAX_DEPTH:
                cause = f"brackets are nested more than {_MAX_DEPTH} deep"
                raise InputError(cause, source.place(token.start_pos or 0))
        elif token.type in ("RPAR", "RBRACE"):
            del opened[-1:]
        yield token
        previous, line_break = token, None
    if opened:
        raise InputError(
            f"this '{opened[-1]}' is never closed", source.place(opened[-1].start_pos or 0)
        )
    if previous and line_break:
        yield line_break


def _complaint(found: Token, accepted: set[str]) -> str:
    if found.type == "_NOT":
        return "there is no 'not': write 'a -> not b' as 'a and b -> false'"
    *others, last = [words for name, words in _EXPECTED.items() if name in accepted] or ["':'"]
    expected = f"{', '.join(others)} or {last}" if others else last
    shown = _EXPECTED["_END"] if found.type == "_END" else f"'{found}'"
    complaint = f"expected {expected}, but found {shown}"
    if found.type == "WORD":
        return f"{complaint}; a name with a space needs quotes"
    if found in KEYWORDS and "WORD" in accepted:
        return f"{complaint}; as a name it needs quotes"
    return complaint

"""Read rules and systemic networks."""

from __future__ import annotations

import json
from itertools import combinations
from typing import Any, TypeAlias

from lark import Token

from typeind.core import Fact, Label, Mark, Path, feature_name
from typeind.errors import InputError, Place, Source
from typeind.fca import And, Conditional, Formula, Or
from typeind.formats.theory.notation import canonical, fact_text
from typeind.formats.theory.syntax import parse
from typeind.formats.theory.theory import Statement, Theory

# A Lark tree: what its children are depends on its rule in the grammar.
Node: TypeAlias = Any


def read_theory(source: Source) -> Theory:
    """Raises `InputError`.

    >>> theory = read_theory(Source("example", "system num { sg, pl } \\n mass -> sg"))
    >>> print(*(fact.attribute for fact in theory.facts))
    num:sg num:pl mass
    """
    nodes: list[Any] = parse(source, "theory").children
    if not nodes:
        raise InputError("the file has no rules", Place(source.name, 1))
    reader = _Reader(source)
    for node in nodes:
        if node.data == "system":
            reader.declare(node)
    statements = tuple(map(reader.statement, nodes))
    choices = frozenset(fact for facts in reader.choices.values() for fact in facts)
    return Theory(source.name, tuple(reader.facts), tuple(reader.places), statements, choices)


def read_facts(text: str) -> list[Fact[Label]]:
    """The facts of a list such as `gender:fem, "sing gen":*`. Raises `InputError`."""
    source = Source("facts", text)
    nodes: list[Any] = parse(source, "facts").children
    return list(map(_Reader(source).fact, nodes))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._numbers: dict[Fact[Label], int] = {}
        self._systems: dict[str, Place] = {}
        self.facts: list[Fact[Label]] = []
        self.places: list[Place] = []
        self.choices: dict[str, list[Fact[Label]]] = {}

    def declare(self, system: Node) -> None:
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

    def statement(self, node: Node) -> Statement:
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
        return Statement(text, self._source.place(start), conditionals)

    def fact(self, node: Node) -> Fact[Label]:
        if node.data == "predicate":
            return Fact((self._name(node.children[0]),), None)
        path, value = node.children
        if node.data == "equation":
            return Fact(self._path(path), self._path(value))
        return Fact(self._path(path), Mark.NULL if value.type == "EMPTY" else self._name(value))

    def _formula(self, node: Node) -> Formula:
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

    def _path(self, node: Node) -> Path:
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

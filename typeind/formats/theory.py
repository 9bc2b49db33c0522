"""A theory that someone has written, and how it spells facts and rules.

A fact without a value is a bare predicate.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from typeind.core import Fact, Label, Mark, Path, feature_name
from typeind.errors import Place
from typeind.fca import Conditional

WORD = r"""(?:[^\s;:.,=&|(){}<>"“”„∧∨→↔⊆-]|-(?!>))+"""
KEYWORDS = ("and", "or", "not", "true", "false", "system", "when")
_WORD = re.compile(WORD)


@dataclass(frozen=True)
class TheoryStatement:
    """A rule or a choice system, and what it comes to."""

    text: str
    place: Place
    conditionals: tuple[Conditional, ...]


@dataclass(frozen=True)
class Theory:
    """Formulas refer to `facts` by position."""

    file: str
    facts: tuple[Fact[Label], ...]
    places: tuple[Place, ...]
    """Where each fact is first named."""
    statements: tuple[TheoryStatement, ...]
    choices: frozenset[Fact[Label]]
    """The facts that a system introduces, which their value alone may stand for."""


def fact_text(fact: Fact[Label]) -> str:
    path, value = _path_text(fact.path), fact.value
    if isinstance(value, tuple):
        return f"{path}={_path_text(value)}"
    if value is None:
        return path
    return f"{path}:{'< >' if isinstance(value, Mark) else _name_text(value)}"


def rule_text(
    premise: Sequence[str], alternatives: Sequence[Sequence[str]], width: int | None = None
) -> str:
    """The rule in one line, or broken before operators to fit a `width`.

    >>> rule_text([], [["a"], ["b", "c"]]), rule_text(["a", "b"], [], 10)
    ('true -> a or b and c', 'a and b\\n    -> false')
    """
    pieces = []
    for number, facts in enumerate([premise, *(alternatives or [["false"]])]):
        first, *others = facts or ["true"]
        pieces += [("", "-> ", "or ")[min(number, 2)] + first, *(f"and {f}" for f in others)]
    lines = pieces[:1]
    for piece in pieces[1:]:
        if width is None or len(lines[-1]) + len(piece) < width:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"    {piece}")
    return "\n".join(lines)


def canonical(fact: Fact[Label]) -> Fact[Label]:
    """The same for all ways to write one fact: features have no case, equations no direction."""
    if fact.value is None:
        return fact
    path = tuple(map(feature_name, fact.path))
    if isinstance(fact.value, tuple):
        return Fact(*sorted([path, tuple(map(feature_name, fact.value))]))
    return Fact(path, fact.value)


def _name_text(name: str) -> str:
    """The name, in quotes if it needs them.

    >>> print(_name_text("*_n"), _name_text("sing gen"), _name_text("or"))
    *_n "sing gen" "or"
    """
    if _WORD.fullmatch(name) and name.isprintable() and name not in KEYWORDS:
        return name
    return json.dumps(name, ensure_ascii=not name.isprintable())


def _path_text(path: Path) -> str:
    return ".".join(map(_name_text, path))

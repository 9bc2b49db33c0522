"""A theory that someone has written."""

from __future__ import annotations

from dataclasses import dataclass

from typeind.core import Fact, Label
from typeind.errors import Place
from typeind.fca import Conditional


@dataclass(frozen=True)
class Statement:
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
    statements: tuple[Statement, ...]
    choices: frozenset[Fact[Label]]
    """The facts that a system introduces, which their value alone may stand for."""

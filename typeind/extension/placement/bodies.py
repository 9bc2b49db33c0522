"""Write a type with the least that must be stated beside it, once for all words that share it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from typeind.core import (
    Fact,
    Layout,
    Slot,
    Structure,
    Template,
    Workspace,
    Writer,
    unified,
    without_implied,
)
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.statements import Statement, Statements, describe, fitted

Expansion = tuple[Structure, tuple[str, ...]]


class Text(NamedTuple):
    layout: Layout
    fillers: list[Slot | str]

    @classmethod
    def of(cls, parents: Iterable[str], stated: Iterable[Statement], writer: Writer) -> Text:
        description, fillers = describe(parents, stated)
        return cls(writer.body(description), fillers)

    def definition(self, name: str, strings: Sequence[str] = ()) -> str:
        own = [strings[f.index] if isinstance(f, Slot) else f for f in self.fillers]
        return f"{name} :={self.layout.fill(own)}"


class Body(NamedTuple):
    text: Text
    template: Template


def make_body(
    precedents: Precedents,
    type_: str,
    spelling: Statements,
    stated: Statements,
    subtype: tuple[str, Statements] | None = None,
) -> Body | None:
    """None if the type does not fit. `subtype` is a new type to write, and what it adds."""
    home, inherited = subtype or (type_, ())
    spelled = fitted(precedents.system.constraints[type_], (*inherited, *spelling))
    whole = spelled and fitted(spelled, stated)
    if not spelled or not whole:
        return None
    expansion = precedents.expand(whole)
    needed = _at_usual_paths(without_implied(spelled, stated), whole, precedents)
    if precedents.has_defaults(type_):
        for statement in needed.copy():
            others = [other for other in needed if other != statement]
            if (work := unified(spelled, others)) and precedents.expand(work) == expansion:
                needed = others
    text = Text.of([home], [*spelling, *precedents.in_order(needed)], precedents.writer)
    return Body(text, Template(expansion))


def _at_usual_paths(
    needed: list[Statement], whole: Workspace, precedents: Precedents
) -> list[Statement]:
    """Of several paths to one node, take the one that the grammar's entries use."""
    if all(s.path in precedents.paths or isinstance(s.value, tuple) for s in needed):
        return needed
    usual = {whole.reach(path): path for path in reversed(precedents.paths)}
    return [
        s
        if s.path in precedents.paths or isinstance(s.value, tuple)
        else Fact(usual.get(whole.reach(s.path), s.path), s.value)
        for s in needed
    ]

"""What induction returns, and its hierarchy in other notations than TDL."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from typeind.core import NOTHING_LEFT_OUT, Grammar, LeftOut, Reading
from typeind.errors import Problem, UsageError, printable
from typeind.formats import ale_signature, trale_signature
from typeind.induction.naming.earlier import Changes
from typeind.induction.word_sheet import word_sheet
from typeind.morphology import ParadigmTable
from typeind.parsing import word_forms

if TYPE_CHECKING:
    import networkx as nx

Kind = Literal["signature", "value", "lexical", "rule"]


@dataclass(frozen=True)
class InducedType:
    name: str
    kind: Kind
    parents: tuple[str, ...]
    entries: int
    """How many entries are of this type or, unless it is lexical, have a value of this type."""
    examples: tuple[str, ...]
    tdl: str


@dataclass(frozen=True)
class Appropriateness:
    """The type that introduces a feature, and the most general value that it allows."""

    type: str
    feature: str
    value: str


@dataclass(frozen=True)
class Size:
    entries: int
    types: int
    """With the top type, as the LKB counts them; a flat lexicon has none."""
    glbs: int
    statements: int


@dataclass(frozen=True)
class ClassSummary:
    """An inflection class, or a subclass of one."""

    name: str
    part_of_speech: str
    type: str | None
    """The lexical type with just these entries, if the method has made one."""
    entries: int
    examples: tuple[str, ...]
    model: ParadigmTable
    subclasses: tuple[ClassSummary, ...]
    """Without the regular one, if most words of the class have the same endings."""


@dataclass(frozen=True)
class ProcessSummary:
    """A stem alternation, a spelling change, or a value of vowel harmony."""

    name: str
    type: str | None
    entries: int
    rule: str
    """What happens and where, in words."""
    lemma: str
    form: str
    """A form of `lemma` that shows it."""


@dataclass(frozen=True)
class InflectionSummary:
    """The classes and processes, each with the largest first, and how the forms are made."""

    classes: tuple[ClassSummary, ...]
    alternations: tuple[ProcessSummary, ...]
    spelling_changes: tuple[ProcessSummary, ...]
    harmony: tuple[ProcessSummary, ...]
    unclassified: tuple[str, ...]
    """The lemmas that have no class."""
    regular_forms: int
    irregular_forms: int
    phrases: int
    """The forms that no engine takes for one word."""


@dataclass(frozen=True)
class Induction:
    """An induced grammar that has been read back, expanded and found equal to its input."""

    method: str
    types: tuple[InducedType, ...] = field(repr=False)
    """Parents first, without the top type."""
    appropriateness: tuple[Appropriateness, ...] = field(repr=False)
    before: Size
    after: Size
    files: Mapping[str, str] = field(repr=False)
    """The text of each output file, by its name."""
    warnings: tuple[Problem, ...] = field(repr=False)
    reading: Reading = field(repr=False, compare=False)
    """What each column or field of the input was taken for."""
    changes: Changes | None = field(repr=False, compare=False)
    """None, unless the output folder held an earlier result."""
    grammar: Grammar = field(repr=False, compare=False)
    explain: Callable[[str], Explanation] = field(repr=False, compare=False)
    """Says why the type of that name exists."""
    to_datr: Callable[[], str] | None = field(repr=False, compare=False)
    """Gives the hierarchy as a DATR theory, if it was induced with defaults."""
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""
    inflection: InflectionSummary | None = field(default=None, repr=False, kw_only=True)
    """The classes, stem changes and counts of forms, if the input had paradigms."""
    rules: tuple[str, ...] = field(default=(), repr=False, kw_only=True)
    """The names of the starter rules."""
    word_order: str | None = field(default=None, repr=False, kw_only=True)
    """That of the starter rules, such as `SVO` or `VSO,NA`."""
    why_no_rules: str | None = field(default=None, repr=False, kw_only=True)
    """Why a flat lexicon got none."""

    def to_networkx(self) -> nx.DiGraph[str]:
        """The hierarchy, with edges from parent to child and each `InducedType` as `type`."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        for type_ in self.types:
            graph.add_node(type_.name, type=type_)
            graph.add_edges_from((parent, type_.name) for parent in type_.parents)
        return graph


@dataclass(frozen=True)
class Explanation:
    name: str
    entries: int
    examples: tuple[str, ...]
    tdl: str
    reasons: tuple[str, ...]
    subtypes: tuple[str, ...]
    constraints: str | None
    """For a lexical type, the few constraints that pick out its entries, as a names file wants."""
    model: ParadigmTable | None = None
    """For an inflection class or a stem change, the paradigm of its model word."""


def as_json(induction: Induction) -> str:
    data = {"top": induction.grammar.settings.top, "types": _types(induction)}
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def as_graphml(induction: Induction) -> str:
    """Edges lead from parent to child. GraphML has no lists, so those are joined by commas."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_node(induction.grammar.settings.top, label=induction.grammar.settings.top)
    for type_ in _types(induction):
        # XML cannot hold control characters, which a word may have.
        examples = printable(", ".join(type_["examples"]))
        features = ", ".join(f"{f} {value}" for f, value in type_["introduces"].items())
        plain = {key: type_[key] for key in ("kind", "entries", "tdl")}
        graph.add_node(
            type_["name"], label=type_["name"], examples=examples, introduces=features, **plain
        )
        graph.add_edges_from((parent, type_["name"]) for parent in type_["parents"])
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_graphml(graph), ""])


def _types(induction: Induction) -> list[dict[str, Any]]:
    introduced: dict[str, dict[str, str]] = {}
    for row in induction.appropriateness:
        introduced.setdefault(row.type, {})[row.feature] = row.value
    own: dict[str, list[str]] = {}
    for definition in induction.grammar.written.entries.values():
        own.setdefault(definition.parents[0], []).append(definition.name)
    return [
        vars(type_)
        | {
            "introduces": introduced.get(type_.name, {}),
            "own_entries": own.get(type_.name.lower(), []),
        }
        for type_ in induction.types
    ]


def _datr(induction: Induction) -> str:
    if induction.to_datr is None:
        raise UsageError("`export='datr'` goes with `defaults`")
    return induction.to_datr()


def _sheet(induction: Induction) -> str:
    lexical = [type_.name for type_ in induction.types if type_.kind == "lexical"]
    return word_sheet(
        induction.grammar, lexical, word_forms(induction) if induction.inflection else ()
    )


EXPORTS: dict[str, tuple[str, Callable[[Induction], str]]] = {
    "sheet": ("words.csv", _sheet),
    "trale": ("signature", lambda induction: trale_signature(induction.grammar)),
    "ale": ("signature.pl", lambda induction: ale_signature(induction.grammar)),
    "json": ("hierarchy.json", as_json),
    "graphml": ("hierarchy.graphml", as_graphml),
    "datr": ("theory.dtr", _datr),
}
"""The file and the writer of each notation."""

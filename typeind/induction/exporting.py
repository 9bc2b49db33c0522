"""An induced hierarchy in other notations than TDL."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from typeind.errors import UsageError, printable
from typeind.formats import ale_signature, trale_signature
from typeind.induction.result import Induction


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


EXPORTS: dict[str, tuple[str, Callable[[Induction], str]]] = {
    "trale": ("signature", lambda induction: trale_signature(induction.grammar)),
    "ale": ("signature.pl", lambda induction: ale_signature(induction.grammar)),
    "json": ("hierarchy.json", as_json),
    "graphml": ("hierarchy.graphml", as_graphml),
    "datr": ("theory.dtr", _datr),
}
"""The file and the writer of each notation."""

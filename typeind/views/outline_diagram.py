"""The outline of a grammar; of one that inflects, its dimensions with their model words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pydot

from typeind.core import Grammar, Outline, OutlinedType, grouped, outline_of
from typeind.fca import members
from typeind.induction import CLASSES, ModelWords
from typeind.morphology import ParadigmTable, worth_a_table
from typeind.views.dot import (
    BLUE,
    GREY,
    PALE,
    SMALL,
    Figure,
    caption,
    cell,
    finish,
    new_graph,
    stack,
    table,
    text,
)

_MOST_WORDS = 3
_SPACE = "&nbsp;&nbsp;"
_TABLE_WIDTH = 110
"""In characters; by judgement, what six persons of a long verb need."""


def outline_diagram(grammar: Grammar, outline: Outline) -> Figure:
    graph, ids = _graph(outline)
    entries = [entry.name for entry in grammar.written.entries.values()]
    for type_ in outline.types:
        label = _label(type_, _examples(grammar, type_, entries))
        graph.add_node(pydot.Node(ids[type_.name], label=f"<{label}>"))
        for parent in type_.parents:
            graph.add_edge(pydot.Edge(ids[parent], ids[type_.name]))
    return _finish(graph, grammar, outline)


def inflection_diagram(grammar: Grammar, models: ModelWords) -> Figure:
    """The types that only combine others are left out, and the largest classes have tables."""
    dimensions = models.dimensions
    outline = outline_of(grammar, dimensions)
    graph, ids = _graph(outline)
    tables = _tables(outline, models)
    for type_ in outline.types:
        words, model = _examples(grammar, type_, models.lemmas), models.model(type_.name)
        if model is not None and (form := models.changed_form(type_.name, model)):
            words = f"{models.lemmas[model]}: {form}"
        # Here a value stands under its dimension, however deep it is in the hierarchy.
        type_ = replace(type_, depth=2) if type_.parents and not type_.is_part_of_speech else type_
        label = _label(type_, words)
        if type_.name in tables:
            label = _label(type_, f"like {tables[type_.name].lemma}", tables[type_.name])
        graph.add_node(pydot.Node(ids[type_.name], label=f"<{label}>"))
    for number, ((parent, dimension), types) in enumerate(_branches(outline, dimensions).items()):
        start = f"d{number}" if dimension else ids[parent]
        if dimension:
            box = stack([cell(text(dimension.upper(), size=SMALL))], border=1, cellpadding=3)
            graph.add_node(pydot.Node(start, label=f"<{box}>"))
            graph.add_edge(pydot.Edge(ids[parent], start))
        for type_ in types:
            graph.add_edge(pydot.Edge(start, ids[type_.name]))
    return _finish(graph, grammar, outline)


def _branches(
    outline: Outline, dimensions: Mapping[str, str]
) -> dict[tuple[str, str], list[OutlinedType]]:
    """A subclass hangs from its class; any other value from its part of speech, by dimension."""
    types = {type_.name: type_ for type_ in outline.types}

    def branch(type_: OutlinedType) -> tuple[str, str]:
        dimension = "" if type_.is_part_of_speech else dimensions.get(type_.name, "")
        if dimension == CLASSES and (superclass := _superclass(type_, types, dimensions)):
            return superclass, ""
        above = types[type_.parents[0]]
        while dimension and above.parents and not above.is_part_of_speech:
            above = types[above.parents[0]]
        return above.name, dimension

    branches = grouped((type_ for type_ in outline.types if type_.parents), branch)
    for sisters in branches.values():
        sisters.sort(key=lambda own: -own.entries)
    return dict(sorted(branches.items(), key=lambda pair: pair[0][1] != CLASSES))


def _superclass(
    type_: OutlinedType, types: Mapping[str, OutlinedType], dimensions: Mapping[str, str]
) -> str | None:
    """The nearest inflection class above a type, by way of any of its parents."""
    waiting = list(type_.parents)
    for name in waiting:
        if types[name].parents and not types[name].is_part_of_speech:
            if dimensions.get(name) == CLASSES:
                return name
            waiting += [own for own in types[name].parents if own not in waiting]
    return None


def _tables(outline: Outline, models: ModelWords) -> dict[str, ParadigmTable]:
    classes = (own for own in outline.types if models.dimensions.get(own.name) == CLASSES)
    # Where a class and its subclass have one model, the subclass gets the table.
    lowest = {n: own for own in classes if (n := models.model(own.name)) is not None}
    main = worth_a_table({n: own.entries for n, own in lowest.items()}, len(models.lemmas))
    tables = {lowest[n].name: models.table(n) for n in main}
    return {name: own.abridged(_TABLE_WIDTH) for name, own in tables.items() if own.rows}


def _graph(outline: Outline) -> tuple[pydot.Dot, dict[str, str]]:
    graph = new_graph(rankdir="LR", ranksep=0.4, nodesep=0.08, ordering="out")
    graph.set_edge_defaults(tailport="e", headport="w")
    return graph, {type_.name: f"t{number}" for number, type_ in enumerate(outline.types)}


def _examples(grammar: Grammar, type_: OutlinedType, words: Sequence[str]) -> str:
    positions = list(members(grammar.extents[type_.name]))
    some = positions[:: max(len(positions) // _MOST_WORDS, 1)][:_MOST_WORDS]
    return ", ".join(words[n] for n in some) + ", …" * (len(some) < type_.entries)


def _label(type_: OutlinedType, words: str, paradigm: ParadigmTable | None = None) -> str:
    name = text(type_.name, style="BI" if type_.depth < 2 else "I")
    lines = [f"{name} {caption(f'{type_.entries:,}')}", text(words, size=SMALL, colour=BLUE)]
    if paradigm is None:
        return stack(map(cell, lines), cellpadding=1)
    rows = [list(map(caption, ("", *paradigm.columns)))] * bool(paradigm.columns)
    rows += [[caption(n), *(text(f, size=SMALL) for f in forms)] for n, *forms in paradigm.rows]
    lines.append(
        table(([cell(own + _SPACE, align="left") for own in row] for row in rows), cellspacing=1)
    )
    lines += [caption(f"and {paradigm.omitted:,} more forms")] * bool(paradigm.omitted)
    return stack(map(cell, lines), cellpadding=1, bgcolor=PALE[GREY])


def _finish(graph: pydot.Dot, grammar: Grammar, outline: Outline) -> Figure:
    note, shown = caption(outline.remark) if outline.omitted else "", len(outline.types)
    # The remark stands for the usual caption, which would count the signature too.
    return replace(finish(graph, shown, shown, "types", note), total=len(grammar.hierarchy))

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

import typeind
from typeind.cli import options, terminal

_MOST_ROWS = 200
_MOST_NAMES = 8


@click.command()
@options.files("inputs", "INPUT...")
@click.option("--method", default="lattice", show_default=True, help="lattice or aoc.")
@click.option("--count", is_flag=True, help="Print only the numbers of concepts and edges.")
@options.as_json
@options.input_options
def concepts(
    inputs: tuple[str, ...], method: str, count: bool, as_json: bool, **reading: Any
) -> None:
    """List the concepts of a lexicon or a context, without making types."""
    warnings: list[typeind.Problem] = []
    with terminal.progress() as step:
        step("Finding concepts")
        order = typeind.concepts(inputs, method=method, warn=warnings.append, **reading)
    terminal.show_problems(warnings)
    counts = {"concepts": len(order), "edges": order.edge_count}
    if count:
        terminal.show_json(counts)
    elif as_json:
        terminal.show_json(counts | {"nodes": list(_nodes(order, len(order)))})
    else:
        _show_table(order)


def _nodes(order: typeind.ConceptOrder, count: int) -> Iterator[dict[str, Any]]:
    """Each object and attribute is named once, at its own concept."""
    from typeind.fca.bits import members

    parents: dict[int, list[int]] = {}
    for upper, lower in order.edges:
        parents.setdefault(lower, []).append(upper)
    context = order.context
    for index, concept in enumerate(order.concepts[:count]):
        yield {
            "id": index,
            "parents": parents.get(index, []),
            "size": concept.extent.bit_count(),
            "attributes": [context.attributes[a] for a in members(order.own_attributes(index))],
            "objects": [context.objects[o] for o in members(order.own_objects(index))],
        }


def _show_table(order: typeind.ConceptOrder) -> None:
    table = terminal.table(">Concept", "Below", ">Entries", "New attributes", "Own entries")
    for node in _nodes(order, _MOST_ROWS):
        parents, attributes, objects = (
            terminal.some(node[key], _MOST_NAMES) for key in ("parents", "attributes", "objects")
        )
        table.add_row(str(node["id"]), parents, f"{node['size']:,}", attributes, objects)
    console = terminal.console()
    console.print(table)
    more = f"; the first {_MOST_ROWS} are shown, --json has all" * (len(order) > _MOST_ROWS)
    console.print(f"{len(order):,} concepts, {order.edge_count:,} edges{more}")

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from heapq import nlargest
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import help_page, options, terminal

if TYPE_CHECKING:
    from rich.table import Table

_MOST_ROWS = 200
_MOST_NAMES = 8


@help_page.command("samples/eight-nouns.csv", "samples/abcde.cxt --method aoc --count")
@options.files("inputs", "INPUT...")
@click.option(
    "--method",
    metavar="NAME",
    help=f"{options.METHODS}. By default lattice, but a theory's own universe.",
)
@options.order
@options.max_types
@options.min_entries
@options.output_option(
    "--count", is_flag=True, help="Print only the numbers of concepts and edges."
)
@options.view_options
@options.as_json
@options.input_options
def concepts(inputs: tuple[str, ...], count: bool, as_json: bool, **asked: Any) -> None:
    """List the concepts of a lexicon, a context or a theory, without making types."""
    from typeind.formats import tag_sequence

    warnings: list[typeind.Problem] = []
    gaps: list[typeind.Gap] = []
    with terminal.progress() as step:
        step("Finding concepts")
        order = typeind.concepts(
            inputs, warn=warnings.append, on_gap=gaps.append, on_errors=terminal.keep_going, **asked
        )
        step("Listing concepts")
        shows_sequences = options.reads_tokens(asked) and not as_json
        shown = len(order) if as_json else _MOST_ROWS
        nodes = [] if count or shows_sequences else list(_nodes(order, shown))
    terminal.show_problems(warnings)
    counts = {"concepts": len(order), "edges": order.edge_count}
    if count:
        terminal.show_json(counts)
    elif shows_sequences:
        _show_sequences(order)
    elif as_json:
        found = {"gaps": list(map(asdict, gaps))} if asked["view"].join else {}
        if options.reads_tokens(asked):
            for node, concept in zip(nodes, order, strict=True):
                node["sequence"] = tag_sequence(concept.intent)
        terminal.show_json(counts | found | {"method": order.method, "nodes": nodes})
    else:
        _show_table(nodes, order)
        if asked["view"].join:
            terminal.show_gaps(gaps)


def _nodes(order: typeind.ConceptOrder, count: int) -> Iterator[dict[str, Any]]:
    """Attributes are named where they are new, and objects at their lowest concepts."""
    from typeind.core import tracked

    for concept in tracked(order[:count], "listed"):
        yield {
            "id": concept.index,
            "parents": order.parent_indices[concept.index],
            "size": order.extent_masks[concept.index].bit_count(),
            "attributes": list(concept.own_attributes),
            "objects": list(concept.own_objects),
        }


def _show_table(nodes: list[dict[str, Any]], order: typeind.ConceptOrder) -> None:
    table = terminal.table(">Concept", "Below", ">Entries", "New attributes", "Own entries")
    for node in nodes:
        parents, attributes, objects = (
            terminal.some(node[key], _MOST_NAMES) for key in ("parents", "attributes", "objects")
        )
        table.add_row(str(node["id"]), parents, f"{node['size']:,}", attributes, objects)
    _show(table, order)


def _show_sequences(order: typeind.ConceptOrder) -> None:
    from typeind.formats import tag_sequence

    sizes = [extent.bit_count() for extent in order.extent_masks]
    table = terminal.table(">Concept", ">Tokens", "Sequence")
    for index in nlargest(_MOST_ROWS, range(len(order)), key=sizes.__getitem__):
        sequence = terminal.printable(tag_sequence(order[index].intent))
        table.add_row(str(index), f"{sizes[index]:,}", sequence)
    _show(table, order)


def _show(table: Table, order: typeind.ConceptOrder) -> None:
    console = terminal.console()
    console.print(table)
    more = terminal.cut_note(len(order), _MOST_ROWS)
    console.print(f"{len(order):,} concepts, {order.edge_count:,} edges ({order.method}){more}")

from __future__ import annotations

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import options, terminal

if TYPE_CHECKING:
    from rich.table import Table
    from rich.tree import Tree

_MOST_BRANCHES = 24
_MOST_TYPES_WITH_FEATURES = 16


@click.command()
@options.files("inputs", "INPUT...")
@click.option(
    "-o", "--output", required=True, type=click.Path(), metavar="DIR", help="Where to write."
)
@click.option("--method", default="compact", show_default=True, help="compact, aoc or lattice.")
@options.force
@options.as_json
@options.input_options
def induce(inputs: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Induce a type hierarchy and write it as a grammar that the LKB loads.

    INPUT is a lexicon (.avm, .csv, .tsv or .cxt, also gzipped) or a grammar.
    """
    with terminal.progress() as step:
        result = typeind.induce(inputs, output, progress=step, **choices)
    terminal.show_problems(result.warnings)
    if as_json:
        terminal.show_json(_data(result))
        return
    console = terminal.console()
    for part in (_tree(result), "", _appropriateness(result), "", _counts(result), ""):
        console.print(part)
    console.print(
        f"Verified: every entry expands to its input. Written to {output}", soft_wrap=True
    )


def _data(result: typeind.Induction) -> dict[str, object]:
    return {
        "method": result.method,
        **asdict(result.after),
        "before": asdict(result.before),
        "hierarchy": [vars(type_) for type_ in result.types],
        "appropriateness": [vars(row) for row in result.appropriateness],
        "warnings": [terminal.problem_data(warning) for warning in result.warnings],
    }


def _tree(result: typeind.Induction) -> Tree:
    """The largest lexical types, each under the smallest of its parents."""
    from rich.text import Text
    from rich.tree import Tree

    lexical = [type_ for type_ in result.types if type_.kind == "lexical"]
    tree = Tree(Text("Lexical types", "bold"))
    branches: dict[str, Tree] = {}
    for type_ in sorted(lexical, key=lambda type_: -type_.entries)[:_MOST_BRANCHES]:
        *others, nearest = [name for name in branches if name in type_.parents] or [""]
        label = Text(type_.name, no_wrap=True, overflow="ellipsis")
        label.append(f" (also below {', '.join(others)})" * bool(others), "cyan")
        label.append(f"  {type_.entries:,}: {terminal.some(type_.examples[:3], 3)}", "dim")
        branches[type_.name] = branches.get(nearest, tree).add(label)
    if len(lexical) > len(branches):
        tree.add(Text(f"and {len(lexical) - len(branches):,} more", "dim"))
    return tree


def _appropriateness(result: typeind.Induction) -> Table:
    table = terminal.table("Type", "Introduces")
    rows = [
        (type_, ", ".join(f"{row.feature} {row.value}" for row in own))
        for type_, own in groupby(result.appropriateness, key=lambda row: row.type)
    ]
    for row in rows[:_MOST_TYPES_WITH_FEATURES]:
        table.add_row(*row)
    if len(rows) > _MOST_TYPES_WITH_FEATURES:
        table.add_row(f"and {len(rows) - _MOST_TYPES_WITH_FEATURES:,} more", "", style="dim")
    return table


def _counts(result: typeind.Induction) -> Table:
    table = terminal.table("", ">Entries", ">Types", ">Glbs", ">Statements")
    for name, size in (("Before", result.before), ("After", result.after)):
        table.add_row(name, *(f"{count:,}" for count in asdict(size).values()))
    return table

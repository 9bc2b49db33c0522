"""`induce --onto`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from typeind.cli import terminal

if TYPE_CHECKING:
    from rich.table import Table

    from typeind.extension import Extension

_MOST_TYPES = 24


def run_onto(
    inputs: Sequence[str], grammar: str, output: str, as_json: bool, **choices: Any
) -> None:
    """`choices` are keywords of `induce_onto`."""
    from typeind.extension import MAPPING_FILE, induce_onto

    with terminal.progress() as step:
        result = induce_onto(inputs, grammar, output, progress=step, **choices)
    terminal.show_problems(result.warnings)
    if as_json:
        names = ("features", "values", "types", "entries", "duplicates")
        data = {name: list(map(asdict, getattr(result, name))) for name in names}
        warnings = list(map(terminal.problem_data, result.warnings))
        terminal.show_json(data | {"files": list(result.files), "warnings": warnings})
        return
    if result.types:
        terminal.console().print(_table(result), "")
    paths = {name: Path(output, name) for name in result.files}
    draft = paths.pop(MAPPING_FILE, None)
    listed = {
        "New features": [f"{new.feature} on {new.type}" for new in result.features],
        "New values": [new.name for new in result.values],
        "Already there": [found.word for found in result.duplicates],
    }
    lines = [f"{label}: {terminal.some(items, 12)}" for label, items in listed.items() if items]
    entries = "1 entry" if len(result.entries) == 1 else f"{len(result.entries):,} entries"
    lines.append(
        f"{entries} verified. Add {' and '.join(map(str, paths.values()))} to the grammar."
    )
    if draft:
        lines.append(f"The mapping is a guess: check {draft}, and give it with --mapping.")
    click.echo("\n".join(map(terminal.printable, lines)))


def _table(result: Extension) -> Table:
    table = terminal.table("New type", ">Words", "Such as")
    for type_ in result.types[:_MOST_TYPES]:
        table.add_row(type_.name, f"{type_.entries:,}", terminal.some(type_.examples[:3], 3))
    if len(result.types) > _MOST_TYPES:
        table.add_row(f"and {len(result.types) - _MOST_TYPES:,} more", style="dim")
    return table

from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import options, terminal


@click.command()
@options.files("grammar", "GRAMMAR...")
@options.as_json
@options.grammar_options
def check(grammar: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Load and expand a grammar, and report every error.

    GRAMMAR is an LKB script, an ACE config.tdl, TDL files, or a folder that holds one of these.
    """
    with terminal.progress() as step:
        step("Expanding")
        result = typeind.check(grammar, **reading)
    terminal.show_problems([*result.warnings, *result.errors])
    counts = {"types": result.types, "glbs": result.glbs, "entries": result.entries}
    problems = {"errors": result.errors, "warnings": result.warnings}
    if as_json:
        listed = {name: list(map(terminal.problem_data, own)) for name, own in problems.items()}
        terminal.show_json(counts | listed)
    else:
        counts |= {name: len(own) for name, own in problems.items()}
        click.echo(", ".join(f"{name}: {count:,}" for name, count in counts.items()))
    if result.errors:
        raise click.exceptions.Exit(1)

from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.errors import printable


@help_page.command("grammars/garden")
@options.files("grammar", "GRAMMAR...")
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@options.as_json
@options.grammar_options
def check(grammar: tuple[str, ...], strict: bool, as_json: bool, **reading: Any) -> None:
    """Load and expand a grammar, and report every error.

    GRAMMAR is an LKB script, an ACE config.tdl, TDL files, or a folder that holds one of these.
    Of a folder, each script and configuration is tried.
    """
    with terminal.progress() as step:
        step("Checking")
        result = typeind.check(grammar, **reading)
    terminal.show_problems([*result.warnings, *result.errors])
    if as_json:
        terminal.show_json(_data(result))
    else:
        for file, own in result.configurations.items():
            click.echo(f"{printable(file)}: {_summary(own)}")
        click.echo(_summary(result))
    if result.errors or (strict and result.warnings):
        raise click.exceptions.Exit(1)


def _summary(result: typeind.Check) -> str:
    from typeind.core import shown_glbs

    return (
        f"types: {result.types:,}, glbs: {shown_glbs(result.glbs)}, entries: {result.entries:,}, "
        f"errors: {len(result.errors):,}, warnings: {len(result.warnings):,}"
    )


def _data(result: typeind.Check) -> dict[str, object]:
    data: dict[str, object] = {
        "types": result.types,
        "glbs": result.glbs,
        "entries": result.entries,
        "errors": list(map(terminal.problem_data, result.errors)),
        "warnings": list(map(terminal.problem_data, result.warnings)),
    }
    if not result.are_glbs_exact:
        data["are_glbs_exact"] = False
    if result.configurations:
        each = result.configurations.items()
        data["configurations"] = [{"file": f, "engine": r.engine, **_data(r)} for f, r in each]
    return data

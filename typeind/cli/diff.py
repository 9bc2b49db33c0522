from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import options, terminal
from typeind.cli.diff_report import report


@click.command()
@click.argument("a", type=click.Path())
@click.argument("b", type=click.Path(), required=False)
@click.option("--method", help="How to induce B, if it is not given.")
@click.option("--all", "in_full", is_flag=True, help="Show every finding, not just the first few.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 if there is any difference.")
@options.as_json
@options.grammar_options
def diff(
    a: str, b: str | None, in_full: bool, exit_code: bool, as_json: bool, **choices: Any
) -> None:
    """Compare two grammars by meaning.

    A is the reference. B is another grammar or a folder that induce wrote. Without B, A is compared
    with what its own lexicon induces.
    """
    with terminal.progress() as step:
        result = typeind.diff(a, b, progress=step, **choices)
    if as_json:
        terminal.show_json({"differs": result.differs, **asdict(result)})
    else:
        terminal.console().print(report(result, in_full=in_full), soft_wrap=True)
    if exit_code and result.differs:
        raise click.exceptions.Exit(1)

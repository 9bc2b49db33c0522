from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal

_MOST_ROWS, _MOST_NAMES = 12, 5
_MOST_OUTER, _MOST_INNER = 7, 3
"""The values that a nested diagram shows, so that it fits a page. By judgement."""


@help_page.command("samples/wordnet.xml --below relative -o out/kin.dot")
@options.files("inputs", "WORDNET...")
@options.below
@options.output("FILE", "Draw nested scales: .svg, .png, .pdf or .dot.", required=False)
@click.option("--scale", metavar="FACET", help="The outer facet to draw; 'also' is the polysemy.")
@click.option("--nest", metavar="FACET", help="The inner one.")
@options.force
@options.as_json
@options.input_options
def facets(inputs: tuple[str, ...], output: str | None, as_json: bool, **asked: Any) -> None:
    """Find the facets and the regular polysemy in a wordnet."""
    scale, nest, force = (asked.pop(name) for name in ("scale", "nest", "force"))
    if (scale or nest) and output is None:
        raise click.UsageError("--scale and --nest go with -o")
    with terminal.progress() as step:
        step("Finding facets")
        result = typeind.facets(inputs, **asked)
    terminal.show_problems(result.warnings)
    if output is not None:
        typeind.draw(result.context, output, view=_view(result, scale, nest), force=force)
    if as_json:
        found = {name: list(map(asdict, getattr(result, name))) for name in ("facets", "polysemy")}
        counts = {"synsets": result.synsets, "output": output}
        terminal.show_json(counts | found | terminal.warnings_data(result.warnings))
        return
    _show(result)
    if output is not None:
        click.echo(f"Wrote {terminal.printable(output)}")


def _view(result: typeind.Facets, scale: str | None, nest: str | None) -> typeind.View:
    names = [facet.name for facet in result.facets] + ["also"] * bool(result.polysemy)
    if not names:
        raise typeind.InputError("there are no facets and no regular polysemy to draw")
    if not {scale, nest} <= {None, *names}:
        raise click.UsageError(f"--scale and --nest take one of: {', '.join(names)}")
    others = (name for name in names if name not in (scale, nest))
    scale, nest = scale or next(others, ""), nest or next(others, "")
    if not scale or scale == nest:
        scale, nest = nest, ""
    return typeind.View(result.scale(scale)[:_MOST_OUTER], result.scale(nest)[:_MOST_INNER])


def _show(result: typeind.Facets) -> None:
    console = terminal.console()
    for facet in result.facets:
        table = terminal.add_rows(
            terminal.table(f"Facet: {facet.name}", ">Synsets", "Such as"),
            [*facet.values.items(), ("(not said)", facet.unmarked)],
            _MOST_ROWS,
            lambda row: (row[0], f"{len(row[1]):,}", terminal.some(row[1], _MOST_NAMES)),
        )
        console.print(table, "")
    if result.polysemy:
        table = terminal.add_rows(
            terminal.table("A word for", "is also one for", "Such as"),
            result.polysemy,
            _MOST_ROWS,
            lambda own: (own.sort, own.also, terminal.some(own.words, _MOST_NAMES)),
        )
        console.print(table, "")
    counts = (result.synsets, "synsets"), (len(result.facets), "facets")
    patterns = terminal.counted(len(result.polysemy), "patterns")
    console.print(
        ", ".join(terminal.counted(*own) for own in counts), f"and {patterns} of polysemy"
    )

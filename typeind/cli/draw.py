from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import options, terminal
from typeind.cli.view_options import show_gaps, view_options


@click.command()
@options.files("inputs", "INPUT...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(),
    metavar="FILE",
    help="Ends in .svg, .png, .pdf, .dot, .tex or .html.",
)
@click.option(
    "--show",
    type=click.Choice(["types", "concepts", "entries", "diff"]),
    help="What to draw, if not what the input suggests.",
)
@click.option("--method", multiple=True, help="As for induce or concepts; .html takes several.")
@click.option("--against", type=click.Path(), metavar="GRAMMAR", help="Draw the diff with this.")
@click.option("--around", metavar="NAME", help="Only what is above and below this type or word.")
@click.option(
    "--depth", type=click.IntRange(min=0), metavar="N", help="Steps from there or the top."
)
@click.option("--max-nodes", type=click.IntRange(min=1), metavar="N", help="The most to draw.")
@view_options
@options.force
@options.as_json
@options.input_options
def draw(inputs: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Draw a hierarchy, a lattice or a diff, or write a page to browse.

    A grammar or a lexicon gives its types, a context or a theory its concepts, and two grammars
    their diff.
    """
    with terminal.progress() as step:
        drawing = typeind.draw(inputs, output, progress=step, **choices)
    terminal.show_problems(drawing.warnings)
    if as_json:
        warnings = list(map(terminal.problem_data, drawing.warnings))
        terminal.show_json({"output": output, **asdict(drawing), "warnings": warnings})
        return
    if choices["view"].join:
        show_gaps(drawing.gaps)
    part = f"{drawing.shown:,} of " * (drawing.shown < drawing.total)
    unit = drawing.unit if drawing.total != 1 else drawing.unit[:-1].replace("ie", "y")
    click.echo(f"Wrote {terminal.printable(output)}: {part}{drawing.total:,} {unit}")

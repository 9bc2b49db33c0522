from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal


@help_page.command(
    "grammars/garden -o garden.html", "samples/eight-nouns.csv --show concepts -o nouns.dot"
)
@options.files("inputs", "INPUT...")
@options.output("FILE", "Ends in .svg, .png, .pdf, .dot, .tex or .html.")
@help_page.heading("What to draw")
@click.option(
    "--show",
    type=click.Choice(["types", "concepts", "entries", "diff"]),
    help="What to draw, if not what the input suggests.",
)
@click.option(
    "--method",
    multiple=True,
    metavar="NAME",
    help="As for induce or concepts; .html takes several.",
)
@click.option("--against", type=click.Path(), metavar="GRAMMAR", help="Draw the diff with this.")
@click.option("--around", metavar="NAME", help="Only what is above and below this type or word.")
@click.option(
    "--depth", type=click.IntRange(min=0), metavar="N", help="Steps from there or the top."
)
@click.option("--max-nodes", type=click.IntRange(min=1), metavar="N", help="The most to draw.")
@options.view_options
@options.force
@options.as_json
@options.input_options
def draw(inputs: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Draw a hierarchy, a lattice or a diff, or write a page to browse.

    A grammar or a lexicon gives its types, a context or a theory its concepts, and two grammars
    their diff.
    """
    with terminal.progress() as step:
        drawing = typeind.draw(
            inputs, output, progress=step, on_errors=terminal.keep_going, **choices
        )
    terminal.show_problems(drawing.warnings)
    if as_json:
        terminal.show_json(
            {"output": output, **asdict(drawing)} | terminal.warnings_data(drawing.warnings)
        )
        return
    if choices["view"].join:
        terminal.show_gaps(drawing.gaps)
    part = f"{drawing.shown:,} of " * (drawing.shown < drawing.total)
    total = terminal.counted(drawing.total, drawing.unit)
    click.echo(f"Wrote {terminal.printable(output)}: {part}{total}")

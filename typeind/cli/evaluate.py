from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal


@help_page.command("grammars/garden --method compact --method aoc")
@options.files("grammars", "GRAMMAR...")
@click.option("--method", "methods", multiple=True, metavar="NAME", help="Score only this method.")
@click.option("--seed", default=0, show_default=True, help="For the random baselines.")
@options.as_json
@options.grammar_options
def evaluate(grammars: tuple[str, ...], as_json: bool, **choices: Any) -> None:
    """Score each method against the classes of hand-written grammars.

    For each grammar, maxent is trained on the others that do not share its lexicon.
    """
    with terminal.progress() as step:
        result = typeind.evaluate(grammars, progress=step, on_errors=terminal.keep_going, **choices)
    if as_json:
        measurements = [vars(measurement) for measurement in result.measurements]
        terminal.show_json(
            {
                "measurements": measurements,
                "mean_f": result.mean_f,
                "mean_flat_f": result.mean_flat_f,
            }
        )
        return
    from typeind.core import shown_glbs

    numbers = (">Precision", ">Recall", ">Typed F", ">Flat F", ">Types", ">Glbs", ">Statements")
    table = terminal.table("Grammar", "Method", *numbers)
    notes = []
    for row in result.measurements:
        scores = (
            "-" if n is None else f"{n:.2f}" for n in (row.precision, row.recall, row.f, row.flat_f)
        )
        types, statements = ("-" if n is None else f"{n:,}" for n in (row.types, row.statements))
        sizes = types, "-" if row.glbs is None else shown_glbs(row.glbs), statements
        table.add_row(row.grammar, row.method, *scores, *sizes)
        notes += [f"{row.method} on {row.grammar}: {row.note}"] * bool(row.note)
    table.add_section()
    for method, f in result.mean_f.items():
        flat = result.mean_flat_f.get(method)
        table.add_row(
            "mean", method, "", "", f"{f:.2f}", "-" if flat is None else f"{flat:.2f}", style="bold"
        )
    terminal.console().print(table, *notes, sep="\n")

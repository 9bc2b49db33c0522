from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal


@help_page.command("grammars/garden -o out/model.json")
@options.files("grammars", "GRAMMAR...")
@options.output("FILE", "The model.")
@options.force
@options.as_json
@options.grammar_options
def train(grammars: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Learn from hand-written grammars which classes to keep.

    The model is plain JSON, for 'induce --model'.
    """
    with terminal.progress() as step:
        model = typeind.train(grammars, output, progress=step, **choices)
    if as_json:
        terminal.show_json({"output": output, "trained_on": model.trained_on})
    else:
        click.echo(f"Trained on {', '.join(model.trained_on)}. Written to {output}")

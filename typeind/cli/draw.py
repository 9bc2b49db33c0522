from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import options


@click.command()
@options.files("inputs", "INPUT...")
@click.option("-o", "--output", required=True, type=click.Path(), metavar="FILE")
@options.force
@options.input_options
def draw(inputs: tuple[str, ...], output: str, **choices: Any) -> None:
    """Draw a hierarchy."""
    typeind.draw(inputs, output, **choices)

"""The options that shape a theory's hierarchy, in `induce` and `concepts`."""

from __future__ import annotations

import click

METHODS = "aoc, lattice, horn, inheritance, inheritance-exclusion, observational, tree or auto"

order = click.option("--order", multiple=True, metavar="PATH", help="What a tree splits on first.")
max_types = click.option(
    "--max-types", type=click.IntRange(1), metavar="N", help="The most concepts, for auto."
)
min_entries = click.option(
    "--min-entries", default=0, type=click.IntRange(0), metavar="N", help="No class is smaller."
)

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal

_MOST_LINES, _MOST_NAMES = 15, 6


@help_page.command("samples/wordnet.xml", "samples/wordnet.xml --relation holo_part --below wing")
@options.files("inputs", "INPUT...")
@click.option(
    "--relation", multiple=True, metavar="NAME", help="A relation, or a field that refers."
)
@options.below
@options.in_full
@options.as_json
@options.input_options
def relations(inputs: tuple[str, ...], in_full: bool, as_json: bool, **asked: Any) -> None:
    """Lift meronymy or cross-references to classes, and check them."""
    with terminal.progress() as step:
        step("Lifting relations")
        result = typeind.relations(inputs, **asked)
    terminal.show_problems(result.warnings)
    if as_json:
        terminal.show_json(asdict(result) | terminal.warnings_data(result.warnings))
        return
    texts = ("\n".join(map(terminal.printable, _lines(own, in_full))) for own in result.relations)
    click.echo("\n\n".join(texts))


def _lines(relation: typeind.Relation, in_full: bool) -> Iterator[str]:
    links = terminal.counted(relation.links, "links")
    yield f"{relation.name}: {links}, of which the basis implies {len(relation.implied):,}"
    basis = []
    for link in relation.basis:
        left, right = link.quantifiers.split("-")
        lifted = f"{left} {link.source} -> {right} {link.target}  (lifted from {link.support:,})"
        basis.append(f"{link.source} -> {link.target}" if link.is_stated else lifted)
    breaks = []
    for own in relation.breaks:
        odd = terminal.some(own.exceptions, _MOST_NAMES)
        breaks.append(
            f"{own.source} -> {own.target}, but {odd} -> the wider {own.instead}"
            if own.instead
            else f"most {own.source} -> some {own.target}, but not {odd}"
        )
    for heading, lines in (("Basis", basis), ("Breaks", breaks)):
        shown = lines if in_full else lines[:_MOST_LINES]
        yield f"{heading}: {len(lines):,}{terminal.cut_note(len(lines), len(shown))}"
        yield from (f"  {line}" for line in shown)

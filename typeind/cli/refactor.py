from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import typeind
from typeind.cli import options, terminal

_MOST_TYPES = 10


@click.command()
@options.files("grammar", "GRAMMAR...")
@options.output("DIR", "The copy.")
@click.option("--only", multiple=True, metavar="FILE", help="Change just this file; repeatable.")
@click.option(
    "--min-saving",
    default=2,
    show_default=True,
    metavar="N",
    help="The statements that a new type must save.",
)
@options.force
@options.as_json
@options.grammar_options
def refactor(grammar: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Write a shorter copy of a grammar that means the same.

    Implied statements go, and repeated ones move into new supertypes. DIR gets the grammar's whole
    folder, and the change as refactor.patch.
    """
    with terminal.progress() as step:
        result = typeind.refactor(grammar, output, progress=step, **choices)
    terminal.show_problems(result.warnings)
    if as_json:
        terminal.show_json(
            {
                "before": asdict(result.before),
                "after": asdict(result.after),
                "implied": result.implied,
                "new_types": list(map(asdict, result.new_types)),
                "changed": list(result.changed),
                **terminal.warnings_data(result.warnings),
            }
        )
    else:
        _report(result, Path(output))


def _report(result: typeind.Refactoring, output: Path) -> None:
    from typeind.maintenance import PATCH_FILE

    console = terminal.console()
    if result.new_types:
        types = terminal.table("New type", ">Saves", "For")
        for new in result.new_types[:_MOST_TYPES]:
            types.add_row(new.name, f"{new.saving:,}", terminal.some(new.members, 2))
        console.print(types, "")
    sizes = terminal.table("", ">Before", ">After", ">Change")
    for (name, old), now in zip(
        asdict(result.before).items(), asdict(result.after).values(), strict=True
    ):
        change = f"{now / old - 1:+.1%}" if old and now != old else ""
        sizes.add_row(name.replace("_", " "), f"{old:,}", f"{now:,}", change)
    console.print(sizes, "")
    click.echo(f"implied statements: {result.implied:,}, new types: {len(result.new_types):,}")
    click.echo(f"changed: {terminal.some(list(result.changed), 8) or 'nothing'}")
    click.echo(f"patch: {output / PATCH_FILE}")

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from textwrap import fill, indent, shorten
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.cli.sentences import evidence_data, sentences_option, show_evidence

_MOST_STEPS = 20
_LONGEST_DESCRIPTION = 300


def _names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
    names = {old.strip(): new.strip() for old, _, new in pairs}
    if len(names) < len(pairs) or not all(sign for _, sign, _ in pairs):
        raise click.BadParameter("expected OLD=NEW, once for each name")
    return names


@help_page.command("grammars/garden", "grammars/garden --rename VFORM=FORM -o out/renamed")
@options.files("grammar", "GRAMMAR...")
@options.output("DIR", "The copy. Without it, the steps are only listed.", required=False)
@click.option(
    "--step",
    "steps",
    multiple=True,
    metavar="ID",
    help="Take just this step, or all that are 'implied' or 'new'; repeatable.",
)
@click.option("--skip", multiple=True, metavar="ID", help="Leave this step out; repeatable.")
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    callback=_names,
    help="Rename a type or feature in every file, and do nothing else; repeatable.",
)
@click.option("--library", is_flag=True, help="Let the Grammar Matrix's own files change too.")
@click.option("--only", multiple=True, metavar="FILE", help="Change just this file; repeatable.")
@click.option(
    "--min-saving",
    default=2,
    show_default=True,
    metavar="N",
    help="The statements that a new type must save.",
)
@sentences_option
@options.force
@options.in_full
@options.as_json
@options.grammar_options
def refactor(
    grammar: tuple[str, ...], output: str | None, in_full: bool, as_json: bool, **choices: Any
) -> None:
    """Tidy a grammar, or rename a type or feature, in a copy that means the same.

    Implied statements go, and a class of words that has no type gets one. DIR gets the grammar's
    whole folder, and the change as refactor.patch.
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
                "steps": list(map(asdict, result.steps)),
                "changed": list(result.changed),
                **evidence_data(result.sentences),
                **terminal.warnings_data(result.warnings),
            }
        )
    else:
        _report(result, output, len(result.steps) if in_full else _MOST_STEPS)


def _report(result: typeind.Refactoring, output: str | None, most: int) -> None:
    from typeind.maintenance import PATCH_FILE

    for step in result.steps[:most]:
        click.echo(terminal.printable(f"{step.file}:{step.line}: {step.id}"))
        text = terminal.printable(shorten(step.description, _LONGEST_DESCRIPTION))
        click.echo(indent(fill(text, 96, break_long_words=False, break_on_hyphens=False), "  "))
    if len(result.steps) > most:
        click.echo(f"{terminal.and_more(len(result.steps) - most)} steps; --all lists them")
    if result.before != result.after:
        _show_sizes(result)
    show_evidence(result.sentences)
    if output is None:
        click.echo("nothing is written without -o DIR" if result.steps else "nothing to change")
    else:
        click.echo(f"changed: {terminal.some(list(result.changed), 8) or 'nothing'}")
        click.echo(f"patch: {Path(output, PATCH_FILE)}")


def _show_sizes(result: typeind.Refactoring) -> None:
    from typeind.core import GLB_LIMIT, shown_glbs

    sizes = terminal.table("", ">Before", ">After", ">Change")
    for (name, old), now in zip(
        asdict(result.before).items(), asdict(result.after).values(), strict=True
    ):
        change = f"{now / old - 1:+.1%}" if old and now != old else ""
        if name == "glbs" and max(old, now) >= GLB_LIMIT:
            sizes.add_row(name, shown_glbs(old), shown_glbs(now), "")
        else:
            sizes.add_row(name.replace("_", " "), f"{old:,}", f"{now:,}", change)
    click.echo()
    terminal.console().print(sizes, "")
    click.echo(f"implied statements: {result.implied:,}, new types: {len(result.new_types):,}")

from __future__ import annotations

from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal


@help_page.command(
    "samples/uther.avm -o out/uther.csv", "grammars/garden --compact -o out/garden.xlsx"
)
@options.files("inputs", "INPUT...")
@options.output("FILE")
@click.option("--to", metavar="FORMAT", help="The format to write, whatever FILE's ending.")
@click.option("--compact", is_flag=True, help="Write a grammar's entries as a sheet to edit.")
@click.option(
    "--grammar",
    type=click.Path(),
    metavar="GRAMMAR",
    help="Check such a sheet and write it as TDL.",
)
@options.force
@options.as_json
@options.input_options
def convert(inputs: tuple[str, ...], output: str, as_json: bool, **choices: Any) -> None:
    """Write a lexicon, or a grammar's expanded entries, in another format.

    The ending of FILE picks the format: .avm, .csv, .tsv, .xlsx, .json, .jsonl or .cxt, each also
    with .gz; with --grammar, .tdl. A .toml file gets how INPUT was read, for --reading.
    Every field of a dictionary is kept, and the part of speech of a grammar's entries.
    - is standard input or output.
    """
    is_piped = output == "-"
    if is_piped and as_json:
        raise click.UsageError("--json and '-o -' would both write to standard output")
    with terminal.progress() as step:
        result = typeind.convert(
            inputs,
            None if is_piped else output,
            progress=step,
            on_errors=terminal.keep_going,
            **choices,
        )
    is_summary = not is_piped and not as_json
    terminal.show_problems(
        terminal.beside_reading(result.warnings, result.reading) if is_summary else result.warnings
    )
    if is_piped:
        click.echo(result.content, nl=False)
    elif as_json:
        counts = {"format": result.format, "entries": result.entries}
        terminal.show_json(counts | terminal.warnings_data(result.warnings))
    else:
        terminal.show_reading(result.reading)
        what = "Reading" if result.format == "reading" else terminal.counted(result.entries)
        click.echo(f"{what} written to {terminal.printable(output)}")

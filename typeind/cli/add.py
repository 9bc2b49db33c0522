from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.cli.onto import loading_advice, show_as_json, show_declared, unlabelled
from typeind.cli.sentences import sentences_option, show_evidence

_MOST_ROWS = 20


@help_page.command('"glorp, like: water" --to grammars/garden -o out/new.tdl')
@click.argument("words", nargs=-1, type=click.Path(), metavar="[WORDS]...")
@click.option(
    "--to", required=True, multiple=True, type=click.Path(), metavar="GRAMMAR", help="The grammar."
)
@options.output("FILE")
@sentences_option
@options.force
@options.as_json
@options.input_options
def add(
    words: tuple[str, ...], to: tuple[str, ...], output: str, as_json: bool, **choices: Any
) -> None:
    """Write entries for new words under a grammar's own lexical types.

    WORDS is a flat lexicon of partly described words, a .txt file of rows such as
    "glorp, like: sleep_v1", or such a row itself. Guesses are marked in comments.
    For an induced grammar, new values, features and types are declared in a second file.
    If it was induced from paradigms, give lemmas with any forms that you know.

    With --sentences, these decide between types. Without WORDS, their unknown words are added.
    """
    if output == "-":
        raise click.UsageError("add writes a file, with its declarations beside it; name one")
    with terminal.progress() as step:
        result = typeind.add(
            words or None, to, output, progress=step, on_errors=terminal.keep_going, **choices
        )
    terminal.show_problems(result.warnings)
    if as_json:
        show_as_json(
            result, **{"supplements": dict(result.supplements)} if result.supplements else {}
        )
        return
    if result.entries:
        table = terminal.table("Entry", "Type", "Or", "Guessed")
        terminal.console().print(terminal.add_rows(table, result.entries, _MOST_ROWS, _cells), "")
    lines = show_declared(result)
    if known := [f"{found.word} ({found.id})" for found in result.duplicates]:
        lines.append(f"Already there: {terminal.some(known, 6)}")
    lines += unlabelled(result)
    asking = [entry for entry in result.entries if entry.question]
    lines += [f"To settle '{entry.word}', {entry.question}" for entry in asking[:_MOST_ROWS]]
    if irregular := [f"{e.word} ({len(e.irregular)})" for e in result.entries if e.irregular]:
        lines.append(f"With irregular forms: {terminal.some(irregular, 6)}")
    for misfit in [misfit for misfit in result.misfits if misfit.nearest][:_MOST_ROWS]:
        lines.append(f"No type fits '{misfit.word}'. The nearest is {misfit.nearest}, but")
        lines += [f"  {clash}" for clash in misfit.clashes]
    entries = terminal.counted(len(result.entries))
    left = f"; {len(result.misfits):,} without a type, listed at its end" * bool(result.misfits)
    lines.append(f"{entries} verified and written to {output}{left}")
    if result.types_tdl:
        from typeind.extension import types_file_for

        types = types_file_for(Path(output))
        lines += [f"They need the declarations in {types}", *loading_advice(types, Path(output))]
    lines += _supplement_advice(result, Path(output))
    click.echo("\n".join(map(terminal.printable, lines)))
    show_evidence(result.sentences)


def _supplement_advice(result: typeind.Addition, output: Path) -> Iterator[str]:
    from typeind.extension import supplement_for
    from typeind.parsing import PHRASES_FILE
    from typeind.tdl import IRREGULAR_FILE

    for name in result.supplements:
        where = "before the closing quote" if name == IRREGULAR_FILE else "at the end"
        yield f"Put the lines of {supplement_for(output, name)} {where} of the grammar's {name}."
    if result.supplements.keys() & {IRREGULAR_FILE, PHRASES_FILE}:
        yield "If it has no such file yet, see 'Inflected words' in the guide to adding words."


def _cells(entry: typeind.AddedEntry) -> tuple[str, ...]:
    guessed = ["type"] * entry.is_type_guessed
    guessed += [guess.path.rpartition(".")[2] for guess in entry.guesses]
    guessed += [f"{path.rpartition('.')[2]} left open" for path in entry.gaps]
    rivals = [rival.type for rival in entry.rivals[:1]] + ["..."] * (len(entry.rivals) > 1)
    return entry.id, entry.type, ", ".join(rivals), terminal.some(guessed, 3)

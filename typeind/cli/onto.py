"""`induce --onto`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import click

import typeind
from typeind.cli import terminal, wordnets
from typeind.cli.sentences import evidence_data, show_evidence

_NOT_WITH_ONTO = (
    "method",
    "detail",
    "names",
    "terms",
    "model",
    "word_order",
    "explain",
    "min_entries",
    "max_types",
    "order",
    "keep_rules",
    "defaults",
    "docstrings",
    "export",
)
_MOST_NEW_TYPES, _MOST_GUESSES, _MOST_NAMES = 24, 40, 12


def run_onto(
    inputs: Sequence[str], grammar: str, output: str, as_json: bool, **choices: Any
) -> None:
    """`choices` are keywords of `induce_onto`."""
    from typeind.extension import MAPPING_FILE, induce_onto
    from typeind.formats import wordnet_files

    choices = _for_onto(choices)
    with terminal.progress() as step:
        result = induce_onto(
            inputs, grammar, output, progress=step, on_errors=terminal.keep_going, **choices
        )
    terminal.show_problems(result.warnings)
    if as_json:
        show_as_json(result, guesses=list(map(asdict, result.guesses)), files=list(result.files))
    else:
        is_wordnet = wordnet_files(inputs, {"format": choices.get("format")})
        (wordnets.show_sorted_nouns if is_wordnet else _show)(result, output)
        show_evidence(result.sentences)
    if result.misfits and MAPPING_FILE in result.files:
        raise click.exceptions.Exit(1)


def _show(result: typeind.Extension, output: str) -> None:
    from typeind.extension import MAPPING_FILE

    if result.guesses:
        table = terminal.table("In the sheet", "Guess", "Why")
        terminal.console().print(
            terminal.add_rows(table, result.guesses, _MOST_GUESSES, astuple), ""
        )
    paths = {name: Path(output, name) for name in result.files}
    draft = paths.pop(MAPPING_FILE, None)
    lines = show_declared(result)
    if known := [found.word for found in result.duplicates]:
        lines.append(f"Already there: {terminal.some(known, _MOST_NAMES)}")
    filled = Counter(guess.path for entry in result.entries for guess in entry.guesses)
    gaps = Counter(path for entry in result.entries for path in entry.gaps)
    for label, counts in (("Guessed", filled), ("Left open", gaps)):
        lines += [f"{label}: {path} in {terminal.counted(n)}" for path, n in counts.items()]
    lines += unlabelled(result)
    entries = terminal.counted(len(result.entries))
    lines.append(
        f"{entries} verified. Add {' and '.join(map(str, paths.values()))} to the grammar."
    )
    lines += loading_advice(*paths.values())
    if draft:
        lines.append(f"The mapping is a guess: check {draft}, and give it with --mapping.")
    click.echo("\n".join(map(terminal.printable, lines)))


def show_as_json(result: typeind.Addition | typeind.Extension, **more: object) -> None:
    names = ("entries", "duplicates", "misfits", "features", "values", "types")
    data = {name: list(map(asdict, getattr(result, name))) for name in names} | more
    terminal.show_json(
        data | evidence_data(result.sentences) | terminal.warnings_data(result.warnings)
    )


def show_declared(result: typeind.Addition | typeind.Extension) -> list[str]:
    """Print the new lexical types. Returns a line each for the new features and values."""
    if result.types:
        table = terminal.add_rows(
            terminal.table("New type", ">Words", "Such as"),
            result.types,
            _MOST_NEW_TYPES,
            lambda new: (new.name, f"{new.entries:,}", terminal.some(new.examples[:3], 3)),
        )
        terminal.console().print(table, "")
    listed = {
        "New features": [f"{new.feature} on {new.type}" for new in result.features],
        "New values": [f"{new.name} ({new.parent})" for new in result.values],
    }
    return [f"{label}: {terminal.some(own, _MOST_NAMES)}" for label, own in listed.items() if own]


def unlabelled(result: typeind.Addition | typeind.Extension) -> list[str]:
    """A line for each reason why a label has no type."""
    words: dict[str, list[str]] = {}
    for misfit in result.misfits:
        if not misfit.nearest:
            words.setdefault(misfit.clashes[0], []).append(misfit.word)
    return [f"No type for {terminal.some(own, 3)}: {why}" for why, own in words.items()]


def loading_advice(types: Path, entries: Path) -> tuple[str, str]:
    return (
        f"In the script, name {types.name} last in read-tdl-type-files-aux, and {entries.name} "
        "last in the list for read-tdl-lex-file-aux.",
        "For ACE, :include them after the grammar's own types and entries.",
    )


def _for_onto(choices: dict[str, Any]) -> dict[str, Any]:
    for name in filter(choices.__contains__, _NOT_WITH_ONTO):
        source = click.get_current_context().get_parameter_source(name)
        if source is not click.core.ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} does not go with --onto")
    return {name: value for name, value in choices.items() if name not in _NOT_WITH_ONTO}

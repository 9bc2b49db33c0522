"""Results go to stdout; progress, warnings and errors go to stderr."""

from __future__ import annotations

import errno
import io
import json
import os
import re
import sys
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, TypeVar

import click

from typeind import errors
from typeind.cli.ticker import progress as progress
from typeind.errors import Problem
from typeind.errors import and_more as and_more
from typeind.errors import counted as counted

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from typeind.core import LeftOut, Reading
    from typeind.fca import Gap

_Item = TypeVar("_Item")

COMMANDS = (
    "induce",
    "concepts",
    "convert",
    "check",
    "parse",
    "diff",
    "evaluate",
    "train",
    "lint",
    "refactor",
    "add",
    "rules",
    "explore",
    "relations",
    "facets",
    "draw",
)

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_PIPE_WIDTH = 100
_MOST_FIELDS, _WIDEST_EXAMPLE = 6, 30
_MOST_GAPS = 50
_MOST_ERRORS, _MOST_LEFT_OUT = 10, 5
_LEFT_OUT = "typeind.left_out"
_MOST_NAMES_OF_A_GAP = 6
_KEYWORD = re.compile(r"""`(\w+)(?:=('(?:[^'\\]|\\.)*'|"[^"]*"|\d+)|\([^()`]*\))?`""")
_CALLS = {"`induce_onto()`": "'induce --onto'", "`convert(compact=True)`": "'convert --compact'"}


def command_named(name: str) -> click.Command:
    """One of the `COMMANDS`. Each has a module of its name, which is imported only now."""
    command: click.Command = getattr(import_module(f"typeind.cli.{name}"), name)
    return command


def echo(text: str, *, stderr: bool = False) -> None:
    """Print what `click.style` has styled. Importing a `console` would slow a quick command."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(text, err=stderr, color=False if is_plain else None)


def console(*, stderr: bool = False) -> Console:
    """A console that takes no text for markup: types and words are full of brackets."""
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if is_terminal else _PIPE_WIDTH
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def table(*headers: str) -> Table:
    """A table in the one style of all commands. A header that starts with `>` aligns right."""
    from rich import box
    from rich.table import Table

    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        result.add_column(
            header.lstrip(">"), justify="right" if header[:1] == ">" else "left", overflow="fold"
        )
    return result


def add_rows(
    table: Table, items: Sequence[_Item], most: int, cells: Callable[[_Item], Iterable[str]]
) -> Table:
    """The table with a row for each of the first few items, and one that counts the others."""
    for item in items[:most]:
        table.add_row(*cells(item))
    if len(items) > most:
        table.add_row(and_more(len(items) - most), style="dim")
    return table


def branches(depths: Sequence[int], dashes: int = 1) -> list[str]:
    """The lines that lead to each row of a tree.

    >>> branches([0, 1, 2, 1, 2])
    ['', '├─ ', '│  └─ ', '└─ ', '   └─ ']
    """
    lines, bar, gap = [], "─" * dashes + " ", " " * (dashes + 1)
    goes_on: set[int] = set()
    for depth in reversed(depths):
        trunks = "".join(("│" if level in goes_on else " ") + gap for level in range(1, depth))
        lines.append(trunks + (("├" if depth in goes_on else "└") + bar) * (depth > 0))
        goes_on = {level for level in goes_on if level < depth} | {depth}
    return lines[::-1]


def some(items: Sequence[object], most: int) -> str:
    return printable(errors.abridged(items, most))


def cut_note(total: int, most: int) -> str:
    """What follows the count of a list that may have been cut."""
    return f"; the first {most} are shown, --json has all" if total > most else ""


def printable(text: str) -> str:
    return errors.printable(text, "?")


def with_flags(message: str) -> str:
    """A message about keywords, as it reads for the command.

    >>> with_flags("`min_entries` goes with `method='tree'`, not with `rose`")
    '--min-entries goes with --method tree, not with `rose`'
    """
    if "`" not in message:
        return message
    flags = _flags()

    def respell(found: re.Match[str]) -> str:
        if found[1] not in flags:
            return _CALLS.get(found[0], found[0])
        return flags[found[1]] + (f" {literal_eval(found[2])}" if found[2] else "")

    return _KEYWORD.sub(respell, message)


def keep_going(left_out: LeftOut) -> None:
    """The commands' `on_errors`. The losses are shown after the result, and the status is 1."""
    notes = click.get_current_context().meta
    notes[_LEFT_OUT] = notes[_LEFT_OUT] | left_out if _LEFT_OUT in notes else left_out


def left_out_so_far() -> LeftOut | None:
    context = click.get_current_context(silent=True)
    return context.meta.get(_LEFT_OUT) if context else None


def left_out_problems(left_out: LeftOut) -> list[Problem]:
    """The first errors, and a note on what they cost."""
    kinds = {"types": left_out.types, "entries": left_out.entries, "rules": left_out.rules}
    lost = "; ".join(
        f"{counted(len(names), kind)} ({some(names, _MOST_LEFT_OUT)})"
        for kind, names in kinds.items()
        if names
    )
    errors = counted(len(left_out.errors), "errors")
    note = f"left out because of {errors}: {lost}"
    if not lost:
        note = f"despite {errors}, all that could be read was used"
    if len(left_out.errors) > _MOST_ERRORS:
        note += ". 'typeind check' shows every error"
    return [*left_out.errors[:_MOST_ERRORS], Problem(note, severity="note")]


def show_json(data: object) -> None:
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if key != "left_out"}
        if left_out := left_out_so_far():
            data["left_out"] = vars(left_out) | {"errors": [*map(problem_data, left_out.errors)]}
    click.echo(json.dumps(data, ensure_ascii=False))


def problem_data(problem: Problem) -> dict[str, object]:
    place = problem.place
    where = {"file": place.file, "line": place.line, "column": place.column} if place else {}
    return {**where, "severity": problem.severity, "message": with_flags(problem.message)}


def warnings_data(warnings: Iterable[Problem]) -> dict[str, object]:
    return {"warnings": list(map(problem_data, warnings))}


def show_reading(reading: Reading) -> None:
    """A row for each role, with its fields and a value of the first."""
    from typeind.core import FieldRole

    if not reading.fields:
        return
    rows = table("Read as", "Field", "Such as")
    for role in FieldRole:
        if own := [use for use in reading.fields if use.role == role]:
            system = reading.writing_system if role == FieldRole.WORD else None
            fields = some([use.field for use in own], _MOST_FIELDS)
            example = shorten(printable(own[0].example), _WIDEST_EXAMPLE, placeholder=" ...")
            rows.add_row(role, fields + f" (in {printable(system or '')})" * bool(system), example)
    advice = "--atoms, --strings and --ignore change how a field is read; --reading sets any role."
    console().print(rows, advice, "", sep="\n")


def reading_data(reading: Reading) -> dict[str, object]:
    fields = [use._asdict() for use in reading.fields]
    return {"fields": fields, "writing_system": reading.writing_system}


def show_gaps(gaps: Sequence[Gap]) -> None:
    """The lexical gaps of a joint lattice."""
    if gaps:
        rows = table("Missing in", "Words", "Meaning", "Broader there", "Narrower there")
        for gap in gaps[:_MOST_GAPS]:
            cells = (gap.words, gap.attributes, gap.broader, gap.narrower)
            rows.add_row(gap.missing_in, *(some(own, _MOST_NAMES_OF_A_GAP) for own in cells))
        console().print(rows)
    console().print(counted(len(gaps), "lexical gaps") + cut_note(len(gaps), _MOST_GAPS))


def beside_reading(problems: Iterable[Problem], reading: Reading) -> list[Problem]:
    """Those that the table of `show_reading` does not repeat."""
    from typeind.core import ReadingNote

    return [own for own in problems if not (reading.fields and isinstance(own, ReadingNote))]


def show_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        place = click.style(printable(f"{problem.place}: "), bold=True) if problem.place else ""
        severity = click.style(f"{problem.severity}: ", _COLOURS[problem.severity], bold=True)
        echo(place + severity + printable(with_flags(problem.message)), stderr=True)
        if problem.place and problem.severity == "error":
            for line in problem.place.excerpt().splitlines():
                echo(click.style(f"    {line}", dim=True), stderr=True)


@contextmanager
def usable_streams() -> Iterator[None]:
    """Streams in UTF-8, and no traceback if one is closed or its disk is full."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            with suppress(OSError):
                where = error.filename or "cannot print"
                cause = f"{where}: {error.strerror}" if error.errno else str(error).strip()
                print(f"error: {cause}", file=sys.stderr, flush=True)
        # Python would try again at exit to write what is still buffered.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        raise SystemExit(1) from None


def _flags() -> dict[str | None, str]:
    """The flag for each keyword, in any command."""
    parameters = (p for name in COMMANDS for p in command_named(name).params)
    options = (p for p in parameters if isinstance(p, click.Option))
    return {p.name: next(flag for flag in p.opts if flag[:2] == "--") for p in options}

"""Options that mean the same in every command. Their names are those of the API's keywords."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from typeind.formats import ENDINGS

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _together(*decorators: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _settings(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in given]
    if not all(name and value for name, _, value in pairs):
        raise click.BadParameter("expected NAME=VALUE, such as top=*top*")
    return {name.replace("-", "_"): value for name, _, value in pairs}


def files(name: str, metavar: str) -> Callable[[_Command], _Command]:
    return click.argument(name, nargs=-1, required=True, type=click.Path(), metavar=metavar)


as_json = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
force = click.option("--force", is_flag=True, help="Replace inputs and files that were edited.")

grammar_options = _together(
    click.option("--encoding", metavar="NAME", help="The input's encoding, if it is not Unicode."),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_settings,
        help="A grammar's name for top, string, list, null, diff-list, first, rest, items or last.",
    ),
)
input_options = _together(
    click.option(
        "--from",
        "format",
        metavar="FORMAT",
        help=f"The input's format, whatever its ending: {', '.join(ENDINGS)}.",
    ),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number."),
    click.option("--orth", metavar="PATH", help="Where entries have their spelling."),
    click.option("--id", "id_column", metavar="COLUMN", help="The column that names the entries."),
    click.option("--strings", multiple=True, metavar="PATH", help="Keep these values on entries."),
    click.option("--atoms", multiple=True, metavar="PATH", help="Make types of these values."),
    click.option("--ignore", multiple=True, metavar="PATH", help="Leave this path out."),
    click.option(
        "--min-count",
        type=click.IntRange(min=1),
        metavar="N",
        help="How often a verb must have a frame in a corpus.",
    ),
    click.option("--verb", metavar="LEMMA", help="Read one verb's frames from a corpus."),
    grammar_options,
)

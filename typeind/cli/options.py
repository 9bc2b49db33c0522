"""Options that mean the same in every command. Their names are those of the API's keywords."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import click

from typeind.cli.help_page import OutputOption, heading
from typeind.formats import ENDINGS

_Command = TypeVar("_Command", bound=Callable[..., Any])


METHODS = "aoc, lattice, horn, inheritance, inheritance-exclusion, observational, tree or auto"
_VIEW_OPTIONS: dict[str, dict[str, Any]] = {
    "scale": {
        "multiple": True,
        "metavar": "FEATURE[=HOW]",
        "help": "Only these features. HOW is nominal, ordinal, ordinal:LEAST,... or a file.",
    },
    "nest": {"multiple": True, "metavar": "FEATURE[=HOW]", "help": "A scale inside the others."},
    "near": {"metavar": "WORD", "help": "Only words that share an attribute with this one."},
    "wide": {"is_flag": True, "help": "With --near: all the neighbours' attributes."},
    "join": {"type": click.Path(), "metavar": "INPUT", "help": "A second lexicon, to find gaps."},
    "via": {"type": click.Path(), "metavar": "TABLE", "help": "With --join: what corresponds."},
}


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


_for_format = partial(heading, is_format=True)
output_option = partial(click.option, cls=OutputOption)


def files(name: str, metavar: str) -> Callable[[_Command], _Command]:
    return click.argument(name, nargs=-1, required=True, type=click.Path(), metavar=metavar)


def output(
    metavar: str, help_: str = "Where to write.", *, required: bool = True
) -> Callable[[_Command], _Command]:
    return output_option(
        "-o", "--output", required=required, type=click.Path(), metavar=metavar, help=help_
    )


in_full = output_option(
    "--all", "in_full", is_flag=True, help="Show every finding, not just the first few."
)
as_json = output_option("--json", "as_json", is_flag=True, help="Report as JSON.")
force = output_option("--force", is_flag=True, help="Replace files that may be your own work.")
below = click.option("--below", metavar="SYNSET", help="Of a wordnet, only this and its hyponyms.")

_encoding = click.option(
    "--encoding", metavar="NAME", help="The input's encoding, if it is not Unicode."
)
_grammar_names = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="A grammar's name for top, string, list, null, diff-list, first, rest, items or last.",
)
grammar_options = _together(heading("Reading the grammar"), _encoding, _grammar_names)
input_options = _together(
    heading("Reading the input"),
    click.option(
        "--from",
        "format",
        metavar="FORMAT",
        help=f"The input's format, whatever its ending: {', '.join(ENDINGS)}.",
    ),
    click.option("--reading", type=click.Path(), metavar="FILE", help="What each field is."),
    click.option("--orth", metavar="PATH", help="Where entries have their spelling."),
    click.option("--strings", multiple=True, metavar="PATH", help="Keep these values on entries."),
    click.option("--atoms", multiple=True, metavar="PATH", help="Make types of these values."),
    click.option("--ignore", multiple=True, metavar="PATH", help="Leave this path out."),
    _encoding,
    _for_format("Workbooks"),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number."),
    _for_format("Tables"),
    click.option("--id", "id_column", metavar="COLUMN", help="The column that names the entries."),
    _for_format("Corpora"),
    click.option(
        "--min-count",
        type=click.IntRange(min=1),
        metavar="N",
        help="How often a verb must have a frame in a corpus, or a token its word.",
    ),
    click.option("--verb", metavar="LEMMA", help="Read one verb's frames from a corpus."),
    _for_format("Grammars"),
    _grammar_names,
)


# These shape the hierarchy of a theory, in `induce` and `concepts`.
order = click.option("--order", multiple=True, metavar="PATH", help="What a tree splits on first.")
max_types = click.option(
    "--max-types", type=click.IntRange(1), metavar="N", help="The most concepts, for auto."
)
min_entries = click.option(
    "--min-entries", default=0, type=click.IntRange(0), metavar="N", help="No class is smaller."
)


def reads_tokens(asked: dict[str, Any]) -> bool:
    return (asked["format"] or "").lower() == "tokens"


def view_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that choose a view, and hands them to the command as one keyword, `view`."""

    @wraps(command)
    def with_view(**given: Any) -> None:
        from typeind.implications import View

        view = View(**{name: given.pop(name) for name in _VIEW_OPTIONS})
        command(view=view, **given)

    each = (click.option(f"--{name}", **settings) for name, settings in _VIEW_OPTIONS.items())
    return _together(heading("Looking at a part"), *each)(with_view)

"""The options that choose a view, and the report of a joint lattice's gaps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from typeind.cli import terminal

if TYPE_CHECKING:
    from typeind.fca import Gap

_MOST_NAMES = 6
_MOST_GAPS = 50
_OPTIONS: dict[str, dict[str, Any]] = {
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


def view_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as one keyword, `view`."""

    @wraps(command)
    def with_view(**given: Any) -> None:
        from typeind.implications import View

        view = View(**{name: given.pop(name) for name in _OPTIONS})
        command(view=view, **given)

    decorated: Callable[..., None] = with_view
    for name, settings in reversed(_OPTIONS.items()):
        decorated = click.option(f"--{name}", **settings)(decorated)
    return decorated


def show_gaps(gaps: Sequence[Gap]) -> None:
    console = terminal.console()
    if gaps:
        table = terminal.table("Missing in", "Words", "Meaning", "Broader there", "Narrower there")
        for gap in gaps[:_MOST_GAPS]:
            cells = (gap.words, gap.attributes, gap.broader, gap.narrower)
            table.add_row(gap.missing_in, *(terminal.some(own, _MOST_NAMES) for own in cells))
        console.print(table)
    more = f"; the first {_MOST_GAPS} are shown, --json has all" * (len(gaps) > _MOST_GAPS)
    console.print(f"{len(gaps):,} lexical gap{'s' * (len(gaps) != 1)}{more}")

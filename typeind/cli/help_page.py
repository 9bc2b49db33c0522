"""A command's `--help`: examples first, then the options under headings.

An option belongs to the nearest `heading` above it, or else to "Options". One that many commands
share brings its own heading.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import click

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Heading(NamedTuple):
    title: str
    is_format: bool = False


_OWN, _OUTPUT = _Heading("Options"), _Heading("Output")
_HEADINGS: dict[click.Parameter, _Heading] = {}


def heading(title: str, *, is_format: bool = False) -> Callable[[_Function], _Function]:
    """Heads the options below it. Those of one format are only named, except by `--help-all`."""

    def decorate(function: _Function) -> _Function:
        for parameter in vars(function)["__click_params__"]:
            _HEADINGS.setdefault(parameter, _Heading(title, is_format))
        return function

    return decorate


class OutputOption(click.Option):
    """Is listed under "Output", wherever it is declared."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        _HEADINGS[self] = _OUTPUT


def command(*examples: str) -> Callable[[Callable[..., None]], ExplainedCommand]:
    """Each example is what follows the command's name. The tests run them on the samples."""
    return click.command(cls=ExplainedCommand, examples=examples)


class ExplainedCommand(click.Command):
    def __init__(self, *args: Any, examples: tuple[str, ...], **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._examples, self._is_in_full = examples, False
        # Click would cut it short in the list of commands.
        self.short_help = (self.help or "").partition("\n")[0]
        help_all = OutputOption(
            ["--help-all"],
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=self._show_in_full,
            hidden=not any(_HEADINGS.get(own, _OWN).is_format for own in self.params),
            help="Explain the options for one format too.",
        )
        self.params.append(help_all)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self._examples) > 1 else "Example"):
            for example in self._examples:
                # Not wrapped, so that it can be pasted.
                formatter.write(f"  typeind {self.name} {example}\n")
        formats = []
        for (title, is_format), own in self._sections(ctx).items():
            if is_format and not self._is_in_full:
                formats.append((title, ", ".join(flags.split()[0] for flags, _ in own)))
            else:
                with formatter.section(title):
                    formatter.write_dl(own)
        if formats:
            with formatter.section("For one format (--help-all explains these)"):
                formatter.write_dl(formats)

    def _sections(self, ctx: click.Context) -> dict[_Heading, list[tuple[str, str]]]:
        sections: dict[_Heading, list[tuple[str, str]]] = {}
        for parameter in self.params:
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections.setdefault(_HEADINGS.get(parameter, _OWN), []).append(row)
        order = sorted(sections, key=lambda own: (own.is_format, own != _OWN))
        return {own: sections[own] for own in order}

    def _show_in_full(self, ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
        if is_asked and not ctx.resilient_parsing:
            self._is_in_full = True
            click.echo(ctx.get_help())
            self._is_in_full = False
            ctx.exit()

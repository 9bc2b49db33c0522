"""The `typeind` command. Each subcommand calls the function of its name, and prints the result.

>>> from click.testing import CliRunner
>>> line = "concepts samples/abcde.cxt --count"
>>> CliRunner().invoke(typeind, line.split()).output
'{"concepts": 9, "edges": 11}\\n'

This is the only package that prints, or spells a flag. A subcommand has a module of its own, and
shares `options`, `help_page` and `terminal` with the others. These modules import the rest of
typeind only when they run, so that `--help` is quick.
"""

from __future__ import annotations

import gc
import os

import click

from typeind.cli.terminal import (
    COMMANDS,
    command_named,
    left_out_problems,
    left_out_so_far,
    show_problems,
    usable_streams,
)
from typeind.errors import TypeindError, UsageError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                super().invoke(ctx)
            finally:
                if left_out := left_out_so_far():
                    show_problems(left_out_problems(left_out))
            ctx.exit(1 if left_out else 0)
        except TypeindError as error:
            show_problems(error.problems)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except MemoryError:
            pass  # the traceback holds the memory until this clause ends
        raise click.ClickException("out of memory")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="typeind", prog_name="typeind")
def typeind() -> None:
    """Induce, check and compare TDL type hierarchies.

    \b
    Example:
      typeind induce samples/english.avm -o out/english
      typeind parse out/english "the dog sleeps"

    'typeind COMMAND --help' shows a command's examples and options.
    """


def run() -> None:
    # The process is short, and its last collection alone would take a second.
    gc.disable()
    # OpenBLAS reserves memory for each core, and typeind gives it no work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with usable_streams():
            typeind(prog_name="typeind")
    finally:
        gc.freeze()

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import options, terminal

_MOST_FINDINGS = 15


@click.command()
@options.files("grammar", "GRAMMAR...")
@click.option("--select", multiple=True, metavar="CODES", help="Check only these, comma-separated.")
@click.option("--ignore", multiple=True, metavar="CODES", help="Do not check these.")
@click.option("--only", multiple=True, metavar="FILE", help="Report on just this file; repeatable.")
@options.in_full
@click.option("--exit-code", is_flag=True, help="Exit with 1 if there is any finding.")
@options.as_json
@options.grammar_options
def lint(
    grammar: tuple[str, ...], in_full: bool, exit_code: bool, as_json: bool, **choices: Any
) -> None:
    """Find what a grammar says needlessly.

    \b
    duplicate-entry  an entry that expands like another
    repeated         a constraint on all of a type's entries or subtypes
    spelled-out      an entry that says what an existing type says
    same-type        types that expand alike
    implied          a statement that holds anyway
    costly-parent    a parent link that costs many glbs
    unused-type      a type that nothing needs
    """
    with terminal.progress() as step:
        step("Checking")
        result = typeind.lint(grammar, on_errors=terminal.keep_going, **choices)
    terminal.show_problems(result.warnings)
    if as_json:
        findings = list(map(asdict, result.findings))
        terminal.show_json({"counts": dict(result.counts), "findings": findings})
    else:
        _report(result, len(result.findings) if in_full else _MOST_FINDINGS)
    if exit_code and result.findings:
        raise click.exceptions.Exit(1)


def _report(result: typeind.Lint, most: int) -> None:
    from rich.text import Text

    text = Text()
    for finding in result.findings[:most]:
        text.append(terminal.printable(f"{finding.file}:{finding.line}: "), "bold")
        text.append(f"{finding.code}: ", "bold yellow")
        text.append(terminal.printable(finding.message) + "\n")
        text.append(f"    fix: {terminal.printable(finding.fix)}\n", "dim")
    counts = ", ".join(f"{code}: {count:,}" for code, count in result.counts.items() if count)
    text.append(f"\n{counts}" if counts else "no findings")
    if (hidden := len(result.findings) - most) > 0:
        text.append(f"\n--all shows the other {hidden:,}")
    terminal.console().print(text, soft_wrap=True)

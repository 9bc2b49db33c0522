from __future__ import annotations

from dataclasses import asdict
from pathlib import PurePath
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal

_MOST_FINDINGS, _MOST_ALIKE = 15, 4
_HEADINGS = {"bug": "Likely bugs", "advice": "Tidying", "minor": "Minor"}


@help_page.command("grammars/garden", "grammars/garden --select implied,unused-type")
@options.files("grammar", "GRAMMAR...")
@help_page.heading("What to check")
@click.option("--select", multiple=True, metavar="CODES", help="Check only these, comma-separated.")
@click.option("--ignore", multiple=True, metavar="CODES", help="Do not check these.")
@click.option("--only", multiple=True, metavar="FILE", help="Report on just this file; repeatable.")
@click.option("--library", is_flag=True, help="Report on the Grammar Matrix's own files too.")
@options.in_full
@options.output_option("--exit-code", is_flag=True, help="Exit with 1 if there is any finding.")
@options.as_json
@options.grammar_options
def lint(
    grammar: tuple[str, ...], in_full: bool, exit_code: bool, as_json: bool, **choices: Any
) -> None:
    """Find the likely bugs of a grammar, and what it says needlessly.

    \b
    self-feeding     a rule that applies to its own result without end
    open-list        a difference list that a rule leaves open
    odd-feature      a feature that is probably a typo
    odd-value        a value that contradicts the name of its type
    odd-spelling     a spelling that is probably wrong
    redefined        a definition that a later one replaces
    lone-tag         a tag that is used only once
    odd-predicate    a predicate that is not formed like the others
    duplicate-entry  an entry that another makes needless
    duplicate-rule   a rule that is the same as another
    dead-rule        a rule that nothing can feed
    repeated         a constraint on all of a type's entries or subtypes
    spelled-out      an entry that says what an existing type says
    same-type        types that expand alike
    implied          a statement that holds anyway
    costly-parent    a parent link that costs many glbs
    unused-type      a type that nothing needs

    The comment '; typeind: ignore CODE' above a definition dismisses a finding.
    """
    with terminal.progress() as step:
        step("Checking")
        result = typeind.lint(grammar, on_errors=terminal.keep_going, **choices)
    terminal.show_problems(result.warnings)
    if as_json:
        findings = list(map(asdict, result.findings))
        terminal.show_json(
            {"counts": dict(result.counts), "findings": findings, "library": result.library}
        )
    else:
        causes = [[own] for own in result.findings] if in_full else result.by_cause
        # To ask for a code is to ask for its minor findings too.
        if not (in_full or choices["select"]):
            causes = [cause for cause in causes if cause[0].level != "minor"]
        _report(result, causes if in_full else causes[:_MOST_FINDINGS])
    if exit_code and result.findings:
        raise click.exceptions.Exit(1)


def _report(result: typeind.Lint, causes: list[list[typeind.Finding]]) -> None:
    from rich.text import Text

    text, level = Text(), ""
    for finding, *alike in causes:
        if finding.level != level:
            level = finding.level
            text.append("\n" * bool(text) + f"{_HEADINGS[level]}\n", "bold")
        text.append(terminal.printable(f"{finding.file}:{finding.line}: "), "bold")
        text.append(f"{finding.code}: ", "bold red" if level == "bug" else "bold yellow")
        text.append(terminal.printable(finding.message) + "\n")
        text.append(f"    fix: {terminal.printable(finding.fix)}\n", "dim")
        if alike:
            places = [f"'{own.name}' ({PurePath(own.file).name}:{own.line})" for own in alike]
            text.append(f"    likewise: {terminal.some(places, _MOST_ALIKE)}\n", "dim")
    counts = ", ".join(f"{code}: {count:,}" for code, count in result.counts.items() if count)
    lines = [counts if causes else f"only minor findings ({counts})" if counts else "no findings"]
    if hidden := len(result.findings) - len(causes):
        lines.append(f"--all shows the other {hidden:,}" if causes else "--all shows them")
    if result.library:
        names = ", ".join(PurePath(file).name for file in result.library)
        lines.append(
            f"left out the Grammar Matrix's own files ({names}); --library checks them too"
        )
    text.append("\n" * bool(causes) + "\n".join(map(terminal.printable, lines)))
    terminal.console().print(text, soft_wrap=True)

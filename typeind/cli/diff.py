"""`diff`, with its report in words: what can be acted on first, and the scores last."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.cli.sentences import sentences_option

if TYPE_CHECKING:
    from rich.text import Text

    from typeind.comparison import Diff, DiffFinding, DiffSection

_MOST_SUGGESTIONS = 15
_MOST_FINDINGS = 5
_MOST_EFFECTS = 5
_MOST_NAMES = 3
_MOST_NAMES_IN_A_STEP = 6
_MOST_STEPS = 12
_WIDTH = 100
_BEFORE_A_PLACE = re.compile(r" (?=\(\S+:\d+\))")
"""A line does not break between a name and its place."""


@help_page.command("grammars/garden", "grammars/garden grammars/garden/script --exit-code")
@click.argument("a", type=click.Path())
@click.argument("b", type=click.Path(), required=False)
@click.option("--method", metavar="NAME", help="How to induce B, if it is not given.")
@sentences_option
@options.in_full
@options.output_option("--exit-code", is_flag=True, help="Exit with 1 if there is any difference.")
@options.as_json
@options.grammar_options
def diff(
    a: str, b: str | None, in_full: bool, exit_code: bool, as_json: bool, **choices: Any
) -> None:
    """Compare two grammars by meaning.

    A is the reference. B is another grammar or a folder that induce wrote. Without B, A is compared
    with what its own lexicon induces.
    """
    with terminal.progress() as step:
        result = typeind.diff(a, b, progress=step, on_errors=terminal.keep_going, **choices)
    if as_json:
        terminal.show_json({"differs": result.differs, **asdict(result)})
    else:
        terminal.console().print(_Printout(in_full).of(result, is_alone=b is None), soft_wrap=True)
    if exit_code and result.differs:
        raise click.exceptions.Exit(1)


class _Printout:
    def __init__(self, in_full: bool) -> None:
        from rich.text import Text

        self._text, self._in_full, self._is_cut = Text(), in_full, False

    def of(self, result: Diff, *, is_alone: bool) -> Text:
        from typeind.comparison import report_of

        report = report_of(result)
        if not (result.suggestions if is_alone else result.differs):
            what = "suggestions" if is_alone else "differences"
            self._line(f"No {what}{' in the sound part' * bool(result.left_out)}.", style="bold")
            self._line("")
        for section in report.sections:
            if section.role == "background" and is_alone and not self._in_full:
                self._is_cut = True
            else:
                self._section(section)
        for heading, text in report.summary:
            self._line(f"{heading:<16}{text}")
        notes = [result.scope_note, "--all shows every finding." * self._is_cut]
        self._line(" ".join(filter(None, notes)), style="dim")
        self._text.rstrip()
        return self._text

    def _section(self, section: DiffSection) -> None:
        findings, is_advice = section.findings, section.role == "advice"
        self._line(f"{section.title} ({len(findings):,})", style="bold")
        if not section.is_list:
            most = self._most(findings, _MOST_SUGGESTIONS if is_advice else _MOST_FINDINGS)
            for number, finding in enumerate(findings[:most]):
                if is_advice and number:
                    self._line("")
                self._finding(finding, is_advice)
            self._rest(findings, most, 2)
        else:
            headlines = [finding.headline for finding in findings]
            self._line(terminal.some(headlines, self._most(headlines, _MOST_FINDINGS)), 2)
        self._line("")

    def _finding(self, finding: DiffFinding, is_advice: bool) -> None:
        self._line(finding.headline, 2, "bold" * is_advice)
        if finding.reason:
            self._line(finding.reason, 6)
        most = self._most(finding.effects, _MOST_STEPS if is_advice else _MOST_EFFECTS)
        for text, names, is_tdl in finding.effects[:most]:
            if is_tdl:
                for line in text.split("\n"):
                    self._text.append(f"{' ' * 8}{terminal.printable(line)}\n", "cyan")
            else:
                shown = self._most(names, _MOST_NAMES_IN_A_STEP if is_advice else _MOST_NAMES)
                self._line(f"{text} {terminal.some(names, shown)}".strip(), 6)
        self._rest(finding.effects, most, 6)

    def _most(self, items: Sequence[object], most: int) -> int:
        """How many to show. To say that there is one more takes as much room as to show it."""
        if self._in_full or len(items) <= most + 1:
            return len(items)
        self._is_cut = True
        return most

    def _rest(self, items: Sequence[object], shown: int, indent: int) -> None:
        if len(items) > shown:
            self._line(terminal.and_more(len(items) - shown), indent, "dim")

    def _line(self, text: str, indent: int = 0, style: str = "") -> None:
        filled = textwrap.fill(
            _BEFORE_A_PLACE.sub("\0", terminal.printable(text)),
            _WIDTH,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + 2),
            break_long_words=False,
            break_on_hyphens=False,
        )
        self._text.append(filled.replace("\0", " ") + "\n", style)

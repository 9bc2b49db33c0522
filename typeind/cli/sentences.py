"""`--sentences`, for the commands that change a grammar."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from typeind.cli import terminal

if TYPE_CHECKING:
    from typeind.parsing import SentenceEvidence

_MOST_CHANGES = 20

sentences_option = click.option(
    "--sentences",
    type=click.Path(),
    metavar="FILE",
    help="Test sentences; report those whose number of parses changes.",
)


def evidence_data(evidence: SentenceEvidence | None) -> dict[str, object]:
    return {"sentences": evidence and asdict(evidence)}


def show_evidence(evidence: SentenceEvidence | None) -> None:
    if evidence:
        cut = terminal.cut_note(len(evidence.changes), _MOST_CHANGES)
        lines = [f"Sentences: {evidence}{cut}"]
        for change in evidence.changes[:_MOST_CHANGES]:
            lines += [f"  {change}", *[f"      {change.reason}"] * bool(change.reason)]
        lines += [f"  Note: {caveat}" for caveat in evidence.caveats]
        click.echo("\n".join(map(terminal.printable, lines)))

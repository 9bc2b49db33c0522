"""The file of new entries. Remarks stand above each entry, where every LKB allows comments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from typeind.core import comment
from typeind.extension.placement.results import AddedEntry, Misfit


def coding_line(encoding: str) -> str:
    return f";;; -*- Mode: tdl; Coding: {encoding}; -*-\n"


def render(entries: Sequence[AddedEntry], misfits: Sequence[Misfit], encoding: str) -> str:
    blocks = ["".join(f"{comment(line)}\n" for line in _remarks(e)) + e.tdl for e in entries]
    blocks += ["\n".join(map(comment, _complaints(misfit))) for misfit in misfits]
    return coding_line(encoding) + "".join(f"\n{block}\n" for block in blocks)


def _remarks(entry: AddedEntry) -> Iterator[str]:
    if entry.gloss:
        yield f"'{entry.gloss}'"
    if entry.rivals:
        yield f"GUESS {entry.type}: {entry.evidence}"
    for rival in entry.rivals:
        yield f"   or {rival.type}: {rival.evidence}"
    for guess in entry.guesses:
        yield f"GUESS {guess.path} {guess.value}: {guess.evidence}"
    for path in entry.gaps:
        yield f"OPEN {path}: comparable entries each have a value of their own here"


def _complaints(misfit: Misfit) -> Iterator[str]:
    yield f"NO TYPE fits '{misfit.word}'. The nearest is {misfit.nearest}, but"
    yield from (f"  {clash}" for clash in misfit.clashes)
    if misfit.proposal:
        yield "Proposal:"
        yield from (f"  {line}" for line in misfit.proposal.split("\n"))

"""Lay out the files of new entries and new types, with the marks on what was guessed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from typeind.core import coding_line, comment
from typeind.errors import counted, exemplified
from typeind.extension.results import AddedEntry, Duplicate, Misfit

if TYPE_CHECKING:
    from typeind.induction import InducedType


def render(
    entries: Sequence[AddedEntry],
    misfits: Sequence[Misfit],
    encoding: str,
    duplicates: Sequence[Duplicate] = (),
) -> str:
    """The file of new entries. Remarks stand above each, where every LKB allows comments."""
    blocks = ["".join(f"{comment(line)}\n" for line in _remarks(e)) + e.tdl for e in entries]
    blocks += ["\n".join(map(comment, _omissions(twin))) for twin in duplicates if twin.beyond]
    blocks += ["\n".join(map(comment, _complaints(misfit))) for misfit in misfits]
    return coding_line(encoding) + "".join(f"\n{block}\n" for block in blocks)


def section(heading: str, definitions: Sequence[str]) -> str:
    """Definitions of one line each stand together as a block."""
    runs = groupby(definitions, lambda text: "\n" not in text)
    blocks = [("\n" if is_short else "\n\n").join(run) for is_short, run in runs]
    return "".join(f"\n{text}\n" for text in (f";;; {heading}", *blocks)) * bool(blocks)


def with_examples(type_: InducedType) -> str:
    count, words = counted(type_.entries, "new words"), exemplified(type_.examples, type_.entries)
    return f"{comment(f'{count}: {words}')}\n{type_.tdl}"


def _remarks(entry: AddedEntry) -> Iterator[str]:
    if entry.gloss:
        yield f"'{entry.gloss}'"
    if entry.is_type_guessed:
        yield f"GUESS {entry.type}: {entry.evidence}"
    for rival in entry.rivals:
        yield f"   or {rival.type}: {rival.evidence}"
    if entry.question:
        yield f"To settle it, {entry.question}"
    if entry.irregular:
        yield f"IRREGULAR {', '.join(entry.irregular)}"
    for guess in entry.guesses:
        yield f"GUESS {guess.path} {guess.value}: {guess.evidence}"
    for path in entry.gaps:
        yield f"OPEN {path}: comparable entries each have a value of their own here"


def _omissions(twin: Duplicate) -> Iterator[str]:
    yield f"ALREADY THERE '{twin.word}', as {twin.id}. That entry does not have"
    yield from (f"  {said}" for said in twin.beyond)


def _complaints(misfit: Misfit) -> Iterator[str]:
    nearest = f". The nearest is {misfit.nearest}, but" if misfit.nearest else ":"
    yield f"NO TYPE fits '{misfit.word}'{nearest}"
    yield from (f"  {clash}" for clash in misfit.clashes)
    if misfit.proposal:
        yield "Proposal:"
        yield from (f"  {line}" for line in misfit.proposal.split("\n"))

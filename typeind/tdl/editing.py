"""Take claims and parents out of a definition. Comments, docstrings and layout stay as they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from typeind.core import Definition
from typeind.tdl.spans import Span, SpanKind, SpannedBody, tokens_of

_OPENERS = ("[", "<", "<!")
_CLOSERS = ("]", ">", "!>")
_FOLLOWERS = (*_CLOSERS, ",", ".", "&")


class Edit(NamedTuple):
    """The text from `start` up to `end` gives way to `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or a stretch of it, after edits that are in order and do not overlap."""
    spans = []
    for edit in edits:
        spans += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*spans, text[start:end]])


class BodyEditor:
    """One change, for any number of definitions that have the same body."""

    def __init__(self, body: SpannedBody, dropped: Set[Span], parents: Sequence[str]) -> None:
        self._removed: set[int] = set()
        self._replaced: dict[int, str] = {}
        self._appended: dict[int, str] = {}
        self._last = body.root.last + 1
        lost = [span for span, name in body.parents.items() if name not in parents]
        if new := " & ".join(name for name in parents if name not in body.parents.values()):
            if lost:
                self._replaced[lost.pop(0).first] = new
            else:
                self._appended[list(body.parents)[-1].first] = f" & {new}"
        self._parents, self._dropped = body.parents, {*dropped, *lost}
        self._cut(body.root)

    def _cut(self, span: Span) -> None:
        kept = [part for part in span.parts if not part.is_gone(self._dropped)]
        for position, part in enumerate(span.parts):
            if part in kept:
                self._cut(part)
            elif span.kind is SpanKind.LIST:
                self._replaced[part.first] = "[ ]"
                self._removed.update(range(part.first + 1, part.last + 1))
            elif part.first < kept[-1].first and not self._is_later_parent(span, position):
                self._removed.update(range(part.first, span.parts[position + 1].first))
            else:
                self._removed.update(range(span.parts[position - 1].last + 1, part.last + 1))

    def _is_later_parent(self, span: Span, position: int) -> bool:
        """It goes with the `&` before it, so that a line break after the parents stays."""
        up_to = span.parts[: position + 1]
        is_parent = all(part in self._parents for part in up_to)
        return is_parent and any(part not in self._dropped for part in up_to)

    def edit(self, definition: Definition) -> Edit:
        tokens = tokens_of(definition)[: self._last + 1]
        text = definition.source.text
        starts = [definition.start + token.start() for token in tokens]
        ends = [definition.start + token.end() for token in tokens]
        gaps = [text[end:start] for end, start in zip(ends, starts[1:], strict=False)]
        lead = result = text[text.rfind("\n", 0, starts[0]) + 1 : starts[0]]
        # Lines inside a bracket move sideways as far as the bracket has.
        shifts = [0]
        kept = [number for number in range(len(tokens)) if number not in self._removed]
        for before, number in pairwise([0, *kept]):
            word = self._replaced.get(number) or text[starts[number] : ends[number]]
            gap = _joined(gaps[before:number], word.startswith(_FOLLOWERS))
            if "\n" in gap and shifts[-1]:
                gap = _shifted(gap, shifts[-1])
            result += gap
            if word in _OPENERS:
                shifts.append(_column(result, len(result)) - _column(text, starts[number]))
            elif word in _CLOSERS:
                shifts.pop()
            result += word + self._appended.get(number, "")
        return Edit(starts[0], ends[-1], result[len(lead) :])


def _joined(gaps: list[str], is_before_punctuation: bool) -> str:
    """The space between two tokens, from the spaces around those that stood between them."""
    remarks = "".join(gap for gap in gaps if gap.strip())
    if remarks or len(gaps) < 2:
        return remarks or "".join(gaps)
    return gaps[-1] if is_before_punctuation else gaps[0] or " "


def _shifted(gap: str, shift: int) -> str:
    lines, _, indent = gap.rpartition("\n")
    if indent.strip():
        return gap
    return f"{lines}\n{' ' * (len(indent.expandtabs()) + shift)}"


def _column(text: str, offset: int) -> int:
    return len(text[text.rfind("\n", 0, offset) + 1 : offset].expandtabs())

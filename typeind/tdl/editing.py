"""Take claims and parents out of a definition. Comments, docstrings and layout stay as they are."""

from __future__ import annotations

from collections import Counter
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
        self._husks: dict[Span, tuple[int, int]] = {}
        """The AVMs that are left with one feature, each with the two tokens that a dot can join."""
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
        if span.kind is SpanKind.PAIR:
            self._note_husk(span.parts[0])

    def _note_husk(self, value: Span) -> None:
        avm, *others = (term for term in value.parts if not term.is_gone(self._dropped))
        if avm.kind is SpanKind.AVM and not others:
            pair, *more = (pair for pair in avm.parts if not pair.is_gone(self._dropped))
            has_trailing_comma = avm.parts[-1].last + 1 < avm.last
            if not more and (value.parts[1:] or avm.parts[1:]) and not has_trailing_comma:
                self._husks[avm] = value.first - 1, pair.first

    def _is_later_parent(self, span: Span, position: int) -> bool:
        """It goes with the `&` before it, so that a line break after the parents stays."""
        up_to = span.parts[: position + 1]
        is_parent = all(part in self._parents for part in up_to)
        return is_parent and any(part not in self._dropped for part in up_to)

    def edit(self, definition: Definition) -> Edit:
        """A husk becomes a dotted path only if that changes no further line."""
        tokens = tokens_of(definition)[: self._last + 1]
        text = definition.source.text
        starts = [definition.start + token.start() for token in tokens]
        ends = [definition.start + token.end() for token in tokens]
        dotted: list[Span] = []
        result = self._written(text, starts, ends, dotted)
        for husk, (outer, inner) in self._husks.items():
            if any(text[ends[n] : starts[n + 1]].strip() for n in range(outer, inner)):
                continue  # A comment cannot stand inside a path.
            untouched = _lines(text[starts[0] : ends[-1]]) & _lines(result)
            shorter = self._written(text, starts, ends, [*dotted, husk])
            if untouched <= _lines(shorter):
                result = shorter
                dotted.append(husk)
        return Edit(starts[0], ends[-1], result)

    def _written(self, text: str, starts: list[int], ends: list[int], dotted: list[Span]) -> str:
        gaps = [text[end:start] for end, start in zip(ends, starts[1:], strict=False)]
        lead = result = text[text.rfind("\n", 0, starts[0]) + 1 : starts[0]]
        # Lines inside a bracket move sideways as far as the bracket has.
        shifts = [0]
        dots = {own.first: own.last for own in dotted}
        removed = {*self._removed, *dots, *dots.values()}
        kept = [number for number in range(len(starts)) if number not in removed]
        for before, number in pairwise([0, *kept]):
            word = self._replaced.get(number) or text[starts[number] : ends[number]]
            gap = _joined(gaps[before:number], word.startswith(_FOLLOWERS))
            skipped = range(before + 1, number)
            del shifts[len(shifts) - sum(own in skipped for own in dots.values()) :]
            if any(own in skipped for own in dots):
                gap = "."
                shifts.append(_column(result, len(result)) + 1 - _column(text, starts[number]))
            elif "\n" in gap and shifts[-1]:
                gap = _shifted(gap, shifts[-1])
            result += gap
            if word in _OPENERS:
                shifts.append(_column(result, len(result)) - _column(text, starts[number]))
            elif word in _CLOSERS:
                shifts.pop()
            result += word + self._appended.get(number, "")
        return result[len(lead) :]


def _lines(text: str) -> Counter[str]:
    return Counter(text.split("\n"))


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

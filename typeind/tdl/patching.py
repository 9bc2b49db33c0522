"""Carry edits over to a file's own bytes, and write them as a unified diff."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from typeind.core import codec_of
from typeind.tdl.editing import Edit, apply_edits
from typeind.tdl.plan import declared_encoding

_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTEXT = 3


class PatchableFile:
    """A file with the byte-order mark and the line ends that the loader hides."""

    def __init__(self, data: bytes, encoding: str | None) -> None:
        self._data = data
        self._encoding = re.sub("[-_]sig$", "", codec_of(data, declared_encoding(data, encoding)))
        self._text = data.decode(self._encoding, "surrogateescape")
        self.is_editable = self._encode(self._text) == data
        """Can it be written back without other bytes changing?"""

    def _encode(self, text: str) -> bytes:
        return text.encode(self._encoding, "surrogateescape")

    def edited(self, edits: Sequence[Edit]) -> bytes:
        return self._encode(apply_edits(self._text, self._raw(edits)))

    def _raw(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """The edits with the file's own offsets and line ends."""
        text = self._text
        mark = text.startswith("\ufeff")
        pairs = [end.start() - count - mark for count, end in enumerate(re.finditer("\r\n", text))]
        for edit in edits:
            start, end = (offset + mark + bisect_left(pairs, offset) for offset in edit[:2])
            near = _LINE_END.search(text, start) or _LINE_END.search(text)
            yield Edit(start, end, edit.text.replace("\n", near[0] if near else "\n"))

    def _bytewise(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """The edits with one character for each byte, which is how `patch` sees even UTF-16."""
        done = after = 0
        for start, end, text in self._raw(edits):
            first = after + len(self._encode(self._text[done:start]))
            done, after = end, first + len(self._encode(self._text[start:end]))
            yield Edit(first, after, self._encode(text).decode("latin-1"))

    def patch(self, name: str, edits: Sequence[Edit]) -> bytes:
        rows = list(self._rows(edits))
        changed = [number for number, (sign, _) in enumerate(rows) if sign != " "]
        shown = {number + step for number in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
        hunks = []
        old = new = 0
        for is_shown, numbers in groupby(range(len(rows)), shown.__contains__):
            hunk = [rows[number] for number in numbers]
            olds, news = (sum(sign != other for sign, _ in hunk) for other in "+-")
            if is_shown:
                hunks.append(f"@@ -{old + 1},{olds} +{new + 1},{news} @@\n")
                hunks += [sign + line for sign, line in hunk]
            old, new = old + olds, new + news
        ended = (
            row if row[-1] == "\n" else f"{row}\n\\ No newline at end of file\n" for row in hunks
        )
        tab = "\t" * (" " in name)  # tells `patch` where the name ends
        header = f"--- a/{name}{tab}\n+++ b/{name}{tab}\n".encode(errors="surrogateescape")
        return header + "".join(ended).encode("latin-1")

    def _rows(self, edits: Sequence[Edit]) -> Iterator[tuple[str, str]]:
        """Every line with its sign. Only edited lines are compared; whole files take minutes."""
        text = self._data.decode("latin-1")
        lines = _LINE.findall(text)
        starts = [0, *accumulate(map(len, lines))]
        blocks: list[tuple[int, int, list[Edit]]] = []
        for edit in self._bytewise(edits):
            first, end = (min(bisect_right(starts, offset), len(lines)) for offset in edit[:2])
            first, inside = first - 1, [edit]
            if blocks and first < blocks[-1][1]:
                first, _, inside = blocks.pop()
                inside.append(edit)
            blocks.append((first, end, inside))
        done = 0
        for first, end, inside in blocks:
            yield from ((" ", line) for line in lines[done:first])
            old = lines[first:end]
            new = _LINE.findall(apply_edits(text, inside, starts[first], starts[end]))
            for kind, a, b, c, d in SequenceMatcher(None, old, new, False).get_opcodes():
                yield from ((" " if kind == "equal" else "-", line) for line in old[a:b])
                yield from (("+", line) for line in new[c:d] if kind != "equal")
            done = end
        yield from ((" ", line) for line in lines[done:])

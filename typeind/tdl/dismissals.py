"""Comments with which an author tells lint and diff to leave a definition alone."""

from __future__ import annotations

import re
from functools import lru_cache

from typeind.core import Definition
from typeind.tdl.scanner import TDL_SCANNER
from typeind.tdl.spans import end_of

_DISMISSAL = re.compile(
    r"typeind:[ \t]*ignore(?P<file>-file)?(?![\w-])[ \t]*(?P<codes>\w[\w-]*(?:, *\w[\w-]*)*)?", re.I
)


def dismissed(definition: Definition, code: str) -> bool:
    """Does a comment dismiss findings of this code here?

    `; typeind: ignore CODE, CODE` counts above a definition, inside it, and on its last line;
    `; typeind: ignore-file CODE` counts anywhere in its file. With no code, all are dismissed.
    """
    in_file, has_local = _file_dismissals(definition.source.text)
    codes = in_file | _dismissals(_own_text(definition), in_file=False) if has_local else in_file
    return code in codes or "" in codes


@lru_cache(maxsize=64)
def _file_dismissals(text: str) -> tuple[set[str], bool]:
    """The codes dismissed for the whole text, and whether it dismisses anything at all."""
    return (_dismissals(text, in_file=True), True) if _DISMISSAL.search(text) else (set(), False)


def _dismissals(text: str, *, in_file: bool) -> set[str]:
    comments = (piece for piece in TDL_SCANNER.findall(text) if piece.startswith((";", "#|")))
    return {
        code.strip().lower()
        for comment in comments
        for found in _DISMISSAL.finditer(comment)
        if bool(found["file"]) == in_file
        for code in (found["codes"] or "").split(",")
    }


def _own_text(definition: Definition) -> str:
    """A definition with the lines of comment above it, but not those above the next one."""
    text, start = definition.source.text, definition.start
    line_end = text.find("\n", end_of(definition), definition.end)
    while start > 0:
        above = text.rfind("\n", 0, start - 1) + 1
        line = text[above:start].strip()
        if line and not (line.startswith(";") or (line.startswith("#|") and line.endswith("|#"))):
            break
        start = above
    return text[start : definition.end if line_end < 0 else line_end]

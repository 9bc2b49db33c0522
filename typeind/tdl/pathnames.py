"""The files that a script names, by the LKB's and Lisp's functions for making file names."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from typeind.errors import LimitError
from typeind.tdl.lisp import Expression, LispForm, LispString
from typeind.tdl.plan import absolute, joined

_LEVELS_UP = {
    "this-directory": 0,
    "parent-directory": 1,
    "grandparent-directory": 2,
    "great-grandparent-directory": 3,
}
_FOLDER_AND_NAME = {"lkb-pathname", "lkb-load-lisp", "load-lkb-preferences"}
_MOST_LOOKUPS = 100_000
"""Stops variables that expand exponentially. Chosen by judgement."""


class _ComputedError(Exception):
    """Only running Lisp could tell the value."""


class Pathnames:
    """`variables` has each one's value, and the folder of the file that set it."""

    def __init__(self, folder: Path, variables: Mapping[str, tuple[Expression, Path]]) -> None:
        self.folder = folder
        self.variables = variables
        self.lookups = 0

    def paths(self, expression: Expression, here: Path) -> list[Path] | None:
        """The files that an expression names, or None if any of them is computed."""
        try:
            names = list(self.names(expression, here))
        except _ComputedError:
            return None
        # Messages name a file as the user named the script: in full only if that was.
        return [joined(here, os.path.relpath(absolute(here / name), here)) for name in names]

    def names(self, expression: Expression, here: Path) -> Iterator[str]:
        """File names as Lisp has them: a folder's ends in a slash."""
        if isinstance(expression, LispString):
            yield expression
        elif isinstance(expression, str) and expression in self.variables:
            # Each variable may name the one before it twice.
            self.lookups += 1
            if self.lookups > _MOST_LOOKUPS:
                raise LimitError(f"the script uses variables over {_MOST_LOOKUPS:,} times")
            yield from self.names(*self.variables[expression])
        elif expression in ("nil", []):
            return
        elif expression in ("*load-truename*", "*load-pathname*"):
            yield f"{absolute(here)}/"
        elif expression == "*grammar-directory*":
            yield f"{absolute(self.folder)}/"
        elif isinstance(expression, str):
            raise _ComputedError
        elif expression.head in ("list", "append", "quote", "pathname", "namestring", "truename"):
            for item in expression[1:]:
                yield from self.names(item, here)
        elif isinstance(expression[0], LispString):
            for item in expression:
                yield from self.names(item, here)
        else:
            yield self.made_name(expression, here)

    def made_name(self, call: LispForm, here: Path) -> str:
        """What one of the LKB's or Lisp's functions for file names returns."""

        def name(expression: Expression) -> str:
            found = list(self.names(expression, here))
            if len(found) > 1:
                raise _ComputedError
            return "".join(found)

        def folder(expression: Expression) -> str:
            """A list such as (:relative "lex" "nouns"), a text, or the folder of a file."""
            head = expression.head if isinstance(expression, LispForm) else ""
            if head in ("relative", "absolute"):
                steps = (".." if step in ("up", "back") else name(step) for step in expression[1:])
                return "/" * (head == "absolute") + "".join(f"{step}/" for step in steps)
            if head == "pathname-directory":
                return os.path.join(os.path.dirname(name(expression[-1])), "")  # noqa: PTH118, PTH120
            return f"{name(expression)}/" if expression != "nil" else ""

        head, arguments = call.head, call[1:]
        if head in _LEVELS_UP:
            below = folder(arguments[0]).lstrip("/") if arguments else ""
            return f"{absolute(here)}/{'../' * _LEVELS_UP[head]}{below}"
        if head in _FOLDER_AND_NAME and len(arguments) > 1:
            return os.path.join(name(arguments[0]), name(arguments[1]))  # noqa: PTH118
        if head == "merge-pathnames" and arguments:
            return os.path.join(*map(name, reversed(arguments[:2])))  # noqa: PTH118
        if head == "concatenate":
            return "".join(map(name, arguments[1:]))
        if head == "make-pathname":
            parts = _keywords(call)
            beside = ["pathname-directory", parts.get("defaults", "nil")]
            file = ".".join(name(parts[key]) for key in ("name", "type") if key in parts)
            return folder(parts.get("directory", LispForm(beside))) + file
        raise _ComputedError


def _keywords(form: LispForm) -> dict[str, Expression]:
    return {str(name): value for name, value in zip(form[1::2], form[2::2], strict=False)}

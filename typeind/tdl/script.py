"""Find what an LKB script loads, without running it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from typeind.errors import InputError, LimitError, Source
from typeind.tdl.lisp import FEATURES, Expression, Form, Text, read_lisp
from typeind.tdl.plan import ENTRIES, TYPES, Plan, PlannedFile, read_grammar_file

_STATUS_BY_LOADER = {
    "read-tdl-type-files-aux": TYPES,
    "read-tdl-patch-files-aux": TYPES,
    "read-tdl-leaf-type-file-aux": TYPES,
    "read-cached-leaf-types-if-available": TYPES,
    "read-tdl-lex-file-aux": ENTRIES,
    "read-cached-lex-if-available": ENTRIES,
    "read-cached-sublex-if-available": ENTRIES,
    "read-tdl-grammar-file-aux": "rule",
    "read-tdl-lex-rule-file-aux": "lex-rule",
    "read-morph-file-aux": "lex-rule",
    "read-tdl-psort-file-aux": "root",
    "read-tdl-start-file-aux": "root",
    "read-tdl-idioms-file-aux": "idiom",
    "read-tdl-parse-node-file-aux": "label",
}
SETTING_BY_GLOBAL = {
    "*toptype*": "top",
    "*string-type*": "string",
    "*list-type*": "list",
    "*empty-list-type*": "null",
    "*diff-list-type*": "diff_list",
    "*list-head*": "first",
    "*list-tail*": "rest",
    "*diff-list-list*": "items",
    "*diff-list-last*": "last",
    "*orth-path*": "orth",
}
_ASSIGNMENTS = {"defparameter", "def-lkb-parameter", "defvar", "setf", "setq"}
_MOST_LOOKUPS = 100_000
_NOT_RUN = {"defun", "defmacro", "defmethod", "lambda", "quote"}


def read_script(path: Path, encoding: str | None) -> Plan:
    script = _Script(Plan(encoding=encoding, is_for_lkb=True))
    script.load(path)
    if not script.plan.files:
        raise InputError(f"{path} is no LKB script: it loads no TDL files")
    return script.plan


class _Script:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.variables: dict[str, tuple[Expression, Path]] = {}
        self.lookups = 0

    def load(self, path: Path) -> None:
        if path not in self.plan.setup_files:
            self.plan.setup_files.append(path)
            source = read_grammar_file(path, None)
            try:
                self.visit(read_lisp(Source(source.name, source.text.lstrip("\ufeff"))), source)
            except RecursionError:
                raise InputError("the Lisp nests too deeply", source.place(0)) from None

    def visit(self, form: Expression, source: Source) -> None:
        if isinstance(form, str) or form.head in _NOT_RUN:
            return
        head, arguments, here = form.head, form[1:], Path(source.name).parent
        if head in _STATUS_BY_LOADER:
            listed = arguments[1:2] if "sublex" in head else arguments[:1]
            paths = [path for argument in listed for path in self.paths(argument, here)]
            status, place = _STATUS_BY_LOADER[head], source.place(form.offset)
            if not paths and listed not in (["nil"], [[]], [["list"]]):
                raise InputError(f"cannot tell without running Lisp what {head} loads", place)
            self.plan.files += [PlannedFile(path, status, place) for path in paths]
            if "leaf" in head:
                self.plan.leaf_files += paths
        elif head in ("read-type-file-aux", "read-type-files-aux"):
            message = "this grammar is in the LKB's path notation, not in TDL"
            raise InputError(message, source.place(form.offset))
        elif head in ("lkb-load-lisp", "load"):
            for path in self.paths(form, here):
                self.load_helper(path)
        elif head in _ASSIGNMENTS:
            for name, value in zip(arguments[::2], arguments[1::2], strict=False):
                self.assign(name, value, here)
        elif head in ("grammar-encoding", "set-coding-system") and arguments:
            self.plan.encoding = self.plan.encoding or str(arguments[0])
        elif head in ("if", "when", "unless") and arguments:
            self.branch(head, arguments[0], arguments[1:], source)
        else:
            for inner in form:
                self.visit(inner, source)

    def load_helper(self, path: Path) -> None:
        """Lisp helpers may be absent, and only those that hold settings need to be readable."""
        try:
            if path.is_file():
                self.load(path)
        except InputError:
            if "globals" in path.name or "script" in path.name:
                raise

    def branch(self, head: str, test: Expression, body: list[Expression], source: Source) -> None:
        """Where the test cannot be told, the first branch that loads something is taken."""
        holds = self.truth(test, Path(source.name).parent)
        if head == "if":
            loaded = len(self.plan.files)
            for branch in body if holds is None else body[:1] if holds else body[1:]:
                if len(self.plan.files) == loaded:
                    self.visit(branch, source)
        elif holds is not (head == "unless"):
            self.visit(Form(body), source)

    def truth(self, test: Expression, here: Path) -> bool | None:
        """Whether the test holds in a plain LKB, or None if only running it could tell."""
        if test == "*lexdb-params*":  # of a lexical database and its files, we can read the files
            return False
        if isinstance(test, str):
            value = self.variables[test][0] if test in self.variables else test
            return {"t": True, "nil": False}.get(value) if isinstance(value, str) else None
        if test.head in ("find", "member") and test[2:3] == ["*features*"]:
            return isinstance(test[1], str) and test[1] in FEATURES
        if test.head == "probe-file" and len(test) == 2:
            return next((path.exists() for path in self.paths(test[1], here)), None)
        operands = {self.truth(operand, here) for operand in test[1:]}
        if test.head in ("not", "null"):
            return None if None in operands else False in operands
        if test.head in ("and", "or"):
            decisive = test.head == "or"
            return decisive if decisive in operands else None if None in operands else not decisive
        return None

    def assign(self, name: Expression, value: Expression, here: Path) -> None:
        if isinstance(name, str):
            self.variables[name] = value, here
            if isinstance(value, Form) and value.head == "quote":
                value = value[-1]
            words = [value] if isinstance(value, str) else value
            if name in SETTING_BY_GLOBAL and value != "nil":
                self.plan.settings[SETTING_BY_GLOBAL[name]] = " ".join(map(str, words))

    def paths(self, expression: Expression, here: Path) -> Iterator[Path]:
        if isinstance(expression, Text):
            yield _joined(here, expression)
        elif isinstance(expression, str):
            if expression in self.variables:
                # Each variable may name the one before it twice.
                self.lookups += 1
                if self.lookups > _MOST_LOOKUPS:
                    raise LimitError(f"the script uses variables over {_MOST_LOOKUPS:,} times")
                yield from self.paths(*self.variables[expression])
        elif expression.head in ("this-directory", "parent-directory"):
            yield here if expression.head == "this-directory" else _joined(here, "..")
        elif expression.head in ("list", "append"):
            for item in expression[1:]:
                yield from self.paths(item, here)
        elif names := [item for item in expression if isinstance(item, Text)]:
            others = (item for item in expression[1:] if not isinstance(item, Text))
            folders = (folder for item in others for folder in self.paths(item, here))
            yield _joined(next(folders, here), names[0])
        elif expression.head == "load" and len(expression) > 1:
            yield from self.paths(expression[1], here)


def _joined(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))

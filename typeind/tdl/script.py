"""What an LKB script loads and sets. Lisp is read as data and never run."""

from __future__ import annotations

from pathlib import Path

from typeind.core import Parameter
from typeind.errors import InputError, Place, Source
from typeind.tdl.lisp import LISP_FEATURES, Expression, LispForm, read_lisp
from typeind.tdl.pathnames import Pathnames
from typeind.tdl.plan import (
    ENTRIES,
    LEXICAL_RULES,
    ROOTS,
    RULES,
    TYPES,
    LoadPlan,
    PlannedFile,
    read_grammar_file,
)

_STATUS_BY_LOADER = {
    "read-tdl-type-files-aux": TYPES,
    "read-tdl-type-file-aux": TYPES,
    "read-tdl-patch-files-aux": TYPES,
    "read-tdl-leaf-type-file-aux": TYPES,
    "read-cached-leaf-types-if-available": TYPES,
    "read-tdl-lex-file-aux": ENTRIES,
    "read-cached-lex-if-available": ENTRIES,
    "read-cached-sublex-if-available": ENTRIES,
    "read-tdl-grammar-file-aux": RULES,
    "read-tdl-lex-rule-file-aux": LEXICAL_RULES,
    "read-morph-file-aux": LEXICAL_RULES,
    "read-tdl-psort-file-aux": ROOTS,
    "read-tdl-start-file-aux": ROOTS,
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
_PARAMETER_BY_GLOBAL = {
    "*start-symbol*": "roots",
    "*args-path*": "daughters",
    "*deleted-daughter-features*": "deleted-daughters",
    "*irregular-forms-only-p*": "irregular-forms-only",
    "*lex-rule-suffix*": "rule-suffix",
    "*maximal-lex-rule-applications*": "max-lexical-rules",
    "*spanning-only-rules*": "spanning-only",
    "*maximum-number-of-edges*": "edge-limit",
}
_PARAMETER_BY_LOADER = {
    "load-irregular-spellings": "irregular-forms",
    "read-transfer-rules": "trigger-rules",
    "read-repp": "preprocessor",
    "read-preprocessor": "preprocessor",
}
_ASSIGNMENTS = {"defparameter", "def-lkb-parameter", "defvar", "setf", "setq"}
_COMPUTING = {"append", "cons", "if", "remove", "union"}
_NOT_RUN = {"defun", "defmacro", "defmethod", "lambda", "quote"}


def read_script(path: Path, encoding: str | None) -> LoadPlan:
    script = _ScriptReader(LoadPlan(encoding=encoding, engine="lkb"), path.parent)
    script.load(path)
    if not script.plan.files:
        raise InputError(f"{path} is no LKB script: it loads no TDL files")
    return script.plan


class _ScriptReader:
    """Goes through the forms of a script as the LKB would, and notes what they load and set."""

    def __init__(self, plan: LoadPlan, folder: Path) -> None:
        self.plan = plan
        self.variables: dict[str, tuple[Expression, Path]] = {}
        self.paths = Pathnames(folder, self.variables).paths

    def load(self, path: Path) -> None:
        if path not in self.plan.setup_files:
            self.plan.setup_files.append(path)
            source = read_grammar_file(path, None)
            try:
                self.visit(read_lisp(source), source)
            except RecursionError:
                raise InputError("the Lisp nests too deeply", source.place(0)) from None

    def visit(self, form: Expression, source: Source) -> None:
        if isinstance(form, str) or form.head in _NOT_RUN:
            return
        head, arguments, here = form.head, form[1:], Path(source.name).parent
        if head in _STATUS_BY_LOADER:
            listed = arguments[1:2] if "sublex" in head else arguments[:1]
            paths = self.paths(listed[0], here) if listed else None
            status, place = _STATUS_BY_LOADER[head], source.place(form.offset)
            if paths is None:
                raise InputError(f"cannot tell without running Lisp what {head} loads", place)
            self.plan.files += [PlannedFile(path, status, place) for path in paths]
            if "leaf" in head:
                self.plan.leaf_files += paths
            if "morph" in head:
                self.plan.affix_files += paths
        elif head in _PARAMETER_BY_LOADER and arguments:
            if head != "read-transfer-rules" or "trigger" in arguments[1:]:
                files = tuple(map(str, self.paths(arguments[0], here) or ()))
                self.add_files(_PARAMETER_BY_LOADER[head], files, source.place(form.offset))
        elif head in ("read-type-file-aux", "read-type-files-aux"):
            message = "this grammar is in the LKB's path notation, not in TDL"
            raise InputError(message, source.place(form.offset))
        elif head in ("lkb-load-lisp", "load-lkb-preferences", "load") and arguments:
            for path in self.paths(arguments[0] if head == "load" else form, here) or ():
                self.load_helper(path)
        elif head in _ASSIGNMENTS:
            for name, value in zip(arguments[::2], arguments[1::2], strict=False):
                self.assign(name, value, source.place(form.offset))
        elif head in ("let", "let*") and arguments:
            for binding in arguments[0]:
                if isinstance(binding, LispForm) and len(binding) == 2:
                    self.assign(binding[0], binding[1], source.place(binding.offset))
            self.visit(LispForm(arguments[1:]), source)
        elif head in ("grammar-encoding", "set-coding-system") and arguments:
            self.plan.encoding = self.plan.encoding or str(arguments[0])
        elif head in ("if", "when", "unless") and arguments:
            self.branch(head, arguments[0], arguments[1:], source)
        else:
            for inner in form:
                self.visit(inner, source)

    def add_files(self, name: str, files: tuple[str, ...], place: Place) -> None:
        earlier = self.plan.parameters.get(name, Parameter((), place))
        self.plan.parameters[name] = Parameter(earlier.words + files, earlier.place)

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
            self.visit(LispForm(body), source)

    def truth(self, test: Expression, here: Path) -> bool | None:
        """Whether the test holds in a plain LKB, or None if only running it could tell."""
        if test == "*lexdb-params*":  # of a lexical database and its files, we can read the files
            return False
        if isinstance(test, str):
            value = self.variables[test][0] if test in self.variables else test
            return {"t": True, "nil": False}.get(value) if isinstance(value, str) else None
        if test.head in ("find", "member") and test[2:3] == ["*features*"]:
            return isinstance(test[1], str) and test[1] in LISP_FEATURES
        if test.head == "probe-file" and len(test) == 2:
            return next((path.exists() for path in self.paths(test[1], here) or ()), None)
        operands = {self.truth(operand, here) for operand in test[1:]}
        if test.head in ("not", "null"):
            return None if None in operands else False in operands
        if test.head in ("and", "or"):
            decisive = test.head == "or"
            return decisive if decisive in operands else None if None in operands else not decisive
        return None

    def assign(self, name: Expression, value: Expression, place: Place) -> None:
        if not isinstance(name, str):
            return
        words = self.words(value)
        self.variables[name] = value, Path(place.file).parent
        if name in SETTING_BY_GLOBAL and words:
            self.plan.settings[SETTING_BY_GLOBAL[name]] = " ".join(words)
        elif name in _PARAMETER_BY_GLOBAL:
            self.plan.parameters.pop(_PARAMETER_BY_GLOBAL[name], None)
            if words is not None:
                self.plan.parameters[_PARAMETER_BY_GLOBAL[name]] = Parameter(words, place)

    def words(self, value: Expression) -> tuple[str, ...] | None:
        """The atoms of a value, or None if only running Lisp could tell."""
        if isinstance(value, str) and value in self.variables:
            value = self.variables[value][0]
        if isinstance(value, str):
            return () if value == "nil" else (str(value),)
        if value.head == "quote" and len(value) == 2:
            return self.words(value[1])
        items = value[1:] if value.head == "list" and len(value) > 1 else value
        if value.head in _COMPUTING or not all(isinstance(item, str) for item in items):
            return None
        return tuple(map(str, items))

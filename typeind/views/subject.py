"""An input to draw. It is read once, and only as far as the drawing needs."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from typeind.comparison import Diff, Operand, compare, diff
from typeind.core import Grammar, Lexicon, Progress
from typeind.errors import Problem, UsageError
from typeind.fca import Context
from typeind.formats import Input, InputOptions, names_grammar, read
from typeind.implications import as_context, named_files, plain_format
from typeind.induction import Induction, induce
from typeind.tdl import open_grammar

Drawable = Input | Context | Induction

# These say less of a grammar than the folder that they lie in.
_COMMON_NAMES = {"script", "lkb", "ace", "config.tdl", "grammar.tdl"}


def _files(source: Drawable | None) -> list[Path]:
    return [] if isinstance(source, Induction) else named_files(source)


def name_of(source: Drawable | None) -> str:
    """What to call an input in a title or a legend."""
    for path in _files(source):
        return next(
            (p for p in reversed(path.absolute().parts) if p not in _COMMON_NAMES), path.name
        )
    return type(source).__name__.lower()


def two_grammars(source: Drawable) -> tuple[Path, Path] | None:
    """The inputs, if they are two grammars and not two files of one, such as types and lexicon."""
    paths = _files(source)
    if len(paths) != 2 or not all(map(names_grammar, paths)):
        return None
    a, b = paths
    are_parts = a.name != b.name and all(p.is_file() and p.suffix.lower() == ".tdl" for p in paths)
    return None if are_parts else (a, b)


class Subject:
    def __init__(self, source: Drawable, options: InputOptions, progress: Progress) -> None:
        self.input = source.grammar if isinstance(source, Induction) else source
        self.options = options
        self.name = name_of(source)
        self.files = _files(source)
        self.warnings: list[Problem] = []
        self.is_grammar = isinstance(self.input, Grammar) or any(map(names_grammar, self.files))
        self.is_grammar &= not options.get("format")
        format_ = plain_format(self.input, options)
        self.is_theory = format_ == "theory"
        self.is_context = isinstance(source, Context) or format_ in ("cxt", "theory")
        self._induction = source if isinstance(source, Induction) else None
        self._progress = progress

    @cached_property
    def given(self) -> Lexicon | Grammar:
        if isinstance(self.input, Context):
            raise UsageError("a Context has only concepts; name its file to get types or entries")
        self._progress("Reading")
        result = read(self.input, self.options)
        self.files += result.files
        self.warnings += result.lexicon.warnings
        return result.grammar or result.lexicon

    def context_of(self, source: Input | Context) -> Context:
        """The context of this input, or of one that is joined to it."""
        self._progress("Finding concepts")
        if source is self.input and self.is_grammar:
            return as_context(self.given, {"orth": self.options.get("orth")}, self.warnings.append)
        return as_context(source, self.options, self.warnings.append)

    def hierarchy(self, method: str | None) -> tuple[str, Grammar]:
        """A grammar as it is written, or what the method induces; with it, what to call it."""
        if method is None and isinstance(self.given, Grammar):
            return "as written", self.given
        induction = self._induced(method)
        return induction.method, induction.grammar

    def compared(
        self, other: Subject | None, method: str | None
    ) -> tuple[tuple[Grammar, Grammar], tuple[str, str], Diff]:
        """The grammars, their names and their diff. Without `other`, the second is induced."""
        if other is None:
            a = self._grammar(with_rules=False)
            induction = self._induced(method)
            self._progress("Comparing")
            found = compare(Operand(a), Operand(induction.grammar, True), lexicon_only=True)
            return (a, induction.grammar), (self.name, f"induced by {induction.method}"), found
        a, b = self._grammar(with_rules=True), other._grammar(with_rules=True)
        names = self.name, other.name
        if self.name == other.name and self.files and other.files:
            names = str(self.files[0]), str(other.files[0])
        return (
            (a, b),
            names,
            diff(self._induction or a, other._induction or b, progress=self._progress),
        )

    def _grammar(self, *, with_rules: bool) -> Grammar:
        if self.is_grammar and with_rules and self.files:
            self._progress("Reading")
            grammar = open_grammar(self.files, self.options, with_rules=True)
            self.files += grammar.written.files
            return grammar
        if not self.is_grammar or not isinstance(self.given, Grammar):
            raise UsageError(f"{self.name} is no grammar; run 'typeind induce' on a lexicon first")
        return self.given

    def _induced(self, method: str | None) -> Induction:
        orth = self.options.get("orth")
        return induce(self.given, method=method, progress=self._progress, orth=orth)

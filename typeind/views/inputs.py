"""What is to be drawn: its grammar, its context, or what is induced from it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from typeind.comparison import Diff, DiffInput, compare, diff
from typeind.core import NOTHING_LEFT_OUT, Grammar, Lexicon, Progress, comparable_parts, sound_part
from typeind.errors import Problem, UsageError
from typeind.fca import Context
from typeind.formats import InputOptions, names_grammar, read
from typeind.implications import (
    CONTEXT_FORMATS,
    Observable,
    View,
    as_context,
    as_input,
    named_files,
    plain_format,
)
from typeind.induction import Induction, induce
from typeind.tdl import open_grammar, open_whole

AS_WRITTEN = "as written"
# These say less of a grammar than the folder that they lie in.
_COMMON_NAMES = {"script", "lkb", "ace", "config.tdl", "grammar.tdl"}


class DrawnInput:
    """An input to draw. It is read once, and only as far as the drawing needs."""

    def __init__(self, source: Observable, options: InputOptions, progress: Progress) -> None:
        self.input = as_input(source)
        self.options = options
        self.name = _name_of(source)
        self.files = named_files(source)
        self.warnings: list[Problem] = []
        self.left_out = NOTHING_LEFT_OUT
        self.is_grammar = isinstance(self.input, Grammar) or any(map(names_grammar, self.files))
        self.is_grammar &= not options.get("format")
        format_ = plain_format(self.input, options)
        self.is_theory = format_ == "theory"
        self.is_context = isinstance(source, Context) or format_ in CONTEXT_FORMATS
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
        self.left_out = result.left_out
        # A typed lexicon may have only some of its grammar's entries.
        return result.grammar if result.grammar and self.is_grammar else result.lexicon

    def context(self) -> Context:
        self._progress("Finding concepts")
        if self.is_grammar:
            return as_context(self.given, {"orth": self.options.get("orth")}, self.warnings.append)
        return as_context(self.input, self.options, self.warnings.append)

    def hierarchy(self, method: str | None) -> tuple[str, Grammar | Induction]:
        """A grammar as it is written, or what the method induces; with it, what to call it."""
        if method is None and isinstance(self.given, Grammar):
            return AS_WRITTEN, self._induction or self.given
        induction = self._induced(method)
        return induction.method, induction

    def compared(
        self, other: DrawnInput | None, method: str | None
    ) -> tuple[tuple[Grammar | Induction, Grammar | Induction], tuple[str, str], Diff]:
        """The grammars, their names and their diff. Without `other`, the second is induced."""
        if other is None:
            a = self._grammar(with_rules=False)
            induction = self._induced(method)
            self._progress("Comparing")
            found = compare(DiffInput(a), DiffInput(induction.grammar, True), lexicon_only=True)
            names = self.name, f"induced by {induction.method}"
            return (self._induction or a, induction), names, found
        a, b = self._grammar(with_rules=True), other._grammar(with_rules=True)
        a, b = comparable_parts(a, b, self.options.get("on_errors"))
        self.left_out, other.left_out = a.left_out, b.left_out
        names = self.name, other.name
        if self.name == other.name and self.files and other.files:
            names = str(self.files[0]), str(other.files[0])
        # An induction knows how its input spelled what TDL has other names for.
        sides = self._induction or a, other._induction or b
        return sides, names, diff(*sides, progress=self._progress)

    def with_rules(self) -> Grammar | Induction:
        """The grammar and its sound rules. A faulty rule is no reason not to show the types."""
        given = self._grammar(with_rules=False)
        if self._induction or not self.files:
            return self._induction or given
        whole = open_whole(given, {}, may_lack_rules=True)
        self.files += whole.written.files
        self.warnings += [
            replace(error, severity="warning")
            for error in whole.errors
            if error not in given.problems and error not in given.left_out.errors
        ]
        return sound_part(whole, lambda _: None)

    def _grammar(self, *, with_rules: bool) -> Grammar:
        if self.is_grammar and with_rules and self.files:
            self._progress("Reading")
            grammar = open_grammar(self.files, self.options, with_rules=True)
            self.files += grammar.written.files
            return sound_part(grammar, self.options.get("on_errors"))
        if not self.is_grammar or not isinstance(self.given, Grammar):
            raise UsageError(f"{self.name} is no grammar; run 'typeind induce' on a lexicon first")
        return self.given

    def _induced(self, method: str | None) -> Induction:
        orth = self.options.get("orth")
        return induce(self.given, method=method, progress=self._progress, orth=orth)


def drawn_inputs(
    source: Observable,
    second: Observable | None,
    view: View,
    options: InputOptions,
    progress: Progress,
) -> tuple[DrawnInput, DrawnInput | None]:
    """The input and any that it is compared or joined with, each with the options meant for it."""
    one = as_input(source)
    if second is None:
        return DrawnInput(source, view.options_for(one, options, None), progress), None
    second = second if isinstance(second, Induction) else as_input(second)
    other = as_input(second)
    return (
        DrawnInput(source, view.options_for(one, options, other), progress),
        DrawnInput(second, view.options_for(other, options, one), progress),
    )


def two_grammars(source: Observable) -> tuple[Path, Path] | None:
    """The inputs, if they are two grammars and not two files of one, such as types and lexicon."""
    paths = named_files(source)
    if len(paths) != 2 or not all(map(names_grammar, paths)):
        return None
    a, b = paths
    are_parts = a.name != b.name and all(p.is_file() and p.suffix.lower() == ".tdl" for p in paths)
    return None if are_parts else (a, b)


def _name_of(source: object) -> str:
    """What to call an input in a title or a legend."""
    for path in named_files(source):
        parts = reversed(path.absolute().parts)
        return next((part for part in parts if part not in _COMMON_NAMES), path.name)
    is_other = isinstance(source, Grammar | Induction | Context)
    return type(source).__name__.lower() if is_other else "lexicon"

"""Make a changed copy of a grammar's folder, and try it before anything is written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias, cast

from typeind.core import Grammar
from typeind.errors import InputError, OutputError, Place, Problem, UsageError, VerificationError
from typeind.tdl.editing import Edit
from typeind.tdl.folder import GrammarFolder
from typeind.tdl.loader import (
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    open_grammar,
    read_again,
)
from typeind.tdl.locating import loaders_in
from typeind.tdl.patching import PatchableFile
from typeind.tdl.plan import absolute

Comparer: TypeAlias = Callable[[Grammar, Grammar], Iterator[str]]
"""Says how a copy differs from the original in meaning."""


def open_to_rewrite(grammar: GrammarLike, options: GrammarOptions, refusal: str) -> Grammar:
    """Edits go into the files as they are now, so a grammar that was loaded is read again."""
    loaded = _open(grammar, options)
    if not isinstance(loaded.whole, GrammarFromFiles):
        raise UsageError("this grammar has no files to edit; write it, and name its folder")
    if loaded is getattr(grammar, "grammar", grammar):
        loaded = read_again(loaded.whole, may_lack_rules=True)
    if errors := [problem for problem in loaded.problems if problem.severity == "error"]:
        reason = f"{refusal}: a grammar with errors cannot be shown to keep its meaning"
        raise InputError([*errors, Problem(reason)])
    return loaded


class GrammarCopier:
    """For a grammar from `open_to_rewrite`. Files go by their paths in its folder."""

    def __init__(self, grammar: Grammar, output: Path | None) -> None:
        self.grammar = grammar
        self.written = cast(GrammarFromFiles, grammar.written)
        self.encoding = self.written.plan.encoding
        self.folder = GrammarFolder(grammar, output)
        self.contents = {self.folder.name_of(path): _read(path) for path in self.folder.files}

    def edited(self, name: str, edits: Sequence[Edit]) -> bytes:
        try:
            return PatchableFile(self.contents[name], self.encoding).edited(edits)
        except UnicodeEncodeError as error:
            letters = error.object[error.start : error.end]
            raise InputError(f"this file's encoding has no '{letters}'", Place(name)) from None

    @cached_property
    def variants(self) -> dict[str, Grammar]:
        """The grammar as each of the folder's other loaders has it, which may read other files."""
        seen, variants = set(self.folder.loaded), {}
        for loader in loaders_in(self.folder.root):
            if loader not in seen:
                with suppress(InputError):
                    variant = _open(loader, self.written.options)
                    variant.raise_errors()
                    seen.update(map(absolute, variant.written.files))
                    variants[self.folder.name_of(loader)] = variant
        return variants

    def verified(
        self, contents: Mapping[str, bytes], compare: Comparer, what: str, advice: str = ""
    ) -> tuple[Grammar, list[Problem]]:
        """The copy as it loads, and warnings about the other ways to load it."""
        try:
            with TemporaryDirectory(prefix="typeind-") as temporary:
                # A script may reach its files by way of the folder's own name.
                copy = Path(temporary, self.folder.root.name)
                for name, data in contents.items():
                    (copy / name).parent.mkdir(parents=True, exist_ok=True)
                    (copy / name).write_bytes(data)
                new = self._open_copy(copy)
                for path in (p for p in new.written.files if not absolute(p).is_relative_to(copy)):
                    raise InputError(f"a copy would still load {path}; name it by a relative path")
                if difference := next(compare(self.grammar, new), None):
                    raise VerificationError(f"in the {what} grammar, {difference}")
                # The parser reads the tokeniser's file, which will be gone from the trial copy.
                if preprocessor := self.written.parameters.get("preprocessor"):
                    new.written.parameters["preprocessor"] = preprocessor
                return new, list(self._of_variants(copy, compare, advice))
        except OSError as error:
            raise OutputError(f"cannot make a trial copy: {error.strerror or error}") from None

    def _open_copy(self, copy: Path) -> Grammar:
        """A folder above the grammar's own stands for the latter."""
        folder = self.folder
        paths = [
            copy / folder.name_of(path) if absolute(path).is_relative_to(folder.root) else copy
            for path in self.written.paths
        ]
        return _open(paths, self.written.options)

    def _of_variants(self, copy: Path, compare: Comparer, advice: str) -> Iterator[Problem]:
        for name, old in self.variants.items():
            if difference := next(compare(old, _open(copy / name, self.written.options)), None):
                message = f"when the copy is loaded by this file, {difference}{advice}"
                yield Problem(message, Place(name), "warning")


def _open(grammar: GrammarLike, options: GrammarOptions) -> Grammar:
    return open_grammar(grammar, options, with_rules=True, may_lack_rules=True)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None

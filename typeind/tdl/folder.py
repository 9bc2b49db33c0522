"""The folder that a grammar lives in: what it holds besides the files that were loaded."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from typeind.core import NAME, Files, Grammar, file_names, unedited_outputs
from typeind.errors import InputError, LimitError, Problem, UsageError
from typeind.tdl.locating import loaders_in, locate
from typeind.tdl.plan import absolute, read_grammar_file

FILE_LIMIT = 20_000
"""Stops the search if a grammar lies loose in a home folder. Chosen by judgement."""

COPYING_COMMAND = "refactor"

_CODE_SUFFIXES = {".tdl", ".lsp", ".lisp", ".set", ".vpm", ".smi", ".mtr", ".mrs", ".rpp", ".ace"}
_COMMENT = re.compile(r";[^\n]*|#\|.*?\|#", re.DOTALL)


class GrammarFolder:
    """The least folder that holds all the loaded files.

    Hidden files are no part of it, nor is `output`, nor are the unedited files of earlier copies.
    For a grammar that exists only in memory, it is empty.
    """

    def __init__(self, grammar: Grammar, output: Path | None = None) -> None:
        self.loaded = list(dict.fromkeys(map(absolute, grammar.written.files)))
        self.sources = list(dict.fromkeys(d.source.name for d in grammar.whole.definitions))
        """The files that have definitions, as the loader names them."""
        self.root = absolute(os.path.commonpath([path.parent for path in self.loaded] or [Path()]))
        self.warnings = tuple(
            Problem(f"{file} is missing, so its rules are not taken into account", place, "warning")
            for file, place in grammar.written.missing
        )
        self._output = output.resolve() if output else None
        self._generated: dict[Path, str] = {}
        """The unedited results in subfolders, each with its command. `files` finds them."""

    def name_of(self, path: Path | str) -> str:
        return absolute(path).relative_to(self.root).as_posix()

    def chosen(self, only: Files) -> list[str]:
        """The sources that are named, from here or from the folder; all if none is."""
        chosen = []
        for file in file_names(only) if only else ():
            meant = {Path(file).resolve(), (self.root / file).resolve()}
            if not (found := [name for name in self.sources if Path(name).resolve() in meant]):
                listed = ", ".join(map(self.name_of, self.sources))
                raise UsageError(f"`only`: the grammar does not load {file}; choose from {listed}")
            chosen += found
        return chosen or self.sources

    @cached_property
    def files(self) -> list[Path]:
        found = set(self.loaded)
        for path in self._walk() if self.loaded else ():
            found.add(path)
            if len(found) > FILE_LIMIT:
                raise LimitError(
                    f"{self.root} holds more than {FILE_LIMIT:,} files; "
                    "give the grammar a folder of its own"
                )
        return sorted(found)

    def _walk(self) -> Iterator[Path]:
        for folder, inner, names in os.walk(self.root, followlinks=True):
            here = Path(folder)
            inner[:] = [name for name in inner if self._belongs(here / name)]
            if not self._has_loaded_files(here):
                self._generated |= unedited_outputs(here)
            for path in (here / name for name in names if name[0] != "."):
                if path.is_file() and self._generated.get(path) != COPYING_COMMAND:
                    yield path

    def _has_loaded_files(self, folder: Path) -> bool:
        return any(path.is_relative_to(folder) for path in self.loaded)

    def _belongs(self, folder: Path) -> bool:
        real = folder.resolve()
        is_loop = folder.is_symlink() and any(
            above.resolve().is_relative_to(real) for above in folder.parents
        )
        is_output = real == self._output and not self._has_loaded_files(folder)
        return not (folder.name.startswith(".") or is_loop or is_output)

    @property
    def code_files(self) -> list[Path]:
        """The files that an engine may read: TDL, settings, Lisp code and the like."""
        loaded = set(self.loaded)
        return [
            path
            for path in self.files
            if path in loaded or path.suffix.lower() in _CODE_SUFFIXES or path.stem == "script"
            if path not in self._generated
        ]

    def words_elsewhere(self, but: Iterable[Path] = ()) -> set[str]:
        """The names in settings, in Lisp code, and in TDL files that were not loaded."""
        words = set()
        for path in set(self.code_files).difference(map(absolute, self.sources), but):
            with suppress(InputError):
                text = _COMMENT.sub(" ", read_grammar_file(path, None).text)
                words.update(NAME.findall(text.lower().replace("`", " ")))
        return words

    def leaf_files(self, encoding: str | None) -> set[Path]:
        """The files that a script of this folder has the LKB read as leaf types."""
        found: set[Path] = set()
        for loader in loaders_in(self.root):
            with suppress(InputError):
                found.update(map(absolute, locate([loader], encoding).leaf_files))
        return found

"""Write a shorter copy of a grammar that means the same."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack, cast

from immutabledict import immutabledict

from typeind.core import (
    FileName,
    Files,
    Grammar,
    Progress,
    as_path,
    count_statements,
    ignore_progress,
    public,
    refuse,
    write_folder,
)
from typeind.errors import (
    InputError,
    LimitError,
    OutputError,
    Place,
    Problem,
    UsageError,
    VerificationError,
)
from typeind.maintenance.folder import COPYING_COMMAND, GrammarFolder
from typeind.maintenance.patching import PatchableFile
from typeind.maintenance.rewriting import NewType, shorten
from typeind.maintenance.verification import differences
from typeind.tdl import (
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    absolute,
    loaders_in,
    open_grammar,
    read_again,
)

PATCH_FILE = "refactor.patch"


@dataclass(frozen=True)
class GrammarSize:
    types: int
    glbs: int
    type_statements: int
    entry_statements: int
    rule_statements: int
    """Those of rules, roots, labels and all other instances."""


@dataclass(frozen=True)
class Refactoring:
    before: GrammarSize
    after: GrammarSize
    implied: int
    """The statements that went because they held anyway."""
    new_types: tuple[NewType, ...]
    """The greatest saving first."""
    changed: Mapping[str, bytes] = field(repr=False)
    """The new content of each changed file, by its path in the grammar's folder."""
    patch: bytes = field(repr=False)
    warnings: tuple[Problem, ...]


@public(GrammarOptions)
def refactor(
    grammar: GrammarLike,
    output: FileName | None = None,
    *,
    only: Files = (),
    min_saving: int = 2,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Refactoring:
    """Drop implied statements, and move repeated ones into new types.

    The result is reloaded and compared with the original before anything is written.

    Args:
        grammar: Files, as for `load_grammar`, or a grammar that was loaded from files.
        output: A folder for a copy of the grammar's folder, and for the patch.
        only: The files that may change; by default, all.
        min_saving: The statements that a new type must save.
        force: Replace files in `output` that are not an unedited earlier copy, or the
            grammar itself.
        progress: Is called with the name of each step as it begins.
        **options: `encoding` and `settings`, as for `load_grammar`.

    Raises:
        InputError: If the grammar has errors, or its files have changed since it was loaded.
        UsageError: If the grammar has no files.
        OutputError: If `output` cannot be written, or holds the user's own work.
    """
    output = None if output is None else as_path(output)
    progress("Reading")
    old, written = _from_files(grammar, options)
    plan = written.plan
    folder = GrammarFolder(old, output)
    contents = {folder.name_of(path): _read(path) for path in folder.files}
    chosen = folder.chosen(only)
    raw = {name: PatchableFile(contents[folder.name_of(name)], plan.encoding) for name in chosen}
    leaf_files = folder.leaf_files(plan.encoding) | set(map(absolute, plan.leaf_files))
    progress("Factoring")
    try:
        rewriting = shorten(
            old,
            {name for name, file in raw.items() if file.is_editable},
            {name for name in folder.sources if absolute(name) in leaf_files},
            folder.words_elsewhere(),
            min_saving,
        )
    except RecursionError:
        raise LimitError("a definition nests too deeply to be edited") from None
    edited = [(folder.name_of(name), raw[name], e) for name, e in sorted(rewriting.edits.items())]
    changed = {name: file.edited(edits) for name, file, edits in edited}
    patch = b"".join(file.patch(name, edits) for name, file, edits in edited)
    progress("Verifying")
    new, warnings = _verified(old, written.paths, folder, contents | changed, written.options)
    warnings += [
        Problem("this file's encoding does not allow edits in place", Place(name), "warning")
        for name, file in raw.items()
        if not file.is_editable
    ]
    if output is not None:
        copy = contents | changed | {PATCH_FILE: patch}
        warnings += write_folder(
            output, copy, command=COPYING_COMMAND, inputs=folder.files, force=force
        )
    new_types = [replace(type_, file=folder.name_of(type_.file)) for type_ in rewriting.new_types]
    return Refactoring(
        _size(old),
        _size(new),
        rewriting.implied,
        tuple(sorted(new_types, key=lambda type_: (-type_.saving, type_.name))),
        immutabledict(changed),
        patch,
        (*folder.warnings, *warnings),
    )


def _from_files(grammar: GrammarLike, options: GrammarOptions) -> tuple[Grammar, GrammarFromFiles]:
    """Edits go into the files as they are now, so a grammar that was loaded is read again."""
    refuse({"on_errors": options.get("on_errors")}, "is not for rewriting; mend the errors first")
    loaded = _open(grammar, options)
    if not isinstance(loaded.written, GrammarFromFiles):
        raise UsageError("this grammar has no files to edit; write it, and refactor its folder")
    if loaded is getattr(grammar, "grammar", grammar):
        loaded = read_again(cast(GrammarFromFiles, loaded.whole), may_lack_rules=True)
    loaded.raise_errors()
    return loaded, cast(GrammarFromFiles, loaded.written)


def _open(grammar: GrammarLike, options: GrammarOptions) -> Grammar:
    return open_grammar(grammar, options, with_rules=True, may_lack_rules=True)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _verified(
    old: Grammar,
    paths: Sequence[Path],
    folder: GrammarFolder,
    contents: Mapping[str, bytes],
    options: GrammarOptions,
) -> tuple[Grammar, list[Problem]]:
    """The copy as it loads, and warnings about the other ways to load it."""
    try:
        with TemporaryDirectory(prefix="typeind-") as temporary:
            # A script may reach its files by way of the folder's own name.
            copy = Path(temporary, folder.root.name)
            for name, data in contents.items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(data)
            new = _open(_moved(paths, folder, copy), options)
            for path in new.written.files:
                if not absolute(path).is_relative_to(copy):
                    raise InputError(f"a copy would still load {path}; name it by a relative path")
            if difference := next(differences(old, new), None):
                raise VerificationError(f"in the refactored grammar, {difference}")
            return new, list(_other_loaders(folder, copy, options))
    except OSError as error:
        raise OutputError(f"cannot make a trial copy: {error.strerror or error}") from None


def _moved(paths: Sequence[Path], folder: GrammarFolder, copy: Path) -> list[Path]:
    """A folder above the grammar's own stands for the latter."""
    inside = [absolute(path).is_relative_to(folder.root) for path in paths]
    return [copy / folder.name_of(p) if own else copy for p, own in zip(paths, inside, strict=True)]


def _other_loaders(folder: GrammarFolder, copy: Path, options: GrammarOptions) -> Iterator[Problem]:
    """Another loader may read other files, whose definitions the search has not seen."""
    seen = set(folder.loaded)
    for loader in loaders_in(folder.root):
        if loader in seen:
            continue
        try:
            old = _open(loader, options)
            old.raise_errors()
        except InputError:
            continue
        seen.update(map(absolute, old.written.files))
        new = _open(copy / folder.name_of(loader), options)
        if difference := next(differences(old, new), None):
            message = f"when the copy is loaded by this file, {difference}; `only` can avoid that"
            yield Problem(message, Place(folder.name_of(loader)), "warning")


def _size(grammar: Grammar) -> GrammarSize:
    written = grammar.written
    types = sum(count_statements(p.description) for parts in written.types.values() for p in parts)
    return GrammarSize(
        len(grammar.hierarchy.parents),
        grammar.glbs,
        types,
        grammar.count_statements() - types,
        sum(count_statements(rule.description) for rule in written.rules),
    )

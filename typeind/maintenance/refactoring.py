"""Write a copy of a grammar that means the same: tidied, or with other names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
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
from typeind.errors import InputError, OutputError, Place, Problem, UsageError, VerificationError
from typeind.maintenance.folder import COPYING_COMMAND, GrammarFolder
from typeind.maintenance.patching import PatchableFile
from typeind.maintenance.planning import RefactoringPlan, plan_renaming, plan_tidying
from typeind.maintenance.rewriting import NewType
from typeind.maintenance.steps import IMPLIED, RefactoringStep
from typeind.maintenance.verification import differences
from typeind.parsing import SentenceEvidence, Sentences, SuiteItem, compare_parses, read_sentences
from typeind.tdl import (
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    absolute,
    library_files,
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
    steps: tuple[RefactoringStep, ...] = field(default=(), repr=False)
    """Those that were taken."""
    sentences: SentenceEvidence | None = field(default=None, repr=False, kw_only=True)
    """If sentences were given. Its only changes are those that neither grammar could finish."""


@public(GrammarOptions)
def refactor(
    grammar: GrammarLike,
    output: FileName | None = None,
    *,
    only: Files = (),
    min_saving: int = 2,
    steps: Sequence[str] = (),
    skip: Sequence[str] = (),
    rename: Mapping[str, str] | None = None,
    library: bool = False,
    sentences: Sentences | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Refactoring:
    """Drop implied statements and add types for classes of words, or rename types and features.

    The result is reloaded and compared with the original before anything is written.

    Args:
        grammar: Files, as for `load_grammar`, or a grammar that was loaded from files.
        output: A folder for a copy of the grammar's folder, and for the patch.
        only: The files that may change; by default, all but the Grammar Matrix's own.
        min_saving: The statements that a new type must save.
        steps: The ids of the steps to take, or `implied` or `new` for all of a kind.
        skip: Those of the steps to leave out.
        rename: The new name for each of some types and features. Nothing else changes then.
        library: Let the Grammar Matrix's own files change too.
        sentences: A file or a list of test sentences, each of which must keep its number of parses.
        force: Replace files in `output` that are not an unedited earlier copy, or the
            grammar itself.
        progress: Is called with the name of each step as it begins.
        **options: `encoding` and `settings`, as for `load_grammar`.

    Raises:
        InputError: If the grammar has errors, or its files have changed since it was loaded.
        UsageError: If the grammar has no files, a step is unknown, or a name cannot be changed.
        OutputError: If `output` cannot be written, or holds the user's own work.
        VerificationError: If one of the `sentences` would get more parses or fewer.
    """
    output = None if output is None else as_path(output)
    progress("Reading")
    suite = None if sentences is None else read_sentences(sentences)
    old, written = _from_files(grammar, options)
    encoding = written.plan.encoding
    folder = GrammarFolder(old, output)
    contents = {folder.name_of(path): _read(path) for path in folder.files}
    fixed = set() if library or only else set(library_files(written))
    if rename:
        refuse({"only": only, "steps": steps, "skip": skip}, "does not go with `rename`")
        progress("Renaming")
        plan = plan_renaming(old, folder, contents, rename, fixed)
    else:
        progress("Finding steps")
        files = {
            name: PatchableFile(contents[folder.name_of(name)], encoding).is_editable
            for name in folder.chosen(only)
            if name not in fixed
        }
        plan = plan_tidying(old, folder, files, steps, skip, min_saving)
    changed, patch = {}, b""
    for name, edits in sorted(plan.edits.items()):
        file = PatchableFile(contents[name], encoding)
        try:
            changed[name] = file.edited(edits)
        except UnicodeEncodeError as error:
            letters = error.object[error.start : error.end]
            raise InputError(f"this file's encoding has no '{letters}'", Place(name)) from None
        patch += file.patch(name, edits)
    progress("Verifying")
    with _trial_copy(folder, contents | changed) as trial:
        new, warnings = _verified(old, written, folder, trial, plan)
        # The parser reads the tokeniser's file, so the copy must still be there.
        evidence = None if suite is None else _same_parses(old, new, suite, progress)
    if output is not None:
        copy = contents | changed | {PATCH_FILE: patch}
        warnings += write_folder(
            output, copy, command=COPYING_COMMAND, inputs=folder.files, force=force
        )
    return Refactoring(
        _size(old),
        _size(new),
        sum(step.saving for step in plan.steps if step.kind == IMPLIED),
        tuple(plan.new_types),
        immutabledict(changed),
        patch,
        (*folder.warnings, *plan.warnings, *warnings),
        tuple(plan.steps),
        sentences=evidence,
    )


def _from_files(grammar: GrammarLike, options: GrammarOptions) -> tuple[Grammar, GrammarFromFiles]:
    """Edits go into the files as they are now, so a grammar that was loaded is read again."""
    refuse({"on_errors": options.get("on_errors")}, "is not for rewriting; mend the errors first")
    loaded = _open(grammar, options)
    if not isinstance(loaded.written, GrammarFromFiles):
        raise UsageError("this grammar has no files to edit; write it, and refactor its folder")
    if loaded is getattr(grammar, "grammar", grammar):
        loaded = read_again(cast(GrammarFromFiles, loaded.whole), may_lack_rules=True)
    if errors := [problem for problem in loaded.problems if problem.severity == "error"]:
        reason = "nothing is refactored: a grammar with errors cannot be shown to keep its meaning"
        raise InputError([*errors, Problem(reason)])
    return loaded, cast(GrammarFromFiles, loaded.written)


def _open(grammar: GrammarLike, options: GrammarOptions) -> Grammar:
    return open_grammar(grammar, options, with_rules=True, may_lack_rules=True)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def _trial_copy(folder: GrammarFolder, contents: Mapping[str, bytes]) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix="typeind-") as temporary:
            # A script may reach its files by way of the folder's own name.
            copy = Path(temporary, folder.root.name)
            for name, data in contents.items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(data)
            yield copy
    except OSError as error:
        raise OutputError(f"cannot make a trial copy: {error.strerror or error}") from None


def _verified(
    old: Grammar,
    written: GrammarFromFiles,
    folder: GrammarFolder,
    copy: Path,
    plan: RefactoringPlan,
) -> tuple[Grammar, list[Problem]]:
    """The copy as it loads, and warnings about the other ways to load it."""
    new = _open(_moved(written.paths, folder, copy), written.options)
    for path in new.written.files:
        if not absolute(path).is_relative_to(copy):
            raise InputError(f"a copy would still load {path}; name it by a relative path")
    if difference := next(plan.compare(old, new), None):
        raise VerificationError(f"in the refactored grammar, {difference}")
    return new, list(_other_loaders(folder, copy, written.options, plan))


def _same_parses(
    old: Grammar, new: Grammar, suite: Sequence[SuiteItem], progress: Progress
) -> SentenceEvidence:
    evidence = compare_parses(old, new, suite, progress)
    places = {item.text: item.place for item in reversed(suite)}
    if errors := [
        Problem(f"{change}{change.reason and '; '}{change.reason}", places[change.sentence])
        for change in evidence.changes
        if change.before != change.after
    ]:
        reason = "nothing is written, since the copy parses differently; `skip` leaves a step out"
        raise VerificationError([*errors, Problem(reason)])
    return evidence


def _moved(paths: Sequence[Path], folder: GrammarFolder, copy: Path) -> list[Path]:
    """A folder above the grammar's own stands for the latter."""
    inside = [absolute(path).is_relative_to(folder.root) for path in paths]
    return [copy / folder.name_of(p) if own else copy for p, own in zip(paths, inside, strict=True)]


def _other_loaders(
    folder: GrammarFolder, copy: Path, options: GrammarOptions, plan: RefactoringPlan
) -> Iterator[Problem]:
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
        if difference := next(plan.compare(old, new), None):
            message = f"when the copy is loaded by this file, {difference}"
            message += "; `only` or `skip` can avoid that" * (plan.compare is differences)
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

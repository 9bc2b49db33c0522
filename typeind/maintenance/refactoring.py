"""Write a copy of a grammar that means the same: tidied, or with other names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Unpack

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
from typeind.errors import Problem, VerificationError
from typeind.maintenance.planning import plan_renaming, plan_tidying
from typeind.maintenance.rewriting import NewType
from typeind.maintenance.steps import IMPLIED, RefactoringStep
from typeind.maintenance.verification import differences
from typeind.parsing import SentenceEvidence, Sentences, SuiteItem, compare_parses, read_sentences
from typeind.tdl import (
    COPYING_COMMAND,
    GrammarCopier,
    GrammarLike,
    GrammarOptions,
    PatchableFile,
    library_files,
    open_to_rewrite,
    sharing_parses,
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
@sharing_parses()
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
    refuse({"on_errors": options.get("on_errors")}, "is not for rewriting; mend the errors first")
    old = open_to_rewrite(grammar, options, "nothing is refactored")
    copier = GrammarCopier(old, output)
    folder, contents, encoding = copier.folder, copier.contents, copier.encoding
    fixed = set() if library or only else set(library_files(copier.written))
    if rename:
        refuse({"only": only, "steps": steps, "skip": skip}, "does not go with `rename`")
        progress("Renaming")
        plan = plan_renaming(copier, rename, fixed)
    else:
        progress("Finding steps")
        chosen = [name for name in folder.chosen(only) if name not in fixed]
        plan = plan_tidying(copier, chosen, steps, skip, min_saving)
    changed, patch = {}, b""
    for name, edits in sorted(plan.edits.items()):
        changed[name] = copier.edited(name, edits)
        patch += PatchableFile(contents[name], encoding).patch(name, edits)
    progress("Verifying")
    advice = "; `only` or `skip` can avoid that" * (plan.compare is differences)
    new, warnings = copier.verified(contents | changed, plan.compare, "refactored", advice)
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

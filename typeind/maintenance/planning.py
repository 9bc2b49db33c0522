"""Choose the steps of a refactoring, and gather their edits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from typeind.core import Grammar
from typeind.errors import InputError, LimitError, Place, Problem, UsageError
from typeind.maintenance.renaming import Renaming
from typeind.maintenance.rewriting import NewType, Rewriter
from typeind.maintenance.steps import IMPLIED, NEW, RENAME, RefactoringStep, steps_named
from typeind.maintenance.verification import differences
from typeind.tdl import Edit, GrammarCopier, PatchableFile, absolute, read_grammar_file

_UNEDITABLE = "this file's encoding does not allow edits in place"


@dataclass
class RefactoringPlan:
    """The chosen steps, their edits by file, and how to tell that nothing else has changed."""

    steps: list[RefactoringStep]
    edits: dict[str, list[Edit]]
    compare: Callable[[Grammar, Grammar], Iterator[str]]
    new_types: Sequence[NewType] = ()
    warnings: Sequence[Problem] = ()


def plan_tidying(
    copier: GrammarCopier,
    chosen: Sequence[str],
    steps: Sequence[str],
    skip: Sequence[str],
    min_saving: int,
) -> RefactoringPlan:
    """Only the `chosen` files may change."""
    grammar, folder = copier.grammar, copier.folder
    editable = {name for name in chosen if _is_editable(copier, name)}
    leaf_paths = {*map(absolute, copier.written.plan.leaf_files)}
    leaf_paths |= folder.leaf_files(copier.encoding)
    leaf_files = {name for name in chosen if absolute(name) in leaf_paths}
    try:
        rewriter = Rewriter(grammar, editable, folder.name_of)
        if NEW not in skip and (not steps or any(s.startswith(NEW) for s in (*steps, *skip))):
            rewriter.find_new_types(leaf_files, folder.words_elsewhere(), min_saving)
        found = rewriter.steps
        wanted = steps_named(found, steps or [IMPLIED, NEW]) - steps_named(found, skip)
        taken = rewriter.completed(wanted)
        edits = rewriter.edits(taken)
    except RecursionError:
        raise LimitError("a definition nests too deeply to be edited") from None
    warnings = [
        Problem(_UNEDITABLE, Place(name), "warning") for name in chosen if name not in editable
    ]
    return RefactoringPlan(taken, edits, differences, rewriter.new_types(taken), warnings)


def plan_renaming(
    copier: GrammarCopier, names: Mapping[str, str], fixed: set[str]
) -> RefactoringPlan:
    """A step for each name and file. They only work together."""
    if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in chain(*names.items())):
        raise UsageError("`rename` takes a new name for each old one, such as {'NUM': 'NUMBER'}")
    grammar, folder, contents = copier.grammar, copier.folder, copier.contents
    renaming = Renaming(grammar, names)
    loaded = {absolute(own.name): own for own in {d.source for d in grammar.written.definitions}}
    steps, edits, warnings = [], {}, []
    for path in folder.code_files:
        try:
            source = loaded.get(path) or read_grammar_file(path, copier.encoding)
            found, doubts = renaming.changes(source)
        except InputError:
            if any(old.lower().encode() in contents[folder.name_of(path)].lower() for old in names):
                message = "nothing is renamed in this file, since it cannot be read"
                warnings.append(Problem(message, Place(str(path)), "warning"))
            continue
        warnings += doubts
        file = folder.name_of(path)
        for (old, new), own in found.items():
            place = source.place(own[0].start)
            if source.name in fixed:
                raise UsageError(
                    f"`rename`: the Grammar Matrix uses '{old}', at {place}; "
                    "with `library` its files change too"
                )
            text = f"rename {old} to {new}" + f", in {len(own):,} places" * (len(own) > 1)
            steps.append(RefactoringStep(f"{RENAME}:{old}", file, place.line, text, 0))
        if found:
            if not _is_editable(copier, str(path)):
                raise InputError(_UNEDITABLE, Place(str(path)))
            edits[file] = sorted(chain(*found.values()))
    return RefactoringPlan(steps, edits, renaming.differences, (), warnings)


def _is_editable(copier: GrammarCopier, file: str) -> bool:
    return PatchableFile(copier.contents[copier.folder.name_of(file)], copier.encoding).is_editable

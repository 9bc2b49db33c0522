"""From a grammar to a verified copy of its folder, in which the lexical types are induced."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn, cast

from immutabledict import immutabledict

from typeind.core import FileName, Grammar, Lexicon, Progress, as_path, as_paths
from typeind.errors import Problem, UnknownNameError, UsageError
from typeind.formats import Input, InputOptions, names_files, names_grammar, read
from typeind.induction.explanation import Explainer
from typeind.induction.inducer import Inducer
from typeind.induction.keeping.kept_types import kept_types, narrowing_types
from typeind.induction.keeping.rewriting import CopyEditor
from typeind.induction.keeping.verification import differences
from typeind.induction.naming.earlier import EarlierRun
from typeind.induction.rendering import GrammarFiles
from typeind.induction.result import Induction, Size
from typeind.induction.selection.names_file import NamesFile
from typeind.induction.selection.options import SelectionOptions
from typeind.induction.selection.theories import BY_INHERITANCE
from typeind.induction.terms.glossary import Glossary
from typeind.induction.types.draft import Draft
from typeind.tdl import (
    LEXICAL_RULES,
    RULES,
    GrammarCopier,
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    open_to_rewrite,
)


def rules_left_out(grammar: Grammar) -> Iterator[Problem]:
    """The rules may not have been read, so the grammar's loader must tell whether it has any."""
    written = grammar.whole
    planned = written.plan.files if isinstance(written, GrammarFromFiles) else []
    statuses = {*written.instances, *(file.status for file in planned)}
    roots = written.parameters.get("roots")
    if statuses & {RULES, LEXICAL_RULES} or (written.engine == "ace" and roots and roots.words):
        message = "the grammar's rules are left out; with `keep_rules` the result still parses"
        yield Problem(message, severity="note")


class RuleKeeper:
    def __init__(self, source: Input, options: InputOptions, output: FileName | None) -> None:
        is_files = names_files(source) and all(map(names_grammar, as_paths(source)))
        if not (is_files or isinstance(getattr(source, "grammar", source), Grammar)):
            raise UsageError("`keep_rules` takes a grammar; a lexicon has no rules to keep")
        old = open_to_rewrite(
            cast(GrammarLike, source), cast(GrammarOptions, options), "no rules are kept"
        )
        if isinstance(source, Lexicon) and len(source) < len(old.entries):
            raise UsageError("`keep_rules` takes all of a grammar, not a part of its lexicon")
        self.given = read(old, {**options, "encoding": None, "settings": {}})
        self._old, self._output = old, None if output is None else as_path(output)
        self._copier = GrammarCopier(old, self._output)
        self._editor = CopyEditor(self._copier)
        self._named = self._editor.words_elsewhere()
        self._kept = kept_types(old, self._named, self._copier.variants.values())
        self.contents: dict[str, bytes] = {}
        """All files of the copy, once it is induced."""
        self.inputs = self._copier.folder.files

    def _movable(self) -> Lexicon:
        """An entry that unifies with a kept type by way of a subtype must keep its own type."""
        old, lexicon = self._old, self.given.lexicon
        types = {str(shape.labels[0]) for shape in lexicon.shapes}
        fixed = {type_ for type_ in types if narrowing_types(old, type_, self._kept)}
        # What one loader takes for an entry, another may take for a generic entry.
        variants = self._copier.variants.values()
        ids = {rule.name.lower() for own in variants for rule in own.written.rules}
        ids.update(id_ for id_, entry in old.written.entries.items() if entry.addenda)
        return lexicon.filter(lambda e: e.shape.labels[0] not in fixed and e.id.lower() not in ids)

    def induce(
        self,
        method: str,
        selection: SelectionOptions,
        requests: NamesFile | None,
        glossary: Glossary | None,
        docstrings: bool,
        progress: Progress,
    ) -> Induction:
        # Their types without entries would let kept types unify that did not.
        if method in BY_INHERITANCE:
            raise UsageError(f"`keep_rules` does not go with {method}, whose types may be empty")
        lexicon = self._movable()
        if not lexicon.entries:
            self.contents = self._editor.with_types(set(self._old.types), "")
            return self._verified(method, 0, set())
        progress("Finding the signature")
        inducer = Inducer(lexicon, requests, glossary, kept=self._kept)
        method, draft = inducer.draft_by(method, selection, progress)
        progress("Writing TDL")
        earlier = self._restrict_names(draft)
        written = GrammarFiles(draft, docstrings)
        ids = (entry.id.lower() for entry in lexicon.entries)
        self._editor.restate(dict(zip(ids, written.bodies, strict=True)))
        self.contents = self._editor.with_types(self._kept, written.types_file.lexical_text())
        progress("Verifying")
        result = self._verified(method, len(lexicon), set(self._old.types) - self._kept)
        return replace(
            result,
            types=written.types,
            appropriateness=written.appropriateness(result.grammar.system.appropriate),
            warnings=(*inducer.warnings, *result.warnings),
            changes=earlier.changes(written.names) if earlier else None,
            explain=Explainer(inducer, draft, written, result.grammar, result.files),
        )

    def _restrict_names(self, draft: Draft) -> EarlierRun | None:
        """A new type must not answer to a name that other files use for something else."""
        for name in (name for name in draft.given_names.values() if name.lower() in self._kept):
            raise UsageError(f"`names`: the grammar keeps a type '{name}'; choose another name")
        taken = self._named | {rule.name.lower() for rule in self._old.written.rules}
        earlier = EarlierRun.in_folder(self._output, draft) if self._output else None
        if earlier:
            earlier.pass_on_names()
        draft.may_take = lambda type_, name: (
            name.lower() not in taken and (not earlier or earlier.may_take(type_, name))
        )
        return earlier

    def _verified(self, method: str, moved: int, forgotten: set[str]) -> Induction:
        old, copier = self._old, self._copier
        compare = partial(differences, forgotten=forgotten)
        new, warnings = copier.verified(self.contents, compare, "copied")
        loaded = {Path(d.source.name).as_posix(): d.source.text for d in new.written.definitions}
        changed = (n for n, data in self.contents.items() if data != copier.contents.get(n))
        texts = {
            n: text for n in changed for path, text in loaded.items() if path.endswith(f"/{n}")
        }
        return Induction(
            method,
            (),
            (),
            _size(old),
            _size(new),
            immutabledict(texts),
            (*copier.folder.warnings, *warnings, self._note(moved, forgotten)),
            self.given.lexicon.reading,
            None,
            new,
            _nothing_to_explain,
            None,
        )

    def _note(self, moved: int, forgotten: set[str]) -> Problem:
        types, fixed = len(self._old.types), len(self._old.entries) - moved
        message = (
            f"the rules are kept, and so are {types - len(forgotten):,} of the {types:,} types"
        )
        if fixed:
            entries = (
                "1 entry is as it was" if fixed == 1 else f"{fixed:,} entries are as they were"
            )
            message += f"; {entries}, since rules could tell a new type from the old"
        return Problem(message, severity="note")


def _size(grammar: Grammar) -> Size:
    return Size(
        len(grammar.entries), len(grammar.hierarchy), grammar.glbs, grammar.count_statements()
    )


def _nothing_to_explain(name: str) -> NoReturn:
    raise UnknownNameError(f"'{name}' was not induced: all types of this grammar are kept")

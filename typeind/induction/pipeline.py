"""`induce`: from a lexicon to a verified grammar, step by step."""

from __future__ import annotations

import pathlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import (
    FileName,
    Grammar,
    LeftOut,
    Lexicon,
    Path,
    Progress,
    as_path,
    check_choice,
    grammar_of,
    ignore_progress,
    public,
    read_unicode,
    refuse,
    shown_glbs,
    write_folder,
)
from typeind.errors import Problem, UsageError, counted, keyword, nesting_limit
from typeind.fca import ORDER_METHODS, implied_method
from typeind.formats import (
    Input,
    InputOptions,
    paths_named,
    read,
    with_quoted_spellings,
    wordnet_files,
)
from typeind.induction.engines import SLOW_TO_LOAD
from typeind.induction.explanation import Explainer
from typeind.induction.inducer import METHODS, SELECTORS
from typeind.induction.keeping.keeper import RuleKeeper
from typeind.induction.naming.earlier import EarlierRun
from typeind.induction.rendering import GrammarFiles
from typeind.induction.result import EXPORTS, Induction, Size
from typeind.induction.rule_plan import RulePlan
from typeind.induction.selection.model import Model, read_model
from typeind.induction.selection.names_file import NamesFile, read_names_file
from typeind.induction.selection.options import SelectionOptions
from typeind.induction.syntax.obstacles import HOW_TO_SPELL
from typeind.induction.types.datr import datr_theory
from typeind.induction.verification import verify
from typeind.induction.wordnets import induce_sorts
from typeind.tdl import NAMES_FILE, in_single_lines, write_respellings


@public(InputOptions)
def induce(
    source: Input,
    output: FileName | None = None,
    *,
    method: str | None = None,
    detail: int = 0,
    names: FileName | None = None,
    terms: FileName | None = None,
    model: FileName | Model | None = None,
    min_entries: int = 0,
    max_types: int | None = None,
    order: Sequence[str] = (),
    keep_rules: bool = False,
    word_order: str | None = None,
    defaults: bool = False,
    docstrings: bool = False,
    below: str | None = None,
    depth: int | None = None,
    export: Sequence[str] = (),
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Induction:
    """Induce a type hierarchy from a lexicon, or from the entries of a grammar.

    The result has been read back, expanded and compared with the input.

    Args:
        source: Whatever `read_lexicon` takes.
        output: The folder to write. Without one, the result's `files` are all there is. If it has
            an earlier result, the classes that survive keep their names, and the rules their order.
        method: How classes are chosen; by default `maxent`.
        detail: From -5, a few large classes, to 5, many small ones.
        names: A names file, which names, keeps and forbids classes.
        terms: A file of terms, which adds to those that typeind knows.
        model: A model from `train`, or its file.
        min_entries: No class is smaller than this.
        max_types: The most concepts that a theory's method may find.
        order: The paths that the method `tree` splits on first.
        keep_rules: Of a grammar, write a copy of its folder that parses as before. The result's
            `files` are then only the changed files of types and entries.
        word_order: For the starter rules of a lexicon with valence lists: `SVO`, the default, or
            another order of these letters, and `DN` or `ND` and `AN` or `NA` for a noun's
            determiner and adjectives, as in `VSO,NA`. With `none`, no such rules are written.
        defaults: Let subtypes and entries override values.
        docstrings: Document the types in TDL, which only LKB-FOS and ACE read.
        below: Of a wordnet, take only this synset and its hyponyms.
        depth: Of a wordnet, make sorts only so many steps down.
        export: Further notations to write: `sheet`, `trale`, `ale`, `json`, `graphml` or `datr`.
        force: Replace files that you have edited, and inputs.
        progress: Is called with the name of each step as it begins.
        **options: How to read the source, as for `read_lexicon`.
    """
    for notation in (name for name in export if name not in EXPORTS):
        raise UsageError(f"cannot export '{notation}'; choose from {', '.join(EXPORTS)}")
    progress("Reading")
    if wordnet := wordnet_files(source, options):
        steering = {"method": method, "detail": detail, "names": names, "terms": terms}
        limits = {"model": model, "min_entries": min_entries, "max_types": max_types}
        flags = {"keep_rules": keep_rules, "defaults": defaults, "docstrings": docstrings}
        others = {**steering, **limits, **flags, "order": order, "word_order": word_order}
        refuse(others, "is not for wordnets; use `below` or `depth`")
        sorts = induce_sorts(wordnet, options, below, depth, progress)
        return _written(sorts, export, output, wordnet, force)
    refuse({"below": below, "depth": depth is not None}, "is for wordnets (.xml)")
    also_read = [
        as_path(file) for file in (names, terms, model) if file and not isinstance(file, Model)
    ]
    requests = read_names_file(read_unicode(as_path(names))) if names else None
    own_terms = read_unicode(as_path(terms)) if terms else None
    if model is not None and not isinstance(model, Model):
        model = read_model(read_unicode(as_path(model)))
    keeper = RuleKeeper(source, options, output) if keep_rules else None
    given = keeper.given if keeper else read(source, options)
    spelled = given.lexicon if options.get("atoms") else with_quoted_spellings(given.lexicon)
    as_read, joined = in_single_lines(spelled)
    rules = RulePlan(as_read, own_terms, word_order, None if output is None else as_path(output))
    if not keeper:
        rules.prepare(given.grammar, source, progress, may_inflect=not defaults and not order)
    elif word_order:
        raise UsageError("`word_order` does not go with `keep_rules`")
    lexicon = rules.lexicon
    first = _first_paths(lexicon, order)
    selection = SelectionOptions(detail, model, defaults, min_entries, max_types, first)
    method = _settle_method(method, selection, lexicon.is_typed)
    if keeper:
        with nesting_limit():
            kept = keeper.induce(method, selection, requests, rules.glossary, docstrings, progress)
        return _written(kept, export, output, [*keeper.inputs, *also_read], force, keeper.contents)
    with nesting_limit():
        induction = _induced(
            rules,
            method,
            selection,
            requests,
            progress,
            output=output,
            docstrings=docstrings,
            before=_size_before(as_read),
            joined=joined,
            left_out=given.left_out,
        )
    return _written(induction, export, output, [*given.files, *also_read], force)


def _induced(
    rules: RulePlan,
    method: str,
    selection: SelectionOptions,
    requests: NamesFile | None,
    progress: Progress,
    *,
    output: FileName | None,
    docstrings: bool,
    before: Size,
    joined: Sequence[tuple[str, str, str]],
    left_out: LeftOut,
) -> Induction:
    """Draft, write and verify a grammar. `joined` has the strings that lost their line breaks."""
    lexicon = rules.lexicon
    progress("Finding the signature")
    inducer = rules.inducer(requests, selects_types=method in SELECTORS and not selection.defaults)
    method, draft = inducer.draft_by(method, selection, progress)
    progress("Writing TDL")
    earlier = None if output is None else EarlierRun.in_folder(as_path(output), draft)
    if earlier:
        earlier.pass_on_names()
        draft.may_take = earlier.may_take
    written = GrammarFiles(draft, docstrings, rules.add_to(draft))
    progress("Verifying")
    grammar = verify(written.files, lexicon, inducer.signature)
    after = _size(grammar, len(lexicon), draft.count_statements())
    respelled = [*draft.signature.spelling.changes(lexicon), *joined]
    respelled = rules.verify(grammar, written.files, respelled)
    has_defaults = bool(grammar.system.with_defaults)
    notes = written.engines.notes(with_defaults=has_defaults, with_docstrings=docstrings)
    warnings = (*_warnings(lexicon, after, method), *_line_breaks(len(joined)), *notes)
    files = written.files | {NAMES_FILE: write_respellings(respelled)}
    return Induction(
        method,
        written.types,
        written.appropriateness(grammar.system.appropriate),
        before,
        after,
        files,
        (*lexicon.warnings, *rules.notes, *inducer.warnings, *warnings),
        lexicon.reading,
        earlier.changes(written.names) if earlier else None,
        grammar,
        Explainer(inducer, draft, written, grammar, files),
        partial(datr_theory, draft, written.names) if selection.defaults else None,
        left_out=left_out,
        inflection=rules.inflection(grammar),
        rules=rules.starter_rules,
        word_order=rules.word_order,
        why_no_rules=rules.why_no_rules,
    )


def _written(
    induction: Induction,
    export: Sequence[str],
    output: FileName | None,
    inputs: Sequence[pathlib.Path],
    force: bool,
    copy: Mapping[str, bytes] | None = None,
) -> Induction:
    """With its exports, and in the folder if there is one. A `copy` stands for its own files."""
    exported = {file: write(induction) for file, write in map(EXPORTS.__getitem__, export)}
    induction = replace(induction, files=immutabledict({**induction.files, **exported}))
    if output is not None:
        files: Mapping[str, str | bytes] = {**copy, **exported} if copy else induction.files
        left = write_folder(output, files, command="induce", inputs=inputs, force=force)
        induction = replace(induction, warnings=(*induction.warnings, *left))
    return induction


def _first_paths(lexicon: Lexicon, order: Sequence[str]) -> tuple[Path, ...]:
    def is_known(path: Path) -> bool:
        return bool(path) and any(path in shape for shape in lexicon.shapes)

    named = paths_named(order, is_known)
    for name in (name for name, path in named if not is_known(path)):
        raise UsageError(f"{keyword('order', name)}: no entry has this path")
    return tuple(path for _, path in named)


def _size(grammar: Grammar, entries: int, statements: int) -> Size:
    return Size(entries, len(grammar.hierarchy), grammar.glbs, statements)


def _size_before(lexicon: Lexicon) -> Size:
    if grammar := grammar_of(lexicon):
        return _size(grammar, len(lexicon), grammar.count_statements(lexicon))
    return Size(len(lexicon), 0, 0, lexicon.count_statements())


def _settle_method(method: str | None, options: SelectionOptions, is_typed: bool) -> str:
    implied = implied_method(bool(options.order), options.max_types)
    method = method or implied or ("compact" if options.defaults else "maxent")
    check_choice("method", method, METHODS)
    if options.defaults and is_typed:
        raise UsageError(
            "`defaults` takes a flat lexicon; 'typeind convert' makes one of a grammar"
        )
    if options.defaults and method != "compact":
        raise UsageError("`defaults` goes with `method='compact'`")
    if options.order and method != "tree":
        raise UsageError("`order` goes with `method='tree'`")
    if options.max_types is not None and method in SELECTORS:
        raise UsageError(f"`max_types` does not go with {method}; use `detail`, or `method='auto'`")
    if options.min_entries and options.defaults:
        raise UsageError("`min_entries` does not go with `defaults`; use `detail`")
    if options.model and method != "maxent":
        raise UsageError("`model` goes with `method='maxent'`")
    if options.detail and method not in SELECTORS:
        raise UsageError(f"`detail` goes with the methods {' and '.join(SELECTORS)}")
    return method


def _line_breaks(strings: int) -> Iterator[Problem]:
    if strings:
        count = counted(strings, "strings")
        message = f"line breaks in {count} are written as spaces; {NAMES_FILE} has the originals"
        yield Problem(message, severity="note")


def _warnings(lexicon: Lexicon, size: Size, method: str) -> Iterator[Problem]:
    if size.types + size.glbs > SLOW_TO_LOAD:
        glbs = shown_glbs(size.glbs)
        message = (
            f"{size.types:,} types and {glbs} glbs are more than the LKB loads in reasonable time"
        )
        yield Problem(
            message + "; try `method='compact'`" * (method in ORDER_METHODS), severity="warning"
        )
    if not lexicon.orthography:
        message = f"no orthography was found, so no engine can look words up; {HOW_TO_SPELL}"
        yield Problem(message, severity="warning")
    entries = lexicon.entries
    if max("".join([text for entry in entries for text in entry.strings]), default="") > "\uffff":
        first = next(e for e in entries if max("".join(e.strings), default="") > "\uffff")
        message = (
            f"the LKB cannot store characters above U+FFFF, which '{first.id}' has in a string"
        )
        yield Problem(message, severity="warning")

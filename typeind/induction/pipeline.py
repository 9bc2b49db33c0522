"""From a lexicon to a verified grammar, step by step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from immutabledict import immutabledict

from typeind.core import GLB_LIMIT, Grammar, Lexicon, PackedLexicon, Progress
from typeind.errors import LimitError, Problem, UsageError
from typeind.fca import ORDER_METHODS, implied_method
from typeind.induction.explanation import Explanation, defining_constraints, reasons_for
from typeind.induction.rendering import Rendering
from typeind.induction.result import Induction, Size
from typeind.induction.selection.methods import SELECTORS
from typeind.induction.selection.requests import Wishes
from typeind.induction.selection.theories import classes_of, order_for
from typeind.induction.selection.tuning import MOST_DETAIL, Tuning
from typeind.induction.study import Study
from typeind.induction.types.datr import datr_theory
from typeind.induction.types.draft import Draft
from typeind.induction.verification import verify

METHODS = (*SELECTORS, *ORDER_METHODS)
SLOW_TO_LOAD = 20_000
"""With more types and glbs than this, the classic LKB needs over 19 s, and soon minutes."""


def induce_grammar(
    lexicon: Lexicon,
    given: Grammar | None,
    method: str | None,
    tuning: Tuning,
    wishes: Wishes | None,
    progress: Progress,
    with_docstrings: bool = False,
) -> Induction:
    """`given` is the grammar that the lexicon was expanded from, if it is typed."""
    method = _settle_method(method, tuning, is_typed=given is not None)
    progress("Finding the signature")
    study = Study(lexicon, given, wishes)
    progress("Choosing classes")
    if tuning.defaults:
        draft = study.draft_with_defaults(tuning)
    elif method in SELECTORS:
        classes = study.select(SELECTORS[method](study.population, tuning), tuning.min_entries)
        progress("Stating types and entries")
        draft = study.draft(classes)
    else:
        try:
            order = order_for(study.whole_population, method, tuning)
        except LimitError as error:
            raise LimitError(f"{error}; `method='compact'` works at any size") from None
        method, classes = (
            order.method,
            classes_of(study.whole_population, order, tuning.min_entries),
        )
        progress("Stating types and entries")
        draft = study.draft_of_order(order, classes, tuning)
    progress("Writing TDL")
    rendering = Rendering(draft, with_docstrings)
    progress("Verifying")
    grammar = verify(rendering.files, lexicon, study.ontology)
    after = _size(grammar, draft.count_statements())
    warnings = (*lexicon.warnings, *study.steering.warnings, *study.notes)
    return Induction(
        method,
        rendering.types,
        rendering.appropriateness(grammar.system.appropriate),
        _size(given, given.count_statements())
        if given
        else Size(len(lexicon.entries), 0, 0, lexicon.count_statements()),
        after,
        immutabledict(rendering.files),
        (*warnings, *_warnings(study.packed, after, method)),
        grammar,
        partial(_explain, study, draft, rendering),
        partial(datr_theory, draft, rendering.names) if tuning.defaults else None,
    )


def _settle_method(method: str | None, tuning: Tuning, is_typed: bool) -> str:
    """On flat lexicons `maxent` leaves too much on the entries, so `compact` is their default."""
    implied = implied_method(bool(tuning.order), tuning.max_types)
    method = method or implied or ("maxent" if is_typed or tuning.model else "compact")
    if method not in METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
    if tuning.defaults and is_typed:
        raise UsageError(
            "`defaults` takes a flat lexicon; 'typeind convert' makes one of a grammar"
        )
    if tuning.defaults and method != "compact":
        raise UsageError("`defaults` goes with `method='compact'`")
    if tuning.order and method != "tree":
        raise UsageError("`order` goes with `method='tree'`")
    if tuning.max_types is not None and method in SELECTORS:
        raise UsageError(f"`max_types` does not go with {method}; use `detail`, or `method='auto'`")
    if tuning.min_entries and tuning.defaults:
        raise UsageError("`min_entries` does not go with `defaults`; use `detail`")
    if tuning.model and method != "maxent":
        raise UsageError("`model` goes with `method='maxent'`")
    if abs(tuning.detail) > MOST_DETAIL:
        raise UsageError(f"`detail` runs from {-MOST_DETAIL} to {MOST_DETAIL}")
    if tuning.detail and method not in SELECTORS:
        raise UsageError(f"`detail` goes with the methods {' and '.join(SELECTORS)}")
    return method


def _size(grammar: Grammar, statements: int) -> Size:
    return Size(len(grammar.instances), len(grammar.hierarchy.parents), grammar.glbs, statements)


def _explain(study: Study, draft: Draft, rendering: Rendering, name: str) -> Explanation:
    types = {type_.name.lower(): type_ for type_ in rendering.types}
    if name.lower() not in types:
        close = ", ".join(get_close_matches(name.lower(), types))
        raise UsageError(f"there is no type '{name}'" + f"; did you mean {close}?" * bool(close))
    type_ = types[name.lower()]
    key = next(key for key, written in rendering.names.items() if written == type_.name)
    constraints = None
    if key in draft.shapes:
        atoms = study.ontology.spelling.atoms
        writer = replace(rendering.writer, spell_type=lambda atom: atoms.get(atom, atom))
        constraints = defining_constraints(draft.shapes[key], study.whole_population, writer)
    subtypes = tuple(other.name for other in rendering.types if type_.name in other.parents)
    reasons = tuple(reasons_for(key, draft))
    return Explanation(
        type_.name, type_.entries, type_.examples, type_.tdl, reasons, subtypes, constraints
    )


def _warnings(packed: PackedLexicon, size: Size, method: str) -> Iterator[Problem]:
    if size.types + size.glbs > SLOW_TO_LOAD:
        glbs = f"{'over ' * (size.glbs >= GLB_LIMIT)}{size.glbs:,}"
        message = (
            f"{size.types:,} types and {glbs} glbs are more than the LKB loads in reasonable time"
        )
        yield Problem(
            message + "; try `method='compact'`" * (method in ORDER_METHODS), severity="warning"
        )
    if not packed.orth:
        message = "no orthography was found, so the LKB cannot look words up; name it with `orth`"
        yield Problem(message, severity="warning")
    entries = packed.lexicon.entries
    if max("".join([text for entry in entries for text in entry.strings]), default="") > "\uffff":
        first = next(e for e in entries if max("".join(e.strings), default="") > "\uffff")
        message = (
            f"the LKB cannot store characters above U+FFFF, which '{first.id}' has in a string"
        )
        yield Problem(message, severity="warning")

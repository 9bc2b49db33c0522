"""Figures, AVMs for LaTeX, and the browser page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

from typeind.comparison import Diff
from typeind.core import (
    NOTHING_LEFT_OUT,
    Entry,
    FileName,
    Grammar,
    LeftOut,
    Lexicon,
    Progress,
    Structure,
    as_path,
    check_choice,
    ignore_progress,
    public,
    write_file,
)
from typeind.errors import Problem, UsageError, nesting_limit
from typeind.fca import ORDER_METHODS, ConceptOrder, Gap, as_names
from typeind.formats import InputOptions
from typeind.implications import Observable, View, apply_view, as_input, as_view
from typeind.induction import METHODS, Induction
from typeind.tdl import GrammarLike, open_grammar
from typeind.views.concept_diagram import concept_figure, line_diagram
from typeind.views.cut import Cut
from typeind.views.diff_diagram import diff_diagram
from typeind.views.dot import Figure
from typeind.views.entry_diagram import MOST_ENTRIES, ROOM, entry_diagram
from typeind.views.graphviz import PICTURES, render, require_renderer
from typeind.views.inputs import AS_WRITTEN, DrawnInput, drawn_inputs, two_grammars
from typeind.views.latex import latex
from typeind.views.matrix import entry_matrices, matrix_of_entry
from typeind.views.type_diagram import type_diagram, type_matrices

FORMATS = (*PICTURES, "dot", "tex", "html")
KINDS = ("types", "concepts", "entries", "diff")
_KINDS_BY_FORMAT = {"tex": ("types", "entries"), "html": ("types", "diff")}


@dataclass(frozen=True)
class Drawing:
    """What was written: `shown` of the `total` types, concepts or entries, as `unit` says."""

    kind: str
    shown: int
    total: int
    unit: str
    gaps: tuple[Gap, ...] = field(default=(), repr=False)
    """Those of a joint lattice."""
    warnings: tuple[Problem, ...] = field(default=(), repr=False)
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""


@public(InputOptions)
def draw(
    source: Observable,
    output: FileName,
    *,
    show: str | None = None,
    method: str | Sequence[str] = (),
    against: GrammarLike | None = None,
    view: View | None = None,
    around: str | None = None,
    depth: int | None = None,
    max_nodes: int | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Drawing:
    """Draw the types, concepts or entries of the input, or its diff `against` another grammar.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        output: Its ending picks the format: .svg, .png, .pdf, .dot, .tex or .html.
        show: types, concepts, entries or diff. By default the input and the options decide.
        method: As for `induce` or `concepts`. Only a page (.html) takes several.
        against: A second grammar, to draw the diff with.
        view: Scales, a neighbourhood or a joint lattice, whose concepts are drawn.
        around: Draw only what is above and below this type or word.
        depth: The most steps from there, or from the top.
        max_nodes: The most types, concepts or entries to draw.
        force: Replace a file that is an input, or that was edited.
        progress: Is called with the name of each step.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        OutputError: If the file is not typeind's to replace, or Graphviz is missing or fails.
        LimitError: If the lattice is too large, or Graphviz takes too long.
    """
    output = as_path(output)
    format_ = _format_of(output)
    methods = _methods(method, format_)
    cut, view = Cut(around, depth, max_nodes), as_view(view)
    source = source if isinstance(source, Induction) else as_input(source)
    if against is None and (pair := two_grammars(source)):
        source, against = pair
    is_diff = against is not None
    subject, other = drawn_inputs(
        source, against if is_diff else view.join, view, options, progress
    )
    kind = show or _usual_kind(subject, format_, methods, view, is_diff=is_diff)
    _check(kind, format_, methods, view, cut, has_other=is_diff)
    request = _Request(subject, other, format_, methods, view, cut, options.get("encoding"))
    with nesting_limit():
        figure = _MAKERS[kind](request)
    progress("Drawing")
    content = render(figure.text, format_) if format_ in PICTURES else figure.text
    subjects = [subject, *filter(None, [other])]
    inputs = [*(file for own in subjects for file in own.files), *view.files()]
    write_file(output, content, inputs=inputs, force=force, seal=format_)
    warnings = tuple(dict.fromkeys(warning for own in subjects for warning in own.warnings))
    left_out = subject.left_out | other.left_out if other else subject.left_out
    return Drawing(
        kind, figure.shown, figure.total, figure.unit, figure.gaps, warnings, left_out=left_out
    )


def figure_of(
    shown: Structure | Entry | Lexicon | Grammar | Induction | ConceptOrder | Diff,
) -> Figure:
    """The default figure of an object, as a notebook shows it."""
    match shown:
        case Structure():
            return figure_of(Entry("", shown))
        case Entry():
            return entry_diagram([(shown.id, matrix_of_entry(shown, room=ROOM))], 1)
        case Lexicon():
            return entry_diagram(*entry_matrices(shown, Cut(), MOST_ENTRIES, ROOM))
        case Induction():
            return type_diagram(shown.grammar, Cut(), shown)
        case Grammar():
            return type_diagram(shown, Cut())
        case ConceptOrder():
            return line_diagram(shown, Cut())
        case Diff():
            return diff_diagram(shown, Cut())


def _format_of(output: Path) -> str:
    format_ = output.suffix.lower().removeprefix(".")
    if format_ not in FORMATS:
        raise UsageError(f"{output}: the name must end in .{', .'.join(FORMATS)}")
    if format_ in PICTURES:
        require_renderer()
    return format_


def _methods(method: str | Sequence[str], format_: str) -> list[str]:
    methods = list(dict.fromkeys(as_names(() if method is None else method, "methods")))
    for name in methods:
        check_choice("method", name, METHODS)
    if len(methods) > 1 and format_ != "html":
        raise UsageError("only .html can switch between methods; give one `method`")
    return methods


def _usual_kind(
    subject: DrawnInput, format_: str, methods: list[str], view: View, *, is_diff: bool
) -> str:
    if is_diff:
        return "diff"
    if view:
        return "concepts"
    if format_ == "tex":
        return "types" if methods or subject.is_grammar else "entries"
    is_order = methods[0] in ORDER_METHODS if methods else subject.is_context
    return "concepts" if is_order and format_ != "html" else "types"


def _check(
    kind: str, format_: str, methods: list[str], view: View, cut: Cut, *, has_other: bool
) -> None:
    if kind not in KINDS:
        raise UsageError(f"`show`: there is no '{kind}'; choose from {', '.join(KINDS)}")
    possible = _KINDS_BY_FORMAT.get(format_, KINDS)
    conflicts = {
        f"two grammars give a diff, not {kind}": has_other and kind != "diff",
        f"`scale`, `near` and `join` show concepts, not {kind}": view and kind != "concepts",
        f".{format_} shows {' or '.join(possible)}, not {kind}": kind not in possible,
        "the page holds everything, so it takes no `around`, `depth` or `max_nodes`": (
            format_ == "html" and cut != Cut()
        ),
        "`method` and `depth` are not for entries": (
            kind == "entries" and (methods or cut.depth is not None)
        ),
        "a diff takes one `method`, and none with two grammars": (
            kind == "diff" and len(methods) + has_other > 1
        ),
    }
    for message, applies in conflicts.items():
        if applies:
            raise UsageError(message)


@dataclass(frozen=True)
class _Request:
    subject: DrawnInput
    other: DrawnInput | None
    """What the subject is compared or joined with."""
    format: str
    methods: list[str]
    view: View
    cut: Cut
    encoding: str | None

    @property
    def method(self) -> str | None:
        return self.methods[0] if self.methods else None


def _types(request: _Request) -> Figure:
    subject = request.subject
    if request.format == "html":
        from typeind.views.browser import hierarchy_page

        wanted = [None] * (subject.is_grammar or not request.methods) + [*request.methods]
        hierarchies = dict(map(subject.hierarchy, wanted))
        if subject.is_grammar:
            hierarchies[AS_WRITTEN] = subject.with_rules()
        count = len(open_grammar(next(iter(hierarchies.values())), {}).hierarchy.parents)
        return Figure(hierarchy_page(hierarchies, subject.name), count, count, "types")
    _, source = subject.hierarchy(request.method)
    grammar = open_grammar(source, {})
    if request.format == "tex":
        matrices = type_matrices(grammar, request.cut)
        return Figure(latex(matrices), len(matrices), len(grammar.written.types), "types")
    return type_diagram(grammar, request.cut, source)


def _entries(request: _Request) -> Figure:
    given = request.subject.given
    if request.format == "tex":
        matrices, total = entry_matrices(given, request.cut, None, None)
        return Figure(latex(matrices), len(matrices), total, "entries")
    return entry_diagram(*entry_matrices(given, request.cut, MOST_ENTRIES, ROOM))


def _concepts(request: _Request) -> Figure:
    subject, other, view = request.subject, request.other, request.view
    viewed = apply_view(
        view, subject.context(), other.context() if other else None, request.encoding
    )
    method = request.method or ("observational" if subject.is_theory and not view else "lattice")
    names = subject.name, other.name if other else ""
    return replace(concept_figure(viewed, method, request.cut, names), gaps=viewed.gaps)


def _diff(request: _Request) -> Figure:
    sides, names, diff = request.subject.compared(request.other, request.method)
    grammars = [open_grammar(side, {}) for side in sides]
    if request.format == "html":
        from typeind.views.browser import diff_page

        count = sum(len(grammar.hierarchy.parents) for grammar in grammars)
        return Figure(diff_page(*sides, diff, names), count, count, "types")
    return diff_diagram(diff, request.cut, grammars, names)


_MAKERS: dict[str, Callable[[_Request], Figure]] = {
    "types": _types,
    "concepts": _concepts,
    "entries": _entries,
    "diff": _diff,
}

"""Figures, AVMs for LaTeX, and the browser page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

from typeind.core import FileName, Progress, ignore_progress, public, write_file
from typeind.errors import Problem, UsageError, nesting_limit
from typeind.fca import ORDER_METHODS, Gap
from typeind.formats import Input, InputOptions
from typeind.implications import View, apply_view
from typeind.induction import METHODS, Induction
from typeind.views.concept_figure import concept_figure
from typeind.views.cut import Cut
from typeind.views.diff_diagram import diff_diagram
from typeind.views.dot import Figure
from typeind.views.entry_diagram import MOST_ENTRIES, ROOM, entry_diagram, entry_matrices
from typeind.views.latex import latex, type_matrices
from typeind.views.rendering import PICTURES, render, require_renderer
from typeind.views.subject import Drawable, Subject, name_of, two_grammars
from typeind.views.type_diagram import type_diagram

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


@public(InputOptions)
def draw(
    source: Drawable,
    output: FileName,
    *,
    show: str | None = None,
    method: str | Sequence[str] = (),
    against: Input | Induction | None = None,
    view: View | None = None,
    around: str | None = None,
    depth: int | None = None,
    max_nodes: int | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Drawing:
    """Draw the types, concepts or entries of the input, or its diff `against` another grammar.

    The ending of `output` picks the format. Without `show`, the input and the options decide.
    Only a page (`.html`) takes several methods. `around`, `depth` and `max_nodes` choose a part.
    """
    format_ = _format_of(Path(output))
    methods = _methods(method, format_)
    cut, view = Cut(around, depth, max_nodes), view or View()
    if against is None and (pair := two_grammars(source)):
        source, against = pair
    subject = Subject(source, options, progress)
    other = None if against is None else Subject(against, options, progress)
    kind = show or _usual_kind(subject, format_, methods, view, is_diff=other is not None)
    _check(kind, format_, methods, view, cut, has_other=other is not None)
    request = _Request(subject, other, format_, methods, view, cut)
    with nesting_limit():
        figure = _MAKERS[kind](request)
    progress("Drawing")
    content = render(figure.text, format_) if format_ in PICTURES else figure.text
    subjects = [subject, *filter(None, [other])]
    inputs = [*(file for own in subjects for file in own.files), *view.files()]
    write_file(Path(output), content, inputs=inputs, force=force)
    warnings = tuple(dict.fromkeys(warning for own in subjects for warning in own.warnings))
    return Drawing(kind, figure.shown, figure.total, figure.unit, figure.gaps, warnings)


def _format_of(output: Path) -> str:
    format_ = output.suffix.lower().removeprefix(".")
    if format_ not in FORMATS:
        raise UsageError(f"{output}: the name must end in .{', .'.join(FORMATS)}")
    if format_ in PICTURES:
        require_renderer()
    return format_


def _methods(method: str | Sequence[str], format_: str) -> list[str]:
    methods = list(dict.fromkeys([method] if isinstance(method, str) else method))
    for name in methods:
        if name not in METHODS:
            raise UsageError(f"there is no method '{name}'; choose from {', '.join(METHODS)}")
    if len(methods) > 1 and format_ != "html":
        raise UsageError("only .html can switch between methods; give one `method`")
    return methods


def _usual_kind(
    subject: Subject, format_: str, methods: list[str], view: View, *, is_diff: bool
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
    subject: Subject
    other: Subject | None
    format: str
    methods: list[str]
    view: View
    cut: Cut

    @property
    def method(self) -> str | None:
        return self.methods[0] if self.methods else None


def _types(request: _Request) -> Figure:
    subject = request.subject
    if request.format == "html":
        from typeind.views.browser import hierarchy_page

        wanted = [None] * (subject.is_grammar or not request.methods) + [*request.methods]
        hierarchies = dict(map(subject.hierarchy, wanted))
        count = len(next(iter(hierarchies.values())).hierarchy.parents)
        return Figure(hierarchy_page(hierarchies, subject.name), count, count, "types")
    _, grammar = subject.hierarchy(request.method)
    if request.format == "tex":
        matrices = type_matrices(grammar, request.cut)
        return Figure(latex(matrices), len(matrices), len(grammar.written.types), "types")
    return type_diagram(grammar, request.cut)


def _entries(request: _Request) -> Figure:
    given = request.subject.given
    if request.format == "tex":
        matrices, total = entry_matrices(given, request.cut, None, None)
        return Figure(latex(matrices), len(matrices), total, "entries")
    return entry_diagram(*entry_matrices(given, request.cut, MOST_ENTRIES, ROOM))


def _concepts(request: _Request) -> Figure:
    subject, view = request.subject, request.view
    viewed = apply_view(subject.input, view, subject.context_of, subject.options.get("encoding"))
    method = request.method or ("observational" if subject.is_theory and not view else "lattice")
    names = subject.name, name_of(view.join)
    return replace(concept_figure(viewed, method, request.cut, names), gaps=viewed.gaps)


def _diff(request: _Request) -> Figure:
    grammars, names, diff = request.subject.compared(request.other, request.method)
    if request.format == "html":
        from typeind.views.browser import diff_page

        count = sum(len(grammar.hierarchy.parents) for grammar in grammars)
        return Figure(diff_page(*grammars, diff, names), count, count, "types")
    return diff_diagram(diff, request.cut, grammars, names)


_MAKERS: dict[str, Callable[[_Request], Figure]] = {
    "types": _types,
    "concepts": _concepts,
    "entries": _entries,
    "diff": _diff,
}

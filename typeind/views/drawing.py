"""Figures, AVMs for LaTeX, and the browser page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Unpack

from typeind.comparison import Diff, DiffInput, compare, diff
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
    comparable_parts,
    ignore_progress,
    public,
    sound_part,
    write_file,
)
from typeind.errors import Problem, UsageError, nesting_limit
from typeind.fca import ORDER_METHODS, ConceptOrder, Context, Gap, as_names
from typeind.formats import InputOptions, names_grammar, read
from typeind.implications import (
    CONTEXT_FORMATS,
    Observable,
    View,
    apply_view,
    as_context,
    as_input,
    as_view,
    named_files,
    plain_format,
)
from typeind.induction import METHODS, Induction, induce
from typeind.tdl import GrammarLike, open_grammar, open_whole
from typeind.views.concept_diagram import concept_figure, line_diagram
from typeind.views.cut import Cut
from typeind.views.diff_diagram import diff_diagram
from typeind.views.dot import PICTURES, Figure, render, require_renderer
from typeind.views.entry_diagram import MOST_ENTRIES, ROOM, entry_diagram
from typeind.views.matrix import entry_matrices, latex, matrix_of_entry
from typeind.views.type_diagram import type_diagram, type_matrices

FORMATS = (*PICTURES, "dot", "tex", "html")
KINDS = ("types", "concepts", "entries", "diff")
_KINDS_BY_FORMAT = {"tex": ("types", "entries"), "html": ("types", "diff")}
_AS_WRITTEN = "as written"

# These say less of a grammar than the folder that they lie in.
_COMMON_NAMES = {"script", "lkb", "ace", "config.tdl", "grammar.tdl"}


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
    if against is None and (pair := _two_grammars(source)):
        source, against = pair
    is_diff = against is not None
    subject, other = _inputs(source, against if is_diff else view.join, view, options, progress)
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


def _inputs(
    source: Observable,
    second: Observable | None,
    view: View,
    options: InputOptions,
    progress: Progress,
) -> tuple[_DrawnInput, _DrawnInput | None]:
    """The input and any that it is compared or joined with, each with the options meant for it."""
    one = as_input(source)
    if second is None:
        return _DrawnInput(source, view.options_for(one, options, None), progress), None
    second = second if isinstance(second, Induction) else as_input(second)
    other = as_input(second)
    return (
        _DrawnInput(source, view.options_for(one, options, other), progress),
        _DrawnInput(second, view.options_for(other, options, one), progress),
    )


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
    subject: _DrawnInput, format_: str, methods: list[str], view: View, *, is_diff: bool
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
    subject: _DrawnInput
    other: _DrawnInput | None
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
            hierarchies[_AS_WRITTEN] = subject.with_rules()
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


def _name_of(source: object) -> str:
    """What to call an input in a title or a legend."""
    for path in named_files(source):
        parts = reversed(path.absolute().parts)
        return next((part for part in parts if part not in _COMMON_NAMES), path.name)
    is_other = isinstance(source, Grammar | Induction | Context)
    return type(source).__name__.lower() if is_other else "lexicon"


def _two_grammars(source: Observable) -> tuple[Path, Path] | None:
    """The inputs, if they are two grammars and not two files of one, such as types and lexicon."""
    paths = named_files(source)
    if len(paths) != 2 or not all(map(names_grammar, paths)):
        return None
    a, b = paths
    are_parts = a.name != b.name and all(p.is_file() and p.suffix.lower() == ".tdl" for p in paths)
    return None if are_parts else (a, b)


class _DrawnInput:
    """An input to draw. It is read once, and only as far as the drawing needs."""

    def __init__(self, source: Observable, options: InputOptions, progress: Progress) -> None:
        self.input = as_input(source)
        self.options = options
        self.name = _name_of(source)
        self.files = named_files(source)
        self.warnings: list[Problem] = []
        self.left_out = NOTHING_LEFT_OUT
        self.is_grammar = isinstance(self.input, Grammar) or any(map(names_grammar, self.files))
        self.is_grammar &= not options.get("format")
        format_ = plain_format(self.input, options)
        self.is_theory = format_ == "theory"
        self.is_context = isinstance(source, Context) or format_ in CONTEXT_FORMATS
        self._induction = source if isinstance(source, Induction) else None
        self._progress = progress

    @cached_property
    def given(self) -> Lexicon | Grammar:
        if isinstance(self.input, Context):
            raise UsageError("a Context has only concepts; name its file to get types or entries")
        self._progress("Reading")
        result = read(self.input, self.options)
        self.files += result.files
        self.warnings += result.lexicon.warnings
        self.left_out = result.left_out
        # A typed lexicon may have only some of its grammar's entries.
        return result.grammar if result.grammar and self.is_grammar else result.lexicon

    def context(self) -> Context:
        self._progress("Finding concepts")
        if self.is_grammar:
            return as_context(self.given, {"orth": self.options.get("orth")}, self.warnings.append)
        return as_context(self.input, self.options, self.warnings.append)

    def hierarchy(self, method: str | None) -> tuple[str, Grammar | Induction]:
        """A grammar as it is written, or what the method induces; with it, what to call it."""
        if method is None and isinstance(self.given, Grammar):
            return _AS_WRITTEN, self._induction or self.given
        induction = self._induced(method)
        return induction.method, induction

    def compared(
        self, other: _DrawnInput | None, method: str | None
    ) -> tuple[tuple[Grammar, Grammar], tuple[str, str], Diff]:
        """The grammars, their names and their diff. Without `other`, the second is induced."""
        if other is None:
            a = self._grammar(with_rules=False)
            induction = self._induced(method)
            self._progress("Comparing")
            found = compare(DiffInput(a), DiffInput(induction.grammar, True), lexicon_only=True)
            return (a, induction.grammar), (self.name, f"induced by {induction.method}"), found
        a, b = self._grammar(with_rules=True), other._grammar(with_rules=True)
        a, b = comparable_parts(a, b, self.options.get("on_errors"))
        self.left_out, other.left_out = a.left_out, b.left_out
        names = self.name, other.name
        if self.name == other.name and self.files and other.files:
            names = str(self.files[0]), str(other.files[0])
        return (
            (a, b),
            names,
            diff(self._induction or a, other._induction or b, progress=self._progress),
        )

    def with_rules(self) -> Grammar | Induction:
        """The grammar and its sound rules. A faulty rule is no reason not to show the types."""
        given = self._grammar(with_rules=False)
        if self._induction or not self.files:
            return self._induction or given
        whole = open_whole(given, {}, may_lack_rules=True)
        self.files += whole.written.files
        self.warnings += [
            replace(error, severity="warning")
            for error in whole.errors
            if error not in given.problems and error not in given.left_out.errors
        ]
        return sound_part(whole, lambda _: None)

    def _grammar(self, *, with_rules: bool) -> Grammar:
        if self.is_grammar and with_rules and self.files:
            self._progress("Reading")
            grammar = open_grammar(self.files, self.options, with_rules=True)
            self.files += grammar.written.files
            return sound_part(grammar, self.options.get("on_errors"))
        if not self.is_grammar or not isinstance(self.given, Grammar):
            raise UsageError(f"{self.name} is no grammar; run 'typeind induce' on a lexicon first")
        return self.given

    def _induced(self, method: str | None) -> Induction:
        orth = self.options.get("orth")
        return induce(self.given, method=method, progress=self._progress, orth=orth)

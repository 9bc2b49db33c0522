"""The views of Priss (2005): scales, neighbourhoods and joint lattices, each as a context."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from typeind.core import FileName, Warn, as_path, public, read_source
from typeind.errors import InputError, Place, UsageError
from typeind.fca import (
    Context,
    Gap,
    JoinSide,
    JointContext,
    NamedColumn,
    Names,
    Pair,
    as_names,
    columns_of,
    from_columns,
    join_attributes,
    join_objects,
    members,
    neighbourhood,
    not_found,
    ordinal_scale,
    scaled,
    subcontext,
)
from typeind.formats import (
    InputOptions,
    header_path,
    read_context,
    read_correspondences,
    read_scale,
    split_rows,
)
from typeind.implications.instances import as_number
from typeind.implications.observations import (
    Observable,
    as_context,
    as_input,
    named_files,
    options_for,
)


@dataclass(frozen=True)
class View:
    """What to look at. The steps apply in this order: join, scale and nest, near."""

    scale: Sequence[str] = ()
    """Each is `FEATURE`, `FEATURE=ordinal`, `FEATURE=ordinal:LEAST,...` or `FEATURE=FILE`."""
    nest: Sequence[str] = ()
    """Scales to draw inside each concept of the others."""
    near: str | None = None
    """A word. Only those that share an attribute with it are kept."""
    wide: bool = False
    """Describe the neighbours of `near` by all their attributes, not just the word's."""
    join: Observable | None = None
    """A second lexicon, to find the gaps between the two."""
    via: FileName | None = None
    """The table of correspondences; without one, attributes correspond by name."""

    def __post_init__(self) -> None:
        for name in ("scale", "nest"):
            object.__setattr__(self, name, as_names(getattr(self, name), "scales"))
        if self.join is not None:
            object.__setattr__(self, "join", as_input(self.join))
        if self.via is not None:
            as_path(self.via)
        if not isinstance(self.near, str | None):
            raise UsageError("`near` takes a text")
        for option, needed in (("nest", "scale"), ("wide", "near"), ("via", "join")):
            if getattr(self, option) and not getattr(self, needed):
                raise UsageError(f"`{option}` goes with `{needed}`")

    def __bool__(self) -> bool:
        return bool(self.scale) or self.near is not None or self.join is not None

    def files(self) -> list[Path]:
        """The scales and the table that the view reads."""
        scales = filter(None, map(_scale_file, (*self.scale, *self.nest)))
        return [*scales, *named_files(self.via)]

    def options_for(
        self, source: Observable, options: InputOptions, other: Observable | None
    ) -> InputOptions:
        """The options that are meant for one input. `encoding` may be for the view's own files."""
        own = options_for(source, options, other)
        return {**own, "encoding": None} if not named_files(source) and self.files() else own


@dataclass(frozen=True)
class Viewed:
    """The context that a `View` makes, with what is needed to draw it."""

    context: Context
    inner: int = 0
    """How many attributes, at the end, are those of the nested scales."""
    sides: tuple[JoinSide | None, ...] = ()
    """In a joint lattice, the lexicon of each word."""
    gaps: tuple[Gap, ...] = ()


@public(InputOptions)
def viewed(
    source: Observable,
    view: View,
    *,
    warn: Warn = lambda warning: None,
    **options: Unpack[InputOptions],
) -> Viewed:
    """The context that a view makes of the input, and the gaps of a joint lattice.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        view: The scales, the neighbourhood or the joint lattice to look at.
        warn: Is called with each remark on how the input was read.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        UsageError: If the view names a feature or a word that the input does not have.
    """
    source, view = as_input(source), as_view(view)
    context = as_context(source, view.options_for(source, options, view.join), warn)
    joined = None
    if view.join is not None:
        joined = as_context(view.join, view.options_for(view.join, options, source), warn)
    return apply_view(view, context, joined, options.get("encoding"))


def as_view(view: View | None) -> View:
    if not isinstance(view, View | None):
        raise UsageError("`view` takes a View, such as View(scale='gender')")
    return view or View()


def apply_view(
    view: View, context: Context, joined: Context | None, encoding: str | None
) -> Viewed:
    """As `viewed`, given the contexts of the input and of `view.join`."""
    joint = JointContext(context, (), ())
    if joined is not None:
        joint = _join(context, joined, view.via, encoding)
    context, sides, inner = joint.context, joint.sides, 0
    if view.scale:
        outer, nested = (_columns(context, own, encoding) for own in (view.scale, view.nest))
        context = from_columns(context.objects, outer + nested)
        inner = len(context.attributes) - len(outer)
    if view.near is not None:
        if not (centre := Names(context.objects).find(view.near)):
            raise UsageError(f"`near`: {not_found(view.near, 'word', context.objects)}")
        objects, attributes = neighbourhood(context, centre, wide=view.wide)
        inner = (attributes >> len(context.attributes) - inner).bit_count()
        sides = sides and tuple(sides[word] for word in members(objects))
        context = subcontext(context, members(objects), members(attributes))
    return Viewed(context, inner, sides, joint.gaps)


def _columns(context: Context, scales: Sequence[str], encoding: str | None) -> list[NamedColumn]:
    columns = (column for scale in scales for column in _scale_columns(context, scale, encoding))
    return list(dict.fromkeys(columns))


def _join(a: Context, b: Context, table: FileName | None, encoding: str | None) -> JointContext:
    if table is not None:
        grid = split_rows(read_source(Path(table), encoding))
        pairs, are_words = read_correspondences(grid, a, b)
        return (join_objects if are_words else join_attributes)(a, b, pairs)
    in_b = Names(b.attributes)
    alike: list[Pair] = [(x, y) for x, name in enumerate(a.attributes) for y in in_b.find(name)]
    if not alike:
        raise UsageError("the lexicons have no attribute in common; pair theirs with `via` TABLE")
    return join_attributes(a, b, alike)


def _scale_file(scale: str) -> Path | None:
    """The file that a scale is read from, if any."""
    how = scale.partition("=")[2].strip()
    return None if how.partition(":")[0] in ("", "nominal", "ordinal") else Path(how)


def _scale_columns(context: Context, scale: str, encoding: str | None) -> list[NamedColumn]:
    """The attributes that one scale makes of the context's."""
    if found := Names(context.attributes).find(scale):
        return [columns_of(context)[attribute] for attribute in found]
    feature, _, how = (part.strip() for part in scale.partition("="))
    if how in ("", "nominal"):
        return [column for name in feature.split(",") for column in _nominal(context, name.strip())]
    path = ".".join(header_path(feature))
    holders = {
        name[len(path) + 1 :]: extent
        for name, extent in _nominal(context, feature)
        if name.casefold().startswith(f"{path.casefold()}:")
    }
    if not holders:
        raise UsageError(f"{feature} has no atoms as values, so only a nominal scale fits it")
    if file := _scale_file(scale):
        source = read_source(file, encoding)
        table = (
            read_context(source)
            if file.suffix.lower() == ".cxt"
            else read_scale(split_rows(source))
        )
    else:
        table = ordinal_scale(_ranked(how.partition(":")[2], holders, feature))
    values = Names(table.objects)
    spelled: dict[str, int] = {}
    for value, extent in holders.items():
        if not (rows := values.find(value)):
            cause = f"the scale leaves out '{value}', which is a value of {path}"
            raise InputError(cause, Place(str(file))) if file else UsageError(cause)
        name = table.objects[rows[0]]
        spelled[name] = spelled.get(name, 0) | extent
    return [(f"{path}:{name}", extent) for name, extent in scaled(spelled, table)]


def _nominal(context: Context, feature: str) -> list[NamedColumn]:
    """The attribute of this name, or all facts at and below this path."""
    columns = columns_of(context)
    if found := Names(context.attributes).find(feature):
        return [columns[attribute] for attribute in found]
    at_path = re.compile(rf"([^:=]*=)?{re.escape('.'.join(header_path(feature)))}([.:=]|$)", re.I)
    if chosen := [column for column in columns if feature and at_path.match(column[0])]:
        return chosen
    known = (re.split("[:=]", name)[0] for name in context.attributes)
    raise UsageError(not_found(feature, "attribute, and no feature with atoms as values", known))


def _ranked(listed: str, holders: dict[str, int], feature: str) -> list[str]:
    if listed:
        ranked = [value.strip() for value in listed.split(",")]
        if len(set(ranked)) < len(ranked) or not all(ranked):
            raise UsageError(f"the ordinal scale of {feature} must name each value once")
        return ranked
    numbers = {value: n for value in holders if (n := as_number(value)) is not None}
    if len(numbers) < len(holders):
        raise UsageError(
            f"the values of {feature} are not numbers; list them from least to greatest, "
            f"as in {feature}=ordinal:{','.join(list(holders)[:3])}"
        )
    return sorted(numbers, key=numbers.__getitem__)

"""The views of Priss (2005): scales, neighbourhoods and joint lattices, each as a context."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from typeind.core import FileName, Files, as_paths, public, read_source
from typeind.errors import UsageError
from typeind.fca import (
    Column,
    Context,
    Gap,
    Joint,
    Names,
    Pair,
    Side,
    from_columns,
    join_attributes,
    join_objects,
    members,
    neighbourhood,
    not_found,
    subcontext,
)
from typeind.formats import Input, InputOptions, read_correspondences, split_rows
from typeind.implications.observing import Warn, as_context
from typeind.implications.scales import scale_columns, scale_file

ContextReader = Callable[[Input | Context], Context]


@dataclass(frozen=True)
class View:
    """What to look at. The steps apply in this order: join, scale and nest, near."""

    scale: Sequence[str] = ()
    """Each is `FEATURE`, `FEATURE=ordinal`, `FEATURE=ordinal:LEAST,...` or `FEATURE=FILE`."""
    nest: Sequence[str] = ()
    """Scales to draw inside each concept of the others."""
    near: str | None = None
    wide: bool = False
    """Describe the neighbours of `near` by all their attributes, not just the word's."""
    join: Input | Context | None = None
    via: FileName | None = None
    """The table of correspondences; without one, attributes correspond by name."""

    def __post_init__(self) -> None:
        for name in ("scale", "nest"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        for option, needed in (("nest", "scale"), ("wide", "near"), ("via", "join")):
            if getattr(self, option) and not getattr(self, needed):
                raise UsageError(f"`{option}` goes with `{needed}`")

    def __bool__(self) -> bool:
        return bool(self.scale) or self.near is not None or self.join is not None

    def files(self) -> list[Path]:
        """What the view reads."""
        scales = filter(None, map(scale_file, (*self.scale, *self.nest)))
        return [*scales, *named_files(self.via), *named_files(self.join)]


@dataclass(frozen=True)
class Viewed:
    context: Context
    inner: int = 0
    """How many attributes, at the end, are those of the nested scales."""
    sides: tuple[Side | None, ...] = ()
    """In a joint lattice, the lexicon of each word."""
    gaps: tuple[Gap, ...] = ()


def named_files(source: Input | Context | None) -> list[Path]:
    """The paths of an input, unless it is in memory."""
    files: Files | None = source if isinstance(source, str | PathLike | Sequence) else None
    return [] if files is None else as_paths(files)


@public(InputOptions)
def viewed(
    source: Input | Context,
    view: View,
    *,
    warn: Warn = lambda warning: None,
    **options: Unpack[InputOptions],
) -> Viewed:
    """The context that a view makes of the input, and the gaps of a joint lattice.

    `warn` is called with each remark on how the input was read.
    """
    read = partial(as_context, options=options, warn=warn)
    return apply_view(source, view, read, options.get("encoding"))


def apply_view(
    source: Input | Context, view: View, read: ContextReader, encoding: str | None = None
) -> Viewed:
    """As `viewed`, where `read` gives the context of a whole input."""
    context = read(source)
    joint = Joint(context, (), ())
    if view.join is not None:
        joint = _join(context, read(view.join), view.via, encoding)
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


def _columns(context: Context, scales: Sequence[str], encoding: str | None) -> list[Column]:
    columns = (column for scale in scales for column in scale_columns(context, scale, encoding))
    return list(dict.fromkeys(columns))


def _join(a: Context, b: Context, table: FileName | None, encoding: str | None) -> Joint:
    if table is not None:
        grid = split_rows(read_source(Path(table), encoding))
        pairs, are_words = read_correspondences(grid, a, b)
        return (join_objects if are_words else join_attributes)(a, b, pairs)
    in_b = Names(b.attributes)
    alike: list[Pair] = [(x, y) for x, name in enumerate(a.attributes) for y in in_b.find(name)]
    if not alike:
        raise UsageError("the lexicons have no attribute in common; pair theirs with `via` TABLE")
    return join_attributes(a, b, alike)

"""The concepts of a lexicon, a context or a theory, without types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Unpack

from typeind.core import Warn, feature_name, public, tallying
from typeind.errors import UsageError, keyword
from typeind.fca import ConceptOrder, Context, Gap, implied_method, order_of
from typeind.formats import InputOptions, paths_named
from typeind.implications.observations import Observable, as_input, plain_format
from typeind.implications.viewing import View, as_view, viewed


@public(InputOptions)
def concepts(
    source: Observable,
    *,
    method: str | None = None,
    order: Sequence[str] = (),
    max_types: int | None = None,
    min_entries: int = 0,
    view: View | None = None,
    on_gap: Callable[[Gap], None] = lambda gap: None,
    warn: Warn = lambda warning: None,
    **options: Unpack[InputOptions],
) -> ConceptOrder:
    """The concepts that `method` keeps, with their cover relation.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        method: lattice, aoc, horn, inheritance, inheritance-exclusion, observational, tree or
            auto. The default is the lattice, but for a theory its canonical universe.
        order: The paths that a `tree` splits on first.
        max_types: The most concepts. `auto` takes the most informative theory within it.
        min_entries: Concepts with fewer entries are left out.
        view: Scales, a neighbourhood or a joint lattice, in place of the whole input.
        on_gap: Is called with each gap of a joint lattice.
        warn: Is called with each remark on how the input was read.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        LimitError: If there are too many concepts.
    """
    source = as_input(source)
    method = method or implied_method(bool(order), max_types)
    if method is None:
        method = "observational" if plain_format(source, options) == "theory" else "lattice"
    if order and method != "tree":
        raise UsageError("`order` is for `method='tree'`")
    seen = viewed(source, as_view(view), warn=warn, **options)
    context = seen.context
    for gap in seen.gaps:
        on_gap(gap)
    features, fixed = _features(context, order)
    with tallying("found") as on_count:
        return order_of(
            context,
            method,
            min_weight=min_entries,
            features=features,
            fixed_order=fixed,
            max_concepts=max_types,
            on_count=on_count,
        )


def _features(context: Context, order: Sequence[str]) -> tuple[list[list[int]], int]:
    """The attributes of each path, those in `order` first, and how many paths that names."""
    by_path: dict[str, list[int]] = {}
    for attribute, name in enumerate(context.attributes):
        by_path.setdefault(feature_name(name.partition(":")[0]), []).append(attribute)

    first: dict[str, list[int]] = {}
    for name, path in paths_named(order, lambda path: ".".join(path) in by_path):
        if (key := ".".join(path)) not in by_path:
            raise UsageError(f"{keyword('order', name)}: no entry has a value at this path")
        first[key] = by_path[key]
    return list((first | by_path).values()), len(first)

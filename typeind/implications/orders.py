"""The concepts of a lexicon, a context or a theory, without types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Unpack

from typeind.core import feature_name, public
from typeind.errors import Problem, UsageError, keyword
from typeind.fca import ConceptOrder, Context, Gap, implied_method, order_of
from typeind.formats import Input, InputOptions, header_path
from typeind.implications.observing import plain_format
from typeind.implications.viewing import View, viewed


@public(InputOptions)
def concepts(
    source: Input | Context,
    *,
    method: str | None = None,
    order: Sequence[str] = (),
    max_types: int | None = None,
    min_entries: int = 0,
    view: View | None = None,
    on_gap: Callable[[Gap], None] = lambda gap: None,
    warn: Callable[[Problem], None] = lambda warning: None,
    **options: Unpack[InputOptions],
) -> ConceptOrder:
    """The concepts that `method` keeps, with their cover relation.

    The default is the lattice, but for a theory its canonical universe. A `tree` splits on the
    paths in `order` first; `auto` takes the most informative theory with `max_types` concepts.
    `view` is a scale, a neighbourhood or a joint lattice, whose gaps go to `on_gap`.
    `warn` is called with each remark on how the input was read.
    """
    method = method or implied_method(bool(order), max_types)
    if method is None:
        method = "observational" if plain_format(source, options) == "theory" else "lattice"
    if order and method != "tree":
        raise UsageError("`order` is for `method='tree'`")
    if min_entries < 0 or (max_types is not None and max_types < 1):
        raise UsageError("`min_entries` cannot be negative, and `max_types` is at least 1")
    seen = viewed(source, view or View(), warn=warn, **options)
    context = seen.context
    for gap in seen.gaps:
        on_gap(gap)
    features, fixed = _features(context, [order] if isinstance(order, str) else order)
    return order_of(
        context,
        method,
        min_weight=min_entries,
        features=features,
        fixed_order=fixed,
        max_concepts=max_types,
    )


def _features(context: Context, order: Sequence[str]) -> tuple[list[list[int]], int]:
    """The attributes of each path, those in `order` first, and how many paths that names."""
    by_path: dict[str, list[int]] = {}
    for attribute, name in enumerate(context.attributes):
        by_path.setdefault(feature_name(name.partition(":")[0]), []).append(attribute)

    def path_of(text: str) -> str:
        whole = feature_name(text.strip())
        return whole if whole in by_path else ".".join(header_path(text))

    first: dict[str, list[int]] = {}
    for text in order:
        for part in [text] if path_of(text) in by_path else text.split(","):
            if (path := path_of(part)) not in by_path:
                raise UsageError(f"{keyword('order', part)}: no entry has a value at this path")
            first[path] = by_path[path]
    return list((first | by_path).values()), len(first)

"""Of a folder's configurations, take one that works: authors often keep up only one engine's."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from typeind.core import Grammar
from typeind.errors import InputError, printable
from typeind.tdl.locating import configurations_of

_Load = Callable[[Sequence[Path]], Grammar]


def first_that_works(paths: Sequence[Path], load: _Load) -> Grammar:
    """If none works, the result is that of the usual configuration, errors and all."""
    try:
        usual = load(paths)
    except InputError:
        if other := _other_that_works(paths, load):
            return other
        raise
    return usual if _works(usual) else _other_that_works(paths, load) or usual


def _other_that_works(paths: Sequence[Path], load: _Load) -> Grammar | None:
    files = configurations_of(paths)
    for file in files[1:]:
        with suppress(InputError):
            if (grammar := load([file])).instances and _works(grammar):
                note = f"using {file}, since most entries do not load by {files[0]}"
                logging.getLogger("typeind").warning(printable(note, "?"))
                return grammar
    return None


def _works(grammar: Grammar) -> bool:
    return not grammar.errors or 2 * sum(map(bool, grammar.instances)) > len(grammar.instances)

"""The keywords of the public functions. One keyword is checked in one way, wherever it is given."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from typeind.errors import Problem, UnknownOptionError, UsageError

Progress = Callable[[str], None]
"""Is called with the name of each step as it begins."""
Warn = Callable[[Problem], None]

MOST_DETAIL = 5

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_LEAST = {
    "min_entries": 0,
    "min_count": 1,
    "min_saving": 1,
    "max_types": 1,
    "max_nodes": 1,
    "depth": 0,
    "detail": -MOST_DETAIL,
}
_TEXTS = {"encoding", "format", "orth", "id_column", "verb", "show", "around", "below", "predict"}
_LISTS_OF_TEXTS = {"order", "export", "methods", "select", "ignore", "strings", "atoms"}
_LISTS_OF_TEXTS |= {"steps", "skip", "relation"}


def ignore_progress(step: str) -> None:
    """The default for `progress`."""


def public(
    options: type | None = None,
) -> Callable[[Callable[_Parameters, _Result]], Callable[_Parameters, _Result]]:
    """Marks a function that users call. `options` is the TypedDict of its further keywords.

    Its keywords are checked, and where one takes several texts, the function gets a tuple.
    """

    def decorate(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        named = (p.name for p in signature(function).parameters.values() if p.kind < p.VAR_KEYWORD)
        known = {*named, *(options.__annotations__ if options else ())}

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> _Result:
            for name in sorted(keywords.keys() - known):
                raise UnknownOptionError(f"{function.__name__}() has no keyword '{name}'")
            checked = {name: _checked(name, value) for name, value in keywords.items()}
            with paused_collector():
                return function(*arguments, **checked)

        return call

    return decorate


def _checked(name: str, value: Any) -> Any:
    if name in _LISTS_OF_TEXTS:
        texts = tuple(value) if isinstance(value, Iterable) else (value,) * (value is not None)
        if not all(isinstance(text, str) for text in texts):
            raise UsageError(f"`{name}` takes a text, or a list of texts")
        return (value,) if isinstance(value, str) else texts
    if name in ("progress", "warn", "on_gap", "on_errors") and not callable(value):
        raise UsageError(f"`{name}` takes a function")
    if name == "confidence" and not (isinstance(value, Real) and 0 < float(value) <= 1):
        raise UsageError("`confidence` is a share above 0 and up to 1, such as 0.99")
    if value is None and name not in ("min_entries", "min_saving", "detail"):
        return None
    if name in _TEXTS and not isinstance(value, str):
        raise UsageError(f"`{name}` takes a text")
    if name not in _LEAST:
        return value
    if not isinstance(value, Integral):
        raise UsageError(f"`{name}` takes a whole number")
    if name == "detail" and abs(int(value)) > MOST_DETAIL:
        raise UsageError(f"`detail` runs from {-MOST_DETAIL} to {MOST_DETAIL}")
    if int(value) < _LEAST[name]:
        raise UsageError(f"`{name}` must be at least {_LEAST[name]}")
    return int(value)


def check_choice(what: str, given: object, choices: Collection[str]) -> None:
    if not isinstance(given, str) or given not in choices:
        raise UsageError(f"there is no {what} '{given}'; choose from {', '.join(choices)}")


def as_path(name: object) -> Path:
    if not isinstance(name, str | PathLike):
        raise UsageError(f"expected the name of a file, but got {type(name).__name__}")
    if name == "":  # Which `Path` takes for the current folder.
        raise UsageError("the name of a file or folder is empty; the current folder is '.'")
    return Path(name)


def refuse(options: Mapping[str, object], reason: str) -> None:
    """Raises `UsageError` if any of the options is set, since it would have no effect."""
    for name in (name for name, value in options.items() if value):
        raise UsageError(f"`{name}` {reason}")


@contextmanager
def paused_collector() -> Iterator[None]:
    """With millions of small objects and few cycles, collecting takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

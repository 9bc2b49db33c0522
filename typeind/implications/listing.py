"""What holds in a lexicon, and whether a theory does."""

from __future__ import annotations

from typing import Unpack, overload

from typeind.core import FileName, as_paths, public, read_source
from typeind.errors import Problem, UsageError
from typeind.fca import Context
from typeind.formats import Input, InputOptions
from typeind.implications.checking import TheoryCheck, check_theory
from typeind.implications.finding import Rules, find_rules, unnamed
from typeind.implications.observing import observe


@overload
def rules(
    source: Input | Context,
    *,
    method: str = "horn",
    complete: bool = False,
    confidence: float = 1.0,
    min_entries: int = 0,
    check: None = None,
    **options: Unpack[InputOptions],
) -> Rules: ...


@overload
def rules(
    source: Input | Context, *, check: FileName, **options: Unpack[InputOptions]
) -> TheoryCheck: ...


@public(InputOptions)
def rules(
    source: Input | Context,
    *,
    method: str = "horn",
    complete: bool = False,
    confidence: float = 1.0,
    min_entries: int = 0,
    check: FileName | None = None,
    **options: Unpack[InputOptions],
) -> Rules | TheoryCheck:
    """The theory of the input in one class of rules; with `check`, what breaks that theory file.

    `complete` adds the rules that no entry supports. A `confidence` below 1 adds those that hold
    of this share of the entries that meet their premise.
    """
    if not 0 < confidence <= 1:
        raise UsageError("`confidence` is a share above 0 and up to 1, such as 0.99")
    if complete and min_entries > 0:
        raise UsageError("`complete` and `min_entries` do not go together")
    warnings: list[Problem] = []
    if check is not None:
        from typeind.formats import read_theory

        if (method, complete, confidence, min_entries) != ("horn", False, 1.0, 0):
            raise UsageError(
                "`check` does not go with `method`, `complete`, `confidence`, `min_entries`"
            )
        theory = read_theory(read_source(as_paths(check)[0]))
        return check_theory(observe(source, options, warnings.append), theory, warnings)
    data = observe(source, options, warnings.append)
    found = find_rules(
        data, method, complete=complete, min_entries=min_entries, confidence=confidence
    )
    return Rules(method, len(data.ids), tuple(found), unnamed(data, found), tuple(warnings))

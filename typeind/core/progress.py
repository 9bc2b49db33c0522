"""How far a long loop has come, for whoever watches.

A job names its steps to its `progress`. The loops inside a step lie many calls deeper, and are
shared by all jobs, so they report to a watcher of the whole run instead.

>>> seen = []
>>> with watching_loops(seen.append):
...     total = sum(tracked([3, 4], "entries read"))
>>> seen[0]
'0 of 2 entries read'
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

from typeind.core.options import Progress, ignore_progress

_Item = TypeVar("_Item")

_PAUSE_SECONDS = 0.1
"""Between two reports of a loop; by judgement, about as fast as a number can be read."""
_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


@contextmanager
def watching_loops(watcher: Progress) -> Iterator[None]:
    """The watcher gets a loop's count now and then, and an empty text when the loop ends."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def tracked(items: Iterable[_Item], what: str) -> Iterable[_Item]:
    """The same items. `what` follows their count, as in "12 of 40 entries expanded"."""
    watcher = _watcher.get()
    return items if watcher is None else _reported(items, what, watcher)


@contextmanager
def tallying(what: str) -> Iterator[Callable[[int], None]]:
    """As `tracked`, for work that reports its own count to a function, a few times a second."""
    watcher = _watcher.get() or ignore_progress
    yield lambda count: watcher(f"{count:,} {what}")
    watcher("")


def _reported(items: Iterable[_Item], what: str, watcher: Progress) -> Iterator[_Item]:
    total = f" of {len(items):,}" if isinstance(items, Sized) else ""
    due = 0.0
    for done, item in enumerate(items):
        if (now := monotonic()) >= due:
            watcher(f"{done:,}{total} {what}")
            due = now + _PAUSE_SECONDS
        yield item
    watcher("")

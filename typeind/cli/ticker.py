"""Progress for a log or a pipe, where a line cannot be redrawn."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typeind.core import Progress

# By judgement: a quick command says nothing, and one of an hour fills a few screens.
_FIRST_SECONDS, _LONGEST_PAUSE = 2.0, 30.0


@contextmanager
def lines_now_and_then() -> Iterator[Progress]:
    """Print the current step at growing intervals, even while that step reports nothing."""
    start, is_over, current = monotonic(), Event(), "Starting"

    def note(step: str) -> None:
        nonlocal current
        current = step

    def tick() -> None:
        pause = _FIRST_SECONDS
        with suppress(OSError, MemoryError):
            while not is_over.wait(pause):
                sys.stderr.write(f"[{monotonic() - start:.0f} s] {current}\n")
                sys.stderr.flush()
                pause = min(pause * 1.5, _LONGEST_PAUSE)

    thread = Thread(target=tick, daemon=True)
    with suppress(RuntimeError):  # The work goes on where no thread can be started.
        thread.start()
    try:
        yield note
    finally:
        is_over.set()
        if thread.is_alive():
            thread.join()

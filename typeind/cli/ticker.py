"""The progress of a command, on standard error. A quick command shows none."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING

from typeind.errors import printable

if TYPE_CHECKING:
    from typeind.core import Progress

# By judgement: a log of an hour fills a few screens, and a terminal's line seems to move.
_FIRST_SECONDS, _LONGEST_PAUSE = 2.0, 30.0
_REDRAW_SECONDS = 0.15
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_USUAL_WIDTH = 80


@contextmanager
def progress() -> Iterator[Progress]:
    """Show the current step, how far it has come and the time, unless TYPEIND_PROGRESS is 0."""
    from typeind.core import ignore_progress, watching_loops

    if os.environ.get("TYPEIND_PROGRESS") == "0":
        yield ignore_progress
        return
    ticker = _Ticker()
    can_redraw = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    # A thread keeps the time going even while a step reports nothing.
    thread = Thread(target=ticker.run, args=[can_redraw], daemon=True)
    with suppress(RuntimeError):  # The work goes on where no thread can be started.
        thread.start()
    try:
        with watching_loops(ticker.count):
            yield ticker.begin
    finally:
        ticker.is_over.set()
        if thread.is_alive():
            thread.join()


class _Ticker:
    def __init__(self) -> None:
        self.is_over = Event()
        self._start, self._step, self._count = monotonic(), "Starting", ""

    def begin(self, step: str) -> None:
        self._step, self._count = printable(step, "?"), ""

    def count(self, count: str) -> None:
        self._count = count

    def __str__(self) -> str:
        doing = ": ".join(filter(None, (self._step, self._count)))
        return f"[{monotonic() - self._start:.0f} s] {doing}"

    def run(self, can_redraw: bool) -> None:
        with suppress(OSError, MemoryError):
            self._redraw() if can_redraw else self._log()

    def _log(self) -> None:
        pause = _FIRST_SECONDS
        while not self.is_over.wait(pause):
            _write(f"{self}\n")
            pause = min(pause * 1.5, _LONGEST_PAUSE)

    def _redraw(self) -> None:
        """The cursor stays at the start of the line, so that a message overwrites it."""
        frames, line = cycle(_SPINNER), ""
        while not self.is_over.wait(_REDRAW_SECONDS):
            width = os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_WIDTH
            line = f"{next(frames)} {self}".ljust(len(line))[: width - 1]
            _write(f"{line}\r")
        if line:
            _write(f"{' ' * len(line)}\r")


def _write(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()

"""The CPU time and peak memory of a fresh process. POSIX only."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

REPORT = "timed-call.json"
_QUICK_SECONDS = 1.0
_QUICK_RUNS = 3
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Measurement(NamedTuple):
    """`seconds` is the timed call's if the process left a `REPORT`, or else the process's."""

    seconds: float
    megabytes: float
    result: str = ""
    is_cut_off: bool = False
    has_failed: bool = False


@cache
def measure(command: tuple[str, ...], timeout: int) -> Measurement:
    """One run, or the best of a few if they are so quick that noise matters."""
    first, process_seconds = _run(command, timeout)
    if first.has_failed or process_seconds > _QUICK_SECONDS:
        return first
    runs = [first, *(_run(command, timeout)[0] for _ in range(_QUICK_RUNS - 1))]
    return min(runs, key=lambda run: (not run.has_failed, run.seconds))


def _run(command: tuple[str, ...], timeout: int) -> tuple[Measurement, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            # An installed package has its bytecode, so compiling it is no part of the work.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # A limit on CPU time means the same on a busy machine as on an idle one.
            preexec_fn=partial(resource.setrlimit, resource.RLIMIT_CPU, (timeout, timeout)),
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = usage.ru_utime + usage.ru_stime
        found = Measurement(seconds, usage.ru_maxrss / _MAXRSS_PER_MB)
        if process.returncode in (-signal.SIGKILL, -signal.SIGXCPU) and seconds > 0.9 * timeout:
            found = found._replace(seconds=timeout, is_cut_off=True)
        elif process.returncode:
            log.seek(0)
            last_words = log.read()[-1000:].decode(errors="replace")
            print(f"Failed: {' '.join(command)}\n{last_words}", file=sys.stderr)
            found = found._replace(has_failed=True)
        elif (report := Path(folder, REPORT)).exists():
            found = found._replace(**json.loads(report.read_text(encoding="utf-8")))
        return found, seconds

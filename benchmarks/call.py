"""The measured process: prepares one call, times it, and leaves a report for `measure.py`.

python call.py WORK PROGRAM INPUT OPTIONS_AS_JSON
"""

import json
import resource
import sys
from pathlib import Path

from measure import REPORT
from programs import PROGRAMS


def cpu_seconds() -> float:
    # Under a CPU limit, Linux moves `time.process_time` only once a clock tick.
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    work, program, source, options = sys.argv[1:]
    call = PROGRAMS[work][program](Path(source), **json.loads(options))
    start = cpu_seconds()
    result = call()
    report = {"seconds": cpu_seconds() - start, "result": result}
    Path(REPORT).write_text(json.dumps(report), encoding="utf-8")

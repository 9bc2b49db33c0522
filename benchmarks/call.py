"""The measured process: prepares one call, times it, and leaves a report for `measure.py`.

python call.py WORK PROGRAM INPUT OPTIONS_AS_JSON
"""

import json
import sys
from pathlib import Path
from time import process_time

from measure import REPORT
from programs import PROGRAMS

if __name__ == "__main__":
    work, program, source, options = sys.argv[1:]
    call = PROGRAMS[work][program](Path(source), **json.loads(options))
    start = process_time()
    result = call()
    report = {"seconds": process_time() - start, "result": result}
    Path(REPORT).write_text(json.dumps(report), encoding="utf-8")

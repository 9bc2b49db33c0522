"""Load a grammar and parse a test suite, in typeind and in the LKB: times, and counts that differ.

python benchmarks/parse_speed.py SCRIPT SENTENCES --lkb CORE [--decomposed]
"""

import argparse
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

from launch import TYPEIND, lkb_command
from measure import measure

_TIMEOUT = 600
_WITH_FILES = 'mkdir tmp; HOME="$PWD" LC_ALL=C.UTF-8 exec env "$@"'
_LIST_SENTENCES = """
import sys
from typeind.parsing import read_sentences
sys.stdout.buffer.write("".join(own.text + "\\n" for own in read_sentences(sys.argv[1])).encode())
"""


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("script", type=Path)
    arguments.add_argument("sentences", type=Path)
    arguments.add_argument("--lkb", type=Path, required=True, metavar="CORE")
    arguments.add_argument(
        "--decomposed", action="store_true", help="the LKB needs this if the grammar is in NFD"
    )
    given = arguments.parse_args()
    script, suite = str(given.script.resolve()), str(given.sentences.resolve())
    # In a process of its own, since a child's peak memory starts from its parent's.
    text = subprocess.check_output((sys.executable, "-c", _LIST_SENTENCES, suite)).decode()
    with tempfile.TemporaryDirectory() as folder:
        lines, counts = Path(folder, "lines"), Path(folder, "counts")
        lines.write_text(unicodedata.normalize("NFD" if given.decomposed else "NFC", text), "utf-8")
        files = f"LKB_SCRIPT={script}", f"LKB_INPUT={lines}", f"LKB_COUNTS={counts}"
        lkb = lkb_command(given.lkb.resolve(), "lkb-parse.lisp")
        runs = {
            "typeind": measure((*TYPEIND, "parse", script, "--file", suite), _TIMEOUT),
            "LKB": measure(("sh", "-c", _WITH_FILES, "sh", *files, *lkb), _TIMEOUT),
        }
        for name, run in runs.items():
            print(f"{name}: {run.seconds:.2f} s, {run.megabytes:.0f} MB")
        if any(run.has_failed or run.is_cut_off for run in runs.values()):
            sys.exit("A run failed or was cut off.")
        theirs = list(map(int, counts.read_text("utf-8").split()))

    import typeind

    pairs = list(zip(typeind.parse(script, file=suite, explain=False), theirs, strict=True))
    differing = [(ours, count) for ours, count in pairs if ours.parses != count]
    for ours, count in differing:
        print(f"{ours.sentence}: {ours.parses} parses, and {count} in the LKB")
    print(f"Equal counts for {len(pairs) - len(differing)} of {len(pairs)} sentences.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()

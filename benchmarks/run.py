"""Time every command and its API call, and the installed peers, in fresh processes.

    TYPEIND_CORPUS=DIR python benchmarks/run.py [PATTERN...] [--skip PATTERN]

Each run has a label such as "usual induce flat ERG command", "tenfold check ERG 300k api" or
"peers lattice mushroom pyfim". It is made if every PATTERN, a regular expression, occurs in that.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cases
from cases import Case
from launch import TYPEIND, Command, Launcher
from measure import Measurement, measure
from programs import PROGRAMS
from tables import megabytes, print_table, ratio, seconds

Rows = Iterator[tuple[str, ...]]


@dataclass
class Benchmark:
    launcher: Launcher
    options: argparse.Namespace
    runs: list[Measurement] = field(default_factory=list)

    def print_tables(self) -> None:
        times = ("Work", "Input", "Command s", "MB", "API call s", "MB")
        print_table("Start", ("Command", "s", "MB"), self.start())
        print_table("Small inputs", times, self.commands("small", cases.SMALL))
        print_table("Usual inputs", times, self.commands("usual", cases.USUAL))
        growth = ("Work", "Input", "Through", "A tenth s", "Whole s", "Ratio", "MB")
        print_table("Tenfold inputs", growth, self.growth())
        peers = ("Work", "Input", "Program", "s", "MB", "Times typeind's", "Result")
        print_table("Commands beside peers", peers, self.command_peers())
        print_table("Algorithms beside peers", peers, self.algorithms())

    def start(self) -> Rows:
        if self.wants("small --help command"):
            run = self.run((*TYPEIND, "--help"))
            yield "`typeind --help`", seconds(run), megabytes(run)

    def commands(self, size: str, chosen: list[Case]) -> Rows:
        for case in chosen:
            runs = {way: self.run_case(case, way) for way in self.ways(size, case)}
            if runs:
                command, api = runs.get("command"), runs.get("api")
                cells = seconds(command), megabytes(command), seconds(api), megabytes(api)
                yield case.work, case.inputs, *cells

    def growth(self) -> Rows:
        for tenth, case in zip(cases.TENTH, cases.TENFOLD, strict=True):
            for way in self.ways("tenfold", case):
                part, whole = self.run_case(tenth, way), self.run_case(case, way)
                cells = seconds(part), seconds(whole), ratio(whole, part), megabytes(whole)
                yield case.work, case.inputs, way, *cells

    def command_peers(self) -> Rows:
        for case, peer in cases.COMMAND_PEERS:
            if self.wants("peers", case.work, case.source, peer) and self.launcher.has(peer):
                ours = self.run_case(case, "command")
                theirs = self.run(self.launcher.peer(peer, case.source), is_peer=True)
                yield from side_by_side(case.work, case.source, {"typeind": ours, peer: theirs})

    def algorithms(self) -> Rows:
        for work, sources in cases.ALGORITHM_INPUTS.items():
            for source in sources:
                wanted = [
                    program
                    for program in PROGRAMS[work]
                    if self.wants("peers", work, source, program) and self.launcher.has(program)
                ]
                if wanted:
                    runs = {
                        name: self.run(self.launcher.call(work, name, source), name != "typeind")
                        for name in ("typeind", *wanted)
                    }
                    yield from side_by_side(work, source, runs)

    def ways(self, size: str, case: Case) -> list[str]:
        return [way for way in ("command", "api") if self.wants(size, case.work, case.inputs, way)]

    def wants(self, *words: str) -> bool:
        label = " ".join(words)
        is_skipped = any(pattern.search(label) for pattern in self.options.skip)
        return not is_skipped and all(pattern.search(label) for pattern in self.options.patterns)

    def run_case(self, case: Case, way: str) -> Measurement:
        launch = self.launcher.command if way == "command" else self.launcher.function
        return self.run(launch(case))

    def run(self, command: Command, is_peer: bool = False) -> Measurement:
        timeout = self.options.peer_timeout if is_peer else self.options.timeout
        self.runs.append(measure(command, timeout))
        return self.runs[-1]


def side_by_side(work: str, source: str, runs: dict[str, Measurement]) -> Rows:
    for program, run in runs.items():
        times = "" if program == "typeind" else ratio(run, runs["typeind"])
        yield work, source, program, seconds(run), megabytes(run), times, run.result


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("patterns", nargs="*", type=pattern, metavar="PATTERN")
    option("--skip", action="append", default=[], type=pattern, metavar="PATTERN")
    option("--timeout", type=int, default=600, metavar="S", help="CPU seconds for a run (600)")
    option("--peer-timeout", type=int, default=90, metavar="S", help="the same for a peer (90)")
    option("--lkb", type=existing, metavar="CORE", help="an SBCL core that holds the LKB")
    option("--fca4j", type=existing, metavar="LIBRARY", help="fca4j's C core as a shared library")
    option("--keep", type=Path, metavar="DIR", help="keep generated inputs here for the next run")
    return parser.parse_intermixed_args()


def main() -> None:
    options = parse_arguments()
    corpus = os.environ.get("TYPEIND_CORPUS")
    if not corpus:
        print("TYPEIND_CORPUS is not set, so only the samples are timed.", file=sys.stderr)
        options.patterns.append(pattern("^small"))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"CPU seconds and peak memory; Python {platform.python_version()}, {machine}")
    with tempfile.TemporaryDirectory() as scratch:
        store = (options.keep or Path(scratch)).resolve()
        launcher = Launcher(Path(corpus or ".").resolve(), store, options.lkb, options.fca4j)
        benchmark = Benchmark(launcher, options)
        benchmark.print_tables()
    if not benchmark.runs:
        sys.exit("No run has such a label, or its peer is missing.")
    sys.exit(any(run.has_failed for run in benchmark.runs))


if __name__ == "__main__":
    main()

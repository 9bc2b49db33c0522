"""The command line that does each piece of work."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from cases import Case
from inputs import path_of
from programs import MODULES

Command = tuple[str, ...]

TYPEIND = (sys.executable, "-m", "typeind")
_HERE = Path(__file__).resolve().parent
# These make a command do what its function does, and no more.
_FLAGS = {"concepts": ("--count",), "explore": ("--json",)}
_SBCL_OPTIONS = ("--noinform", "--dynamic-space-size", "8GB", "--control-stack-size", "200MB")
# The LKB keeps caches in ~/tmp, and its exit status does not tell whether the grammar loaded.
_LKB_SHELL = """
mkdir tmp
HOME="$PWD" LKB_TMP="$PWD/tmp/" LKB_SCRIPT="$0" LC_ALL=C.UTF-8 "$@" > log
tail log
grep -q '^RESULT.* entries=[1-9][0-9]* failed=0' log
"""


def lkb_command(core: Path | None, program: str) -> Command:
    sbcl = ("sbcl", "--core", str(core), *_SBCL_OPTIONS, "--end-runtime-options")
    return (*sbcl, "--non-interactive", "--load", str(_HERE / program))


@dataclass(frozen=True)
class Launcher:
    corpus: Path
    store: Path
    lkb: Path | None
    fca4j: Path | None

    def has(self, program: str) -> bool:
        if program in MODULES:
            return find_spec(MODULES[program]) is not None
        return program == "typeind" or bool(self.lkb if program == "LKB" else self.fca4j)

    def command(self, case: Case) -> Command:
        given = self._options(case).items()
        options = [f"--{name}" if value is True else f"--{name}={value}" for name, value in given]
        flags = _FLAGS.get(case.command, ())
        return (*TYPEIND, case.command, self._path(case.source), *options, *flags)

    def function(self, case: Case) -> Command:
        options = self._options(case)
        return self.call("api", "typeind", case.source, function=case.command, **options)

    def call(self, work: str, program: str, source: str, **options: str | bool) -> Command:
        if program.startswith("fca4j"):
            options["library"] = str(self.fca4j)
        arguments = (work, program, self._path(source), json.dumps(options))
        return (sys.executable, str(_HERE / "call.py"), *arguments)

    def peer(self, program: str, source: str) -> Command:
        if program != "LKB":
            return self.call("parse", program, source)
        return ("sh", "-c", _LKB_SHELL, self._path(source), *lkb_command(self.lkb, "lkb.lisp"))

    def _options(self, case: Case) -> dict[str, str | bool]:
        to, file = (name and self._path(name) for name in (case.to, case.file))
        options = {"output": case.output, "method": case.method, "defaults": case.defaults}
        options |= {"to": to, "file": file}
        return {name: value for name, value in options.items() if value}

    def _path(self, name: str) -> str:
        # Generating here would swell this process, and a child's peak memory starts from it.
        with ProcessPoolExecutor(1) as apart:
            return str(apart.submit(path_of, name, self.corpus, self.store).result())

"""Times the lattice, the AOC-poset and the canonical basis beside each installed peer.

    TYPEIND_CORPUS=DIR python benchmarks/fca.py [--timeout S] [--repeat N] [--basis] [INPUT...]

Each run is a new process. "call" is the CPU time of the computation, with any imports and
compiling that it sets off; "process" adds starting Python, reading the file and converting it to
the program's own input. The best run is shown, so the one that fills Numba's cache is not.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time

from typeind.api.observing import as_context
from typeind.fca.aoc import aoc_poset
from typeind.fca.basis import canonical_basis
from typeind.fca.bits import members
from typeind.fca.context import Context
from typeind.fca.lattice import lattice
from typeind.fca.order import ConceptOrder

CONTEXTS = ("contexts/small.cxt", "contexts/celex-like.cxt.gz", "contexts/mushroom.cxt.gz")
BASIS_INPUTS = ("contexts/small.cxt", "tables/german-nouns.csv", "contexts/mushroom.cxt.gz")
ROW = "{:<20}{:<17}{:>10}{:>11}{:>8}{:>9}"

# Computes the numbers of concepts and of edges, if the program finds edges.
Call = Callable[[], tuple[int, int | None]]


def ours(method: Callable[[Context], ConceptOrder], context: Context) -> Call:
    def call() -> tuple[int, int]:
        order = method(context)
        return len(order), order.edge_count

    return call


def basis(min_weight: int, context: Context) -> Call:
    return lambda: (len(canonical_basis(context, min_weight=min_weight)), None)


def concepts_package(context: Context) -> Call:
    import concepts  # type: ignore

    theirs = concepts.Context(*cross_table(context))
    return lambda: (len(theirs.lattice), sum(len(c.upper_neighbors) for c in theirs.lattice))


def fca_algorithms(context: Context) -> Call:
    from fca.api_models import Context as TheirContext  # type: ignore

    theirs = TheirContext(*cross_table(context))

    def call() -> tuple[int, int]:
        found = theirs.get_lattice()
        return len(found.concepts), sum(map(len, found.hasse))

    return call


def pyfim(context: Context) -> Call:
    """Closed item sets: no covers, and the top and an empty bottom are left out."""
    import fim  # type: ignore

    baskets = [members(row) for row in context.rows]
    return lambda: (int(sum(fim.fpgrowth(baskets, "c", supp=-1, report="#").values())), None)


def cross_table(context: Context) -> tuple[list[str], list[str], list[list[bool]]]:
    """Names that are all distinct, as the peers demand, and the cells."""
    width = range(len(context.attributes))
    cells = [[bool(row >> bit & 1) for bit in width] for row in context.rows]
    return [f"g{index}" for index in range(len(cells))], [f"m{bit}" for bit in width], cells


# By name: the module that must be installed, and what prepares the call.
PROGRAMS: dict[str, tuple[str, Callable[[Context], Call]]] = {
    "typeind lattice": ("typeind", partial(ours, lattice)),
    "typeind aoc": ("typeind", partial(ours, aoc_poset)),
    "concepts": ("concepts", concepts_package),
    "fca-algorithms": ("fca_algorithms_cpp", fca_algorithms),
    "pyfim": ("fim", pyfim),
}
BASES: dict[str, tuple[str, Callable[[Context], Call]]] = {
    "full basis": ("typeind", partial(basis, 0)),
    "supported basis": ("typeind", partial(basis, 1)),
}


def run_here(program: str, path: Path) -> None:
    call = (PROGRAMS | BASES)[program][1](as_context(path, {}, lambda warning: None))
    start = process_time()
    concepts, edges = call()
    print(json.dumps([process_time(), process_time() - start, concepts, edges]))


def measure(program: str, path: Path, timeout: float, repeat: int) -> str:
    # -P keeps this file from hiding the `fca` package of fca-algorithms.
    command = [sys.executable, "-P", __file__, "--run", program, str(path)]
    run = partial(subprocess.run, command, capture_output=True, text=True, check=True)
    try:
        runs = [json.loads(run(timeout=timeout).stdout) for _ in range(repeat)]
    except subprocess.TimeoutExpired:
        return ROW.format(path.name, program, "", "", "", f"over {timeout:g}")
    except subprocess.CalledProcessError as error:
        print(error.stderr, file=sys.stderr)
        return ROW.format(path.name, program, "", "", "", "failed")
    process, call, concepts, edges = min(runs)
    counts = f"{concepts:,}", "-" if edges is None else f"{edges:,}"
    return ROW.format(path.name, program, *counts, f"{call:.3f}", f"{process:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("contexts", nargs="*", type=Path, help="input files; default: the corpus")
    parser.add_argument("--timeout", type=float, default=30, help="wall-clock seconds for one run")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each program")
    parser.add_argument("--basis", action="store_true", help="time bases instead of orders")
    parser.add_argument("--run", choices=PROGRAMS | BASES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        run_here(options.run, options.contexts[0])
        return
    corpus = os.environ.get("TYPEIND_CORPUS", "")
    if not options.contexts and not corpus:
        parser.error("name a context or set TYPEIND_CORPUS")
    names, programs = (BASIS_INPUTS, BASES) if options.basis else (CONTEXTS, PROGRAMS)
    print(
        ROW.format(
            "context",
            "program",
            "rules" if options.basis else "concepts",
            "edges",
            "call",
            "process",
        )
    )
    for path in options.contexts or [Path(corpus, name) for name in names]:
        for program, (module, _) in programs.items():
            if find_spec(module):
                print(measure(program, path, options.timeout, max(1, options.repeat)), flush=True)


if __name__ == "__main__":
    main()

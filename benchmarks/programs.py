"""How typeind and each peer do a piece of work.

Each function reads the input and converts it, untimed, and returns the call to time. Imports are
local, so that no program pays for another's.
"""

import ctypes
import gzip
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

# Does the work and says what it found, for comparing programs.
Call = Callable[[], str]

# The module that a peer on PyPI installs.
MODULES = {
    "PyDelphin": "delphin",
    "concepts": "concepts",
    "fca-algorithms": "fca_algorithms_cpp",
    "pyfim": "fim",
}
_LCM_PRUNING = 2


def typeind_function(source: Path, function: str, **options: str | bool) -> Call:
    import typeind

    work = getattr(typeind, function)

    def call() -> str:
        result = work(source, **options)
        # An exploration does its work when asked for a question.
        return str(bool(result.question)) if function == "explore" else ""

    return call


def pydelphin(source: Path) -> Call:
    """Parsing alone. PyDelphin refuses a definition without a supertype, so each gets one."""
    from delphin import tdl

    typed = Path("typed.tdl")
    with gzip.open(source, "rb") as flat, typed.open("wb") as file:
        file.writelines(line.replace(b" := ", b" := sign & ", 1) for line in flat)
    return lambda: f"{sum(1 for _ in tdl.iterparse(typed)):,} entries"


def read_context(source: Path):
    # All programs run on one thread. NumPy's idle ones would spin for a quarter of a second.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from typeind.implications.observations import as_context

    return as_context(source, {}, lambda warning: None)


def cross_table(source: Path) -> list[bytes]:
    """Equal rows are merged for the peers; typeind does that in its own time."""
    context = read_context(source)
    width = range(len(context.attributes))
    return [bytes(row >> bit & 1 for bit in width) for row in dict.fromkeys(context.rows)]


def named_table(source: Path) -> tuple[list[str], list[str], list[list[bool]]]:
    """With names that are all distinct, as the peers demand."""
    cells = [list(map(bool, row)) for row in cross_table(source)]
    return [f"g{n}" for n in range(len(cells))], [f"m{n}" for n in range(len(cells[0]))], cells


def order_size(concepts: int, edges: int) -> str:
    return f"{concepts:,} concepts, {edges:,} edges"


def typeind_order(method: str, source: Path) -> Call:
    from typeind import concepts

    context = read_context(source)

    def call() -> str:
        order = concepts(context, method=method)
        return order_size(len(order), order.edge_count)

    return call


def typeind_basis(min_weight: int, source: Path) -> Call:
    from typeind.fca.theories import canonical_basis

    context = read_context(source)
    return lambda: f"{len(canonical_basis(context, min_weight=min_weight)):,} rules"


def concepts_package(source: Path) -> Call:
    import concepts

    theirs = concepts.Context(*named_table(source))
    return lambda: order_size(
        len(theirs.lattice), sum(len(concept.upper_neighbors) for concept in theirs.lattice)
    )


def fca_algorithms(source: Path) -> Call:
    from fca.api_models import Context

    theirs = Context(*named_table(source))

    def call() -> str:
        found = theirs.get_lattice()
        return order_size(len(found.concepts), sum(map(len, found.hasse)))

    return call


def pyfim(source: Path) -> Call:
    """Closed item sets: no covers, and the top and an empty bottom are left out."""
    import fim

    baskets = [[item for item, cell in enumerate(row) if cell] for row in cross_table(source)]
    mine = partial(fim.fpgrowth, baskets, "c", supp=-1, report="#")
    return lambda: f"{int(sum(mine().values())):,} closed sets, no edges"


def fca4j(function: str, source: Path, library: str) -> Call:
    """The C core on one thread, without the cost of Java. Its results begin with their sizes."""
    os.environ["FCA4J_THREADS"] = "1"
    core = ctypes.CDLL(library)
    cells = cross_table(source)
    core.ctx_from_matrix.restype = ctypes.c_void_p
    theirs = core.ctx_from_matrix(len(cells), len(cells[0]), b"".join(cells), b"")
    run = getattr(core, f"run_{function}_flat")
    run.restype = ctypes.POINTER(ctypes.c_int)
    context, length = ctypes.c_void_p(theirs), ctypes.pointer(ctypes.c_int())
    if function == "lincbo_pruning":
        return lambda: f"{run(context, _LCM_PRUNING, length)[0]:,} rules"
    return lambda: order_size(*run(context, length)[:2])


PROGRAMS: dict[str, dict[str, Callable[..., Call]]] = {
    "api": {"typeind": typeind_function},
    "parse": {"PyDelphin": pydelphin},
    "lattice": {
        "typeind": partial(typeind_order, "lattice"),
        "fca4j CbO": partial(fca4j, "latticecbo_csr"),
        "fca4j AddExtent": partial(fca4j, "addextent"),
        "concepts": concepts_package,
        "fca-algorithms": fca_algorithms,
        "pyfim": pyfim,
    },
    "aoc": {
        "typeind": partial(typeind_order, "aoc"),
        "fca4j Hermes": partial(fca4j, "hermes"),
        "fca4j Pluton": partial(fca4j, "pluton"),
        "fca4j Ceres": partial(fca4j, "ceres"),
        "fca4j Ares": partial(fca4j, "ares"),
    },
    "basis": {
        "typeind": partial(typeind_basis, 0),
        "fca4j LinCbO": partial(fca4j, "lincbo_pruning"),
    },
    "supported basis": {"typeind": partial(typeind_basis, 1)},
}

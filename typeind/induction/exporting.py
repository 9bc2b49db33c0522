"""An induced hierarchy in other notations than TDL."""

from __future__ import annotations

from collections.abc import Callable

from typeind.errors import UsageError
from typeind.formats.exports import ale_signature, trale_signature
from typeind.formats.graphs import as_graphml, as_json
from typeind.induction.result import Induction


def _datr(induction: Induction) -> str:
    if induction.to_datr is None:
        raise UsageError("--export datr goes with --defaults")
    return induction.to_datr()


EXPORTS: dict[str, tuple[str, Callable[[Induction], str]]] = {
    "trale": ("signature", trale_signature),
    "ale": ("signature.pl", ale_signature),
    "json": ("hierarchy.json", as_json),
    "graphml": ("hierarchy.graphml", as_graphml),
    "datr": ("theory.dtr", _datr),
}
"""The file and the writer of each notation."""

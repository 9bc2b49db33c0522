"""Pictures of hierarchies."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from typeind.api.induce import induce
from typeind.api.inputs import FileName, Input, InputOptions, read
from typeind.api.output import write_file
from typeind.errors import UsageError


def draw(
    source: Input, output: FileName, *, force: bool = False, **options: Unpack[InputOptions]
) -> None:
    """Write the type hierarchy of a grammar, or the one that a lexicon induces, as DOT."""
    import pydot

    if Path(output).suffix != ".dot":
        raise UsageError("the output must end in .dot")
    given = read(source, options)
    parents = (given.grammar or induce(given.lexicon).grammar).hierarchy.parents
    graph = pydot.Dot()
    for name, above in parents.items():
        for parent in above:
            graph.add_edge(pydot.Edge(parent, name))
    write_file(Path(output), graph.to_string(), inputs=given.files, force=force)

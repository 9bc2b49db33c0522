"""Files of untyped feature structures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from typeind.core import (
    FIRST,
    LIST,
    REST,
    Entry,
    Label,
    Lexicon,
    Mark,
    Path,
    Structure,
    dotted,
    freeze,
)
from typeind.errors import Source, UsageError, keyword
from typeind.formats.headers import header_path
from typeind.formats.options import ReadOptions
from typeind.tdl import read_avms


def read_avm(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """Quotes say what is a string, unless the options say otherwise."""
    lexicon = read_avms(*sources)
    if not (options.ignore or options.strings or options.atoms):
        return lexicon
    ignore, strings, atoms = (
        [existing_path(lexicon, text, name) for text in getattr(options, name)]
        for name in ("ignore", "strings", "atoms")
    )
    for path in sorted(set(strings) & set(atoms)):
        raise UsageError(f"{dotted(path)} cannot have both `strings` and `atoms`")

    @cache
    def reshape(
        shape: Structure, new_atoms: tuple[tuple[int, str], ...]
    ) -> tuple[Structure, list[int]]:
        labels: list[Label] = list(shape.labels)
        arcs = [dict(own) for own in shape.arcs]
        for node, atom in new_atoms:
            labels[node] = atom or None
        for node in _nodes(shape, strings):
            if isinstance(labels[node], str) and not arcs[node]:
                labels[node] = Mark.STRING
        for path in ignore:
            if (mother := shape.follow(path[:-1])) is not None:
                arcs[mother].pop(path[-1], None)
        return freeze(labels, arcs)

    atom_nodes = {shape: _nodes(shape, atoms) for shape in lexicon.shapes}
    entries = []
    for entry in lexicon.entries:
        texts = dict(zip(entry.shape.string_nodes, entry.strings, strict=True))
        new_atoms = tuple((node, texts[node]) for node in atom_nodes[entry.shape] if node in texts)
        shape, old = reshape(entry.shape, new_atoms)
        own = (texts.get(old[n], entry.shape.labels[old[n]]) for n in shape.string_nodes)
        entries.append(Entry(entry.id, shape, tuple(map(str, own))))
    return replace(lexicon, entries=tuple(entries))


def existing_path(lexicon: Lexicon, text: str, option: str) -> Path:
    """The path that an option names. Raises `UsageError` if no entry has it."""
    path = header_path(text)
    if not path or all(shape.follow(path) is None for shape in lexicon.shapes):
        raise UsageError(f"{keyword(option, text)}: no entry has this path")
    return path


def _nodes(shape: Structure, paths: list[Path]) -> list[int]:
    """The values at the paths and, where they are lists, their items."""
    nodes = [node for path in paths if (node := shape.follow(path)) is not None]
    seen = set(nodes)
    for node in nodes:
        for feature, value in shape.arcs[node]:
            if feature in (FIRST, REST, LIST) and value not in seen:
                seen.add(value)
                nodes.append(value)
    return nodes

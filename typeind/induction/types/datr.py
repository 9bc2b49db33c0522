"""A hierarchy with defaults as a DATR theory (Evans & Gazdar 1996).

In DATR the longest path that a node defines wins, before anything is inherited. So a node that says
`<head> == noun` would also answer `noun` for `<head case>`, and must pass that on: `<head case> ==
PARENT`.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from typeind.core import Mark, Path, flatten, tracked
from typeind.induction.types.defaults import DefaultValues
from typeind.induction.types.draft import Draft
from typeind.tdl import Namespace

_EMPTY_LIST = "nil"


def datr_theory(draft: Draft, names: Mapping[str, str]) -> str:
    """A node for each lexical type and entry. A shared path refers to the one with the value."""
    packed, spelling = draft.packed, draft.signature.spelling

    def path_text(path: Path) -> str:
        return f"<{' '.join(_atom(spelling.features[feature].lower()) for feature in path)}>"

    def atom_text(atom: str) -> str:
        """As the input has it, unless DATR would take it for another, as `01` for `1`."""
        is_misread = atom == _EMPTY_LIST or re.fullmatch("[+-]?[0-9]+", atom)
        return _atom(spelling.atoms[atom] if is_misread else atom)

    def values(root: int) -> Iterator[tuple[Path, str]]:
        for (path, value), _ in flatten(packed.forest, root):
            if isinstance(value, tuple):
                yield value, f'"{path_text(path)}"'
            else:
                # `<>` is the link to the parent, so the entry's own label needs a path.
                yield path, _EMPTY_LIST if value is Mark.NULL else atom_text(str(value))

    def node(name: str, parents: list[str], stated: Mapping[Path, str]) -> str:
        lines = [
            f"{path_text(path) if path else '<@label>'} == {text}" for path, text in stated.items()
        ]
        if parent := next(filter(nodes.__contains__, parents), None):
            hidden = _hidden(stated, placement.holding[parent])
            lines.insert(0, f"<> == {nodes[parent]}")
            lines += [f"{path_text(path)} == {nodes[parent]}" for path in hidden]
        return f"\n{name}:\n    " + "\n    ".join(lines) + ".\n"

    placement = DefaultValues(draft, [dict(values(root)) for root in packed.forest.roots])
    nodes: dict[str, str] = {}
    free, texts = Namespace(), ["% A DATR theory: first the types, then the entries.\n"]
    for type_, stated in placement.of_types.items():
        parents = draft.parents[type_]
        if stated:
            nodes[type_] = free.claim_like(_node_name(names[type_]).upper())
            texts.append(node(nodes[type_], parents, stated))
        elif inherited := [nodes[parent] for parent in parents if parent in nodes]:
            nodes[type_] = inherited[0]
    entries = [""] * len(spelling.ids)
    for shape, positions in enumerate(tracked(packed.entries, "shapes written as DATR")):
        structure = packed.shapes[shape]
        paths = structure.paths()
        string_paths = [paths[node] for node in structure.string_nodes]
        for position in positions:
            strings = zip(string_paths, packed.lexicon.entries[position].strings, strict=True)
            stated = {path: _atom(text) for path, text in strings} | placement.of_shapes[shape]
            name = free.claim_like(_node_name(spelling.ids[position]))
            if stated or draft.homes[shape] in nodes:
                entries[position] = node(name, [draft.homes[shape]], stated)
    return "".join(texts + entries)


def _hidden(stated: Container[Path], inherited: Iterable[Path]) -> Iterable[Path]:
    """Where inherited paths go on from stated ones, which would answer for them.

    >>> list(_hidden({("H",)}, [("H",), ("H", "AGR", "NUM"), ("H", "AGR", "PER"), ("X",)]))
    [('H', 'AGR')]
    """
    return dict.fromkeys(
        path[: length + 1]
        for path in inherited
        for length in range(1, len(path))
        if path[:length] in stated and path[: length + 1] not in stated
    )


def _atom(text: str) -> str:
    """In quotes, unless it is plainly an atom: what starts with a capital is a node."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_+-]*", text) and text != _EMPTY_LIST:
        return text
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def _node_name(name: str) -> str:
    name = re.sub(r"\W", "_", name)
    capital = name[0].upper() + name[1:]
    return capital if re.match("[A-Z]", capital) else f"N_{name}"

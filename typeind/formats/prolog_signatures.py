"""The signature for TRALE and ALE: types, and the value of each feature on each.

These systems add no glb types themselves and want plain Prolog atoms, with their own names for
the top type and for lists. What types say below their own features is no part of a signature.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from typeind.core import Grammar, children_of, is_glb, is_literal
from typeind.fca import TYPE_LIMIT, Context, lattice, mask_of, members
from typeind.tdl import Namespace

_SIGNS = {"+": "plus", "-": "minus", "*": "star", "?": "query", "@": "at"}
_OPERATORS = """
    a_ becomes cat cats cons empty ext fun gen goal if if_b if_error if_h if_warning
    if_warning_else_fail intro lex lex_rule macro mgsat morphs no_write_feat no_write_type query
    rec rule sem_head semantics show_clause show_type sub sub_def subs then when
    as discontiguous div dynamic initialization is meta_predicate mod
    module_transparent multifile public rdiv rem table thread_initialization thread_local
    tnot volatile xor
"""
"""The operators and keywords of ALE; then those of SWI-Prolog."""


def trale_signature(grammar: Grammar) -> str:
    """Indentation gives the order; a type with several parents is marked `&` after its first."""
    signature = _PrologSignature(grammar)
    lines, seen = ["type_hierarchy"], set()
    stack = [(grammar.settings.top, 0)]
    while stack:
        type_, depth = stack.pop()
        if type_ in seen:
            lines.append(f"{'  ' * depth}&{signature.names[type_]}")
            continue
        seen.add(type_)
        lines.append("  " * depth + " ".join([signature.names[type_], *signature.values(type_)]))
        stack += [(child, depth + 1) for child in reversed(signature.children[type_])]
    return "\n".join([*lines, ".\n"])


def ale_signature(grammar: Grammar) -> str:
    signature = _PrologSignature(grammar)
    lines = []
    for type_, children in signature.children.items():
        values = ", ".join(signature.values(type_))
        subtypes = ", ".join(map(signature.names.__getitem__, children))
        lines.append(
            f"{signature.names[type_]} sub [{subtypes}]{f' intro [{values}]' * bool(values)}."
        )
    return "\n".join([*lines, ""])


class _PrologSignature:
    def __init__(self, grammar: Grammar) -> None:
        self._system, settings = grammar.system, grammar.settings
        self._string = settings.string
        self.parents = dict(_with_glbs(grammar))
        self.children = children_of(self.parents)
        cons = grammar.system.introducers.get(settings.first, "")
        built_in = {settings.top: "bot", settings.list: "list", settings.null: "e_list"}
        self.names = _atoms(self.parents, built_in | {cons: "ne_list"})
        self._features = _atoms(
            grammar.system.introducers, {settings.first: "hd", settings.rest: "tl"}
        )
        self._values = {type_: dict(self._all_values(type_)) for type_ in self.parents}

    def _all_values(self, type_: str) -> Iterator[tuple[str, str]]:
        workspace = self._system.constraints[type_].copy()
        for feature in self._system.features_of(type_):
            value = workspace.type_of(workspace.follow(0, feature))
            yield feature, self._string if is_literal(value) else value

    def values(self, type_: str) -> list[str]:
        """The features that the type introduces or narrows."""
        return [
            f"{self._features[feature]}:{self.names[value]}"
            for feature, value in self._values[type_].items()
            if all(self._values[parent].get(feature) != value for parent in self.parents[type_])
        ]


def _with_glbs(grammar: Grammar) -> Iterator[tuple[str, list[str]]]:
    """Each type with its parents. The concepts of "is below" are the types and their glbs."""
    hierarchy = grammar.hierarchy
    types = tuple(hierarchy.parents)
    rows = tuple(mask_of(map(hierarchy.rank.__getitem__, hierarchy.ancestors[t])) for t in types)
    order = lattice(Context(types, types, rows), limit=TYPE_LIMIT)
    names: dict[int, str] = {}
    for index, extent in enumerate(order.extent_masks):
        if extent:
            names[index] = hierarchy.join(types[below] for below in members(extent))
    parents: dict[int, list[str]] = {index: [] for index in names}
    for upper, lower in order.edges:
        if lower in parents:
            parents[lower].append(names[upper])
    return ((names[index], above) for index, above in parents.items())


def _atoms(names: Iterable[str], fixed: dict[str, str]) -> dict[str, str]:
    free = Namespace([*fixed.values(), *_OPERATORS.split()])
    return {name: fixed.get(name) or free.claim_like(_atom(name)) for name in names}


def _atom(name: str) -> str:
    """A Prolog atom that needs no quotes.

    >>> [_atom(name) for name in ("third-sing", "+", "*_n", "3sg", "größe")]
    ['third_sing', 'plus', 'star_n', 'n3sg', 'grosse']
    """
    if is_glb(name):
        return "glb"
    inner = re.sub(r"(?<=\w)-(?=\w)", "_", unicodedata.normalize("NFKD", name.casefold()))
    letters = (c for c in inner if not unicodedata.combining(c))
    spelled = "".join(
        f"_{_SIGNS[c]}_" if c in _SIGNS else c if c.isascii() else f"u{ord(c):x}" for c in letters
    )
    atom = re.sub(r"[\W_]+", "_", spelled).strip("_")
    return atom if atom[:1].isalpha() else f"n{atom}"

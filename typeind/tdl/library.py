"""Recognise the Grammar Matrix's own files, which advice leaves alone."""

from __future__ import annotations

import re
from pathlib import PurePath

from typeind.core import WrittenGrammar
from typeind.errors import Source

_CORE_TYPES = {
    *("lex-item", "word-or-lexrule", "phrase-or-lexrule", "lex-or-phrase-synsem", "synsem-min"),
    *("arg1-ev-relation", "arg12-ev-relation", "noun-relation", "quant-relation", "ctxt-min"),
}
"""Some types that every release of the Matrix defines in its core file."""
_LABELS = {"s-top-label", "vp-top-label", "np-top-label", "n-bottom-label", "adj-mid-label"}
_HEAD_TYPE = re.compile(r"\+[nvjrpcdmo]{2,}")
_LARGEST_CORE, _LARGEST_COMPANION = 700, 75
"""The releases seen define up to 528 types in the core, and 37 labels or 22 types beside it. A far
larger file has become the grammar's own."""
_HEADER_LENGTH = 1500


def library_files(written: WrittenGrammar) -> frozenset[str]:
    """The names of the sources that came with the Grammar Matrix, judged by what they define."""
    defined: dict[str, set[str]] = {}
    sources: dict[str, Source] = {}
    for own in (*(parts[0] for parts in written.types.values()), *written.rules):
        defined.setdefault(own.source.name, set()).add(own.name.lower())
        sources[own.source.name] = own.source
    cores = {file for file, names in defined.items() if _is_core(sources[file], names)}
    return frozenset(
        file
        for file, names in defined.items()
        if file in cores or _is_head_types(names) or (cores and _is_companion(names))
    )


def _is_core(source: Source, names: set[str]) -> bool:
    says_so = PurePath(source.name).stem.lower() == "matrix"
    says_so |= "Grammar Matrix" in source.text[:_HEADER_LENGTH]
    return (
        says_so and 2 * len(names & _CORE_TYPES) > len(_CORE_TYPES) and len(names) <= _LARGEST_CORE
    )


def _is_head_types(names: set[str]) -> bool:
    """The Matrix has a type for each set of its nine parts of speech, and one for each part."""
    disjunctions = sum(bool(_HEAD_TYPE.fullmatch(name)) for name in names)
    return disjunctions > 10 * (len(names) - disjunctions)


def _is_companion(names: set[str]) -> bool:
    """The labels of tree nodes, or the types of transfer rules."""
    is_known = names >= _LABELS or names >= {"mrs_transfer_rule", "monotonic_mtr"}
    return is_known and len(names) <= _LARGEST_COMPANION

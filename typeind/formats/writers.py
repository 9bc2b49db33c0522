"""Which writer a format has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from typeind.core import Grammar, Lexicon
from typeind.formats.avm_writer import write_avm
from typeind.formats.cxt_writer import write_cxt
from typeind.formats.json_writer import write_json
from typeind.formats.jsonl import write_jsonl
from typeind.formats.table_writer import write_table
from typeind.formats.untyping import untyped
from typeind.formats.written import Written

_Writer = Callable[[Lexicon, Grammar | None], Written]
"""Takes the grammar that the lexicon was expanded from, if there is one."""


def _without_types(write: Callable[[Lexicon], Written]) -> _Writer:
    return lambda lexicon, grammar: write(untyped(lexicon, grammar) if grammar else lexicon)


WRITERS: dict[str, _Writer] = {
    "avm": _without_types(write_avm),
    "csv": _without_types(partial(write_table, format_="csv")),
    "tsv": _without_types(partial(write_table, format_="tsv")),
    "xlsx": _without_types(partial(write_table, format_="xlsx")),
    "json": _without_types(write_json),
    "jsonl": lambda lexicon, grammar: write_jsonl(lexicon, lower_ids=grammar is not None),
    "cxt": lambda lexicon, grammar: write_cxt(lexicon, grammar.hierarchy if grammar else None),
}

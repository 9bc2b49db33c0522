"""The names of the formats, and the endings that stand for them."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from typeind.errors import UsageError

ENDINGS = {
    "avm": (".avm",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "cxt": (".cxt",),
    "toolbox": (".sfm", ".db", ".dic", ".lex"),
    "lift": (".lift",),
    "fcfg": (".fcfg",),
    "patr": (".patr",),
    "conllu": (".conllu",),
    "theory": (".theory",),
    "unimorph": (),
    "paralex": (),
    "forms": (),
}
_FORMAT_BY_ENDING = {ending: name for name, endings in ENDINGS.items() for ending in endings}


def ending_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str | None:
    """The format that the name of a file stands for.

    >>> format_of(Path("Nouns.TAB.gz")), format_of(Path("nouns"))
    ('tsv', None)
    """
    return _FORMAT_BY_ENDING.get(ending_of(path))


def chosen_format(option: str, name: str, known: Collection[str]) -> str:
    if name.lower() not in known:
        raise UsageError(f"{option}: there is no format '{name}'; choose from {', '.join(known)}")
    return name.lower()

"""From what the user names as a grammar to the plan of its files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from typeind.errors import InputError, UsageError
from typeind.tdl.ace import read_ace_config
from typeind.tdl.plan import UNKNOWN, LoadPlan, PlannedFile, declared_encoding, read_grammar_file
from typeind.tdl.script import read_script

_USUAL_PLACES = ("lkb/script", "script", "ace/config.tdl", "config.tdl")
_INCLUDE = re.compile(r"^[ \t]*:include\b", re.M | re.I)


def is_grammar(path: Path) -> bool:
    """Does the name say that this is a grammar, and not a flat lexicon?"""
    return path.is_dir() or path.suffix.lower() == ".tdl" or _is_script(path)


def locate(paths: Sequence[Path], encoding: str | None) -> LoadPlan:
    """Plan an LKB script, an ACE configuration, TDL files, or a folder that holds one of these."""
    try:
        "a".encode(declared_encoding(b"", encoding))
    except (LookupError, ValueError):
        raise UsageError(f"`encoding`: '{encoding}' is not a known text encoding") from None
    if len(paths) == 1 and paths[0].is_dir():
        paths = _inside(paths[0])
    if len(paths) == 1 and paths[0].suffix.lower() != ".tdl":
        return read_script(paths[0], encoding)
    for path in paths:
        if path.is_dir() or _is_script(path):
            raise UsageError(f"{path} is a whole grammar and cannot be combined with other files")
    if len(paths) == 1 and (plan := read_ace_config(paths[0], encoding)):
        return plan
    return LoadPlan([PlannedFile(path, UNKNOWN) for path in paths], encoding=encoding)


def _is_script(path: Path) -> bool:
    return path.suffix.lower() in ("", ".lsp", ".lisp", ".common") and "script" in path.name.lower()


def configurations_of(paths: Sequence[Path]) -> list[Path]:
    """Those to choose from, if the paths name one folder."""
    is_folder = len(paths) == 1 and os.path.isdir(paths[0])  # noqa: PTH112
    return _configurations_in(paths[0]) if is_folder else []


def _configurations_in(folder: Path) -> list[Path]:
    """The LKB scripts and ACE configurations of the folder's grammar, the usual ones first."""
    folder = _grammar_folder(folder)
    usual = _usual_files(folder)
    others = sorted([*folder.glob("ace/*.tdl"), *folder.glob("*config*.tdl")])
    return usual + [path for path in others if path not in usual and _is_ace_config(path)]


def _is_ace_config(path: Path) -> bool:
    """Files of shared settings lie among the configurations, but name no top file."""
    try:
        return read_ace_config(path, None) is not None
    except InputError:
        return False


def _usual_files(folder: Path) -> list[Path]:
    return [folder / name for name in _USUAL_PLACES if os.path.isfile(folder / name)]  # noqa: PTH113


def _grammar_folder(folder: Path) -> Path:
    """The folder itself or, if it has nothing to load, the one below it that has a grammar."""
    if _usual_files(folder) or any(folder.glob("*.tdl")):
        return folder
    below = [path for path in sorted(folder.glob("[!.]*/")) if loaders_in(path)]
    if len(below) > 1:
        raise InputError(f"{folder} has several grammars; name one: {', '.join(map(str, below))}")
    return below[0] if below else folder


def _inside(folder: Path) -> list[Path]:
    folder = _grammar_folder(folder)
    if found := _usual_files(folder) or _configurations_in(folder):
        return found[:1]
    files = sorted(folder.glob("*.tdl"))
    if not files:
        raise InputError(f"{folder} holds no grammar: no LKB script, ACE config.tdl or TDL file")
    tops = _top_files(files)
    if len(tops) > 1:
        raise InputError(f"{folder} has several top files; name one: {', '.join(map(str, tops))}")
    return tops or files


def _top_files(files: list[Path]) -> list[Path]:
    tops = [path for path in files if _INCLUDE.search(read_grammar_file(path, None).text)]
    # The Grammar Matrix leaves its template, pet.tdl, beside the language's own top file.
    return [path for path in tops if path.name != "pet.tdl"] or tops


def loaders_in(folder: Path) -> list[Path]:
    """The scripts, configurations and top files by which the folder's grammar can be loaded."""
    tops = _top_files(sorted(path for path in folder.glob("*.tdl") if path.is_file()))
    return list(dict.fromkeys([*_usual_files(folder), *tops]))

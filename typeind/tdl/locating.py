"""From what the user names as a grammar to the plan of its files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from typeind.core import Parameter
from typeind.errors import InputError, UsageError
from typeind.tdl.plan import (
    TYPES,
    UNKNOWN,
    LoadPlan,
    PlannedFile,
    declared_encoding,
    read_grammar_file,
)
from typeind.tdl.script import read_script

_USUAL_PLACES = ("lkb/script", "script", "ace/config.tdl", "config.tdl")
# The bound, chosen by judgement, keeps the search linear where a final dot is missing.
_ACE_SETTING = re.compile(
    r'^[ \t\ufeff]*+([\w-]++)\s*+:=\s*+(?:"([^"]*+)"\s*+|([^;]{0,1000}?))\.(?=\s|;|\Z)', re.M
)
_SETTING_BY_ACE_NAME = {
    "top-type": "top",
    "list-type": "list",
    "null-type": "null",
    "diff-list-type": "diff_list",
    "orth-path": "orth",
}
_PARAMETER_BY_ACE_NAME = {
    "parsing-roots": "roots",
    "deleted-daughters": "deleted-daughters",
    "ortho-max-rules": "max-lexical-rules",
    "irregular-form-rule-suffix": "rule-suffix",
    "spanning-only-rules": "spanning-only",
}
_FILES_BY_ACE_NAME = {
    "irregular-forms": "irregular-forms",
    "generation-trigger-rules": "trigger-rules",
    "preprocessor": "preprocessor",
}
_ACE_CONFIG = re.compile(r"^[ \t\ufeff]*grammar-top\s*:=", re.M)
_INCLUDE = re.compile(r"^[ \t\ufeff]*:include\b", re.M | re.I)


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
    if len(paths) == 1 and (plan := _read_ace_config(paths[0], encoding)):
        return plan
    return LoadPlan([PlannedFile(path, UNKNOWN) for path in paths], encoding=encoding)


def _is_script(path: Path) -> bool:
    return path.suffix.lower() in ("", ".lsp", ".lisp", ".common") and "script" in path.name.lower()


def _inside(folder: Path) -> list[Path]:
    for name in _USUAL_PLACES:
        if (folder / name).is_file():
            return [folder / name]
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
    usual = [folder / name for name in _USUAL_PLACES if (folder / name).is_file()]
    return usual + _top_files(sorted(path for path in folder.glob("*.tdl") if path.is_file()))


def _read_ace_config(path: Path, encoding: str | None) -> LoadPlan | None:
    source = read_grammar_file(path, None)
    if not _ACE_CONFIG.search(source.text):
        return None
    plan = LoadPlan(encoding=encoding, engine="ace", setup_files=[path])
    for setting in _ACE_SETTING.finditer(source.text):
        name, value = setting[1], setting[2] or (setting[3] or "").rstrip()
        if name == "grammar-top":
            top = Path(os.path.normpath(path.parent / value))
            plan.files.append(PlannedFile(top, TYPES, source.place(setting.start(1))))
        elif name in _SETTING_BY_ACE_NAME:
            plan.settings[_SETTING_BY_ACE_NAME[name]] = value
        elif name in _PARAMETER_BY_ACE_NAME:
            words, place = tuple(value.lower().split()), source.place(setting.start(1))
            plan.parameters[_PARAMETER_BY_ACE_NAME[name]] = Parameter(words, place)
        elif name in _FILES_BY_ACE_NAME:
            files = [Path(os.path.normpath(path.parent / word)) for word in value.split()]
            words = tuple(str(file) for file in files if not file.is_dir())
            place = source.place(setting.start(1))
            plan.parameters[_FILES_BY_ACE_NAME[name]] = Parameter(words, place)
    if not plan.files:
        raise InputError("expected 'grammar-top := \"FILE\".'", source.place(0))
    return plan

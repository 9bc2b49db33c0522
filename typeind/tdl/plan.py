"""Which files make up a grammar, and what its settings say."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from typeind.core import ARGS, Engine, Parameter, decode_verbatim
from typeind.errors import InputError, Place, Problem, Source, UsageError
from typeind.tdl.scanner import TdlStatement

TYPES, ENTRIES, INSTANCES, UNKNOWN = "type", "lex-entry", "instance", ""
"""Statuses of definitions. Any other status is that of some kind of rule, root or label."""
CONFIG = "config"
"""The status of the settings in an ACE configuration, which define nothing."""
TRIGGERS = "trigger-rule"
INCLUDE_LIMIT = 50
"""The deepest nesting of `:include`. Chosen by judgement, to stay within Python's stack."""
RULES, LEXICAL_RULES, ROOTS = "rule", "lex-rule", "root"

AFFIX_RULES_FILE, RULES_FILE, ROOTS_FILE = "irules.tdl", "rules.tdl", "roots.tdl"
IRREGULAR_FILE = "irregs.tab"
STATUS_OF_FILE = {AFFIX_RULES_FILE: LEXICAL_RULES, RULES_FILE: RULES, ROOTS_FILE: ROOTS}
"""The files of instances that an induced grammar may have."""
ROOT, DELETED_DAUGHTERS = "root", (ARGS, "DTR", "HEAD-DTR", "NON-HEAD-DTR")

_CODING = re.compile(
    rb"\A(?:\xef\xbb\xbf)?\s*;[^\n]*?coding[:=]\s*([\w.-]+?)(?:-(?:unix|dos|mac))?(?![\w.-])", re.I
)
# What Emacs adds to the names that Python knows.
_EMACS_AFFIX = re.compile(
    r"^(?:iso-(?=latin)|mule-|japanese-|chinese-|cyrillic-)|-(?:emacs|auto|with-signature)$"
)


def is_rule(status: str) -> bool:
    """Is this known to be the status of rules, roots or labels?"""
    return status not in (TYPES, ENTRIES, INSTANCES, UNKNOWN, CONFIG)


class PlannedFile(NamedTuple):
    path: Path
    status: str
    named_at: Place | None = None


@dataclass
class LoadPlan:
    """What a script, a configuration or a list of files asks to be loaded."""

    files: list[PlannedFile] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    """Values for the fields of `Settings`, as text."""
    encoding: str | None = None
    engine: Engine | None = None
    parameters: dict[str, Parameter] = field(default_factory=dict)
    setup_files: list[Path] = field(default_factory=list)
    """The scripts and configuration files that were read."""
    leaf_files: list[Path] = field(default_factory=list)
    """Files of the LKB's leaf types, which have one parent each and no subtypes."""
    affix_files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """What is wrong with the configuration itself."""

    @property
    def is_for_lkb(self) -> bool:
        return self.engine == "lkb"


def declared_encoding(data: bytes, otherwise: str | None) -> str:
    """What a `coding:` comment on the first line declares, or else the given encoding, or UTF-8."""
    declared = _CODING.match(data)
    name = declared[1].decode() if declared else otherwise or "utf-8"
    return _EMACS_AFFIX.sub("", name.lower()).replace("latin-", "latin").replace("-japan", "-jp")


def read_grammar_file(path: Path, encoding: str | None, named_at: Place | None = None) -> Source:
    """The verbatim text of a TDL, Lisp or configuration file. `named_at` is where it is loaded."""
    try:
        data = path.read_bytes()
        encoding = declared_encoding(data, encoding)
        return decode_verbatim(str(path), data, encoding)
    except OSError as error:
        cause = error.strerror
    except ValueError as error:  # a zero byte in the name
        cause = str(error)
    except UsageError:  # the file or the script has named it, not the user
        cause = f"unknown encoding: {encoding}"
    raise InputError(f"cannot read {path}: {cause}", named_at)


def included_file(statement: TdlStatement) -> Path:
    """The file that an `:include` names, with or without its ending."""
    if "".join(statement.body.split()) != '"".':
        raise InputError("expected ':include \"FILE\".'", statement.place)
    folder, name = Path(statement.source.name).parent, statement.strings[0]
    path = joined(folder, name)
    is_whole = path.suffix == ".tdl" or (path.suffix and os.path.isfile(path))  # noqa: PTH113
    return path if is_whole else joined(folder, f"{name}.tdl")


def joined(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def absolute(path: Path | str) -> Path:
    """Links are not resolved, so a linked file still counts as part of its folder."""
    return Path(os.path.abspath(path))  # noqa: PTH100

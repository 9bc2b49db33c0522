"""ACE configurations: TDL files whose definitions outside an environment are settings."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from typeind.core import Parameter
from typeind.errors import InputError, Problem, Source
from typeind.tdl.plan import (
    CONFIG,
    INCLUDE_LIMIT,
    TYPES,
    LoadPlan,
    PlannedFile,
    included_file,
    joined,
    read_grammar_file,
)
from typeind.tdl.scanner import TDL_SCANNER, TdlStatement, scan

_SETTING_BY_NAME = {
    "top-type": "top",
    "list-type": "list",
    "null-type": "null",
    "diff-list-type": "diff_list",
    "orth-path": "orth",
}
_PARAMETER_BY_NAME = {
    "parsing-roots": "roots",
    "deleted-daughters": "deleted-daughters",
    "ortho-max-rules": "max-lexical-rules",
    "irregular-form-rule-suffix": "rule-suffix",
    "spanning-only-rules": "spanning-only",
}
_FILES_BY_NAME = {
    "irregular-forms": "irregular-forms",
    "generation-trigger-rules": "trigger-rules",
    "preprocessor": "preprocessor",
}
_MAY_CONFIGURE = re.compile(r"grammar-top|:include", re.I)
_WORD = re.compile(r'""|[^\s"]+')
_FINAL_DOT = re.compile(r"\.(?:\s|\Z)")


def read_ace_config(path: Path, encoding: str | None) -> LoadPlan | None:
    """None if the file is other TDL: neither it nor what it includes sets `grammar-top`."""
    source = read_grammar_file(path, None)
    if not _MAY_CONFIGURE.search(source.text):
        return None
    plan = LoadPlan(encoding=encoding, engine="ace")
    # Of two settings of one name, the later counts.
    settings = {setting.name.lower(): setting for setting in _settings(source, plan, ())}
    if "grammar-top" not in settings and "orth-path" not in settings:
        return None
    top = settings.get("grammar-top")
    if top is None or not (files := _files(top)):
        place = top.place if top else source.place(0)
        raise InputError([*plan.problems, Problem("expected 'grammar-top := \"FILE\".'", place)])
    plan.files.append(PlannedFile(files[0], TYPES, top.place))
    for name, setting in settings.items():
        words = _words(setting)
        if not _FINAL_DOT.search(setting.body):
            plan.problems.append(_unfinished(setting))
        if name in _SETTING_BY_NAME and words:
            plan.settings[_SETTING_BY_NAME[name]] = " ".join(words)
        elif name in _PARAMETER_BY_NAME:
            symbols = tuple(word.lower() for word in words)
            plan.parameters[_PARAMETER_BY_NAME[name]] = Parameter(symbols, setting.place)
        elif name in _FILES_BY_NAME:
            named = tuple(str(file) for file in _files(setting) if not os.path.isdir(file))  # noqa: PTH112
            plan.parameters[_FILES_BY_NAME[name]] = Parameter(named, setting.place)
    return plan


def _settings(source: Source, plan: LoadPlan, above: tuple[Path, ...]) -> Iterator[TdlStatement]:
    """The settings of a file and of those it includes. One with environments is planned too."""
    path = Path(source.name)
    plan.setup_files.append(path)
    is_config = [True]
    try:
        for statement in scan(source, TDL_SCANNER):
            if statement.operator == ":begin":
                is_config.append(is_config[-1] and CONFIG in statement.body.lower())
                if not is_config[-1] and PlannedFile(path, CONFIG) not in plan.files:
                    plan.files.append(PlannedFile(path, CONFIG))
            elif statement.operator == ":end":
                is_config = is_config[:-1] or [True]
            elif statement.operator == ":=" and is_config[-1]:
                yield statement
            elif statement.operator == ":include" and is_config[-1]:
                yield from _included(statement, plan, (*above, path))
    except InputError as error:
        plan.problems += error.problems


def _included(
    statement: TdlStatement, plan: LoadPlan, above: tuple[Path, ...]
) -> Iterator[TdlStatement]:
    try:
        path = included_file(statement)
        if path in above or len(above) >= INCLUDE_LIMIT:
            raise InputError(f"{path} includes itself", statement.place)
        if path not in plan.setup_files:
            yield from _settings(read_grammar_file(path, None, statement.place), plan, above)
    except InputError as error:
        plan.problems += error.problems


def _unfinished(setting: TdlStatement) -> Problem:
    message = f"the setting '{setting.name}' has no final '.', so ACE"
    if setting.end == len(setting.source.text):
        return Problem(f"{message} ignores it", setting.place, "warning")
    return Problem(f"{message} takes the next one for a part of it", setting.place)


def _words(setting: TdlStatement) -> list[str]:
    strings = iter(setting.strings)
    words = _WORD.findall(_FINAL_DOT.split(setting.body)[0])
    return [next(strings, "") if word == '""' else word for word in words]


def _files(setting: TdlStatement) -> list[Path]:
    """A name counts from the folder of the file that has the setting."""
    return [joined(Path(setting.source.name).parent, word) for word in _words(setting)]

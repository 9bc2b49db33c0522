"""TOML with typeind's own errors, for the files in which users steer."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from typeind.errors import InputError, Source


def read_toml(source: Source, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        cause, _, at = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", at) or (len(source.line_starts), 1))
        place = source.place(source.line_starts[line - 1] + column - 1)
    except (ValueError, RecursionError):
        cause, place = "a number is too long or a value nests too deeply", source.place(0)
    raise InputError(f"{what} is not TOML: {cause}", place)

"""JSON and TOML, read with errors that name their place; and the strings of TOML to write."""

from __future__ import annotations

import json
import re
import tomllib
from typing import Any

from typeind.errors import InputError, Place, Source


def read_json(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", source.place(error.pos)) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is too deep or too large", Place(source.name)) from None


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


def toml_string(text: str) -> str:
    """A JSON string is one in TOML too, but for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else toml_string(text)

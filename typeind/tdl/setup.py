"""The files that make the LKB, PET and ACE load `types.tdl` and `lexicon.tdl`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from typeind.core import Settings
from typeind.tdl.script import SETTING_BY_GLOBAL

_SCRIPT = """\
;;; In the LKB: Load > Complete grammar, and choose this file.

(lkb-load-lisp (this-directory) "globals.lsp")
(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
"""
_TOP_FILE = """\
;;; The top file for PET and ACE.

:begin :type.
:include "types".
:end :type.

:begin :instance :status lex-entry.
:include "lexicon".
:end :instance.
"""
_PATH_SETTINGS = ("first", "rest", "orth")


def setup_files(settings: Settings, features: Mapping[str, str]) -> dict[str, str]:
    """`features` has the written form of the features in the orthography path."""
    lines = [";;; The names that the LKB must be told.\n", "(grammar-encoding 'utf-8)"]
    for name, setting in SETTING_BY_GLOBAL.items():
        value = getattr(settings, setting)
        if value:
            words = [features.get(f, f) for f in value] if setting == "orth" else [value]
            text = " ".join(map(_symbol, words))
            lines.append(
                f"(defparameter {name} '{f'({text})' if setting in _PATH_SETTINGS else text})"
            )
    return {"script": _SCRIPT, "globals.lsp": "\n".join(lines) + "\n", "grammar.tdl": _TOP_FILE}


def _symbol(name: str) -> str:
    """A name as a Lisp symbol, and nothing but that."""
    return re.sub(r"""[\s"#'(),.:;\\`|]""", r"\\\g<0>", name.lower())

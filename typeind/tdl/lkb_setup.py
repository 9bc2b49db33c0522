"""The files with which the LKB loads an induced grammar."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from typeind.core import Settings
from typeind.tdl.plan import (
    AFFIX_RULES_FILE,
    DELETED_DAUGHTERS,
    IRREGULAR_FILE,
    ROOT,
    ROOTS_FILE,
    RULES_FILE,
)
from typeind.tdl.script import SETTING_BY_GLOBAL

_PATH_SETTINGS = ("first", "rest", "orth")
_LOADERS = {
    "lexicon.tdl": "read-tdl-lex-file-aux",
    RULES_FILE: "read-tdl-grammar-file-aux",
    AFFIX_RULES_FILE: "read-morph-file-aux",
    IRREGULAR_FILE: "load-irregular-spellings",
    ROOTS_FILE: "read-tdl-start-file-aux",
}
_FUNCTIONS = """\
;;; What the LKB must be told in Lisp.

(in-package :lkb)

;; A rule's mother is its whole structure, and its daughters are the items of ARGS.
(fmakunbound 'establish-linear-precedence)
(defun establish-linear-precedence (rule)
  (cons nil
        (loop for cell = '(args) then (append cell *list-tail*)
              for daughter = (append cell *list-head*)
              while (existing-dag-at-end-of rule daughter)
              collect daughter)))
"""
_WORDS_ALONE = """
;; Only a space ends a word, so that a form may have a hyphen, an apostrophe or an accent.
;; Stems are in lower case, which the LKB does not know for the dotted capital I.
(fmakunbound 'preprocess-sentence-string)
(defun preprocess-sentence-string (sentence)
  (substitute #\\i (code-char 304) sentence))
"""


def lkb_files(
    settings: Settings, features: Mapping[str, str], rule_files: Collection[str] = ()
) -> dict[str, str]:
    """`features` has the written form of the features in the orthography path."""
    lines = [";;; The names that the LKB must be told.\n", "(grammar-encoding 'utf-8)"]
    for name, setting in SETTING_BY_GLOBAL.items():
        if value := getattr(settings, setting):
            words = [features.get(f, f) for f in value] if setting == "orth" else [value]
            text = " ".join(map(_symbol, words))
            lines.append(
                f"(defparameter {name} '{f'({text})' if setting in _PATH_SETTINGS else text})"
            )
    files = {}
    if ROOTS_FILE in rule_files:
        deleted = " ".join(DELETED_DAUGHTERS).lower()
        lines += [
            f"(defparameter *start-symbol* '({ROOT}))",
            "(defparameter *mother-feature* nil)",
            f"(defparameter *deleted-daughter-features* '({deleted}))",
        ]
        files["user-fns.lsp"] = _FUNCTIONS + _WORDS_ALONE * (RULES_FILE not in rule_files)
    files = {"globals.lsp": "\n".join(lines) + "\n"} | files
    script = [
        ";;; In the LKB: Load > Complete grammar, and choose this file.\n",
        *(f'(lkb-load-lisp (this-directory) "{name}")' for name in files),
        '(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")))',
        *(
            f'({loader} (lkb-pathname (this-directory) "{name}"))'
            for name, loader in _LOADERS.items()
            if name in ("lexicon.tdl", *rule_files)
        ),
    ]
    return {"script": "\n".join(script) + "\n"} | files


def _symbol(name: str) -> str:
    """A name as a Lisp symbol, and nothing but that."""
    return re.sub(r"""[\s"#'(),.:;\\`|]""", r"\\\g<0>", name.lower())

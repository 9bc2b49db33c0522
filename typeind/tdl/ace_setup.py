"""The files with which ACE and PET compile `types.tdl` and `lexicon.tdl`."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from typeind.core import MOST_AFFIXES, Path, Settings, coding_line
from typeind.tdl.plan import (
    DELETED_DAUGHTERS,
    ENTRIES,
    IRREGULAR_FILE,
    ROOT,
    ROOTS,
    ROOTS_FILE,
    RULES_FILE,
    STATUS_OF_FILE,
)

_TOP_FILE, _ACE_TOP_FILE, _QUICK_CHECK_FILE = "grammar.tdl", "ace.tdl", "quickcheck.ace"
_QUICK_CHECK = "QC_SIZE(1)\nREC(0)\n"
"""ACE must have a quick check, and this one compares the types at the root."""
_SEMANTIC_PATHS = ("lex-rels", "lex-carg", "lex-pred", "rule-rels")
_TOKENISER_FILE = "tokeniser.rpp"
_TOKENISER = """\
;;; For ACE: what stands between two words.
:[{}]+

;;; Without some rule, ACE finds no words. This one puts spaces around the sentence.
!^(.+)$\t \\1\x20
"""
_FOR_PARSING = (
    f'preprocessor := "{_TOKENISER_FILE}".',
    f"parsing-roots := {ROOT}.",
    f"ortho-max-rules := {MOST_AFFIXES + 1}.",
    "ortho-warn-on-max-rules := no.",
    f"deleted-daughters := {' '.join(DELETED_DAUGHTERS)}.",
)
_NO_TABLE = (
    "\n; There are no irregular forms. Unless told so, ACE looks for ../irregs.tab.",
    "irregular-forms := ./.",
)


def ace_files(
    settings: Settings,
    cons: str,
    orth: Path,
    additions: Sequence[str],
    rule_files: Collection[str],
    of_every_sign: Path,
) -> dict[str, str]:
    """`orth` leads to a list. `additions` are definitions of types that only ACE is to read.

    ACE stops at a parse that lacks the path `of_every_sign`.
    """
    lines = [
        ";;; Compile with: ace -g config.tdl -G grammar.dat\n",
        f'grammar-top := "{_ACE_TOP_FILE if additions else _TOP_FILE}".',
        f'quickcheck-code := "{_QUICK_CHECK_FILE}".',
        f"orth-path := {' '.join(orth)}.",
        f"list-type := {settings.list}.",
        f"cons-type := {cons}.",
        f"null-type := {settings.null}.",
        f"diff-list-type := {settings.diff_list}.",
        *(_FOR_PARSING if ROOTS_FILE in rule_files else ()),
        *([f"irregular-forms := {IRREGULAR_FILE}."] if IRREGULAR_FILE in rule_files else _NO_TABLE),
        "\n; ACE requires these paths. Set them when the grammar has rules that build an MRS.",
        *(f"{name}-path := UNSET." for name in _SEMANTIC_PATHS),
        "\n; ACE prints an MRS with each parse. These paths find an empty one.",
        f"semantics-path := {' '.join(of_every_sign) or 'UNSET'}.",
        "hook-path := HOOK LTOP INDEX.",
        "mrs-rels-list := RELS LIST.",
        "mrs-hcons-list := HCONS LIST.",
    ]
    files = {"config.tdl": "\n".join(lines) + "\n", _QUICK_CHECK_FILE: _QUICK_CHECK}
    if ROOTS_FILE in rule_files:
        ends = " \\t.,;:!?" if RULES_FILE in rule_files else " \\t"
        files[_TOKENISER_FILE] = _TOKENISER.format(ends)
    if additions:
        remark = "The top file for ACE, with what only ACE needs, such as each spelling as a list."
        files[_ACE_TOP_FILE] = coding_line("utf-8") + _top_file(remark, additions, rule_files)
    return files


def pet_files(
    settings: Settings, cons: str, orth: Path, rule_files: Collection[str]
) -> dict[str, str]:
    special_types = {
        "top": Settings.top,  # PET puts a top type of another name below its own
        "symbol": settings.string,
        "string": settings.string,
        "list": settings.list,
        "cons": cons,
        "nil": settings.null,
        "difflist": settings.diff_list,
    }
    features = {feature.lower(): own for feature, own in settings.list_features.items()}
    lines = [
        f";;; PET's settings. Compile with: flop {_TOP_FILE}\n",
        "encoding := utf-8.",
        *(f'special-name-{role} := "{name}".' for role, name in special_types.items()),
        *(f'special-name-attr-{role} := "{name}".' for role, name in features.items()),
        'special-name-attr-args := "ARGS".',
        "lexentry-status-values := lex-entry.",
        "dont-expand := lex-entry.",
        *([f'orth-path := "{".".join(orth)}".'] if orth else []),
    ]
    return {
        _TOP_FILE: _top_file("The top file for PET and ACE.", (), rule_files),
        "flop.set": "\n".join(lines) + "\n",
    }


def _top_file(remark: str, additions: Sequence[str], rule_files: Collection[str]) -> str:
    types = "\n".join([':include "types".', *additions])
    parts = [f";;; {remark}\n", f":begin :type.\n{types}\n:end :type.\n"]
    for name, status in {"lexicon.tdl": ENTRIES, **STATUS_OF_FILE}.items():
        if status == ENTRIES or name in rule_files:
            begin = ":begin :instance" + f" :status {status}" * (status != ROOTS)
            parts.append(f'{begin}.\n:include "{name.removesuffix(".tdl")}".\n:end :instance.\n')
    return "\n".join(parts)

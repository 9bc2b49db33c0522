"""The files with which ACE and PET compile `types.tdl` and `lexicon.tdl`."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.core import Path, Settings, coding_line

_TOP_FILE, _ACE_TOP_FILE, _QUICK_CHECK_FILE = "grammar.tdl", "ace.tdl", "quickcheck.ace"
_QUICK_CHECK = "QC_SIZE(1)\nREC(0)\n"
"""ACE must have a quick check, and this one compares the types at the root."""
_SEMANTIC_PATHS = ("semantics", "lex-rels", "lex-carg", "lex-pred", "rule-rels")


def ace_files(
    settings: Settings, cons: str, orth: Path, additions: Sequence[str]
) -> dict[str, str]:
    """`orth` leads to a list. `additions` are definitions of types that only ACE is to read."""
    lines = [
        ";;; Compile with: ace -g config.tdl -G grammar.dat\n",
        f'grammar-top := "{_ACE_TOP_FILE if additions else _TOP_FILE}".',
        f'quickcheck-code := "{_QUICK_CHECK_FILE}".',
        f"orth-path := {' '.join(orth)}.",
        f"list-type := {settings.list}.",
        f"cons-type := {cons}.",
        f"null-type := {settings.null}.",
        f"diff-list-type := {settings.diff_list}.",
        "\n; There are no irregular forms. Unless told so, ACE looks for ../irregs.tab.",
        "irregular-forms := ./.",
        "\n; ACE requires these paths. Set them when the grammar has rules that build an MRS.",
        *(f"{name}-path := UNSET." for name in _SEMANTIC_PATHS),
    ]
    files = {"config.tdl": "\n".join(lines) + "\n", _QUICK_CHECK_FILE: _QUICK_CHECK}
    if additions:
        remark = "The top file for ACE, with what only ACE needs, such as each spelling as a list."
        files[_ACE_TOP_FILE] = coding_line("utf-8") + _top_file(remark, additions)
    return files


def pet_files(settings: Settings, cons: str, orth: Path) -> dict[str, str]:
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
        _TOP_FILE: _top_file("The top file for PET and ACE.", ()),
        "flop.set": "\n".join(lines) + "\n",
    }


def _top_file(remark: str, additions: Sequence[str]) -> str:
    types = "\n".join([':include "types".', *additions])
    return (
        f";;; {remark}\n\n:begin :type.\n{types}\n:end :type.\n\n"
        ':begin :instance :status lex-entry.\n:include "lexicon".\n:end :instance.\n'
    )

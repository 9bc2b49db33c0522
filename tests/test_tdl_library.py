"""The Grammar Matrix's own files, and comments that dismiss findings."""

from __future__ import annotations

from pathlib import Path

import pytest

import typeind
from typeind.tdl import dismissed, library_files

CORE = "".join(
    f"{name} := *top*.\n"
    for name in (
        *("lex-item", "word-or-lexrule", "phrase-or-lexrule"),
        *("noun-relation", "quant-relation", "synsem-min"),
    )
)
TRANSFER = "mrs_transfer_rule := *top*.\nmonotonic_mtr := mrs_transfer_rule.\n"
OWN = "".join(f"own{number} := *top*.\n" for number in range(800))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"matrix": CORE, "mtr": TRANSFER, "mine": "a := *top*."}, {"matrix", "mtr"}),
        ({"core": "; HPSG Grammar Matrix\n" + CORE}, {"core"}),
        ({"heads": "+nv := *top*.\n+nj := *top*.\n"}, {"heads"}),
        ({"matrix": "a := *top*.", "head-types": "noun := *top*.", "mtr": TRANSFER}, set()),
        ({"fundamentals": CORE}, set()),
        ({"matrix": CORE + OWN}, set()),
    ],
)
def test_library_files(tmp_path: Path, files: dict[str, str], expected: set[str]) -> None:
    for name, text in files.items():
        (tmp_path / f"{name}.tdl").write_text(text)
    written = typeind.load_grammar([tmp_path / f"{name}.tdl" for name in files]).written
    assert {Path(file).stem for file in library_files(written)} == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("; typeind: ignore implied\na := *top*.\nb := a.", "a"),
        ("a := *top*.\n;; typeind: ignore implied (for now)\n; More.\n\n  b := a.\nc := a.", "b"),
        ("a := *top*. ; typeind: ignore repeated, implied\nb := a.", "a"),
        ("a := *top*.\n#| typeind: ignore implied |#\nb := a.", "b"),
        ("a := ; typeind: ignore\n *top*.\nb := a.", "a"),
        ("a := *top*. b := a. ; typeind: ignore implied", "b"),
        ("a := *top*.\nb := a.\n; typeind: ignore-file implied", "ab"),
        ("; typeind: ignore repeated\n; typeind: ignore-file repeated\na := *top*.", ""),
        ('a := *top* """typeind: ignore implied""".', ""),
    ],
)
def test_dismissed(tmp_path: Path, text: str, expected: str, newline: str) -> None:
    (tmp_path / "types.tdl").write_text(text, newline=newline)
    definitions = typeind.load_grammar(tmp_path / "types.tdl").written.definitions
    assert "".join(own.name for own in definitions if dismissed(own, "implied")) == expected

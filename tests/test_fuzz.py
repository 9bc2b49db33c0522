"""Whatever a damaged file holds, only typeind's own errors come out, and never a failed check.

TYPEIND_FUZZ=N runs N mutations of each file instead of a few.
"""

import gzip
import io
import os
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest
from mutation import mutate

import typeind

ROOT = Path(__file__).parent.parent
ROUNDS = int(os.environ.get("TYPEIND_FUZZ", 8))
WRITTEN = ("avm", "csv", "xlsx", "json", "jsonl", "cxt")
SHARING = b"""\
a := [ STEM < "a" >, H n & [ AGR #1 & [ N sg ] ], S < [ AGR #1 ], ... >, D <! x !> ].
b := [ STEM < "b", "c" >, H v & [ AGR [ N pl ] ], S < #2 . #3 >, T #3, U #2, D <! !> ].
c -> [ H: [ AGR: [ N: sg ] ], S: < >, T: < ... >, STEM: < "c" > ]
"""
EXTRA = {
    "sharing.avm": SHARING,
    "new.txt": b"glorp, like: a\nwug, A: y, C: < x >\nblick\n",
    "wishes": b"version = 1\nkeep = ['[ GENDER masc ]']\nforbid = ['[ PLUR-NOM *_n ]']\n"
    b"[names]\nweak = '[ SING-ACC *_n ]'\n",
    "p.package.json": b'{"profile": "data-package", "resources": [{"name": "forms", '
    b'"path": ["forms.csv"], "encoding": "utf-8"}, {"name": "lexemes", "path": "lexemes.csv"}]}',
    "forms.csv": b"form_id,lexeme,cell,phon_form,orth_form\n1,cat,n.sg,k a t,cat\n"
    b"2,cat,n.pl,k a t s,cats\n3,ox,n.sg,o k s,ox\n4,ox,n.pl,#DEF#,oxen\n",
    "lexemes.csv": b"lexeme_id,label,gender\ncat,cat,f\nox,ox,m\n",
    "config.tdl": b'grammar-top := "top.tdl".\n; lists\nnull-type := null.\north-path := STEM.\n',
    "top.tdl": b':begin :type.\n:include "small".\n:end :type.\n'
    b':begin :instance :status lex-entry.\n:include "words".\n:end :instance.\n',
    "small.tdl": b"list := *top*.\nnull := list.\ncons := list & [ FIRST *top*, REST list ].\n"
    b"string := *top*.\nv := *top*.\nx := v.\ny := v.\nw := *top* & [ STEM list, A v, B v ].\n"
    b'n := w & """doc""" [ A #1, B #1 ].\nm := w & [ A /l x ].\nk := n & m.\nw :+ [ C list ].\n',
    "words.tdl": b'a := n & [ STEM < "a" >, A x ].\nb := m & [ STEM < "b" >, C < x, ... > ].\n'
    b'c := k & [ STEM < "c" > ].\nd := m & [ STEM < "d" >, A y ].\n',
}
LEXICONS = [
    *sorted(path.name for path in (ROOT / "samples").iterdir() if path.suffix != ".md"),
    *["sharing.avm", "sharing.csv", "sharing.json", "sharing.jsonl", "sharing.avm.gz"],
    "nouns.xls",
]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for source in (ROOT / "samples", ROOT / "grammars/garden", ROOT / "tests/data"):
        shutil.copytree(source, folder, dirs_exist_ok=True)
    for name, data in EXTRA.items():
        (folder / name).write_bytes(data)
    for ending in ("csv", "json", "jsonl", "avm.gz"):
        typeind.convert(folder / "sharing.avm", folder / f"sharing.{ending}")
    typeind.convert(folder / "config.tdl", folder / "sheet.csv", compact=True)
    english = (folder / "english.avm").read_bytes()
    (folder / "english.avm").write_bytes(english[: english.index(b"].\n", 3000) + 3])
    typeind.induce(folder / "eight-nouns.csv", folder / "nouns")
    typeind.induce(folder / "german-forms.csv", folder / "forms")
    (folder / "model").write_bytes(
        files("typeind.induction.selection").joinpath("model.json").read_bytes()
    )
    return folder


def damaged(data, random):
    """Packed files are mostly damaged inside, where no checksum gives it away."""
    if data.startswith(b"\x1f\x8b") and random.random() < 0.5:
        return gzip.compress(mutate(gzip.decompress(data), random))
    if not data.startswith(b"PK") or random.random() < 0.2:
        return mutate(data, random)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as whole, zipfile.ZipFile(packed, "w") as archive:
        chosen = random.choice([*whole.namelist(), *["xl/worksheets/sheet1.xml"] * 9])
        for name in whole.namelist():
            part = whole.read(name)
            archive.writestr(name, mutate(part, random) if name == chosen else part)
    return packed.getvalue()


def faults(path, use, seeds=range(ROUNDS)):
    """Each failed verification with the file that caused it. Foreign errors pass through."""
    original, found = path.read_bytes(), []
    try:
        for seed in seeds:
            random = Random(f"{path.name} {seed}")
            path.write_bytes(data := damaged(original, random))
            try:
                use(random)
            except typeind.TypeindError as error:
                if isinstance(error, typeind.VerificationError):
                    found.append((error, data))
    finally:
        path.write_bytes(original)
    return found


def use_lexicon(path, random):
    lexicon = typeind.read_lexicon(path)
    typeind.induce(lexicon, defaults=random.random() < 0.2)
    typeind.convert(lexicon, to=random.choice(WRITTEN))


def use_grammar(path, random):
    typeind.check(path)
    use = random.choice((typeind.induce, lambda path: typeind.convert(path, to="avm")))
    use(path)


def use_model(folder, random):
    typeind.induce(folder / "eight-nouns.csv", method="maxent", model=folder / "model")


USES = {
    **{name: lambda f, r, name=name: use_lexicon(f / name, r) for name in LEXICONS},
    **dict.fromkeys(
        ("p.package.json", "forms.csv", "lexemes.csv"),
        lambda f, r: use_lexicon(f / "p.package.json", r),
    ),
    **dict.fromkeys(
        ("config.tdl", "top.tdl", "small.tdl", "words.tdl"),
        lambda f, r: use_grammar(f / "config.tdl", r),
    ),
    **dict.fromkeys(
        ("script", "globals.lsp", "types.tdl", "inflection.tdl"),
        lambda f, r: typeind.check(f / "script"),
    ),
    "sheet.csv": lambda f, r: typeind.convert(f / "sheet.csv", to="tdl", grammar=f / "config.tdl"),
    "new.txt": lambda f, r: typeind.add(f / "new.txt", f / "config.tdl"),
    "model": use_model,
    "wishes": lambda f, r: typeind.induce(f / "eight-nouns.csv", names=f / "wishes"),
    "forms/names.tsv": lambda f, r: typeind.word_forms(f / "forms"),
    "nouns/names.tsv": lambda f, r: typeind.diff(f / "nouns", f / "nouns"),
}


@pytest.mark.parametrize("name", USES)
def test_damaged_files(originals, name):
    USES[name](originals, Random(0))
    assert faults(originals / name, lambda random: USES[name](originals, random)) == []

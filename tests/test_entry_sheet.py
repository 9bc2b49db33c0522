"""A TDL lexicon as a compact sheet, and back."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import as_avm, lexicons

import typeind
from typeind.core.grammar import Grammar
from typeind.errors import Source
from typeind.tdl.loader import read_grammar_texts

TYPES = """
    string := *top*. list := *top*. null := list. cons := list & [ HD *top*, TL list ].
    num := *top*. +sg := num. pl := num. agr := *top* & [ NUM num ].
    word := *top* & [ STEM list, CARG string, AGR agr, CONCORD agr, TYPE *top*, ANY *top* ].
    noun := word & [ AGR #1, CONCORD #1 ].
"""


def grammar_of(tmp_path, entries="a := word."):
    path = tmp_path / "types.tdl"
    path.write_text(f"{TYPES}:begin :instance :status lex-entry.\n{entries}\n:end :instance.")
    return typeind.load_grammar(path, settings={"first": "HD", "rest": "TL"})


def assert_round_trip(grammar, sheet):
    typeind.convert(grammar, sheet, compact=True)
    tdl = typeind.convert(sheet, to="tdl", grammar=grammar).content.decode()
    written = read_grammar_texts(Source("", ""), Source("lexicon", tdl), grammar.settings)
    after = Grammar(replace(written, types=grammar.written.types))
    assert after.lexicon.entries == grammar.lexicon.entries


@settings(max_examples=20)
@given(lexicon=lexicons(), ending=st.sampled_from(["csv", "tsv", "xlsx"]))
def test_induced_lexicons_come_back(lexicon, ending):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "x.avm").write_text(as_avm(lexicon), encoding="utf-8")
        assert_round_trip(
            typeind.induce(Path(folder, "x.avm")).grammar, Path(folder, f"x.{ending}")
        )


@pytest.mark.parametrize("name", ["textbook", "abui"])
def test_real_lexicons_come_back(corpus, tmp_path, name):
    grammar = typeind.load_grammar(corpus / "grammars" / name, with_rules=False)
    assert_round_trip(grammar, tmp_path / "x.xlsx")


def test_the_sheet_has_only_what_entries_state(tmp_path):
    grammar = grammar_of(
        tmp_path,
        """ad_hoc := word & [ STEM < "ad", "hoc" >, CARG "=x", AGR.NUM +sg ].
        b := noun & [ STEM < "a b" >, CARG "" ].""",
    )
    assert_round_trip(grammar, tmp_path / "x.csv")
    assert (tmp_path / "x.csv").read_text().splitlines() == [
        "id,type,STEM (words),CARG (string),AGR.NUM",
        "ad_hoc,word,ad hoc, =x, +sg",
        'b,noun,"< ""a b"" >",""""""' + ",",
    ]


def test_tags_defaults_and_bare_paths_come_back(tmp_path):
    entries = """a := word & [ AGR #a & [ NUM /l pl ], CONCORD #a, TYPE pl, ANY.NUM [ ] ].
        b := word & [ STEM < "x", ... >, ANY /l "y", CARG "z" ]."""
    assert_round_trip(grammar_of(tmp_path, entries), tmp_path / "x.csv")


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ("b,verb,,", "type", "verb"),
        ("b,,pl,", "type", "missing"),
        ("A,word,,", "id", "row 2 has the id"),
        ("b c,word,,", "id", "cannot be an id"),
        ("b,word,dual,", "AGR.NUM", "dual"),
        ("b,noun,pl,+sg", "CONCORD.NUM", "+sg"),
        ("b,word,pl ] & [ ANY pl,", "AGR.NUM", "not TDL"),
        ("b,word,pl. c := word,", "AGR.NUM", "TDL"),
        ("b,word,pl ; why,", "AGR.NUM", "not TDL: expected"),
    ],
)
def test_an_error_names_row_and_column(tmp_path, row, column, cause):
    (tmp_path / "x.csv").write_text(f"id,type,AGR.NUM,CONCORD.NUM\na,word,,\n\n{row}\n")
    with pytest.raises(typeind.InputError) as raised:
        typeind.convert(tmp_path / "x.csv", tmp_path / "x.tdl", grammar=grammar_of(tmp_path))
    (problem,) = raised.value.problems
    assert problem.message.startswith(f"row 4, column '{column}': ")
    assert cause in problem.message
    assert not (tmp_path / "x.tdl").exists()


def test_the_grammar_is_not_replaced(tmp_path):
    (tmp_path / "x.csv").write_text("id,type\na,word\n")
    with pytest.raises(typeind.OutputError, match="is an input"):
        typeind.convert(tmp_path / "x.csv", tmp_path / "types.tdl", grammar=grammar_of(tmp_path))


@pytest.mark.parametrize(
    "choices", [{"to": "tdl"}, {"to": "avm", "compact": True}, {"to": "csv", "compact": True}]
)
def test_calls_that_do_not_fit(samples, choices):
    with pytest.raises(typeind.UsageError, match=r"`compact`|`grammar`"):
        typeind.convert(samples / "uther.avm", **choices)


def test_a_lexicon_to_tdl_points_to_induce(samples):
    with pytest.raises(typeind.UsageError, match="need types: run 'typeind induce'"):
        typeind.convert(samples / "uther.avm", to="tdl")


def test_a_grammar_is_only_for_tdl(tmp_path):
    with pytest.raises(typeind.UsageError, match=r"must be a \.tdl file"):
        typeind.convert(tmp_path / "x.csv", to="avm", grammar=grammar_of(tmp_path))

"""Default hierarchies, as TDL and as DATR."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import as_avm, lexicons

import typeind
from typeind.core.description import count_statements


def induced(text, name="words.csv", **options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        return typeind.induce(Path(folder, name), defaults=True, **options)


def tdl_values(induction):
    """Resolve the text by hand: the nearest statement of a feature wins."""
    text = re.sub(";.*", "", induction.files["types.tdl"] + induction.files["lexicon.tdl"])
    known = {"*top*": {}}
    for name, parent, body in re.findall(r"(\S+) := (\S+?)(?: &\s+\[(.*?) \])?\.\n", text, re.S):
        own = re.findall(r"([A-Z]) (?:\S+ & )?(/l )?(v\d)", body)
        for feature, _, value in own:
            inherited, is_default = known[parent].get(feature, (value, True))
            assert is_default or inherited == value
        known[name] = known[parent] | {f: (value, bool(soft)) for f, soft, value in own}
    return {name: {f: value for f, (value, _) in own.items()} for name, own in known.items()}


def datr_values(theory):
    known = {}
    for name, body in re.findall(r"^(\S+):\n(.*?)\.$", theory, re.S | re.M):
        own = dict(re.findall(r"<(.*?)> == (.*)", body))
        known[name] = known.get(own.pop("", None), {}) | own
    return known


cells = st.sampled_from(["v1", "v1", "v1", "v2", "v3", ""])
tables = st.lists(st.tuples(st.tuples(cells, cells, cells, cells), st.integers(1, 5)), min_size=1)


@settings(max_examples=60)
@given(tables)
def test_tables_come_back_and_empty_cells_inherit_nothing(kinds):
    rows = [row for row, times in kinds for _ in range(times)]
    lines = [f"W{number},{','.join(row)},v0" for number, row in enumerate(rows)]
    induction = induced("\n".join(["word,A,B,C,D,E", *lines]))
    tdl, datr = tdl_values(induction), datr_values(induction.to_datr())
    for number, row in enumerate(rows):
        wanted = {f: value for f, value in zip("ABCDE", (*row, "v0"), strict=True) if value}
        assert tdl[f"W{number}"] == wanted
        stem = {"stem first": f"'W{number}'", "stem rest": "nil"}
        assert datr[f"W{number}"] == {f.lower(): value for f, value in wanted.items()} | stem


@settings(max_examples=60)
@given(lexicons(most_entries=10))
def test_structures_pass_verification(lexicon):
    assert induced(as_avm(lexicon), "words.avm").after.entries == len(lexicon)


def test_the_rule_is_the_default_and_only_what_has_exceptions_is_one(samples):
    types = typeind.induce(samples / "eight-nouns.csv", defaults=True).files["types.tdl"]
    assert "PLUR-NOM pattern & /l *_n" in types
    assert "PLUR-DAT *_n" in types


def test_an_entry_that_is_only_a_label():
    assert "Kim:" in induced("kim := sg.", "words.avm").to_datr()


def test_sharing_in_datr_is_a_reference():
    text = "a := [ X #1 & [ N sg ], Y #1 ]. b := [ X [ N pl ], Y [ N sg ] ]."
    assert datr_values(induced(text, "words.avm").to_datr())["A"] == {"x n": "sg", "y": '"<x>"'}


def test_defaults_are_for_flat_lexicons(samples):
    with pytest.raises(typeind.UsageError, match="flat lexicon"):
        typeind.induce(samples.parent / "grammars" / "garden", defaults=True)


def test_german_nouns_need_a_quarter_fewer_statements_in_types(corpus):
    lexicon = typeind.read_lexicon(corpus / "tables" / "german-nouns.csv")
    plain, soft = (typeind.induce(lexicon, defaults=defaults) for defaults in (False, True))

    def in_types(induction):
        return sum(
            count_statements(d.description) for (d,) in induction.grammar.written.types.values()
        )

    assert in_types(soft) <= 0.75 * in_types(plain)
    assert soft.after.statements <= plain.after.statements

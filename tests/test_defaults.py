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


def datr_query(theory, node, path):
    """Evaluate as DATR does: at each node, the longest defined prefix of the path decides."""
    body = re.search(rf"^{node}:\n(.*?)\.$", theory, re.S | re.M)[1]
    own = {tuple(left.split()): right for left, right in re.findall(r"<(.*?)> == (.*)", body)}
    prefix = max((p for p in own if path[: len(p)] == p), key=len)
    if own[prefix].startswith('"'):
        return (*own[prefix][2:-2].split(), *path[len(prefix) :])
    return datr_query(theory, own[prefix], path) if own[prefix][0].isupper() else own[prefix]


def assert_datr_answers(lexicon):
    theory = typeind.induce(lexicon, defaults=True).to_datr()
    nodes = re.findall(r"^(\S+):$", theory, re.M)[-len(lexicon) :]
    for node, entry in zip(nodes, lexicon, strict=True):
        waiting = [(0, ())]
        for at, path in waiting:
            waiting += [(value, (*path, f.lower())) for f, value in entry.shape.arcs[at]]
            if isinstance(label := entry.shape.labels[at], str):
                answer = path
                while isinstance(answer, tuple):
                    answer = datr_query(theory, node, answer)
                assert answer.strip("'") == label, (node, path)


def test_a_label_hides_no_inherited_path_in_datr(samples, tmp_path):
    labels = enumerate(["noun &", "noun &", "prep &", ""])
    text = "".join(f"w{n} := [ H {label} [ C acc, A [ N sg, P x ] ] ]." for n, label in labels)
    (tmp_path / "words.avm").write_text(text)
    assert_datr_answers(typeind.read_lexicon(tmp_path / "words.avm"))
    assert_datr_answers(typeind.read_lexicon(samples / "english.avm"))


def test_datr_has_the_words_and_atoms_as_given():
    text = r"""a := [ STEM < "ma'lu" >, CLASS 1\/2, SLOT 01, F nil ]."""
    values = datr_values(induced(text, "words.avm").to_datr())["A"]
    assert values == {
        "stem first": r"'ma\'lu'",
        "stem rest": "nil",
        "class": "'1/2'",
        "slot": "'_01'",
        "f": "'_nil'",
    }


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

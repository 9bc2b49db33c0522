"""`convert`: what is written reads back the same."""

import csv
import gzip
import json
import tempfile
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import entries_of
from strategies import Node, as_avm, escaped, lexicons, meaning, quoted
from test_cli import run

import typeind
from typeind.core import Entry, Lexicon, conjuncts
from typeind.core.options import paused_collector
from typeind.errors import Source
from typeind.formats.contexts import read_context, write_context
from typeind.formats.untyping import untyped

LOSSLESS = ["avm", "csv", "tsv", "xlsx", "json", "jsonl"]
ODD_TEXT = st.text("aB1 \t\n\\\"'.,;:|=+-@#&!<>[]()⟨→ß\u200b", min_size=1, max_size=4)


def meanings(lexicon):
    return [(name, meaning(root)) for name, root in entries_of(lexicon)]


def converted(text, ending, source="in.avm"):
    """The lexicon in `text`, the file that it is converted to, and the lexicon in that."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, source), Path(folder, f"out.{ending}")
        source.write_text(text, encoding="utf-8")
        written = typeind.convert(source, output).content.decode(errors="replace")
        return typeind.read_lexicon(source), written, typeind.read_lexicon(output)


def assert_no_formula(table, ending):
    for row in csv.reader(
        table.splitlines(keepends=True), delimiter={"csv": ",", "tsv": "\t"}[ending]
    ):
        assert not [cell for cell in row if cell.startswith(tuple("=+-@")) and cell not in "+-"]


@pytest.mark.parametrize("ending", LOSSLESS)
@settings(max_examples=20)
@given(lexicon=lexicons())
def test_random_lexicons_read_back(ending, lexicon):
    before, _, after = converted(as_avm(lexicon), ending)
    assert meanings(after) == [(name, meaning(root)) for name, root in lexicon.items()]
    assert ending in ("csv", "tsv", "xlsx") or after.entries == before.entries


@pytest.mark.parametrize("ending", LOSSLESS)
@settings(max_examples=25)
@given(name=ODD_TEXT.filter(lambda name: "\n" not in name), feature=ODD_TEXT, text=ODD_TEXT)
def test_odd_text_reads_back(ending, name, feature, text):
    name, feature, atom, string = escaped(name), escaped(feature), escaped(text), quoted(text)
    before, written, after = converted(
        f"{name} := [ {feature} [ {feature} {atom} ], F {atom}, GLOSS {string}, L < {atom} > ].",
        ending,
    )
    assert after.entries == before.entries
    if ending in ("csv", "tsv"):
        assert_no_formula(written, ending)


@given(
    objects=st.lists(st.sampled_from(["a", "2", "B", "X.", "sea gull"]), max_size=4),
    attributes=st.lists(st.sampled_from(["a", "1", "X", "F:x"]), max_size=4),
    data=st.data(),
)
def test_contexts_read_back(objects, attributes, data):
    rows = [data.draw(st.integers(0, 2 ** len(attributes) - 1)) for _ in objects]
    context = typeind.Context(tuple(objects), tuple(attributes), tuple(rows))
    assert read_context(Source("x.cxt", write_context(context))) == context


@pytest.mark.parametrize("ending", ["avm.gz", "CSV.GZ", "tsv", "jsonl", "xlsx", "json.gz"])
@pytest.mark.parametrize("name", ["english.avm", "uther.avm", "six-words.csv", "abcde.cxt"])
def test_samples_read_back(samples, tmp_path, name, ending):
    output = tmp_path / f"x.{ending}"
    result, lexicon = typeind.convert(samples / name, output), typeind.read_lexicon(samples / name)
    assert result.entries == len(lexicon.entries)
    assert meanings(typeind.read_lexicon(output)) == meanings(lexicon)


def test_a_plain_table_stays_plain():
    table = "STEM,Head,Head.NUM,SPR,gloss\ndog,noun,sg,< det >,a canine\ndog,verb,,< >,to follow\n"
    assert converted(table, "csv", "in.csv")[1] == table


@pytest.mark.parametrize(
    ("avm", "table"),
    [
        ("a := [ F x ].", "id,F,STEM\na,x,\n"),
        ('a := [ PRED x, F "y" ].', 'id,PRED (avm),F (avm),STEM\na,x,"""y""",\n'),
        ("a := [ F #t & x, G #t ].", "id,F (avm),G (avm),STEM\na,#1 & x,#1,\n"),
        ("a := [ F <! x !>, G <! !> ].", "id,F,G,STEM\na,<! x !>,<! !>,\n"),
        ("a := word & [ ID x ].", "id,< >,STEM\na,word & [ ID x ],\n"),
        (r"\=a := [ F \=1+1, G -s ].", 'id (avm),F (avm),G (avm),STEM\n"""=a""",\\=1+1,\\-s,\n'),
    ],
)
def test_a_table_marks_what_could_be_misread(avm, table):
    before, written, after = converted(avm, "csv")
    assert written == table
    assert after.entries == before.entries


@pytest.mark.parametrize("mark", [" (avm)", " (AVM)", "(avm)", "（avm）"])
def test_a_marked_column_is_in_avm_notation(mark):
    table, _, _ = converted(f'id,STEM,F{mark},G{mark}\na,,"#1 & ""x""",#1\n', "avm", "in.csv")
    assert table.entries == converted('a := [ F #1 & "x", G #1 ].', "avm")[0].entries


@pytest.mark.parametrize("ending", ["csv", "json"])
def test_many_distinct_atoms_stay_atoms(ending):
    entries = (f'w{n} := [ F v{n}, G "s{n}", L < a{n}, "b{n}" > ].' for n in range(30))
    before, _, after = converted("".join(entries), ending)
    assert after.entries == before.entries


def test_atoms_that_resemble_the_ids_do_not_come_back_as_patterns():
    words = ["walk", "jump", "climb"]
    entries = (f'{w} := [ STEM < "{w}" >, PAST {w}ed, THIRD {w}s ].' for w in words)
    before, _, after = converted("".join(entries), "csv")
    assert after.entries == before.entries


def test_features_named_like_the_keys_of_json_read_back():
    avm = r"a := x & [ id y, @type z, nodes < < b > >, F < c, ... >, G #1 & < >, H #1, I [ ] ]."
    before, _, after = converted(avm, "json")
    assert after.entries == before.entries


@pytest.mark.parametrize("ending", LOSSLESS)
def test_a_long_list_reads_back(ending):
    before, _, after = converted(f"a := [ F < {', '.join('x' * 1200)} > ].", ending)
    assert after.entries == before.entries


def test_homographs_get_distinct_ids_in_an_avm_file():
    before, _, after = converted("word,f\nbank,x\nbank,y\nbank_2,x\nBank,x\n", "avm", "in.csv")
    assert [entry.id for entry in after.entries] == ["bank", "bank_3", "bank_2", "Bank"]
    assert [entry[1:] for entry in after.entries] == [entry[1:] for entry in before.entries]


@pytest.mark.parametrize("name", ["eight-nouns.csv", "abcde.cxt", "uther.avm"])
def test_a_context_has_the_same_concepts_and_says_what_it_lacks(samples, tmp_path, name):
    result = typeind.convert(samples / name, tmp_path / "x.cxt")
    before, after = typeind.concepts(samples / name), typeind.concepts(tmp_path / "x.cxt")
    assert set(after.extent_masks) == set(before.extent_masks)
    assert set(after.context.attributes) == set(before.context.attributes)
    assert "strings are left out" in result.warnings[-1].message


@pytest.mark.parametrize(
    ("avm", "ending"),
    [
        ("a\\\nb := [ F x ].", "csv"),
        ("a\\\nb := [ F x ].", "cxt"),
        (f'a := [ GLOSS "{"x" * 140_000}" ].', "tsv"),
        ('STEM := [ STEM < "STEM" >, F F ].', "csv"),
    ],
    ids=["id in a table", "id in a context", "long cell", "row like the header"],
)
def test_what_a_format_cannot_hold_is_an_error(avm, ending):
    with pytest.raises(typeind.OutputError, match=r"write \.avm or \.jsonl"):
        converted(avm, ending)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.jsonl", '{"id": "a",', "not JSON"),
        ("x.jsonl", '{"id": "a"}', "expected"),
        ("x.jsonl", "[" * 100_000, "expected"),
        ("x.jsonl", '{"id": "a", "nodes": [[1, {}]]}', "expected"),
        ("x.jsonl", '{"id": "", "nodes": [[null, {}]]}', "empty"),
        ("x.jsonl", '{"id": "\\ud800", "nodes": [[null, {}]]}', "U\\+D800"),
        ("x.jsonl", '{"id": "a", "nodes": [["< >", {}]]}', "must be a feature structure"),
        ("x.jsonl", '{"id": "a", "nodes": [[null, {"F": 1}]]}', "number of a node"),
        ("x.jsonl", '{"id": "a", "nodes": [[null, {"F": 0}]]}', "cyclic"),
        ("x.jsonl", '{"id": "a", "nodes": [[null, {"F": 1, "f": 1}], ["x", {}]]}', "two spellings"),
        ("x.csv", "id,F (avm)\na,x y", "expected"),
        ("x.csv", 'id (avm),F\n"""a"" & x",y', "one string"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_placed(tmp_path, name, text, cause):
    (tmp_path / name).write_text(f"\n{text}")
    with pytest.raises(typeind.InputError, match=cause) as raised:
        typeind.convert(tmp_path / name, tmp_path / "y.avm")
    assert raised.value.problems[0].place.line == 2 + text.count("\n")


def test_a_grammar_loses_the_types_that_say_nothing(tmp_path):
    (tmp_path / "types.tdl").write_text(
        """
        list := *top*. null := list. cons := list & [ HD *top*, TL list ]. string := *top*.
        num := *top*. sg := num. agr := *top* & [ NUM num ].
        word := *top* & [ STEM list, AGR agr, CONCORD agr, SPR list ].
        :begin :instance :status lex-entry.
        Dog := word & [ STEM < "dog" >, AGR.NUM sg ].
        the := word & [ AGR #1, CONCORD #1, SPR < > ].
        :end :instance.
        """
    )
    names = {"first": "HD", "rest": "TL"}
    typeind.convert(tmp_path / "types.tdl", tmp_path / "x.avm", settings=names)
    (tmp_path / "y.avm").write_text(
        'Dog := [ STEM < "dog" >, AGR.NUM sg ]. the := [ AGR #1, CONCORD #1, SPR < > ].'
    )
    found, expected = (typeind.read_lexicon(tmp_path / name) for name in ("x.avm", "y.avm"))
    assert found.entries == expected.entries


@pytest.mark.parametrize(
    ("grammar", "flat", "ending"),
    [
        ("textbook/lkb/script", "textbook.avm", "avm"),
        ("textbook/lkb/script", "textbook.avm", "csv"),
        ("abui/lkb/script", "abui.avm", "avm"),
        ("abui/lkb/script", "abui.avm", "tsv"),
    ],
)
def test_real_grammars_give_their_flat_lexicons(corpus, tmp_path, grammar, flat, ending):
    typeind.convert(corpus / "grammars" / grammar, tmp_path / f"x.{ending}")
    found = typeind.read_lexicon(tmp_path / f"x.{ending}")
    typed = typeind.read_lexicon(corpus / "grammars" / grammar)
    assert differing(without_heads(found, typed), corpus / "flat" / flat) == []


def without_heads(lexicon, typed):
    """The flat lexicons of the corpus have no type on a HEAD that has features in the grammar."""
    inner = {t for s in typed.shapes for t, arcs in zip(s.labels, s.arcs, strict=True) if arcs}
    inner = {"_and_".join(conjuncts(type_)) for type_ in inner}
    entries = []
    for name, shape, strings in lexicon:
        texts = dict(zip(shape.string_nodes, strings, strict=True))
        heads = {value for arcs in shape.arcs for feature, value in arcs if feature == "HEAD"}
        labels = [None if n in heads and t in inner else t for n, t in enumerate(shape.labels)]
        bare, old = shape.pruned(labels)
        entries.append(Entry(name, bare, tuple(texts[old[n]] for n in bare.string_nodes)))
    return Lexicon(tuple(entries))


def test_a_grammar_keeps_its_parts_of_speech(tmp_path):
    (tmp_path / "types.tdl").write_text(
        """
        case := *top*. nom := case. head := *top* & [ CASE case ]. noun := head. verb := head.
        word := *top* & [ HEAD head ].
        :begin :instance :status lex-entry.
        he := word & [ HEAD noun & [ CASE nom ] ]. go := word & [ HEAD verb ].
        any := word & [ HEAD.CASE nom ].
        :end :instance.
        """
    )
    expected = "he := [ HEAD noun & [ CASE nom ] ]. go := [ HEAD verb ]. any := [ HEAD.CASE nom ]."
    for ending in ("avm", "csv", "json"):
        typeind.convert(tmp_path / "types.tdl", tmp_path / f"x.{ending}")
        found = typeind.read_lexicon(tmp_path / f"x.{ending}")
        assert meanings(found) == meanings(converted(expected, "avm")[0])


def test_the_erg_without_types_is_its_flat_lexicon(corpus):
    with paused_collector():
        grammar = typeind.load_grammar(corpus / "grammars/erg2007/english.tdl", with_rules=False)
        assert differing(untyped(grammar.lexicon, grammar), corpus / "flat/erg2007.avm.gz") == []


def differing(lexicon, flat):
    found, expected = (
        {e.id.lower(): (e.shape, [normalize("NFC", s) for s in e.strings]) for e in own.entries}
        for own in (lexicon, typeind.read_lexicon(flat))
    )
    return [name for name in found | expected if found.get(name) != expected.get(name)]


def test_a_string_that_reading_would_compose_is_kept_and_named(tmp_path):
    (tmp_path / "types.tdl").write_text(
        """
        string := *top*. word := *top* & [ ORTH string ].
        :begin :instance :status lex-entry. unit := word & [ ORTH "\u212b" ]. :end :instance.
        """,
        encoding="utf-8",
    )
    result = typeind.convert(tmp_path / "types.tdl", tmp_path / "x.avm")
    assert "\u212b" in (tmp_path / "x.avm").read_text(encoding="utf-8")
    assert "'unit'" in result.warnings[-1].message


def graph_meanings(lines):
    graphs = {}
    for record in map(json.loads, lines):
        nodes = [Node(("atom", label)) for label, _ in record["nodes"]]
        for node, (_, arcs) in zip(nodes, record["nodes"], strict=True):
            node.arcs = {feature: nodes[value] for feature, value in arcs.items()}
        graphs[record["id"]] = meaning(nodes[0])
    return graphs


@pytest.mark.parametrize("grammar", ["g8gap/script", "abui/lkb/script"])
def test_real_grammars_give_what_the_lkb_expands(corpus, tmp_path, grammar):
    typeind.convert(corpus / "grammars" / grammar, tmp_path / "x.jsonl.gz")
    expanded = corpus / "expanded" / f"{grammar.split('/')[0]}.jsonl.gz"
    with gzip.open(tmp_path / "x.jsonl.gz") as found, gzip.open(expanded) as expected:
        assert graph_meanings(found) == graph_meanings(expected)


def test_the_command_reports_and_refuses(samples, tmp_path):
    source, output = samples / "uther.avm", tmp_path / "x.csv"
    assert run("convert", source, "-o", output).stdout == f"4 entries written to {output}\n"
    report = json.loads(run("convert", source, "-o", output, "--json").stdout)
    assert report == {"format": "csv", "entries": 4, "warnings": []}
    assert run("convert", source, "-o", tmp_path / "x.doc").exit_code == 2
    output.write_text("word,f\nmine,x\n")
    assert run("convert", source, "-o", output).exit_code == 1
    assert run("convert", output, "-o", output).exit_code == 1
    assert run("convert", source, "-o", output, "--force").exit_code == 0


def test_an_induced_grammar_gives_back_what_all_its_entries_have(tmp_path):
    common = "POS n, HEAD noun & [ PER third ], X #1, Y #1"
    (tmp_path / "in.avm").write_text(f"a := [ {common}, G m ].\nb := [ {common}, G f ].\n")
    typeind.induce(tmp_path / "in.avm", tmp_path / "grammar")
    typeind.convert(tmp_path / "grammar", tmp_path / "out.avm")
    given, back = (typeind.read_lexicon(tmp_path / name) for name in ("in.avm", "out.avm"))
    assert back.entries == given.entries

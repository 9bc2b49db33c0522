"""An induced hierarchy in other notations."""

import csv
import json
import re
from itertools import combinations

import networkx as nx
import pytest
from delphin import tdl

import typeind


@pytest.fixture(scope="module")
def english(samples):
    notations = ["trale", "ale", "json", "graphml"]
    return typeind.induce(samples / "english.avm", export=notations)


def read_trale(text):
    graph, values, line_of = nx.DiGraph(), {}, []
    for line in text.splitlines()[1:-1]:
        name, *features = line.replace("&", "").split()
        line_of[(len(line) - len(line.lstrip())) // 2 :] = [name]
        graph.add_edges_from([line_of[-2:]] if len(line_of) > 1 else [])
        assert ("&" in line) == (name in values)
        values.setdefault(name, dict(feature.split(":") for feature in features))
    return graph, values


def test_the_signature_has_unique_glbs_and_introduces_each_feature_once(english):
    graph, values = read_trale(english.files["signature"])
    assert len(graph) == english.after.types + english.after.glbs > english.after.types
    assert all(re.fullmatch("[a-z][a-z0-9_]*", name) for name in graph)
    below = {name: nx.descendants(graph, name) | {name} for name in graph}
    for one, other in combinations(graph, 2):
        common = below[one] & below[other]
        assert not common or any(below[name] == common for name in common)
    for feature in {feature for own in values.values() for feature in own}:
        holders = {name for name, own in values.items() if feature in own}
        assert any(holders <= below[name] for name in holders)
    assert values["ne_list"] == {"hd": "bot", "tl": "list"}
    assert values["verb"] == {"aux": "bool", "tense": "tense"}


def test_ale_says_what_trale_says(english):
    graph, values = read_trale(english.files["signature"])
    clauses = re.findall(
        r"^(\w+) sub \[(.*?)\](?: intro \[(.*)\])?\.$", english.files["signature.pl"], re.M
    )
    assert {(name, sub) for name, subs, _ in clauses for sub in re.findall(r"\w+", subs)} == set(
        graph.edges
    )
    assert {name: dict(re.findall(r"(\w+):(\w+)", own)) for name, _, own in clauses} == values


def test_json_and_graphml_hold_the_hierarchy(english):
    types = json.loads(english.files["hierarchy.json"])["types"]
    edges = set(english.to_networkx().edges)
    assert {(parent, type_["name"]) for type_ in types for parent in type_["parents"]} == edges
    assert sum(len(type_["own_entries"]) for type_ in types) == 98
    graph = nx.parse_graphml(english.files["hierarchy.graphml"])
    assert set(graph.edges) == edges
    assert graph.nodes["lex-item"]["entries"] == 98


def test_words_stay_text_in_docstrings_and_xml(tmp_path):
    (tmp_path / "x.avm").write_text(r'a := [ STEM "<b>\"\"\"\\", F x ]. b := [ STEM "&", F x ].')
    result = typeind.induce(tmp_path / "x.avm", tmp_path, docstrings=True, export="graphml")
    parsed = [
        item
        for event, item, _ in tdl.iterparse(tmp_path / "types.tdl")
        if event == "TypeDefinition"
    ]
    assert "<ex>&" in parsed[-1].documentation()
    assert '<ex><b>"""\\\n' in result.grammar.written.types["lex-item"][0].docstrings[0]
    assert (
        nx.read_graphml(tmp_path / "hierarchy.graphml").nodes["lex-item"]["examples"]
        == '<b>"""\\, &'
    )


@pytest.mark.parametrize(("notation", "cause"), [("prolog", "choose from"), ("datr", "`defaults`")])
def test_a_wrong_notation_is_a_wrong_call(samples, notation, cause):
    with pytest.raises(typeind.UsageError, match=cause):
        typeind.induce(samples / "uther.avm", export=[notation])


def test_the_sheet_has_each_word_with_its_classes(samples):
    text = typeind.induce(samples / "english.avm", export="sheet").files["words.csv"]
    rows = {row["id"]: row for row in csv.DictReader(text.removeprefix("\ufeff").splitlines())}
    assert len(rows) == 98
    assert rows["new-york"]["word"] == "New York"
    assert rows["chased"]["type"] == "past-transitive-verb-lex"
    assert {"verb-lex", "past-verb-lex", "transitive-verb-lex"} < set(
        rows["chased"]["classes"].split("; ")
    )
    assert rows["chased"]["SEM.KEY.PRED"] == "_chase_v_rel"


def test_the_sheet_computes_nothing():
    words = [{"word": "=1+1", "pos": "n", "gloss": "@sum"}, {"word": "-ed", "pos": "v"}]
    text = typeind.induce(words, export="sheet").files["words.csv"]
    cells = [cell for row in csv.reader(text.splitlines()[1:]) for cell in row]
    assert {" =1+1", " -ed", " @sum"} <= set(cells)
    assert not any(cell.startswith(("=", "-", "@", "+")) for cell in cells)


def test_no_name_in_an_ale_signature_is_an_operator(tmp_path):
    operators = {"gen", "lex", "semantics", "fun", "query", "rec", "dynamic", "table", "when", "as"}
    (tmp_path / "x.avm").write_text(f"a := [ {', '.join(f'{o} {o}' for o in operators)} ].")
    signature = typeind.induce(tmp_path / "x.avm", export=["ale"]).files["signature.pl"]
    names = set(re.findall(r"\w+", signature))
    assert names.isdisjoint(operators) and {f"{o}_2" for o in operators} <= names

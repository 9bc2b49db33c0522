"""Structures, lexicons, hierarchies and grammars, as a program uses them."""

import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import networkx as nx
import pytest
from delphin.hierarchy import MultiHierarchy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.featstruct import FeatStruct

import typeind
from typeind import UnificationError, UnknownNameError, UsageError, parse_avm
from typeind.core import Fact, Writer, describe_facts, facts_of

ROOT = Path(__file__).parent.parent
GARDEN, ENGLISH = ROOT / "grammars/garden", ROOT / "samples/english.avm"


@pytest.fixture(scope="module")
def garden():
    return typeind.load_grammar(GARDEN)


@pytest.fixture(scope="module")
def english():
    return typeind.read_lexicon(ENGLISH)


def test_a_structure_takes_paths():
    dog = parse_avm('[ STEM < "dog" >, HEAD noun & [ AGR #1 & [ NUM sg ] ], SPR < [ AGR #1 ] > ]')
    assert (dog["head.agr.num"], dog["STEM.FIRST"], dog["HEAD"].type) == ("sg", "dog", "noun")
    assert dog["SPR.FIRST.AGR"] == dog["HEAD", "AGR"] == parse_avm("[ NUM sg ]")
    assert (list(dog), "HEAD.CASE" in dog, dog.get("HEAD.CASE")) == (
        ["HEAD", "SPR", "STEM"],
        False,
        None,
    )
    with pytest.raises(UnknownNameError, match=r"no path HEAD\.CASE"):
        dog["HEAD.CASE"]


def test_what_is_printed_reads_back(english):
    for entry in english:
        assert parse_avm(str(entry.structure)) == entry.structure
    odd = parse_avm(r'[ A "say \"hi\"", B sea\ gull, C <! x !>, D < y, ... > ]')
    assert parse_avm(str(odd)) == odd


PATHS = st.sampled_from([path for n in (1, 2) for path in product("ABC", repeat=n)])
ATOMS = st.tuples(st.sampled_from("ABC"), st.sampled_from(["A", "B", "V"]), st.just("V"))
FACTS = st.lists(
    st.builds(Fact, ATOMS, st.sampled_from("xy")) | st.builds(Fact, PATHS, PATHS), max_size=4
)


def structure_of(facts):
    try:
        return parse_avm(Writer().value(describe_facts(facts)).fill(()))
    except typeind.InputError:
        assume(False)


def in_nltk(structure):
    nodes = [label or FeatStruct() for label in structure.labels]
    for mother, feature, value in structure.all_arcs():
        nodes[mother][feature] = nodes[value]
    return nodes[0]


@settings(max_examples=300)
@given(FACTS, FACTS)
def test_unifying_is_saying_both(some, others):
    one, other = structure_of(some), structure_of(others)
    try:
        both = one.unify(other)
    except UnificationError:
        with pytest.raises(typeind.InputError):
            parse_avm(Writer().value(describe_facts(some + others)).fill(()))
        assert not one.subsumes(other)
        return
    assert both == other.unify(one) == structure_of(some + others)
    assert one.subsumes(both)
    assert both.subsumes(one) == (both == one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[A=(1)[B=x], C->(1)]", "[C=[D=y]]"),
        ("[A=(1)[B=x], C->(1)]", "[C=[B=y]]"),
        ("[A=[B=x], C=[B=x]]", "[A=(1)[B=x], C->(1)]"),
        ("[A=[B=x]]", "[A=[B=x, D=y], C=z]"),
    ],
)
def test_nltk_agrees(one, other):
    ours = [
        parse_avm(text.replace("=(1)", " #1 & ").replace("->(1)", " #1").replace("=", " "))
        for text in (one, other)
    ]
    one, other = FeatStruct(one), FeatStruct(other)
    assert ours[0].subsumes(ours[1]) == one.subsumes(other)
    try:
        assert in_nltk(ours[0].unify(ours[1])).equal_values(one.unify(other), True)
    except UnificationError:
        assert one.unify(other) is None


@pytest.mark.parametrize(
    ("one", "other", "path", "values"),
    [
        ("[ AGR.NUM sg ]", "[ AGR.NUM pl ]", ("AGR", "NUM"), {"sg", "pl"}),
        ('[ STEM "a" ]', '[ STEM "b" ]', ("STEM",), {'"a"', '"b"'}),
        ("[ L < > ]", "[ L < x > ]", ("L",), set()),
        ('[ A "a" ]', "[ A.B x ]", ("A",), set()),
        ("[ A #1, B #1 ]", "[ A.C #1, B #1 ]", ("B",), set()),
    ],
)
def test_a_failed_unification_says_where_and_why(one, other, path, values):
    with pytest.raises(UnificationError) as raised:
        parse_avm(one).unify(parse_avm(other))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.path, set(error.values)) == (path, values)
    assert ".".join(error.path) in str(error)


def test_equations_that_meet_get_one_tag():
    equations = [Fact((a,), (b,)) for a, b in ("AB", "CD", "BC")]
    assert {fact.path for fact in facts_of(describe_facts(equations))} == {("A",)}


def test_under_a_grammar_labels_are_types(garden):
    head, verb = parse_avm("[ CAT.HEAD head ]"), parse_avm("[ CAT.HEAD verb ]")
    assert (head.subsumes(verb), head.subsumes(verb, garden)) == (False, True)
    assert garden.unify(parse_avm("[ CAT.HEAD.CASE acc ]"))["CAT.HEAD"].type == "noun"
    general, specific = map(garden.expand_type, ["verb-lex", "Transitive-Lex"])
    assert (general.subsumes(specific), specific.subsumes(general)) == (True, False)
    with pytest.raises(UnificationError, match=r"at CAT\.HEAD: 'verb' \(from 'verb-lex'\)") as why:
        general.unify(parse_avm("[ CAT.HEAD noun ]"))
    assert (why.value.path, why.value.values) == (("CAT", "HEAD"), ("verb", "noun"))


def test_a_type_subsumes_just_the_entries_below_it(garden):
    for type_ in garden.hierarchy.descendants["verb-lex"]:
        below = garden.entries_below(type_)
        assert len(below) > 0
        assert garden.lexicon.filter(garden.expand_type(type_)).entries == below.entries


def test_the_hierarchy_agrees_with_pydelphin_and_networkx(garden):
    ours, graph = garden.hierarchy, garden.to_networkx()
    theirs = MultiHierarchy(ours.top, {t: ours.parents[t] for t in garden.types[1:]})
    for type_ in garden.types:
        assert set(ours.children[type_]) == theirs.children(type_) == set(graph[type_])
        assert ours.descendants[type_] - {type_} == nx.descendants(graph, type_)
    for one, other in product(ours, repeat=2):
        assert ours.subsumes(one, other) == theirs.subsumes(one, other)
        assert (ours.glb(one, other) is not None) == theirs.compatible(one, other)


def test_a_lexicon_is_a_collection(english):
    assert len(english) == len(list(english)) == len(english.entries)
    assert english[0] is english[english[0].id.upper()] is english[:1][0]
    plural = english.filter(parse_avm("[ HEAD noun & [ AGR.NUM pl ] ]"))
    by_hand = english.filter(
        lambda e: e.structure.get("HEAD.AGR.NUM") == "pl" and e.shape["HEAD"].type == "noun"
    )
    assert 0 < len(plural) < len(english)
    assert plural == by_hand
    assert typeind.induce(plural).after.entries == len(plural)


def test_a_grammars_lexicon_knows_that_it_is_typed(garden, english):
    assert (garden.lexicon.is_typed, english.is_typed) == (True, False)
    assert typeind.induce(garden.lexicon) == typeind.induce(garden)
    verbs = typeind.induce(garden.entries_below("verb-lex"))
    assert verbs.before.entries == verbs.after.entries == len(garden.entries_below("verb-lex"))


@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.expand_type("nope"),
        lambda g: g.entries_below("nope"),
        lambda g: g.hierarchy.children["nope"],
        lambda g: g.hierarchy.subsumes("noun", "nope"),
        lambda g: g.hierarchy.meets["noun", "nope"],
        lambda g: g.lexicon["nope"],
        lambda g: g.unify(parse_avm("[ NOPE noun ]")),
        lambda g: typeind.induce(g).explain("nope"),
    ],
)
def test_an_unknown_name_is_named(garden, call):
    with pytest.raises(UnknownNameError, match=r"(?i)'nope'"):
        call(garden)


@pytest.mark.parametrize("function", [typeind.induce, typeind.concepts, typeind.rules])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_entries": -1}, "`min_entries` must be at least 0"),
        ({"min_entries": "2"}, "`min_entries` takes a whole number"),
        ({"ignore": [3]}, "`ignore` takes a text"),
        ({"ignor": "HEAD"}, "has no keyword 'ignor'"),
    ],
)
def test_an_option_is_checked_alike_everywhere(english, function, options, message):
    with pytest.raises(UsageError, match=message):
        function(english, **options)


def test_results_pickle_from_one_process_to_another(garden, english):
    code = (
        "import pickle, sys, typeind as t; g = t.load_grammar(sys.argv[1]); "
        "l = t.read_lexicon(sys.argv[2]); "
        "sys.stdout.buffer.write(pickle.dumps((g, g.lexicon, l, t.induce(l), t.induce(g))))"
    )
    data = subprocess.check_output([sys.executable, "-c", code, GARDEN, ENGLISH])
    grammar, typed, lexicon, flat, induced = pickle.loads(data)
    assert (grammar.types, typed, lexicon) == (garden.types, garden.lexicon, english)
    assert lexicon.shapes.keys() == english.shapes.keys()
    for copy, result in ((flat, typeind.induce(english)), (induced, typeind.induce(garden))):
        name = result.types[-1].name
        assert (copy, copy.explain(name)) == (result, result.explain(name))

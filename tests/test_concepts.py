"""`concepts`, from a file to its order."""

import csv
import pickle
from functools import partial

import concepts as peer
import pytest

import typeind
from typeind.fca import ORDER_METHODS


def counts(path, method):
    order = typeind.concepts(path, method=method)
    return len(order), order.edge_count


@pytest.mark.parametrize(
    ("name", "lattice", "aoc"),
    [("eight-nouns.csv", (20, 34), (15, 21)), ("abcde.cxt", (9, 11), (6, 6))],
)
def test_the_papers_counts(samples, name, lattice, aoc):
    assert (counts(samples / name, "lattice"), counts(samples / name, "aoc")) == (lattice, aoc)


@pytest.mark.parametrize(
    ("name", "lattice", "aoc"),
    [
        ("contexts/small.cxt", (2_882, 10_558), (150, 997)),
        ("tables/german-nouns.csv", (1_420, 4_037), (468, 1_681)),
        ("contexts/celex-like.cxt.gz", (84_629, 334_878), (10_775, 56_486)),
        ("contexts/mushroom.cxt.gz", (238_710, 1_370_991), (8_237, 83_203)),
    ],
)
def test_real_counts(corpus, name, lattice, aoc):
    assert (counts(corpus / name, "lattice"), counts(corpus / name, "aoc")) == (lattice, aoc)


@pytest.mark.parametrize(
    "name", ["bodiesofwater_de", "bodiesofwater_en", "livingbeings_en", "planets_en"]
)
def test_another_library_finds_the_same_extents(corpus, name):
    path = corpus / "contexts" / f"{name}.cxt"
    order = typeind.concepts(path)
    extents = [frozenset(concept.extent) for concept in order]
    expected = peer.load_cxt(path, encoding="utf-8").lattice
    assert {(extents[upper], extents[lower]) for upper, lower in order.edges} == {
        (frozenset(upper.extent), frozenset(concept.extent))
        for concept in expected
        for upper in concept.upper_neighbors
    }


def test_sharing_is_an_attribute_and_strings_are_not(tmp_path):
    path = tmp_path / "words.avm"
    path.write_text('a := [ STEM < "a" >, GLOSS "x", F #1 & sg, G #1 ]. b := [ F sg, G sg ].')
    order = typeind.concepts(path)
    assert {"F:sg", "F=G"} <= set(order.context.attributes)
    assert not [name for name in order.context.attributes if "STEM" in name or "GLOSS" in name]
    assert (len(order), order.edge_count) == (2, 1)


def test_the_bottom_is_counted_but_is_no_type(samples):
    assert any(not c.extent for c in typeind.concepts(samples / "eight-nouns.csv").concepts)
    result = typeind.induce(samples / "eight-nouns.csv", method="lattice")
    assert all(type_.entries for type_ in result.types if type_.kind == "lexical")
    assert any("bottom" in warning.message for warning in result.warnings)


CALLS = {
    "concepts": typeind.concepts,
    "rules": partial(typeind.rules, method="inheritance"),
    "viewed": partial(typeind.viewed, view=typeind.View()),
    "explore": lambda source, **options: typeind.explore(source, **options).question,
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@every_call
def test_loaded_objects_are_taken_like_their_files(samples, call):
    path = samples / "eight-nouns.csv"
    induction = typeind.induce(path)
    assert call(typeind.read_lexicon(path)) == call(iter([path])) == call(path)
    assert call(induction) == call(induction.grammar) == call(induction.grammar.lexicon)
    assert call(typeind.concepts(samples / "abcde.cxt").context) == call(samples / "abcde.cxt")


@every_call
def test_dicts_are_taken_like_their_file(samples, call):
    path = samples / "eight-nouns.csv"
    with path.open(encoding="utf-8", newline="") as file:
        assert call(csv.DictReader(file)) == call(path)


@every_call
def test_results_can_be_pickled(samples, call):
    result = call(samples / "eight-nouns.csv")
    assert pickle.loads(pickle.dumps(result)) == result


@every_call
def test_what_cannot_be_obeyed_is_refused(samples, call):
    with pytest.raises(typeind.UsageError, match="`ignore` is for reading files"):
        call(typeind.Context.from_names({"he": "sing"}), ignore="sing")
    with pytest.raises(typeind.UsageError, match="`orth` is not for a context"):
        call(samples / "abcde.cxt", orth="a")
    with pytest.raises(typeind.UsageError):
        call(3)
    with pytest.raises(typeind.UsageError, match="`encoding` is for reading files"):
        call(typeind.read_lexicon(samples / "eight-nouns.csv"), encoding="latin-1")


def test_a_filtered_typed_lexicon_has_only_its_own_entries(samples):
    some = typeind.induce(samples / "eight-nouns.csv").grammar.lexicon[:3]
    assert typeind.concepts(some)[0].extent == tuple(entry.id for entry in some)


@pytest.mark.parametrize("method", ORDER_METHODS)
def test_an_order_can_be_pickled_before_it_is_listed(samples, method):
    order = typeind.concepts(samples / "eight-nouns.csv", method=method)
    copy = pickle.loads(pickle.dumps(order))
    assert copy == order and list(copy) == list(order) and copy.edges == order.edges


def test_a_theory_check_can_be_pickled(samples, tmp_path):
    (tmp_path / "t.theory").write_text("a -> b\n")
    result = typeind.rules(samples / "abcde.cxt", check=tmp_path / "t.theory")
    assert result.breaches and pickle.loads(pickle.dumps(result)) == result


def test_an_option_goes_to_the_input_that_can_obey_it(samples):
    path = samples / "eight-nouns.csv"
    lexicon = typeind.read_lexicon(path)
    for one, other in ((lexicon, path), (path, lexicon)):
        joint = typeind.viewed(one, typeind.View(join=other), ignore="gender", encoding="utf-8")
        assert not any("GENDER" in name for name in joint.context.attributes)
    scale = typeind.View(scale=f"gender={samples / 'gender-scale.csv'}")
    context = typeind.concepts(path).context
    assert typeind.viewed(context, scale, encoding="utf-8") == typeind.viewed(path, scale)


@pytest.mark.parametrize("wrong", [{"scale": 3}, {"near": 3}, {"join": "x.csv", "via": 3}])
def test_a_view_refuses_what_is_no_name(wrong):
    with pytest.raises(typeind.UsageError):
        typeind.View(**wrong)

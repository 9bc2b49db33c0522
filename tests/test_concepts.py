"""`concepts`, from a file to its order."""

import concepts as peer
import pytest

import typeind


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

"""Sorts for a grammar's nouns, relations between classes, and facets."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from wordnet_support import written

import typeind
from typeind.cli import typeind as command
from typeind.core import Hierarchy
from typeind.semantics.lifting import lifted

GARDEN = Path(__file__).parent.parent / "grammars/garden"
GARDEN_WORDS = """
    entity: entity
    being: being < entity
    animal: animal < being
    insect: insect < animal
    bee: bee < insect
    snail: snail < animal
    plant: plant < being
    shrub: shrub, bush < plant
    rose: rose < shrub
    pink: rose < entity
    helium: he, ada < plant
    rain: rain < entity
"""
VERBS = (
    "\\lx pika\n\\ps v\n\\cf mpishi\n\\lx imba\n\\ps v\n\\cf mwimbaji, wimbo\n"
    "\\lx lima\n\\ps v\n\\cf mkulima2\n\\lx mpishi\n\\ps n\n\\pd 1/2\n"
    "\\lx mwimbaji\n\\ps n\n\\pd 1/2\n\\lx mkulima\n\\hm 2\n\\ps n\n\\pd 1/2\n"
    "\\lx mkulima\n\\hm 1\n\\ps n\n\\pd 3/4\n\\lx wimbo\n\\ps n\n\\pd 3/4\n"
)


def basis(relation):
    return {(link.quantifiers, link.source, link.target) for link in relation.basis}


def test_nouns_get_the_sorts_that_divide_them(tmp_path):
    result = typeind.induce_onto(written(tmp_path, GARDEN_WORDS), GARDEN, tmp_path / "copy")
    old, new = typeind.load_grammar(GARDEN), typeind.load_grammar(tmp_path / "copy")
    sorts = {entry.id: entry.structure["SORT"] for entry in new.entries if "SORT" in entry.shape}
    assert {id_: sort for id_, sort in sorts.items() if sort != "semantic-sort"} == {
        **dict.fromkeys(["bee", "snail"], "animal-sort"),
        **dict.fromkeys(["bush", "rose"], "shrub-sort"),
    }
    assert {*new.types} - {*old.types} == {
        f"{s}-sort" for s in ("semantic", "being", "animal", "shrub")
    }
    assert result.files["lexicon.tdl"].count("GUESS rose, the first of 2 senses") == 1


def test_the_sort_goes_on_the_index_and_leaves_the_grammars_own_alone(tmp_path):
    (folder := tmp_path / "grammar").mkdir()
    (folder / "types.tdl").write_text(
        "string := *top*. noun := *top*. index := *top* & [ SORT *top* ].\n"
        "word := *top* & [ STEM string, HEAD noun, INDEX index ]. ; the end."
    )
    words = ("bee", "snail", "rain")
    (folder / "lexicon.tdl").write_text(" ".join(f'{w} := word & [ STEM "{w}" ].' for w in words))
    typeind.induce_onto(written(tmp_path, GARDEN_WORDS), folder, tmp_path / "copy")
    lexicon = typeind.read_lexicon(tmp_path / "copy")
    found = [lexicon[word].structure["INDEX.WN-SORT"] for word in words]
    assert found == ["animal-sort", "animal-sort", "semantic-sort"]


def test_a_wordnet_without_the_nouns_writes_nothing(tmp_path):
    with pytest.raises(typeind.InputError, match="no sort divides"):
        typeind.induce_onto(written(tmp_path, "a: a"), GARDEN, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_meronymy_is_lifted_reduced_and_checked(tmp_path):
    file = written(
        tmp_path,
        """
        limb: limb
        wing: wing < limb
        paw: paw < limb
        beast: beast > paw
        dog: dog < beast > paw
        cat: cat < beast > limb
        bird: bird
        hen: hen < bird > wing
        owl: owl < bird > wing
        """,
    )
    (parts,) = typeind.relations(file).relations
    assert basis(parts) == {("all-some", "beast", "paw"), ("all-some", "bird", "wing")}
    assert {*parts.implied} == {("dog", "paw"), ("cat", "limb"), ("hen", "wing"), ("owl", "wing")}
    assert [(b.kind, b.exceptions, b.instead) for b in parts.breaks] == [
        ("wider", ("cat",), "limb")
    ]
    (wholes,) = typeind.relations(file, relation="holo_part", below="wing").relations
    assert basis(wholes) >= {("all-some", "wing", "hen"), ("some-all", "wing", "bird")}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=24))
def test_the_basis_implies_just_what_holds_of_the_entries(pairs):
    parents = {"top": [], "a": ["top"], "b": ["top"], "c": ["a"], "d": ["a", "b"]}
    parents |= {f"e{n}": [class_] for n, class_ in enumerate("aabbccdd")}
    order = Hierarchy(parents)
    links = {f"e{n}": {f"e{b}" for a, b in pairs if a == n} for n in range(8)}
    below = {class_: own & links.keys() for class_, own in order.descendants.items()}
    found = []
    for quantifiers, a, b in basis(lifted("r", order, links)):
        targets = {"all-some": [b], "all-all": below[b], "some-all": []}[quantifiers]
        found += [(a, target) for target in targets]
        assert targets or below[b] <= set().union(*map(links.get, below[a]))
    for a, b in ((a, b) for a in parents for b in parents if b != "top"):
        implying = {(x, y) for x, y in found if order.subsumes(x, a) and order.subsumes(b, y)}
        assert bool(implying) == all(links[entry] & below[b] for entry in below[a])
        assert len(implying) == 1 or (a, b) not in found


def test_cross_references_of_toolbox(tmp_path):
    (file := tmp_path / "words.sfm").write_text(VERBS)
    (found,) = typeind.relations(file).relations
    agents = "[PD:1/2, PS:n]"
    assert found.links == 4
    assert {own for own in basis(found) if "[" in own[1]} == {
        ("all-some", "[PS:v]", agents),
        ("some-all", "[PS:v]", agents),
    }
    file.write_text(VERBS + "\\lx lala\n\\ps v\n\\cf nowhere\n")
    result = typeind.relations(file, relation="cf")
    assert [(b.source, b.exceptions) for b in result.relations[0].breaks] == [("[PS:v]", ("lala",))]
    assert "nowhere" in result.warnings[0].message


def test_relations_of_lift_name_entries_and_senses(tmp_path):
    def entry(word, pos, *targets):
        links = "".join(f'<relation type="see" ref="{target}"/>' for target in targets)
        return (
            f'<entry id="{word}_1"><lexical-unit><form lang="x"><text>{word}</text></form>'
            f'</lexical-unit><sense id="s-{word}"><grammatical-info value="{pos}"/>{links}</sense>'
            "</entry>"
        )

    entries = [entry(word, "v", "c_1", "s-d") for word in "ab"] + [entry(w, "n") for w in "cd"]
    (file := tmp_path / "words.lift").write_text(f"<lift>{''.join(entries)}</lift>")
    (found,) = typeind.relations(file).relations
    assert found.links == 4
    assert ("all-all", "[POS:v]", "[POS:n]") in basis(found)


def test_kinship_has_the_facets_generation_and_sex(samples):
    kin, sex = typeind.facets(samples / "wordnet.xml", below="relative").facets
    assert kin.values.keys() == {"parent", "sibling", "child"}
    assert sex.values == {
        "female": ("daughter", "mother", "sister"),
        "male": ("brother", "father", "son"),
    }
    assert sex.unmarked == ("child", "parent", "relative", "sibling")


def test_a_tree_has_no_facets_but_may_have_polysemy(samples):
    found = typeind.facets(samples / "wordnet.xml", below="animal")
    assert found.facets == ()
    assert [tuple(vars(own).values()) for own in found.polysemy] == [
        ("bird", "meat", ("chicken", "duck", "turkey"))
    ]


def test_facets_are_drawn_nested(samples, tmp_path):
    line = ["facets", str(samples / "wordnet.xml"), "--below", "relative", "--scale", "person"]
    assert CliRunner().invoke(command, [*line, "-o", str(tmp_path / "kin.dot")]).exit_code == 0
    figure = (tmp_path / "kin.dot").read_text()
    assert (figure.count("<B>person:"), figure.count("relative:sibling")) == (2, 1)

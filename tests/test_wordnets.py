import gzip
import sys

import pytest
from delphin import tdl
from hypothesis import given, settings
from hypothesis import strategies as st
from wordnet_support import lmf, written

import typeind
from typeind.errors import Source
from typeind.formats import WordnetGrammar
from typeind.formats.wordnet import read_wordnet

PETS = """
    entity: entity
    animal: animal < entity | it moves; and "eats"
    pet: pet < entity
    dog: dog, hound < animal pet entity
    pug: pug < dog
    cat: cat < animal pet
    food: food < entity
    sausage: hot dog, dog < food
    cad: dog < entity
    list: list < entity
    chase-v: dog
"""


def senses(result):
    lexicon = result.grammar.lexicon
    return {(lexicon.word(entry), entry.structure["SORT"]) for entry in lexicon}


def test_hypernyms_become_sorts_and_senses_entries(tmp_path):
    result = typeind.induce(written(tmp_path, PETS), tmp_path / "out")
    assert result.grammar.hierarchy.parents["dog"] == ["animal", "pet"]
    assert {sort for word, sort in senses(result) if word == "dog"} == {"dog", "dog_2", "dog_3"}
    assert {("hot dog", "dog_2"), ("hound", "dog"), ("list", "list_2")} < senses(result)
    assert (result.after.entries, result.after.glbs) == (12, 1)
    assert result.explain("pet").entries == 5
    assert typeind.load_grammar(tmp_path / "out").problems == ()
    assert (
        sum(e == "TypeDefinition" for e, _, _ in tdl.iterparse(tmp_path / "out/lexicon.tdl")) == 12
    )


@pytest.mark.parametrize("below", ["dog", "hound", "x-dog"])
def test_a_subtree_is_named_by_sort_word_or_id(tmp_path, below):
    result = typeind.induce(written(tmp_path, PETS), below=below)
    assert senses(result) == {("dog", "dog"), ("hound", "dog"), ("pug", "pug")}


def test_verbs_are_read_on_request(tmp_path):
    assert senses(typeind.induce(written(tmp_path, PETS), below="dog_v")) == {("dog", "dog_v")}


def test_words_below_the_depth_keep_all_their_sorts(tmp_path):
    found = senses(typeind.induce(written(tmp_path, PETS), depth=1))
    assert {("pug", "animal+pet"), ("cat", "animal+pet"), ("hot dog", "food")} < found


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sets(st.integers(0, 7), max_size=3), min_size=8, max_size=8), st.integers(0, 3))
def test_a_cut_keeps_just_the_true_hypernyms(above, depth):
    lines = (
        f"s{n}: s{n} < " + " ".join(f"s{p}" for p in own if p < n) for n, own in enumerate(above)
    )
    wordnet = read_wordnet([Source("tiny", lmf("\n".join(lines)))]).subtree(None)
    cut, closure = WordnetGrammar(wordnet, depth), {}
    for n, own in enumerate(above):
        closure[f"s{n}"] = {f"s{n}"}.union(*(closure[f"s{p}"] for p in own if p < n))
    kept = closure.keys() & set(cut.grammar.types)
    assert len(cut.entries) == 8
    for word, sort in cut.entries:
        assert cut.grammar.hierarchy.ancestors[sort] & kept == closure[word] & kept


def test_cycles_and_dangling_links_are_reported(tmp_path):
    result = typeind.induce(written(tmp_path, "a: a < b\nb: b < a\nc: c < c nowhere b"))
    assert senses(result) == {(word, word) for word in "abc"}
    assert "x-nowhere" in result.warnings[0].message
    assert "close a cycle" in result.warnings[1].message


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.split("\n", 2)[2].encode("utf-8-sig"),
    ],
)
def test_other_ways_to_save_it(tmp_path, save):
    (tmp_path / "other.xml").write_bytes(save(lmf(PETS)))
    assert (
        typeind.induce(tmp_path / "other.xml").files
        == typeind.induce(written(tmp_path, PETS)).files
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<LexicalEntry id="w1">', "<Entry>", r"bad.xml:6: .*unexpected element"),
        ("</Lexicon>", "", r"bad.xml:28: .*mismatched tag"),
        (' synset="x-cat"', "", "synset"),
        ('.dtd">', '.dtd" [<!ENTITY a "b">]>', "no entities"),
        ('id="x-pug"', 'id="x-cat"', "two synsets have the id 'x-cat'"),
    ],
)
def test_faults_are_named(tmp_path, old, new, message):
    (tmp_path / "bad.xml").write_text(lmf(PETS).replace(old, new))
    with pytest.raises(typeind.InputError, match=message):
        typeind.induce(tmp_path / "bad.xml")


def test_wrong_calls(tmp_path, monkeypatch):
    file = written(tmp_path, PETS)
    for options in ({"below": "dgo"}, {"method": "aoc"}, {"orth": "STEM"}):
        with pytest.raises(typeind.UsageError, match=next(iter(options))):
            typeind.induce(file, **options)
    with pytest.raises(typeind.UsageError, match="for wordnets"):
        typeind.induce([{"word": "dog"}], depth=0)
    monkeypatch.setitem(sys.modules, "wn", None)
    with pytest.raises(typeind.UsageError, match=r"typeind\[wordnet\]"):
        typeind.read_lexicon(file)

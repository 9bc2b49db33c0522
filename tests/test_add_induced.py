"""Words in the form of the first input go into an induced folder that was edited by hand."""

import random
import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind.cli import typeind as command
from typeind.core import Mark
from typeind.tdl import respellings_of

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
BENCHMARK = Path(__file__).parent.parent / "benchmarks" / "add_accuracy.py"
VERBS = "word,pos,tense,valence\n" + "".join(
    f"{tense}{valence}{n},verb,{tense},{valence}\n"
    for tense in ("past", "present")
    for valence in ("transitive", "intransitive")
    for n in range(4)
)


def edit_by_hand(folder):
    """Rename a lexical type, add a subtype and a comment, and move an entry."""
    entries = typeind.load_grammar(folder).entries
    home = entries[0].shape.labels[0]
    for name in ("types.tdl", "lexicon.tdl"):
        text = (folder / name).read_text("utf-8")
        text = re.sub(rf"(?<![\w*+-]){re.escape(home)}(?![\w*+-])", "my-own-lex", text, flags=re.I)
        if name == "types.tdl":
            text += "\n; Words that I have heard only once.\nrare-lex := my-own-lex.\n"
        else:
            text = text.replace(":= my-own-lex", ":= rare-lex", 1)
        (folder / name).write_text(text, "utf-8")


def install(folder, types, entries):
    for name, text in (("types.tdl", types), ("lexicon.tdl", entries)):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write("\n" + text)
    return typeind.load_grammar(folder)


def said(structure, value_of, feature_of=str):
    """Every path to each value, and the sets of paths that share a node."""
    paths, waiting = {}, [((), 0)]
    for path, node in waiting:
        paths.setdefault(node, set()).add(path)
        waiting += [((*path, feature_of(f)), value) for f, value in structure.arcs[node]]
    values = {(p, v) for n in paths for p in paths[n] for v in value_of(structure.labels[n])}
    return values, {frozenset(own) for own in paths.values() if len(own) > 1}


def assert_lossless(words, whole, result, grammar):
    """Each word's entry has the word's values and sharing, and no other atom of the input."""
    original = {key: text.lower() for key, text in respellings_of(grammar).items()}
    atoms = {a.lower() for e in whole for a in e.shape.labels if isinstance(a, str)}
    plain = {re.sub(r"[^\w*+?@-]", "_", atom.replace(" ", "-")): atom for atom in atoms}

    def of_input(label):
        return ["< >"] if label is Mark.NULL else [label.lower()] if isinstance(label, str) else []

    def of_grammar(label):
        if label[0] == '"' or label == "null":
            return ["< >" if label == "null" else label.lower()]
        above = grammar.hierarchy.ancestors[label]
        return {original.get(("value", t)) or plain.get(t) for t in above} & atoms

    def feature_of(name):
        return original.get(("feature", name.lower()), name.lower()).replace(" ", "-")

    def without_spelling(facts, orth):
        return {(p, v) for p, v in facts if p[:1] != (orth[0].lower(),)} if words.orth else facts

    assert len(result.entries) + len(result.duplicates) == len(words)
    found = [
        said(grammar.lexicon[new.id].structure, of_grammar, feature_of)
        for new in (*result.entries, *result.duplicates)
    ]
    found = [(without_spelling(values, grammar.settings.orth), shared) for values, shared in found]
    for word in words:
        values, shared = said(word.structure, of_input, lambda f: f.lower().replace(" ", "-"))
        values = without_spelling(values, words.orth)
        assert any(v == values and shared <= s for v, s in found), word.id


def hold_out(whole, folder, step, start=0):
    words = whole[start::step]
    held = set(map(id, words))
    typeind.induce(whole.filter(lambda entry: id(entry) not in held), folder)
    edit_by_hand(folder)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    added, onto = typeind.add(words, folder), typeind.induce_onto(words, folder)
    assert before == {file: file.read_bytes() for file in folder.iterdir()}
    assert not added.misfits
    assert (onto.entries, onto.types, onto.values) == (added.entries, added.types, added.values)
    assert "rare-lex" not in added.tdl + added.types_tdl
    assert_lossless(words, whole, added, install(folder, added.types_tdl, added.tdl))
    assert not typeind.add(whole, folder).entries
    return added


@pytest.mark.parametrize(
    ("name", "step"), [("english.avm", 2), ("english.avm", 7), ("eight-nouns.csv", 3)]
)
def test_held_out_words_come_back(samples, tmp_path, name, step):
    hold_out(typeind.read_lexicon(samples / name), tmp_path, step)


@pytest.mark.parametrize("name", ["flat/textbook.avm", "flat/abui.avm"])
def test_held_out_words_of_real_lexicons_come_back(corpus, tmp_path, name):
    hold_out(typeind.read_lexicon(corpus / name), tmp_path, 9)


@pytest.mark.parametrize("name", ["english.avm", "pronouns.json"])
@pytest.mark.parametrize("seed", range(4))
def test_a_small_grammar_grows_to_take_the_rest(samples, tmp_path, name, seed):
    whole = typeind.read_lexicon(samples / name)
    known = set(random.Random(seed).sample([e.id for e in whole], len(whole) // 6))
    # What all first words share stands on the top type, so these differ in everything.
    known |= {"I", "them", "kim"}
    words = whole.filter(lambda entry: entry.id not in known)
    typeind.induce(whole.filter(lambda entry: entry.id in known), tmp_path)
    result = typeind.add(words, tmp_path)
    assert_lossless(words, whole, result, install(tmp_path, result.types_tdl, result.tdl))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.sampled_from(["p", "q", "r", "s t"])] * 3), min_size=8, max_size=20))
def test_held_out_rows_come_back(tmp_path_factory, cells):
    rows = [{"word": f"w{n}", "a": a, "b": f"b{b}", "c c": c} for n, (a, b, c) in enumerate(cells)]
    whole, folder = typeind.read_lexicon(rows), tmp_path_factory.mktemp("rows")
    typeind.induce(whole[:5], folder)
    result = typeind.add(whole[5:], folder)
    if not result.misfits:
        assert_lossless(whole[5:], whole, result, install(folder, result.types_tdl, result.tdl))
    # Only a value that the type of all words states can keep a word out.
    assert not result.misfits or any(
        len(set(column[:5])) == 1 for column in zip(*cells, strict=True)
    )


@pytest.fixture
def dimensions(tmp_path):
    (tmp_path / "names.tsv").write_text("kind\tname\toriginal\n")
    (tmp_path / "types.tdl").write_text("""
        string := *top*. pos := *top*. verb := pos. noun := pos. gender := *top*. fem := gender.
        tense := *top*. past := tense. present := tense.
        valence := *top*. transitive := valence. intransitive := valence.
        lex := *top* & [ STEM string, POS pos ].
        noun-lex := lex & [ POS noun, GENDER gender ].
        verb-lex := lex & [ POS verb, TENSE tense, VALENCE valence ].
        past-verb-lex := verb-lex & [ TENSE past ].
        transitive-verb-lex := verb-lex & [ VALENCE transitive ].""")
    (tmp_path / "lexicon.tdl").write_text("""
        slept := past-verb-lex & [ STEM "slept", VALENCE intransitive ].
        sees := transitive-verb-lex & [ STEM "sees", TENSE present ].
        cow := noun-lex & [ STEM "cow", GENDER fem ].""")

    def add(*rows, header="word,pos,tense,valence,gender"):
        (tmp_path / "new.csv").write_text("\n".join([header, *rows]))
        return typeind.add(tmp_path / "new.csv", [tmp_path / "types.tdl", tmp_path / "lexicon.tdl"])

    return add


def test_a_new_combination_gets_a_leaf_named_after_its_parents(dimensions):
    result = dimensions("saw,verb,past,transitive,", "ate,verb,past,transitive,")
    (leaf,) = result.types
    assert leaf.tdl == "past-transitive-verb-lex := past-verb-lex & transitive-verb-lex."
    assert {entry.type for entry in result.entries} == {leaf.name}


def test_a_full_word_gets_no_value_that_it_lacks(dimensions):
    (entry,) = dimensions("sleep,verb,,intransitive,").entries
    assert (entry.type, entry.guesses, "TENSE" in entry.tdl) == ("verb-lex", (), False)


def test_a_partly_described_word_is_still_guessed(dimensions):
    (entry,) = dimensions("wept,intransitive", header="word,valence").entries
    assert entry.type == "past-verb-lex"


def test_a_new_atom_joins_its_sort_and_a_near_miss_is_pointed_out(dimensions):
    result = dimensions("will,verb,future,transitive,", "hit,verb,past,transtive,")
    assert {(new.name, new.parent) for new in result.values} == {
        ("future", "tense"),
        ("transtive", "valence"),
    }
    assert [problem.message for problem in result.warnings] == [
        "'transtive' is declared as a new value of VALENCE; did you mean 'transitive'?"
    ]


def test_features_go_on_the_least_type_above_their_words(dimensions):
    result = dimensions("red,adj,fem,", "hen,noun,fem,yes", header="word,pos,gender,is animate")
    assert {new.feature: new.type for new in result.features} == {
        "GENDER": "lex",
        "IS-ANIMATE": "noun-lex",
    }
    assert [entry.type for entry in result.entries] == ["lex", "noun-lex"]


def test_a_partly_described_word_leaves_a_feature_where_it_is(dimensions):
    result = dimensions("hen,fem", header="word,gender")
    assert (result.entries[0].type, result.types_tdl) == ("noun-lex", "")


def test_a_constraint_added_by_hand_is_not_forced_on_a_word(dimensions, tmp_path):
    with (tmp_path / "types.tdl").open("a") as file:
        file.write("yes := *top*. noun-lex :+ [ NOMINAL *top* & yes ]. lex :+ [ NOMINAL *top* ].")
    result = dimensions("hen,noun,,,fem")
    assert result.entries[0].type == "lex"
    assert "not put below 'noun-lex', which would add NOMINAL yes" in result.warnings[0].message
    (entry,) = dimensions("hen,noun,fem,noun-lex", header="word,pos,gender,type").entries
    assert entry.type == "noun-lex"


def test_new_atoms_stay_apart_and_their_originals_are_kept(dimensions):
    result = dimensions("a,noun,,,1/2", "b,noun,,,1:2", "c,noun,,,list")
    assert len({new.name for new in result.values} - {"list"}) == 3
    assert "; value\t1_2\t1/2\n" in result.types_tdl


def test_one_row_of_word_forms_becomes_patterns(samples, tmp_path):
    header = (samples / "german-forms.csv").read_text("utf-8").splitlines()[0]
    (tmp_path / "new.csv").write_text(f"{header}\nKaktus,masc,Kaktus,Kaktus,Kakteen,Kakteen\n")
    typeind.induce(samples / "german-forms.csv", tmp_path / "g")
    result = typeind.add(tmp_path / "new.csv", tmp_path / "g")
    runpy.run_path(str(BENCHMARK))["install"](tmp_path / "g", result)
    forms = typeind.word_forms(tmp_path / "g")[-1].forms
    assert list(forms.values()).count(("Kakteen",)) == 2


def test_the_command_writes_the_declarations_beside_the_entries(tmp_path):
    (tmp_path / "old.csv").write_text(VERBS)
    (tmp_path / "new.csv").write_text("word,pos,tense,valence\nwill,verb,future,transitive\n")
    typeind.induce(tmp_path / "old.csv", tmp_path / "g")
    call = ["add", tmp_path / "new.csv", "--to", tmp_path / "g", "-o", tmp_path / "g" / "more.tdl"]
    report = CliRunner().invoke(command, list(map(str, call)), catch_exceptions=False).stdout
    assert "New values: future (tense)" in report
    assert "name more-types.tdl last in read-tdl-type-files-aux" in report
    assert "future := tense." in (tmp_path / "g" / "more-types.tdl").read_text()


def test_full_avms_go_onto_a_hand_written_grammar_without_a_mapping(tmp_path):
    typeind.convert(GARDEN, tmp_path / "all.avm")
    text = (tmp_path / "all.avm").read_text()
    (avm,) = re.findall(r"^she :=.*?\]\.$", text, re.M | re.S)
    (tmp_path / "new.avm").write_text(avm.replace("she", "hers").replace("nom", "gen"))
    result = typeind.induce_onto(tmp_path / "new.avm", GARDEN)
    assert [(new.name, new.parent) for new in result.values] == [("gen", "case")]
    assert ("CASE gen" in result.entries[0].tdl, "mapping.toml" in result.files) == (True, False)
    assert typeind.add(tmp_path / "new.avm", GARDEN).misfits


def test_a_word_that_contradicts_all_first_words_is_reported(tmp_path):
    typeind.induce([{"word": "I", "per": "first"}, {"word": "we", "per": "first"}], tmp_path)
    result = typeind.add([{"word": "you", "per": "second"}], tmp_path)
    assert [(new.name, new.parent) for new in result.values] == [("second", "per")]
    assert "'first' (from 'lex-item') and 'second'" in result.misfits[0].clashes[0]


FRAMES = ["su;zijn", "su, ob;hebben", "su, ob, io;hebben", "su, io;zijn"] * 4


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("frame;aux", FRAMES, ["su, io;hebben"]),
        ("frame;aux", FRAMES, ["su;hebben"]),
        ("wet;big", ["x;", ";x", "x;x"] * 3, ["x;x"]),
        ("wet;big", ["1;0", "0;1", "1;1"] * 3, ["1;1"]),
        ("wet;big", ["+;", ";+", "+;+"] * 3, ["+;-"]),
        ("tone;stress", ["1;0", "0;1", "2;2"] * 3, ["1;0", "0;1"]),
        ("pos;note", [f"{'nv'[n % 2]};seen on day {n}" for n in range(30)], ["n;rare", "n;rare"]),
    ],
)
def test_a_few_rows_are_read_as_they_would_be_in_the_first_table(tmp_path, header, old, new):
    rows = [f"w{n};{row}\n" for n, row in enumerate([*old, *new])]
    for name, own in (("old", rows[: len(old)]), ("new", rows[len(old) :]), ("all", rows)):
        (tmp_path / f"{name}.csv").write_text("".join([f"word;{header}\n", *own]))
    typeind.induce(tmp_path / "old.csv", tmp_path / "g")
    result = typeind.add(tmp_path / "new.csv", tmp_path / "g")
    install(tmp_path / "g", result.types_tdl, result.tdl)
    typeind.convert(tmp_path / "g", tmp_path / "back.avm")
    back, whole = (typeind.read_lexicon(tmp_path / name) for name in ("back.avm", "all.csv"))
    assert len(result.entries) == len(new)
    for entry in result.entries:
        assert back[entry.id].structure == whole[entry.id].structure


def test_the_end_of_a_path_means_the_models_own_or_the_one_outside_lists(tmp_path):
    kinds = {"n": "HEAD noun & [ GEND {} ], MOD < >", "a": "HEAD adj, MOD < [ HEAD.GEND {} ] >"}
    (tmp_path / "it.avm").write_text(
        "".join(
            f'{pos}{gender} := [ STEM < "{pos}{gender}" >, {own.format(gender)} ].\n'
            for pos, own in kinds.items()
            for gender in "mf"
        )
    )
    grammar = typeind.induce(tmp_path / "it.avm", tmp_path / "g", word_order="none", detail=-5)
    rows = ["luna, like: nm, gend: f", "rossa, like: am, gend: f", "casa, like: nf"]
    result = typeind.add(rows, tmp_path / "g")
    entries = install(tmp_path / "g", result.types_tdl, result.tdl).lexicon
    assert entries["luna"].shape == entries["casa"].shape == grammar.grammar.lexicon["nf"].shape
    assert entries["rossa"].shape == entries["af"].shape


def test_a_proposed_type_is_not_named_after_the_value_that_it_lacks(tmp_path):
    (tmp_path / "verbs.csv").write_text(VERBS)
    grammar = typeind.induce(tmp_path / "verbs.csv")
    (misfit,) = typeind.add("will, like: pasttransitive0, tense: future", grammar).misfits
    assert "past" in misfit.nearest
    assert "TENSE future" in misfit.proposal
    assert "past" not in misfit.proposal


MEANING_IN_A_TYPE = """
string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ].
reln := *top*. see := reln. walk := reln. num := *top*. sg := num. pl := num.
word := *top* & [ STEM list, NUM num, RELN reln, GLOSS string ].
sg-lex := word & [ NUM sg ]. pl-lex := word & [ NUM pl ]. see-lex := word & [ RELN see ].
sg-see-lex := sg-lex & see-lex. pl-see-lex := pl-lex & see-lex.
"""


@pytest.mark.parametrize("is_induced", [True, False])
def test_a_word_does_not_silently_mean_what_its_model_means(tmp_path, is_induced):
    (tmp_path / "types.tdl").write_text(MEANING_IN_A_TYPE)
    (tmp_path / "lexicon.tdl").write_text(
        'ziet := sg-see-lex & [ STEM < "ziet" >, GLOSS "sees" ].\n'
        'zien := pl-see-lex & [ STEM < "zien" >, GLOSS "see" ].\n'
        'loopt := sg-lex & [ STEM < "loopt" >, GLOSS "walks", RELN walk ].\n'
    )
    if is_induced:
        (tmp_path / "names.tsv").write_text("kind\tname\toriginal\n")
    rows = ["eet, like: ziet", "rent, like: loopt", "kijkt, like: ziet, reln: see"]
    rows += ["wandelt, like: ziet, reln: walk, gloss: strolls", "ziet, like: ziet, gloss: sees"]
    result = typeind.add(rows, tmp_path)
    eet, rent, kijkt, *others = result.entries
    assert [twin.id for twin in result.duplicates] == ["ziet"]
    assert "RELN" in rent.gaps
    assert (kijkt.type, kijkt.guesses) == ("sg-see-lex", ())
    if is_induced:
        assert (eet.type, eet.guesses, "RELN" in eet.gaps) == ("sg-lex", (), True)
        wandelt = install(tmp_path, result.types_tdl, result.tdl).lexicon["wandelt"].structure
        assert (wandelt["RELN"], wandelt["NUM"]) == ("walk", "sg")
        assert '"strolls"' in others[0].tdl
    else:
        assert [(guess.path, guess.value) for guess in eet.guesses] == [("RELN", "see")]


def test_a_value_that_overrides_the_models_type_leads_to_the_type_that_has_it(tmp_path):
    (tmp_path / "verbs.csv").write_text(VERBS)
    typeind.induce(tmp_path / "verbs.csv", tmp_path / "g")
    rows = ["is, like: pasttransitive0, tense: present"]
    rows += ["presenttransitive1, like: pasttransitive0, tense: present"]
    result = typeind.add(rows, tmp_path / "g")
    assert [twin.id for twin in result.duplicates] == ["presenttransitive1"]
    entries = install(tmp_path / "g", result.types_tdl, result.tdl).lexicon
    assert entries["is"].shape == entries["presenttransitive0"].shape


def test_a_set_may_be_piped_in_but_is_no_value_in_a_record(tmp_path):
    rows = "".join(f"w{n};{row}\n" for n, row in enumerate(FRAMES))
    (tmp_path / "old.csv").write_text("word;frame;aux\n" + rows)
    grammar = typeind.induce(tmp_path / "old.csv", tmp_path / "g")
    arguments = ["add", "-", "--from", "csv", "--to", f"{tmp_path}/g", "-o", f"{tmp_path}/new.tdl"]
    CliRunner().invoke(command, arguments, input="word;frame;aux\nnew;su, io;zijn\n")
    entries = install(tmp_path / "g", "", (tmp_path / "new.tdl").read_text()).lexicon
    assert entries["new"].shape == entries["w3"].shape
    with pytest.raises(typeind.InputError, match="sets at 'frame'"):
        typeind.add([{"word": "x", "frame": "su, io"}], grammar)

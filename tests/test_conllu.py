import pytest

import typeind
from typeind.core.text import read_source
from typeind.errors import InputError, Source, UsageError
from typeind.formats.options import ReadOptions
from typeind.formats.treebank import read_conllu


def sentence(*words):
    """Each word is `ID FORM UPOS FEATS HEAD DEPREL`."""
    rows = (word.split() for word in words)
    return "".join(f"{n}\t{w}\t{w}\t{p}\t_\t{f}\t{h}\t{r}\t_\t_\n" for n, w, p, f, h, r in rows)


def read(*texts, **options):
    return read_conllu([Source("corpus", text) for text in texts], ReadOptions(**options))


def facts(entry):
    pairs = zip(entry.shape.paths(), entry.shape.labels, strict=True)
    return {".".join(path).lower() for path, label in pairs if label == "+"}


VERB = "1 v VERB _ 0 root"
TRANSITIVE = sentence(VERB, "2 n NOUN _ 1 obj") + "\n"
INTRANSITIVE = sentence(VERB, "2 n NOUN _ 1 nsubj") + "\n"


@pytest.mark.parametrize(
    ("words", "frame"),
    [
        (["2-3 zum _ _ _ _", "2 zu ADP _ 3 case", "3 n NOUN Case=Dat 1 obl:arg"], "obl-zu-dat"),
        (["1.1 v VERB _ _ _", "2 n NOUN Case=Dat 1 nsubj:nc"], "nsubj-dat"),
        (
            ["2 n NOUN _ 1 nsubj:pass", "3 by ADP _ 4 case", "4 n NOUN _ 1 obl:agent"],
            "pass+nsubj+agent-by",
        ),
        (["2 out ADP _ 4 case", "3 of ADP _ 2 fixed", "4 n NOUN _ 1 obl"], "obl-out_of"),
        (["2 that SCONJ _ 3 mark", "3 a ADJ Case=Nom 1 ccomp"], "ccomp-that"),
        (["2 up ADP _ 1 compound:prt", "3 n NOUN _ 1 obj"], "obj+prt-up"),
        (["2 n NOUN _ 1 obl:tmod", "3 a ADV _ 1 advmod"], "bare"),
        (["2 him PRON Case=Acc 1 obj", "3 n NOUN _ 1 nsubj"], "nsubj+obj"),
    ],
)
def test_frames(words, frame):
    [entry] = read(sentence(VERB, *words), min_count=1).entries
    assert f"frames.{frame}" in facts(entry)
    assert f"{frame} 1" in entry.strings


def test_rare_frames_stand_only_in_the_counts_of_all_files():
    lexicon = read(TRANSITIVE + INTRANSITIVE, TRANSITIVE)
    [entry] = lexicon.entries
    assert facts(entry) == {"args.obj", "frames.obj"}
    assert "obj 2, nsubj 1" in entry.strings
    assert "1 of 2 pairs" in lexicon.warnings[0].message


def test_the_default_threshold_grows_with_the_verb():
    text = TRANSITIVE * 200 + INTRANSITIVE * 3
    assert "args.nsubj" not in facts(read(text).entries[0])
    assert "args.nsubj" in facts(read(text, min_count=3).entries[0])


def test_ignored_arguments_do_not_divide_frames():
    both = sentence(VERB, "2 n NOUN _ 1 nsubj", "3 n NOUN _ 1 obj")
    [entry] = read(TRANSITIVE + both, ignore=("NSUBJ", "args")).entries
    assert facts(entry) == {"frames.obj"}


def test_one_verb_has_its_weights_as_sizes(samples):
    lexicon = read_conllu([read_source(samples / "clauses.conllu")], ReadOptions(verb="give"))
    sizes = sorted(len(concept.extent) for concept in typeind.concepts(lexicon))
    assert sizes == [0, 1, 2, 3, 3, 5, 6]
    assert set(lexicon.entries[0].strings) == {"gives", "Kim gives Lee books"}


def test_the_threshold_applies_to_one_verb_on_request():
    lexicon = read(TRANSITIVE + INTRANSITIVE + TRANSITIVE, verb="v", min_count=2)
    assert [entry.id for entry in lexicon.entries] == ["v_1", "v_3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# text = a\n1 a a VERB\n", "corpus:2:1: expected 10 fields"),
        (sentence(VERB, "2 n NOUN _ 7 obj"), "corpus:2:1: the HEAD, 7"),
        (sentence(VERB, "2 n NOUN _ x obj"), "corpus:2:1: .* must be numbers"),
        (sentence("1 v VERB _ _ _"), "corpus:1:1: the word has no HEAD"),
        (sentence(VERB, VERB), "corpus:2:1: expected word 2"),
        (sentence("1 n NOUN _ 0 root"), "no word whose UPOS is VERB"),
    ],
)
def test_bad_corpora(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"verb": "w"}, "the corpus has v"),
        ({"verb": "v", "min_count": 5}, "has only 1"),
        ({"min_count": 0}, "at least 1"),
        ({"ignore": ("tense",)}, "choose from"),
        ({"atoms": ("counts",)}, "not for corpora"),
    ],
)
def test_bad_options(tmp_path, options, message):
    (tmp_path / "x.conllu").write_text(TRANSITIVE)
    with pytest.raises(UsageError, match=message):
        typeind.read_lexicon(tmp_path / "x.conllu", **options)


def test_tamil_has_a_class_with_dative_subjects(corpus):
    induction = typeind.induce(corpus / "lexicons/conllu/ta_mwtt-ud-test.conllu")
    dative = [type_ for type_ in induction.types if "NSUBJ-DAT+OBJ-NOM +" in type_.tdl]
    assert any("பிடி" in type_.examples for type_ in dative)


def test_conllu_plus_reads_as_the_standard_columns():
    plus = "# global.columns = DEPREL ID FORM UPOS HEAD MY:NOTE\n"
    plus += "root\t1\tv\tVERB\t0\t*\nobj\t2\tn\tNOUN\t1\t*\n"
    assert read(plus, min_count=1).entries == read(TRANSITIVE, min_count=1).entries
    with pytest.raises(InputError, match=r"corpus:1:1: .*need the column HEAD"):
        read(plus.replace(" HEAD", ""))


@pytest.mark.parametrize("relation", ["obl:mod", "obl:lmod", "obl:tmod"])
def test_an_adjunct_is_no_argument(relation):
    (verb,) = read(sentence(VERB, f"2 n NOUN _ 1 {relation}"), min_count=1)
    assert facts(verb) == {"frames.bare"}

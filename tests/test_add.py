"""Adding words to a grammar."""

import gzip
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from tdl_support import entry_view, grammar

import typeind
from typeind.cli import typeind as command
from typeind.errors import InputError, OutputError, Source, VerificationError
from typeind.extension import intake
from typeind.extension.verification import extended_grammar

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
TYPES = """
onset := *top*. con := onset. voc := onset.
rel := *top* & [ PRED string ].
word := *top* & [ ORTH list, KEY rel, RELS list, ONSET onset, POS v, ARG n ].
noun_le := word & [ POS p, KEY #key, RELS < #key > ].
verb_le := word & [ POS q, KEY #key, RELS < #key > ].
odd_le := word & [ POS r, ARG.X q ].
"""
NOUNS = [a + b + "ness" for a in "abeiko" for b in "bcdfghjklm"]
VERBS = [a + b + "ise" for a in "abek" for b in "bcdfg"]


def known(word, pos):
    onset = "voc" if word[0] in "aeiou" else "con"
    orth = ", ".join(f'"{token}"' for token in word.split())
    return (
        f"{word.replace(' ', '_')}_{pos[0]}1 := {pos}_le & [ ORTH < {orth} >, ONSET {onset}, "
        f'KEY.PRED "_{word.replace(" ", "+")}_{pos[0]}_rel" ].\n'
    )


@pytest.fixture(scope="module")
def habits():
    """A grammar with habits for ids and predicates, and a value that follows the first letter."""
    entries = [known(word, "noun") for word in (*NOUNS, "ice cap")]
    return grammar(TYPES, "".join(entries + [known(word, "verb") for word in VERBS]))


@pytest.fixture
def add(tmp_path):
    def add(text, to=GARDEN, name="words.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return typeind.add(tmp_path / name, to, **options)

    return add


def flat(entry):
    return " ".join(entry.tdl.split())


def test_like_follows_the_model_but_for_its_spelling(add, habits):
    (entry,) = add("Koo koo, like: abise_v1", habits).entries
    assert flat(entry) == (
        'koo_koo_v1 := verb_le & [ ORTH < "Koo", "koo" >, ONSET con, KEY.PRED "_koo+koo_v_rel" ].'
    )
    assert {guess.path for guess in entry.guesses} == {"ONSET", "KEY.PRED"}
    assert not entry.rivals


def test_like_may_be_a_column_and_yields_to_the_words_own_values(add):
    (entry,) = add("word,like,case\nthon,she,acc\n", name="words.csv").entries
    assert (
        flat(entry) == 'thon := pronoun-lex & [ STEM < "thon" >, CAT.HEAD [ AGR 3sg, CASE acc ] ].'
    )


def test_words_may_come_from_a_workbook(tmp_path):
    (tmp_path / "words.csv").write_text("word,like\nglorp,water\n")
    typeind.convert(tmp_path / "words.csv", tmp_path / "words.xlsx")
    (entry,) = typeind.add(tmp_path / "words.xlsx", GARDEN).entries
    assert (entry.id, entry.type) == ("glorp", "transitive-lex")


def test_a_row_may_be_given_in_place_of_a_file():
    assert typeind.add("glorp, like: water", GARDEN).entries[0].type == "transitive-lex"


def test_the_ending_decides_between_types_and_is_shown(add, habits):
    result = add("ozise\nbozness", habits)
    assert [entry.id for entry in result.entries] == ["ozise_v1", "bozness_n1"]
    assert [rival.type for rival in result.entries[0].rivals] == ["noun_le", "odd_le"]
    assert "; GUESS verb_le: 20 of 20 comparable entries in -e\n;    or noun_le" in result.tdl
    assert "; GUESS ONSET voc: 10 of 10 comparable entries in o-" in result.tdl


def test_a_given_value_beats_the_ending_and_a_path_may_be_its_ending(add, habits):
    (entry,) = add("word,pos,pred\nbozise,p,_mine_rel\n", habits, "words.csv").entries
    assert flat(entry).endswith('noun_le & [ ORTH < "bozise" >, ONSET con, KEY.PRED "_mine_rel" ].')
    assert [guess.path for guess in entry.guesses] == ["ONSET"]


def test_a_type_without_entries_is_found(add, habits):
    assert add("boz, pos: r", habits).entries[0].type == "odd_le"


def test_a_value_is_written_at_the_path_that_entries_use(add, habits):
    avm = 'mine := [ ORTH < "boz" >, POS q, RELS.FIRST.PRED "x" ].'
    (entry,) = add(avm, habits, "words.avm").entries
    assert (entry.id, 'KEY.PRED "x"' in entry.tdl) == ("mine", True)


def test_predicates_are_made_of_glosses_where_the_grammar_does_so(add):
    lexicon = "".join(
        f'{word} := noun_le & [ ORTH < "{word}" >, KEY.PRED "_{gloss}_n_rel" ].'
        for word, gloss in (("ama", "person"), ("kaai", "wild-dog"))
    )
    (entry,) = add("tafui, pos: p, gloss: sea crab", grammar(TYPES, lexicon)).entries
    assert '"_sea-crab_n_rel"' in entry.tdl


def test_another_words_relation_type_is_left_open_and_not_copied(add):
    types = TYPES + "".join(f"r_{word} := rel." for word in VERBS)
    lexicon = "".join(f'{w} := verb_le & [ ORTH < "{w}" >, KEY r_{w} ].' for w in VERBS)
    result = add("bozise\nozise, like: abise", grammar(types, lexicon))
    assert [(entry.gaps, "r_" in entry.tdl) for entry in result.entries] == [(("KEY",), False)] * 2
    assert "; OPEN KEY" in result.tdl


def test_duplicates_are_left_out_and_homographs_are_not(add, habits):
    rows = "abise, like: acise_v1\nabise, like: abness_n1\nabise, like: abness_n1\n"
    result = add(rows + "abise, like: acise_v1, pred: other", habits)
    assert [entry.id for entry in result.entries] == ["abise_n1", "abise_v2"]
    assert [found.id for found in result.duplicates] == ["abise_v1", "abise_n1"]


@pytest.mark.parametrize(
    ("row", "clash"),
    [
        (
            "blick, head: verb, comps: <pp, pp>",
            "'np' (from 'transfer-lex') and 'pp' (from the word)",
        ),
        ("blick, case: dat", "the grammar has no type 'dat'"),
        ("blick, like: water, aux: yes", "at CAT.HEAD.AUX: 'no' (from 'main-verb-lex')"),
    ],
)
def test_a_misfit_has_its_clash_and_a_proposal_that_loads(add, row, clash):
    result = add(row)
    (misfit,) = result.misfits
    assert clash in misfit.clashes[0]
    assert all(line.startswith(";") for line in result.tdl.splitlines() if line)
    types, start, entry = misfit.proposal.rpartition("\nblick")
    sources = Source("types", types), Source("entry", start + entry)
    (expanded,) = extended_grammar(typeind.load_grammar(GARDEN), *sources).lexicon.entries
    assert row.rpartition(" ")[2].rstrip(">") in entry_view(expanded).values()


def test_converted_entries_come_back_as_they_were(tmp_path):
    garden = typeind.load_grammar(GARDEN)
    typeind.convert(garden, tmp_path / "all.avm")
    result = typeind.add(tmp_path / "all.avm", garden)
    assert len(result.duplicates) >= 0.9 * len(garden.instances)
    assert not result.misfits


@pytest.mark.parametrize("name", ["english.avm", "uther.avm", "eight-nouns.csv", "six-words.csv"])
def test_an_induced_grammar_has_its_own_input_already(samples, tmp_path, name):
    typeind.induce(samples / name, tmp_path)
    result = typeind.add(samples / name, tmp_path)
    assert (result.entries, result.misfits) == ((), ())


def test_without_spellings_the_id_makes_a_new_word(add, samples):
    induced = typeind.induce(samples / "uther.avm").grammar
    assert [e.id for e in add("Arthur -> [CAT: np]", induced, "words.avm").entries] == ["Arthur"]


def test_defaults_are_not_restated_and_may_be_overridden(add):
    known = grammar("a := sign & [ F /l p, G r ].", 'x := a & [ STEM "x" ].')
    result = add("word,f,g\ny,p,r\nz,q,r\n", known, "words.csv")
    assert list(map(flat, result.entries)) == [
        'y := a & [ STEM "y" ].',
        'z := a & [ STEM "z", F q ].',
    ]


def test_a_type_may_fix_the_spelling(add):
    types = 'been := sign & [ STEM "been", F p ]. other := sign & [ F p ].'
    known = grammar(types, 'x := been & [ STEM "been", G p ]. y := other & [ STEM "y", G q ].')
    result = add("been, like: x, g: q\nseen, like: x\nseen, f: p, g: q", known)
    assert [entry.type for entry in result.entries] == ["been", "other"]
    assert "at STEM" in result.misfits[0].clashes[0]


def test_spellings_in_difference_lists(add):
    known = grammar("lex := *top* & [ ORTH diff-list ].", 'x_1 := lex & [ ORTH <! "x" !> ].')
    assert (
        flat(add("sea gull", known).entries[0])
        == 'sea_gull_1 := lex & [ ORTH <! "sea", "gull" !> ].'
    )


def test_an_induced_grammar_takes_the_original_names(add, tmp_path):
    rows = [
        f"{w},{c}" for c, ws in (("1/2,NULL", "a:b c d"), ("3/4,-e", "e f g")) for w in ws.split()
    ]
    (tmp_path / "known.csv").write_text("\n".join(["word,noun class,ending", *rows]))
    typeind.induce(tmp_path / "known.csv", tmp_path / "induced")
    words = "word,noun class,ending,like\nx,1/2,,\ny,,NULL,\nz,,,a:b\nc,1/2,NULL,\n"
    result = add(words, tmp_path / "induced", "words.csv")
    assert (
        len({flat(e).split(maxsplit=1)[1].replace(f'"{e.word}"', "") for e in result.entries}) == 1
    )
    assert (len(result.entries), result.duplicates[0].id) == (3, "c")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb, like: watr", r"words.txt:2:10: .*no entry 'watr'; did you mean water"),
        ("a, vfrom: fin", r"words.txt:1:4: .*no feature 'vfrom'; did you mean VFORM"),
        ("a\nb, c", r"words.txt:2:1: expected a word"),
        ("\n", "no words"),
    ],
)
def test_bad_words_are_placed(add, text, message):
    with pytest.raises(InputError, match=message):
        add(text)


def test_an_ambiguous_ending_names_its_paths(add):
    known = grammar("", 'x := sign & [ STEM "x" ].')
    with pytest.raises(InputError, match=r"X may be H\.X or I\.X"):
        add("y, x: p", known)


def test_the_output_is_encoded_as_the_grammar_is(add, tmp_path):
    types = "string := *top*. lex := *top* & [ STEM string ]."
    (tmp_path / "types.tdl").write_text(types)
    (tmp_path / "lexicon.tdl").write_bytes('niño := lex & [ STEM "niño" ].'.encode("latin-1"))
    old = [tmp_path / "types.tdl", tmp_path / "lexicon.tdl"]
    add("año", old, output=tmp_path / "new.tdl", encoding="latin-1")
    assert 'STEM "año"'.encode("latin-1") in (tmp_path / "new.tdl").read_bytes()
    with pytest.raises(InputError, match="has no 'ŋ'"):
        add("aŋo", old, output=tmp_path / "new.tdl", encoding="latin-1")
    with pytest.raises(OutputError, match="is an input"):
        add("año", old, output=old[1], encoding="latin-1")


def test_a_wrong_entry_is_never_written(add, tmp_path, monkeypatch):
    render = intake.render
    monkeypatch.setattr(intake, "render", lambda *a: render(*a).replace("transitive", "report"))
    with pytest.raises(VerificationError, match="'glorp' expands differently"):
        add("glorp, like: water", output=tmp_path / "new.tdl")
    assert not (tmp_path / "new.tdl").exists()


ROWS = "glorp, like: water\nwug\nflim, head: verb\nrose, like: bee\nzib, case: dat\n"


def test_the_command_reports_in_json(tmp_path):
    (tmp_path / "words.txt").write_text(ROWS)
    arguments = [
        "add",
        tmp_path / "words.txt",
        "--to",
        GARDEN,
        "-o",
        tmp_path / "new.tdl",
        "--json",
    ]
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    report = json.loads(result.stdout)
    assert [len(report[part]) for part in ("entries", "duplicates", "misfits")] == [3, 1, 1]
    assert report["entries"][0]["tdl"] in (tmp_path / "new.tdl").read_text()


def test_output_does_not_depend_on_the_hash_seed(tmp_path):
    (tmp_path / "words.txt").write_text(ROWS)
    outputs = set()
    for seed in "12":
        call = [
            sys.executable,
            "-m",
            "typeind",
            "add",
            "words.txt",
            "--to",
            GARDEN,
            "-o",
            "new.tdl",
        ]
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        run = subprocess.run(call, cwd=tmp_path, env=environment, capture_output=True, check=True)
        outputs.add((run.stdout, (tmp_path / "new.tdl").read_bytes()))
    assert len(outputs) == 1


def test_loaded_grammars_take_words_as_their_files_do():
    row, garden = "thon, like: she, case: acc", typeind.load_grammar(GARDEN)
    result = typeind.add(row, GARDEN)
    assert typeind.add(row, garden) == typeind.add(iter([row]), garden.lexicon) == result
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_induction_has_its_respelled_names_as_its_folder_does(tmp_path):
    table = "word,word class,size\nad hoc,a/b,big\ncat,a/b,small\ndog,c/d,big\nelk,c/d,big\n"
    (tmp_path / "known.csv").write_text(table)
    (tmp_path / "new.csv").write_text("word,word class,size\nyak,c/d,big\n")
    induction = typeind.induce(tmp_path / "known.csv", tmp_path / "out")
    for words in (tmp_path / "new.csv", "wug, like: ad hoc"):
        result = typeind.add(words, induction)
        assert len(result.entries) == 1
        assert result == typeind.add(words, tmp_path / "out")


def test_the_encoding_is_for_whichever_input_comes_from_files(tmp_path):
    (tmp_path / "words.txt").write_bytes("café, like: water".encode("latin-1"))
    garden, output = typeind.load_grammar(GARDEN), tmp_path / "new.tdl"
    typeind.add(tmp_path / "words.txt", garden, output, encoding="latin-1")
    assert "café" in output.read_text("utf-8")
    (tmp_path / "words.csv").write_text("word,like\nglorp,water\n")
    words = typeind.read_lexicon(tmp_path / "words.csv")
    assert typeind.add(words, GARDEN, encoding="latin-1").entries[0].word == "glorp"


def test_what_cannot_be_added_or_obeyed_is_refused(samples):
    row, garden = "glorp, like: water", typeind.load_grammar(GARDEN)
    for arguments, options, message in [
        ((row, garden), {"encoding": "latin-1"}, "`encoding`"),
        ((row, garden), {"settings": {"null": "e-list"}}, "`settings`"),
        ((row, garden), {"sheet": "2"}, "`sheet`"),
        ((garden.lexicon, garden), {"encoding": "latin-1"}, "`encoding`"),
        ((row, garden), {"orth": "NOPE"}, "NOPE"),
        ((row, garden.lexicon[:3]), {}, "only part"),
        ((row, typeind.read_lexicon(samples / "eight-nouns.csv")), {}, "has no grammar"),
        ((garden, garden), {}, "must be a flat lexicon"),
        ((3, garden), {}, "int"),
        ((row, 3), {}, "int"),
        ((row, garden, 3), {}, "int"),
    ]:
        with pytest.raises(typeind.UsageError, match=message):
            typeind.add(*arguments, **options)


def test_words_may_be_dicts_or_a_data_frame():
    rows = [{"word": "glorp", "like": "water"}, {"word": "thon", "like": "she"}]
    wanted = typeind.add(["glorp, like: water", "thon, like: she"], GARDEN).tdl
    assert typeind.add(rows, GARDEN).tdl == typeind.add(iter(rows), GARDEN).tdl == wanted
    assert typeind.add(pytest.importorskip("pandas").DataFrame(rows), GARDEN).tdl == wanted


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("words.txt", "```\nglorp, like: water\n```\n"),
        ("words.csv", "```csv\nword,like\nglorp,water\n```\n"),
        ("words.json", '```json\n[{"word": "glorp", "like": "water"}]\n```\n'),
    ],
)
def test_a_markdown_fence_is_no_word(add, name, text):
    result = add(text, name=name)
    assert [(entry.word, entry.type) for entry in result.entries] == [("glorp", "transitive-lex")]
    assert not result.warnings


def test_rows_may_be_piped_or_gzipped(tmp_path):
    (tmp_path / "words.txt.gz").write_bytes(gzip.compress(b"glorp, pos: vt\n"))
    assert typeind.add(tmp_path / "words.txt.gz", GARDEN).entries[0].type == "transitive-lex"
    line = ["add", "-", "--to", str(GARDEN), "-o", str(tmp_path / "new.tdl")]
    assert CliRunner().invoke(command, line, input="glorp, like: water\n").exit_code == 0
    assert "glorp := transitive-lex" in (tmp_path / "new.tdl").read_text()


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16"])
def test_sentences_are_unicode_whatever_the_grammar_is(tmp_path, saved_as):
    (file := tmp_path / "sentences.txt").write_text("ada glörps the rose\n", encoding=saved_as)
    assert typeind.add(None, GARDEN, sentences=file, encoding="latin-1").entries[0].word == "glörp"
    assert typeind.parse(GARDEN, file=file, encoding="latin-1")[0].unknown_words == ("glörps",)


@pytest.mark.parametrize("column", ["type", "kind"])
def test_a_column_whose_values_all_differ_still_names_types(tmp_path, column):
    letters = "abcdefghi"
    types = "value := *top*. word := *top* & [ ORTH list, KIND value ].\n" + "".join(
        f"k{c} := value. {c}_le := word & [ KIND k{c} ].\n" for c in letters
    )
    entries = "".join(f'old{c} := {c}_le & [ ORTH < "old{c}" > ].\n' for c in letters)
    rows = (f"new{c},{f'{c}_le' if column == 'type' else f'k{c}'}\n" for c in letters)
    (file := tmp_path / "new.csv").write_text(f"word,{column}\n" + "".join(rows), "utf-8")
    added = typeind.add(file, grammar(types, entries))
    assert [entry.type for entry in added.entries] == [f"{c}_le" for c in letters]

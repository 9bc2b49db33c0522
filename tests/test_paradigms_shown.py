"""Inflection classes in the summary, in explanations, in the figure and in the page."""

import csv
import json
import pickle
import shutil

import pytest
from click.testing import CliRunner
from paradigms_support import VERBS, verbs_file

import typeind
from typeind.cli import typeind as command
from typeind.core import Outline, OutlinedType
from typeind.induction import CLASSES, ModelWords
from typeind.morphology import paradigm_table
from typeind.views.outline_diagram import _branches


@pytest.fixture(scope="module")
def induced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verbs")
    return typeind.induce(verbs_file(folder), folder / "out"), folder


def run(*arguments):
    done = CliRunner().invoke(command, list(map(str, arguments)))
    assert done.exit_code == 0, done.output
    return done.stdout


def test_summary_has_classes_then_changes_then_forms(induced):
    text = " ".join(run("induce", induced[1] / "verbs.tsv", "-o", induced[1] / "again").split())
    parts = [
        "Inflection classes",
        "ar-verb-lex, like amar",
        "ind prs amo amas ama amamos amáis aman",
        "c becomes qu before e",
        "sacar, saque",
        "the rules make exactly these forms",
    ]
    assert sorted(parts, key=text.index) == parts


def test_json_counts_every_form_once(induced):
    given = induced[1] / "verbs.tsv"
    found = json.loads(run("induce", given, "-o", induced[1] / "data", "--json"))["inflection"]
    assert [(own["name"], own["entries"]) for own in found["classes"]] == [("ar", 9), ("er", 4)]
    assert found["phrases"] == len(VERBS)
    forms = found["regular_forms"] + found["irregular_forms"] + found["phrases"]
    assert forms == len(given.read_text(encoding="utf-8").splitlines())


def test_explanation_has_the_whole_table(induced):
    text = run("induce", induced[1] / "verbs.tsv", "--explain", "er-verb-lex")
    assert all(form in text for form in ("Like beber:", "bebéis", "bebamos", "no bebas"))
    assert induced[0].explain("verb-lex").model is None
    assert pickle.loads(pickle.dumps(induced[0].inflection)) == induced[0].inflection


def test_a_folder_has_the_models_of_the_summary(induced):
    result, folder = induced
    models = ModelWords.of(typeind.load_grammar(folder / "out"))
    for class_ in result.inflection.classes:
        assert models.table(models.model(class_.type)) == class_.model


def test_figure_is_the_same_of_a_result_and_its_folder(induced, tmp_path):
    result, folder = induced
    typeind.draw(result, tmp_path / "a.dot")
    typeind.draw(folder / "out", tmp_path / "b.dot")
    dot = (tmp_path / "a.dot").read_text(encoding="utf-8")
    assert dot == (tmp_path / "b.dot").read_text(encoding="utf-8")
    for part in ("INFLECTION CLASSES", "like amar", "amáis", "no ames", "sacar: saque"):
        assert part in dot


def test_an_abridged_table_counts_what_it_lacks():
    forms = {
        f"{tense}.{person}.sg": (f"{tense}{person}",)
        for tense in ("prs", "pst", "fut", "aor", "impf", "rmt", "rct", "hod", "immed")
        for person in "123"
    }
    table = paradigm_table("x", forms).abridged(22)
    assert table.lines()[:2] == ["      1st sg  2nd sg", "prs   prs1    prs2"]
    assert table.omitted == 27 - 6 * 2


def test_inducing_from_the_result_keeps_forms_and_classes(induced):
    result, folder = induced
    for source in (result, folder / "out"):
        again = typeind.induce(source)
        assert typeind.word_forms(again) == typeind.word_forms(result)
        assert again.inflection == result.inflection


def test_features_of_the_input_are_not_taken_for_those_of_the_analysis(tmp_path):
    rows = ["lemma,class,nom.sg,gen.sg,nom.pl,gen.pl"]
    for number, stem in enumerate(["ros", "port", "mens", "silv", "terr", "aqu"]):
        rows.append(f"{stem}a,{'xy'[number % 2]},{stem}a,{stem}ae,{stem}ae,{stem}arum")
    (tmp_path / "nouns.csv").write_text("\n".join(rows))
    again = typeind.induce(typeind.induce(tmp_path / "nouns.csv"))
    assert [entry.structure["CLASS"] for entry in again.grammar.lexicon][:2] == ["x", "y"]


def test_the_sheet_has_lemmas_and_forms(induced):
    sheet = typeind.induce(induced[1] / "verbs.tsv", export=["sheet"]).files["words.csv"]
    row = next(row for row in csv.DictReader(sheet.splitlines()) if row["id"] == "tocar")
    assert {"tocar", "toc", "toquemos", "no toques"} <= set(row.values())


def test_flat_entries_keep_their_stem_changes_and_say_where_the_forms_are(induced):
    converted = typeind.convert(induced[1] / "out", to="json")
    entry = next(own for own in json.loads(converted.content) if own["id"] == "tocar")
    assert entry["SPELLING-CHANGE"] == "c-to-qu"
    assert "not the forms" in converted.warnings[-1].message
    rules = run("rules", induced[1] / "out")
    assert "c-to-qu" in rules
    assert "cell-status" not in rules


def test_diff_sees_an_edited_phrase(induced, tmp_path):
    result, folder = induced
    table = shutil.copytree(folder / "out", tmp_path / "copy") / "phrases.tsv"
    assert not typeind.diff(result, table.parent).differs
    table.write_bytes(table.read_bytes().replace(b"no ames", b"no amas"))
    found = typeind.diff(result, table.parent)
    assert found.differs
    assert [(change.a, change.b) for change in found.parsing] == [("no ames", "no amas")]


def test_a_subclass_hangs_from_its_class_whatever_other_parents_it_has():
    types = (
        OutlinedType("lex-item", 0, (), 20),
        OutlinedType("hard", 1, ("lex-item",), 8),
        OutlinedType("animate", 1, ("lex-item",), 6),
        OutlinedType("hard-animate", 2, ("animate", "hard"), 4),
    )
    dimensions = {"hard": CLASSES, "hard-animate": CLASSES, "animate": ""}
    assert _branches(Outline(types, 0), dimensions)["hard", ""] == [types[-1]]

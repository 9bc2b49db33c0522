"""The pruning model, its training, and the scoring of methods."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import typeind
from typeind.comparison import training
from typeind.comparison.classes import classes, score
from typeind.errors import Source
from typeind.induction.selection.model import read_model, shipped_model

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"


def classes_of(grammar):
    return classes(grammar, {name: n for n, name in enumerate(sorted(grammar.written.entries))})


def regrouped(folder):
    """Garden with a new type of its own for each entry, and each lexical type renamed."""
    shutil.copytree(GARDEN, folder)
    for file in folder.glob("*.tdl"):
        file.write_text(re.sub(r"([\w-]+)-lex\b", r"x-\1-y", file.read_text()))
    types, lexicon = (folder / "types.tdl").read_text(), (folder / "lexicon.tdl").read_text()
    heads = re.findall(r"^(\S+) := ([\w-]+)", lexicon, re.M)
    types += "".join(f"\nonly-{n} := {parent}." for n, (_, parent) in enumerate(heads))
    numbers = iter(range(len(heads)))
    lexicon = re.sub(
        r"^(\S+) := [\w-]+", lambda m: f"{m[1]} := only-{next(numbers)}", lexicon, flags=re.M
    )
    (folder / "types.tdl").write_text(types)
    (folder / "lexicon.tdl").write_text(lexicon)
    return folder


@pytest.mark.parametrize("method", ["maxent", "compact"])
def test_the_lexical_types_do_not_leak_in(method, tmp_path):
    other = regrouped(tmp_path / "other")
    assert "noun-lex" not in (other / "types.tdl").read_text()
    found = classes_of(typeind.induce(other, method=method).grammar)
    assert found == classes_of(typeind.induce(GARDEN, method=method).grammar)
    assert len(found) > 5


def test_regrouping_real_lexical_types_changes_nothing(corpus, tmp_path):
    """The hierarchy that compact writes has the same entries, under quite other types."""
    original = typeind.load_grammar(corpus / "grammars" / "yue")
    typeind.induce(original, tmp_path, method="compact")
    assert classes_of(typeind.load_grammar(tmp_path)) != classes_of(original)
    found = classes_of(typeind.induce(tmp_path).grammar)
    assert found == classes_of(typeind.induce(original).grammar)


def test_the_default_is_the_same_for_every_input(samples):
    inputs = (GARDEN, samples / "english.avm", samples / "eight-nouns.csv")
    assert {typeind.induce(source).method for source in inputs} == {"maxent"}


def test_the_shipped_model_needs_no_scikit_learn():
    script = (
        f"import sys, typeind; typeind.induce({str(GARDEN)!r}); print('sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_exported_trees_agree_with_scikit_learn():
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.feature_extraction import DictVectorizer

    example = training.ReferenceGrammar("garden", typeind.load_grammar(GARDEN))
    evidence = [*example.evidence, *example.flat.evidence]
    rows = DictVectorizer(sparse=False).fit_transform(evidence)
    parts = (example.verdicts, example.flat.verdicts)
    weights = [len(verdicts) ** -0.5 for verdicts in parts for _ in verdicts]
    booster = GradientBoostingClassifier(**training._BOOSTING)
    booster.fit(rows, [*parts[0], *parts[1]], sample_weight=weights)
    ours = training.fit([example]).probabilities(evidence)
    assert ours == pytest.approx(booster.predict_proba(rows)[:, 1], abs=0.01)


def test_a_trained_model_is_stored_and_used(tmp_path):
    model = typeind.train(GARDEN, tmp_path / "model.json")
    assert read_model(Source("model", (tmp_path / "model.json").read_text())) == model
    assert model.trained_on == ("garden",)
    found = classes_of(typeind.induce(GARDEN, model=tmp_path / "model.json").grammar)
    assert score(found, classes_of(typeind.load_grammar(GARDEN))).f > 0.8


def test_a_model_of_version_1_opens():
    stored = """{"format": "typeind-model", "version": 1, "trained_on": ["a"],
        "features": ["rows"], "bias": 0, "trees": [[0, 1.5, 0, 100]]}"""
    assert read_model(Source("m", stored)).probabilities([{"rows": 1}, {"rows": 2}]) == [0.5, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "has version 2"),
        ({"format": "other"}, "no model"),
        ({"trees": [[99_999, 0, 0, 0]]}, "no model"),
        ({"trees": ["x"]}, "no model"),
        ({"features": ["shoe_size"], "trees": []}, "shoe_size"),
    ],
)
def test_a_bad_model_is_refused(change, cause, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(json.loads(shipped_model().to_json()) | change))
    with pytest.raises(typeind.InputError, match=cause):
        typeind.induce(GARDEN, model=tmp_path / "m.json")


def test_both_measures_are_reported():
    garden = typeind.load_grammar(GARDEN)
    flat = training.ReferenceGrammar("garden", garden).flat.inducer.packed.lexicon
    found, wanted = (
        classes(grammar, {name: n for n, name in enumerate(grammar.written.entries)})
        for grammar in (typeind.induce(flat, method="compact").grammar, garden)
    )
    result = typeind.evaluate(garden, methods=["compact"])
    assert result.mean_flat_f == {"compact": pytest.approx(score(found, wanted).f)}
    assert result.mean_f != result.mean_flat_f


def test_a_grammar_is_never_scored_with_its_own_lexicon_in_training(tmp_path):
    result = typeind.evaluate([GARDEN, regrouped(tmp_path / "other")], methods=["maxent"])
    assert [row.f for row in result.measurements] == [None, None]


def test_evaluate_measures_what_induce_writes():
    wanted = classes_of(typeind.load_grammar(GARDEN))
    for row in typeind.evaluate(GARDEN, methods=["compact", "aoc"]).measurements:
        induced = typeind.induce(GARDEN, method=row.method)
        assert row.f == score(classes_of(induced.grammar), wanted).f
        size = induced.after
        assert (row.types, row.glbs, row.statements) == (size.types, size.glbs, size.statements)


def test_the_baselines_are_seeded():
    def run(seed):
        return typeind.evaluate(GARDEN, methods=["random-uniform", "random-n-best"], seed=seed)

    assert run(1) == run(1) != run(2)


def test_held_out_f(corpus):
    names = [
        "textbook",
        "spanish",
        "abui",
        "yue",
        "indra/indonesian-pet.tdl",
        "erg2007/english.tdl",
    ]
    grammars = [corpus / "grammars" / name for name in names]
    result = typeind.evaluate(grammars, methods=["maxent"], encoding="latin-1")
    aoc = (0.15, 0.22, 0.20, 0.17, 0.27, 0.13)
    for row, baseline in zip(result.measurements, aoc, strict=True):
        assert row.f >= max(0.4, 2 * baseline)
        assert row.glbs <= row.types
        assert row.grammar not in row.trained_on
    trained_on = [row.trained_on for row in result.measurements]
    assert trained_on[0] == trained_on[1] == ("abui", "yue", "indra", "erg2007")
    assert trained_on[-1] == ("textbook", "spanish", "abui", "yue", "indra")
    assert result.mean_f["maxent"] >= 0.55

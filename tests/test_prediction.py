"""Decision lists and tag elimination, against planted rules and a plain reading of their text."""

import json
import random
import runpy
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import typeind
from typeind.cli import typeind as command


def stems(count, seed=0):
    pick = random.Random(seed).choice
    syllables = [c + v for c in "bdfghklmnprstwz" for v in "aeiou"]
    return [pick(syllables) + pick(syllables) + pick("bdfgklmnprst") for _ in range(count)]


def predicted(rows, **options):
    return typeind.rules(rows, predict="value", id_column="word", **options)


def fits(condition, row):
    if " " in condition:
        path, sign, threshold = condition.split()
        return (float(row[path]) > float(threshold)) == (sign == ">")
    if ":" in condition:
        return condition in (f"{path}:{value}" for path, value in row.items())
    is_ending = condition.startswith("-")
    return (str.endswith if is_ending else str.startswith)(row["word"], condition.strip("-"))


def run(*words):
    result = CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_an_exception_comes_before_its_rule():
    ends = ["ung"] * 4 + ["sprung"] + ["o", "a", "i", "el", "er"] * 2
    rows = [
        {"word": stem + end, "value": "f" if end == "ung" else "m"}
        for stem, end in zip(stems(600), ends * 40, strict=True)
    ]
    found = predicted(rows)
    assert [(rule.alternatives[0][0], rule.support) for rule in found.rules] == [
        ("value:m", 40),
        ("value:f", 160),
        ("value:m", 400),
    ]
    assert "sprung".endswith(found.rules[0].premise[0][1:])
    assert found.rules[1].premise == ("-ung",)
    assert found.accuracy > 0.99 and found.baseline == pytest.approx(440 / 600)


def test_noun_classes_are_told_by_their_prefixes():
    classes = {"ki": "c7", "m": "c1", "u": "c11", "ji": "c5"}
    pairs = zip(stems(200), [*classes] * 50, strict=True)
    found = predicted([{"word": start + stem, "value": classes[start]} for stem, start in pairs])
    assert (len(found.rules), found.accuracy) == (4, 1)
    assert all(rule.premise[0].endswith("-") for rule in found.rules[:-1])


def test_a_class_is_told_by_gender_and_ending_together():
    kinds = [("m", "e", "weak"), ("m", "o", "strong"), ("f", "e", "mixed"), ("f", "o", "mixed")]
    pairs = zip(stems(200), kinds * 50, strict=True)
    found = predicted([{"word": s + end, "gender": g, "value": v} for s, (g, end, v) in pairs])
    assert (len(found.rules), found.accuracy) == (3, 1)


@pytest.mark.parametrize("decimal", [".", ","])
def test_measurements_are_cut_at_thresholds(decimal, tmp_path):
    vowels = {"i": (300, 2300), "u": (300, 800), "a": (750, 1300)}
    noise = random.Random(0).uniform
    lines = [
        f"t{n};{f1 + noise(-90, 90):.2f};{f2 + noise(-300, 300):.2f};{vowel}".replace(".", decimal)
        for n, (vowel, (f1, f2)) in enumerate([*vowels.items()] * 50)
    ]
    (file := tmp_path / "vowels.csv").write_text("\n".join(["id;f1;f2;vowel", *lines]))
    found = typeind.rules(file, predict="vowel")
    assert len(found.rules) == 3 and found.accuracy > 0.98
    assert not any(rule.exceptions for rule in found.rules)


def test_noise_is_not_learned_by_heart():
    pick = random.Random(0).choice
    found = predicted([{"word": stem, "value": pick("ab")} for stem in stems(600)])
    assert len(found.rules) <= 3 and found.accuracy < 0.6


ROWS = st.fixed_dictionaries(
    {
        "word": st.text("abc", min_size=1, max_size=5),
        "kind": st.sampled_from("xy"),
        "size": st.sampled_from("1249"),
        "value": st.sampled_from("pqr"),
    }
)


@given(st.lists(ROWS, min_size=1, max_size=12), st.integers(1, 4))
def test_the_figures_are_those_of_the_list_as_it_reads(rows, copies):
    rows = rows * copies
    found = predicted(rows, held_out=rows)
    right, wrong = Counter(), Counter()
    for row in rows:
        rule = next(rule for rule in found.rules if all(fits(c, row) for c in rule.premise))
        (right if fits(rule.alternatives[0][0], row) else wrong)[rule] += 1
    assert all((r.support, len(r.exceptions)) == (right[r], wrong[r]) for r in found.rules)
    assert found.accuracy == right.total() / len(rows)
    assert str(predicted(rows[::-1], held_out=rows)) == str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predict": "gendr"}, "did you mean 'gender'"),
        ({"predict": "stem"}, "the spelling itself"),
        ({"predict": "gender", "confidence": 0.9}, "does not go with `predict`"),
        ({"predict": 1}, "takes a text"),
        ({"held_out": "x.csv"}, "goes with `predict`"),
        ({"method": "elimination"}, "format='tokens'"),
    ],
)
def test_misuse_is_explained(samples, options, message):
    with pytest.raises(typeind.UsageError, match=message):
        typeind.rules(samples / "eight-nouns.csv", **options)


def test_german_gender_beside_a_decision_tree(corpus, samples):
    script = runpy.run_path(samples.parent / "benchmarks/rule_accuracy.py")
    found = script["with_rules"](*script["parts"](corpus / "tables/german-nouns.csv", "gender"))
    # The script's tree, in scikit-learn 1.9.1. Growing it would take twice as long as the rules.
    accuracy, leaves = 0.9359, 6586
    assert found.accuracy >= accuracy and 2 * len(found.rules) <= leaves
    expected = {"-ung -> gender:f", "-heit -> gender:f", "-chen -> gender:n"}
    assert expected <= set(map(str, found.rules[:20]))


@pytest.fixture
def tagged(tmp_path):
    """A corpus with tags but no trees."""
    sentences = ["the/DET can/NOUN rusts/VERB", "we/PRON can/AUX go/VERB"] * 20
    blocks = (
        "".join(
            "\t".join([str(n), form, "_", tag, *"______"]) + "\n"
            for n, (form, tag) in enumerate((word.split("/") for word in text.split()), 1)
        )
        for text in sentences
    )
    (file := tmp_path / "tagged.conllu").write_text("\n".join(blocks))
    return file


def test_a_token_has_its_window(tagged):
    token = typeind.read_lexicon(tagged, format="tokens")["s2_2"].structure
    window = [token[path] for path in ("tag-1", "word-1", "tag", "tag+1", "tag+2")]
    assert window == ["PRON", "we", "AUX", "VERB", "END"]
    assert token["tag-2"] == "START"


def test_elimination_rules_are_a_theory_of_the_corpus(tagged, tmp_path):
    found = json.loads(run("rules", tagged, "--from", "tokens", "--json"))
    rules = {rule["rule"] for rule in found["rules"]}
    assert rules == {"tag-1:DET and tag:AUX -> false", "tag-1:PRON and tag:NOUN -> false"}
    assert (found["tested"], found["kept"], found["removed"]) == (120, 1, 1)
    (theory := tmp_path / "tags.theory").write_text(run("rules", tagged, "--from", "tokens"))
    check = typeind.rules(tagged, format="tokens", check=theory)
    assert (check.rules, check.failing, check.warnings) == (2, 0, ())


def test_frequent_sequences_are_concepts(tagged):
    options = ["--from", "tokens", "--ignore", "words", "--min-entries", 40, "--json"]
    nodes = json.loads(run("concepts", tagged, *options))["nodes"]
    assert {node["sequence"]: node["size"] for node in nodes} == {
        "[_]": 120,
        "START [_] _ VERB": 40,
        "START _ [_] VERB END": 40,
        "[VERB] END": 40,
    }


def test_elimination_on_a_treebank(corpus):
    file = corpus / "lexicons/conllu/ta_mwtt-ud-test.conllu"
    # With only 2,584 tokens, few rules reach the usual support.
    found = typeind.rules(file, format="tokens", method="elimination", min_entries=2)
    assert found.kept >= 0.99 and found.removed >= 0.5


def test_elimination_on_another_part_of_a_treebank(corpus):
    learn, test = (corpus / f"treebanks/sv_talbanken-ud-{part}.conllu" for part in ("dev", "test"))
    if not learn.exists():
        pytest.skip("the corpus has no UD Swedish Talbanken")
    found = typeind.rules(learn, format="tokens", method="elimination", held_out=test)
    assert found.kept >= 0.99 and found.removed >= 0.5


def test_the_report_tells_cross_validation_from_a_test_file(samples):
    nouns = str(samples / "eight-nouns.csv")
    line = ["rules", nouns, "--predict", "plur nom"]
    assert "; Cross-validated on 8 entries:" in CliRunner().invoke(command, line).stdout
    tested = CliRunner().invoke(command, [*line, "--held-out", nouns]).stdout
    assert "; On 8 entries held out:" in tested


def rows_of(**words):
    return [{"word": word, "value": value} for value, own in words.items() for word in own.split()]


def test_a_short_list_with_exceptions_gets_the_textbook_rules():
    rows = rows_of(
        m="libro tavolo gatto anno vino treno letto giorno muro poeta problema clima cinema pianeta"
        " dramma fiore pane mare colore dottore motore cane bar sport film sapone",
        f="casa porta scuola strada pizza donna acqua sedia mano radio moto stazione lezione notte"
        " nazione stagione città libertà università verità chiave carne crisi tesi arte",
    )
    found = predicted(rows)
    told = {"".join(rule.premise): rule.alternatives[0][0][-1] for rule in found.rules}
    assert told.items() >= {"-ma": "m", "-a": "f", "-à": "f", "-o": "m"}.items()
    assert all(rule.support > 1 for rule in found.rules)
    assert found.accuracy > found.baseline + 0.1


def test_a_short_list_is_told_by_prefixes_where_these_agree():
    rows = rows_of(
        c1="umuntu umfana umngane umfundi umlimi umama",
        c7="isitsha isihlalo isikole isandla isinkwa",
        c9="inja indlu inkomo incwadi imali",
        c14="ubuso ubusuku ubuhle utshwala",
    )
    found = predicted(rows)
    assert all(cue.endswith("-") for rule in found.rules for cue in rule.premise)
    assert found.accuracy >= 0.7


@given(st.lists(st.sampled_from("pqrs"), min_size=12, max_size=30))
def test_the_baseline_is_the_share_of_the_commonest_value(values):
    found = predicted([{"word": w, "value": v} for w, v in zip(stems(30), values, strict=False)])
    assert found.baseline == max(Counter(values).values()) / len(values)

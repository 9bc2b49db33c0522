"""Planted changes are each reported as just that."""

import json
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command
from typeind.comparison import report_of
from typeind.comparison.matching import best_matching, jaccard

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
LISTS = "renamed nearly_same split merged only_in_a only_in_b moved changed_entries".split()  # noqa: SIM905


def kinds(result):
    found = {name for name in LISTS if getattr(result, name)}
    return found | {n for n in ("entries", "rules", "features") if getattr(result, n).differs}


def pairs(findings):
    return sorted((found.a, found.b) for found in findings)


def changes(matches):
    return {match.a: list(map(str, match.changes)) for match in matches if match.changes}


def swap(old, new):
    return lambda text: text.replace(old, new)


def rename(**names):
    names = {old.replace("_", "-"): new for old, new in names.items()}
    pattern = rf"(?<![\w*+\"-])({'|'.join(map(re.escape, names))})(?![\w*+\"-])"
    return lambda text: re.sub(pattern, lambda found: names[found[0]], text)


def after(name, addition):
    return lambda text: re.sub(rf"(?m)^(?={re.escape(name)} :=)", addition + "\n", text)


def retype(type_, *ids):
    pattern = rf"(?m)^({'|'.join(map(re.escape, ids))}) := \S+"
    return lambda text: re.sub(pattern, rf"\1 := {type_}", text)


def drop(name):
    return lambda text: re.sub(rf"(?ms)^{re.escape(name)} :=.*?\.$", "", text)


@pytest.fixture
def edited(tmp_path):
    def edit(*edits, source=GARDEN):
        target = shutil.copytree(source, tmp_path / str(len(list(tmp_path.iterdir()))))
        for change in edits:
            texts = {file: file.read_text("latin-1") for file in target.glob("*.tdl")}
            assert any(change(text) != text for text in texts.values())
            for file, text in texts.items():
                file.chmod(0o644)
                file.write_text(change(text), "latin-1")
        return target

    return edit


@pytest.fixture(scope="module")
def garden():
    return typeind.load_grammar(GARDEN)


def test_the_garden_grammar_has_no_problems(garden):
    assert not garden.problems
    assert len(garden.lexicon.entries) == 58


def reorder(text):
    return "\n".join(reversed(re.findall(r"(?ms)^[\w-]+ :=.*?\.$", text)))


@pytest.mark.parametrize(
    "edit",
    [
        reorder,
        lambda text: re.sub(r"\n +", " ", text).replace("(* s)", "( *  s )"),
        lambda text: text.replace("].\n", '] """Why.""".\n'),
        swap("#agr", "#other"),
        swap("CAT.HEAD.AUX no", "cat [ head [ aux NO ] ]"),
        swap("common-noun-lex & lexeme", "lexeme & common-noun-lex"),
        swap("CAT.HEAD.AUX no", "CAT.HEAD.AUX no, INFLECTED no"),
        swap("COMPS < clause >", "COMPS [ REST null, FIRST clause ]"),
        swap("adj := head.", "adj := *top*.\nadj := head.\nadj :+ [ MOD list ]."),
    ],
)
def test_what_does_not_change_the_meaning_is_no_difference(garden, edited, edit):
    result = typeind.diff(garden, edited(edit))
    assert not result.differs
    assert len(result.same) == len(garden.hierarchy.parents)
    assert result.f == result.partial.nodes.f == result.partial.pairs.f == 1


@pytest.mark.parametrize(
    "names",
    [
        {"transitive_lex": "tv"},
        {"acc": "objective"},
        {"yes": "plus", "no": "minus", "bool": "luk"},
        {"to": "dative", "on": "locative"},
        {"head_final": "right-headed", "phrase": "syntagm"},
        {"np": "nominal", "noun": "n", "name_lex": "pn", "verb_lex": "v"},
        {"transitive_lex": "report-lex", "report_lex": "transitive-lex"},
        {"noun": "verb", "verb": "noun"},
    ],
)
def test_renames(garden, edited, names):
    result = typeind.diff(garden, edited(rename(**names)))
    assert kinds(result) == {"renamed"}
    assert pairs(result.renamed) == sorted((a.replace("_", "-"), b) for a, b in names.items())


def test_types_with_one_extent_are_told_apart_by_what_they_say(garden, edited):
    result = typeind.diff(garden, edited(rename(sign="z", lex_item="y")))
    assert kinds(result) == {"renamed"}
    assert pairs(result.renamed) == [("lex-item", "y"), ("sign", "z")]


@pytest.mark.parametrize(
    ("edit", "kind", "pair"),
    [
        (rename(PFORM="MARKER"), "features", ("PFORM", "MARKER")),
        (rename(modifier_head="adjunct"), "rules", ("modifier-head", "adjunct")),
        (rename(bee="bee_n"), "entries", ("bee", "bee_n")),
    ],
)
def test_other_renames(garden, edited, edit, kind, pair):
    result = typeind.diff(garden, edited(edit))
    assert kinds(result) == {kind}
    assert pairs(getattr(result, kind).renamed) == [pair]


def like_names(*names):
    body = " := full-form & [ CAT np & [ HEAD.AGR 3sg ] ]."
    return after("pronoun-lex", "\n".join(name + body for name in names))


@pytest.mark.parametrize(
    ("edits", "parts"),
    [
        ([like_names("f", "m"), drop("name-lex"), retype("f", "ada", "iris")], ("f", "m")),
        ([like_names("m")], ("m", "name-lex")),
        (
            [after("pronoun-lex", "f := name-lex. m := name-lex."), retype("f", "ada", "iris")],
            ("f", "m"),
        ),
    ],
)
def test_split_and_merge(garden, edited, edits, parts):
    other = edited(*edits, retype("m", "basil"))
    result, back = typeind.diff(garden, other), typeind.diff(other, garden)
    assert (kinds(result), pairs(result.split)) == ({"split"}, [(("name-lex",), parts)])
    assert (kinds(back), pairs(back.merged)) == ({"merged"}, [(parts, ("name-lex",))])
    assert (result.precision, result.recall) == (back.recall, back.precision)


def test_a_moved_entry(garden, edited):
    result = typeind.diff(garden, edited(retype("transitive-lex", "grow")))
    assert kinds(result) == {"moved", "nearly_same", "changed_entries"}
    assert [vars(move) for move in result.moved] == [
        {"a": "intransitive-lex", "b": "transitive-lex", "entries": ("grow",)}
    ]
    assert {m.a: (m.only_in_a, m.only_in_b, m.changes) for m in result.nearly_same} == {
        "intransitive-lex": (("grow",), (), ()),
        "transitive-lex": ((), ("grow",), ()),
    }
    assert {(group.entries, group.moved) for group in result.changed_entries} == {(("grow",), True)}
    assert result.precision == result.recall == 16 / 18
    assert result.partial.nodes.f == pytest.approx((16 + 3 / 4 + 4 / 5) / 18)


def test_a_changed_constraint_is_reported_once_with_its_entries(garden, edited):
    result = typeind.diff(garden, edited(swap("CAT.HEAD.AUX no", "CAT.HEAD.AUX yes")))
    assert kinds(result) == {"nearly_same", "changed_entries"}
    assert len(result.nearly_same) == 1
    assert changes(result.nearly_same) == {"main-verb-lex": ["CAT.HEAD.AUX: no → yes"]}
    (group,) = result.changed_entries
    assert (group.change.path, group.cause) == ("CAT.HEAD.AUX", "main-verb-lex")
    assert len(group.entries) == 17


@pytest.mark.parametrize(
    ("edit", "type_", "change"),
    [
        (swap("1sg := non-3sg &\n  [ NUM sg ]", "1sg := non-3sg"), "1sg", "NUM: sg → number"),
        (swap("[ CASE case ]", "[ CASE case, WH bool ]"), "noun", "WH: (none) → bool"),
        (swap("det & [ AGR #agr ]", "det"), "common-noun-lex", "CAT.HEAD.AGR = CAT.SPR.FIRST"),
        (
            swap("[ CAT np ]", "[ CAT np & [ HEAD.AGR /l 3sg, HEAD.CASE /l acc ] ]"),
            "pronoun-lex",
            "default",
        ),
        (
            swap("adj-lex := full-form", "adj-lex := lexeme"),
            "adj-lex",
            "parent: full-form → lexeme",
        ),
    ],
)
def test_other_changes_to_a_type(garden, edited, edit, type_, change):
    result = typeind.diff(garden, edited(edit))
    assert changes(result.nearly_same).keys() == {type_}
    assert changes(result.nearly_same)[type_][0].startswith(change)
    assert all(group.cause == type_ for group in result.changed_entries)
    assert kinds(result) <= {"nearly_same", "changed_entries", "features"}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (
            swap("& [ AGR plural ]", "& [ AGR 1sg ]"),
            {"plural-noun": ["CAT.HEAD.AGR: plural → 1sg"]},
        ),
        (swap(" (ch ches)", ""), {"3sg-verb": ["affix: %suffix (* s) (ch ches) → %suffix (* s)"]}),
    ],
)
def test_a_changed_rule(garden, edited, edit, expected):
    result = typeind.diff(garden, edited(edit))
    assert (kinds(result), changes(result.rules.changed)) == ({"rules"}, expected)


def test_a_type_that_is_renamed_and_changed(garden, edited):
    other = edited(
        swap("sign, [ CAT.HEAD #head ]", "phrase, [ CAT.HEAD #head ]"), rename(head_final="hf")
    )
    result = typeind.diff(garden, other)
    assert (kinds(result), pairs(result.nearly_same)) == ({"nearly_same"}, [("head-final", "hf")])


def test_a_changed_string(garden, edited):
    result = typeind.diff(garden, edited(swap('"rose"', '"Rose"')))
    (group,) = result.changed_entries
    assert kinds(result) == {"changed_entries"}
    assert (str(group.change), group.entries) == ('STEM.FIRST: "rose" → "Rose"', ("rose",))


def test_entries_that_come_and_go_change_no_type(garden, edited):
    other = edited(drop("bee"), after("rain", 'dew := mass-noun-lex & [ STEM < "dew" > ].'))
    result = typeind.diff(garden, other)
    assert (kinds(result), result.f) == ({"entries"}, 1)
    assert (result.entries.only_in_a, result.entries.only_in_b) == (("bee",), ("dew",))


def test_grammars_without_a_common_entry_score_nothing(garden, edited):
    other = edited()
    (other / "lexicon.tdl").write_text('fern := count-noun-lex & [ STEM < "fern" > ].')
    result = typeind.diff(garden, other)
    assert (kinds(result), result.entries.common, result.f) == ({"entries"}, 0, 0)


def test_a_type_put_in_between_changes_no_other(garden, edited):
    other = edited(
        after("report-lex", "two := main-verb-lex & [ CAT.COMPS.FIRST np ]."),
        swap("ditransitive-lex := main-verb-lex", "ditransitive-lex := two"),
        swap("transfer-lex := main-verb-lex", "transfer-lex := two"),
    )
    result = typeind.diff(garden, other)
    assert kinds(result) == {"only_in_b"}
    assert [(type_.name, type_.entries) for type_ in result.only_in_b] == [("two", 7)]


def test_one_grammar_is_shown_what_a_type_could_say(garden):
    result = typeind.diff(garden, method="aoc")
    (modals,) = (found for found in result.suggestions if found.existing_type)
    assert (modals.existing_type, modals.repeats) == ("modal-lex", 6)
    assert modals.entries == ("can", "may", "must", "will")
    assert kinds(result).isdisjoint({"changed_entries", "entries", "rules", "moved"})
    assert result.recall == result.classes.common / result.classes.a


def test_an_induced_folder_gives_what_one_grammar_gives(garden, tmp_path):
    typeind.induce(garden, tmp_path, method="aoc")
    assert typeind.diff(GARDEN, tmp_path) == typeind.diff(GARDEN, method="aoc")


def test_a_folder_induced_from_a_flat_lexicon_with_respelled_names(tmp_path):
    (tmp_path / "hand.tdl").write_text(
        ":begin :type. string := *top*. ending := *top*. nil := ending. s := ending.\n"
        "word := *top* & [ STEM string, END ending ]. bare := word & [ END nil ]. :end :type.\n"
        ':begin :instance :status lex-entry. o’er := bare & [ STEM "o’er" ].\n'
        '01 := bare & [ STEM "one" ]. cats := word & [ STEM "cats", END s ]. :end :instance.',
        "utf-8",
    )
    flat = '01 := [ STEM "one", END nil ]. o’er := [ STEM "o’er", END nil ].\n'
    for ending, changed in (("s", []), ("es", ["END: s → es"])):
        (tmp_path / "flat.avm").write_text(f'{flat}cats := [ STEM "cats", END {ending} ].', "utf-8")
        typeind.induce(tmp_path / "flat.avm", tmp_path / ending, method="aoc")
        result = typeind.diff(tmp_path / "hand.tdl", tmp_path / ending)
        assert (result.entries.common, result.entries.differs, result.f) == (3, False, 1)
        assert [str(group.change) for group in result.changed_entries] == changed


def run(*arguments):
    return CliRunner().invoke(command, ["diff", *map(str, arguments)])


def test_exit_status(edited, samples):
    other = edited(rename(acc="objective"))
    assert run(GARDEN, GARDEN, "--exit-code").exit_code == 0
    assert run(GARDEN, other).exit_code == 0
    assert run(GARDEN, other, "--exit-code").exit_code == 1
    assert run(GARDEN, other, "--method", "aoc").exit_code == 2
    assert run(samples / "uther.avm").exit_code == 2
    broken = run(GARDEN, edited(drop("acc")))
    assert broken.exit_code == 1 and "left out because of" in broken.stderr
    assert "acc" in broken.stderr


def test_a_damaged_table_of_names_is_an_error(edited):
    other = edited()
    (other / "names.tsv").write_text("kind\tname\toriginal\nid\tbee\n")
    with pytest.raises(typeind.InputError, match=r"names\.tsv:2"):
        typeind.diff(GARDEN, other)


def test_the_report_puts_entries_under_their_cause(edited):
    other = edited(swap("HEAD.AUX no", "HEAD.AUX yes"), retype("mass-noun-lex", "seed"))
    lines = [line.strip() for line in run(GARDEN, other).stdout.splitlines()]
    assert lines[:3] == ["Changed types (1)", "main-verb-lex", "CAT.HEAD.AUX: no → yes"]
    assert lines[3] == "in 17 entries: bloom, grow, sleep and 14 more"
    assert lines[5:7] == ["Moved entries (1)", "seed: count-noun-lex → mass-noun-lex"]
    assert " more" not in run(GARDEN, other, "--all").stdout


def headlines(a, b):
    sections = report_of(typeind.diff(a, b)).sections
    return [(section.title, found.headline) for section in sections for found in section.findings]


@pytest.mark.parametrize(
    ("edits", "title", "headline"),
    [
        ([rename(name_lex="pn")], "Renamed types", "name-lex → pn"),
        ([rename(PFORM="MARKER")], "Features renamed", "PFORM → MARKER"),
        (
            [retype("transitive-lex", "grow")],
            "Moved entries",
            "grow: intransitive-lex → transitive-lex",
        ),
        ([swap("[ CASE case ]", "[ CASE case, WH bool ]")], "Changed types", "noun"),
        (
            [
                after("pronoun-lex", "f := name-lex & [ WH bool ]."),
                retype("f", "ada", "iris", "basil"),
            ],
            "Types only in B",
            "f, below name-lex",
        ),
        (
            [
                after("pronoun-lex", "f := name-lex."),
                after("rain", 'eve := f & [ STEM < "eve" > ].'),
            ],
            "Types only in B",
            "f, below name-lex",
        ),
    ],
)
def test_one_edit_is_one_finding(garden, edited, edits, title, headline):
    assert headlines(garden, edited(*edits)) == [(title, headline)]


def test_revisions_get_no_scores_and_no_long_lines(edited):
    words = "\n".join(f'w{n} := mass-noun-lex & [ STEM < "w{n}" > ].' for n in range(1000))
    output = run(GARDEN, edited(after("rain", words)), "--all").stdout
    assert "w999" in output
    assert "precision" not in output
    assert max(map(len, output.splitlines())) <= 100


def test_output_is_the_same_in_every_run(edited):
    other = edited(
        rename(yes="p", no="m", np="n"), retype("det-lex", "old"), swap("CASE nom", "CASE acc")
    )
    for operands in ([GARDEN], [GARDEN, other]):
        call = [sys.executable, "-m", "typeind", "diff", "--json", *operands]
        (output,) = {
            subprocess.check_output(call, env=os.environ | {"PYTHONHASHSEED": seed})
            for seed in "12"
        }
        assert json.loads(output).keys() >= {"precision", "recall", "f", "partial"}


@pytest.mark.parametrize(
    ("name", "classes", "type_", "other_type", "value"),
    [
        ("textbook", 30, "cn-lxm", "cn-pp-lxm", "acc"),
        ("abui", 32, "intr-verb-lex", "trans-verb-lex", "ref-ind"),
    ],
)
def test_planted_changes_in_real_grammars(corpus, edited, name, classes, type_, other_type, value):
    source = corpus / "grammars" / name
    grammar = typeind.load_grammar(source / "lkb" / "script")

    def against(*edits):
        return typeind.diff(grammar, edited(*edits, source=source) / "lkb" / "script")

    result = against()
    assert (result.differs, result.classes.common) == (False, classes)

    result = against(rename(**{type_: "new-type", value: "new-value"}))
    assert kinds(result) == {"renamed"}
    assert dict(pairs(result.renamed)) == {type_: "new-type", value: "new-value"}

    def define(text):
        return lambda old: re.sub(rf"(?m)^(?={type_} :=)", text + "\n", old)

    own = [entry.id for entry in grammar.lexicon.entries if entry.shape.labels[0] == type_]
    halves = define(f"half-1 := {type_}. half-2 := {type_}.")
    result = against(halves, retype("half-1", *own[:3]), retype("half-2", *own[3:]))
    assert (kinds(result), pairs(result.split)) == ({"split"}, [((type_,), ("half-1", "half-2"))])

    result = against(retype(other_type, own[0]))
    assert [(m.a, m.b, m.entries) for m in result.moved] == [(type_, other_type, (own[0],))]
    assert kinds(result) == {"moved", "nearly_same", "changed_entries"}
    assert not changes(result.nearly_same)
    assert {group.entries for group in result.changed_entries} == {(own[0],)}

    (definition, *_) = grammar.written.types[type_]
    text = definition.source.text[definition.start : definition.end]
    result = against(swap(text.replace("\r", ""), f"{text}\n{type_} :+ [ NEW string ].\n"))
    assert changes(result.nearly_same) == {type_: ["NEW: (none) → string"]}
    assert {group.cause for group in result.changed_entries} == {type_}


def test_a_real_grammar_against_its_flat_lexicon(corpus):
    induced = typeind.induce(corpus / "flat" / "abui.avm")
    result = typeind.diff(corpus / "grammars" / "abui" / "lkb" / "script", induced)
    assert (result.scope, result.entries.common, result.classes.a) == ("values", 85, 32)
    assert not result.changed_entries


def test_loaded_objects_compare_as_their_files_do(edited):
    other = edited(retype("intransitive-lex", "water"))
    result = typeind.diff(GARDEN, other)
    assert result.differs
    assert typeind.diff(typeind.load_grammar(GARDEN), other, encoding="utf-8") == result
    assert typeind.diff(typeind.read_lexicon(GARDEN), typeind.read_lexicon(other)) == result
    assert typeind.diff(typeind.read_lexicon(GARDEN)) == typeind.diff(GARDEN)
    assert pickle.loads(pickle.dumps(result)) == result


def test_what_cannot_be_compared_or_obeyed_is_refused(samples):
    garden = typeind.load_grammar(GARDEN)
    for arguments, options, message in [
        ((garden,), {"encoding": "latin-1"}, "`encoding`"),
        ((garden, garden), {"settings": {"null": "e-list"}}, "`settings`"),
        ((garden.lexicon[:3],), {}, "only part"),
        ((typeind.read_lexicon(samples / "eight-nouns.csv"),), {}, "has no grammar"),
        ((garden, 3), {}, "but got int"),
    ]:
        with pytest.raises(typeind.UsageError, match=message):
            typeind.diff(*arguments, **options)


def test_the_scope_has_a_note_unless_everything_is_compared():
    assert typeind.diff(GARDEN, GARDEN).scope_note == ""
    assert typeind.diff(GARDEN).scope_note == "Rules, and types without entries, are not compared."


def test_types_without_entries_ask_for_the_lexicon(tmp_path):
    (tmp_path / "types.tdl").write_text("word := *top*. noun := word.")
    with pytest.raises(typeind.InputError, match="or its lexicon file too"):
        typeind.diff(tmp_path / "types.tdl")


@pytest.mark.parametrize("seed", range(5))
def test_the_best_matching_is_as_heavy_as_any(seed):
    chance = random.Random(seed)
    left, right = (chance.sample(range(1, 64), 5) for _ in "ab")

    def weight(pairs):
        return sum(share for pair in pairs if (share := jaccard(*pair)) >= 0.5)

    best = max(weight(zip(left, order, strict=True)) for order in permutations(right))
    assert weight(best_matching(left, right).items()) == pytest.approx(best, abs=1e-4)

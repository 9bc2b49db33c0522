"""The outline, and that the summary and the default figure both show it."""

import html
import re
from itertools import product

from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind.cli import typeind as command
from typeind.core import outline_of
from typeind.core.outline import ROOM


def load(folder, types, homes):
    """A grammar with these types below `word`, and an entry for each of the `homes`."""
    (folder / "types.tdl").write_text("\n".join(["word := *top*.", *types]))
    (folder / "lexicon.tdl").write_text("".join(f"w{n} := {t}.\n" for n, t in enumerate(homes)))
    grammar = typeind.load_grammar([folder / "types.tdl", folder / "lexicon.tdl"])
    grammar.raise_errors()
    return grammar


def names(outline):
    return [type_.name for type_ in outline.types]


def summary_and_figure(source, folder):
    summary = CliRunner().invoke(command, ["induce", str(source), "-o", str(folder)]).stdout
    typeind.draw(folder, figure := folder / "figure.dot")
    return summary, figure.read_text(encoding="utf-8")


def listed_in(summary):
    rows = summary.partition("Lexical types")[2].partition("\n\n")[0].splitlines()[2:]
    return [row.lstrip("│├└─ ").split()[0] for row in rows if not row.startswith("and ")]


def drawn_in(figure):
    return [html.unescape(name) for name in re.findall(r"<I>(?:<B>)?([^<]+)", figure)]


def test_summary_and_figure_name_the_same_types(samples, tmp_path):
    summary, figure = summary_and_figure(samples / "english.avm", tmp_path)
    listed = listed_in(summary)
    assert listed == drawn_in(figure)
    lexical = [t for t in typeind.induce(samples / "english.avm").types if t.kind == "lexical"]
    remark = f"and {len(lexical) - len(listed)} more lexical types"
    assert f"\n{remark}\n" in summary
    assert remark in figure
    assert "subtype" not in figure
    assert "…" not in summary
    assert len(listed) <= ROOM


def test_the_english_outline_has_the_classes_of_a_textbook(samples):
    outline = outline_of(typeind.induce(samples / "english.avm").grammar)
    parts = " ".join(type_.name for type_ in outline.types if type_.depth == 1)
    for part in ("verb", "noun", "determiner", "preposition", "adjective", "adverb"):
        assert re.search(rf"\b{part}\b", parts)
    for term in ("proper", "pronoun", "count", "mass", "transitive", "control", "raising", "past"):
        assert re.search(rf"\b{term}\b", " ".join(names(outline)))


def test_a_small_hierarchy_is_shown_whole(samples, tmp_path):
    summary, figure = summary_and_figure(samples / "eight-nouns.csv", tmp_path)
    types = typeind.induce(samples / "eight-nouns.csv").types
    assert sorted(listed_in(summary)) == sorted(t.name for t in types if t.kind == "lexical")
    assert set(listed_in(summary)) < set(drawn_in(figure))
    assert "more lexical" not in summary + figure
    assert "(also below " in summary


def test_values_stand_together_and_their_combinations_are_left_out(tmp_path):
    pairs = list(product(range(7), repeat=2))
    values = [f"{dimension}{n} := word." for n in range(7) for dimension in "ab"]
    leaves = [f"a{a}b{b} := a{a} & b{b}." for a, b in pairs]
    outline = outline_of(load(tmp_path, values + leaves, [f"a{a}b{b}" for a, b in pairs]))
    assert "".join(name[0] for name in names(outline)) == "w" + "a" * 7 + "b" * 7
    assert outline.omitted == 49


def test_a_large_part_of_speech_leaves_room_for_a_small_one(tmp_path):
    types = ["noun := word.", "verb := word."]
    types += [f"{part}{n} := {part}." for part in ("noun", "verb") for n in range(50)]
    homes = [f"noun{n}" for n in range(50)] * 9 + [f"verb{n}" for n in range(50)]
    shown = names(outline_of(load(tmp_path, types, homes)))
    assert len(shown) == ROOM
    assert ROOM // 5 <= sum(name.startswith("verb") for name in shown) < ROOM // 2


def test_options_draw_more_than_the_outline(samples, tmp_path):
    result = typeind.induce(samples / "english.avm")
    drawing = typeind.draw(result, tmp_path / "all.dot", max_nodes=1000)
    assert drawing.shown == drawing.total == result.after.types


def test_a_grammar_without_entries_is_drawn_by_its_types(tmp_path):
    grammar = load(tmp_path, [f"t{n} := word." for n in range(100)], [])
    assert outline_of(grammar).types == ()
    assert typeind.draw(grammar, tmp_path / "types.dot").shown > 1


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=True), st.integers(1, 120))
def test_an_outline_is_true_of_any_hierarchy(tmp_path_factory, random, size):
    parents, above = {}, {"word": {"word"}}
    for name in (f"t{n}" for n in range(size)):
        a, b = random.choices(list(above), k=2)
        are_nested = a in above[b] or b in above[a]
        parents[name] = [a] if are_nested or random.random() < 0.5 else [a, b]
        above[name] = {name}.union(*(above[parent] for parent in parents[name]))
    homes = random.choices(list(parents), k=size)
    types = [f"{name} := {' & '.join(own)}." for name, own in parents.items()]
    outline = outline_of(load(tmp_path_factory.mktemp("grammar"), types, homes))
    assert 0 < len(set(names(outline))) == len(outline.types) <= ROOM
    path = []
    for type_ in outline.types:
        assert type_.entries == sum(type_.name in above[home] for home in homes) > 0
        assert set(type_.parents) <= above[type_.name] & set(names(outline))
        assert list(type_.parents[:1]) == path[: type_.depth][-1:]
        path[type_.depth :] = [type_.name]


def test_parts_of_speech_come_first_whatever_stands_above_them(tmp_path):
    types = ["one-rel := word.", "noun-lex := one-rel.", "verb-lex := one-rel.", "clitic := word."]
    types += [f"{part}{n} := {part}-lex." for part in ("noun", "verb") for n in range(30)]
    homes = [f"{part}{n}" for part in ("noun", "verb") for n in range(30)] + ["clitic"]
    outline = outline_of(load(tmp_path, types, homes))
    assert {t.name for t in outline.types if t.depth == 1} == {"noun-lex", "verb-lex", "clitic"}


def test_a_parent_outside_the_part_of_speech_does_not_hide_a_large_class(tmp_path):
    types = ["noun-lex := word.", "verb-lex := word.", "rule-dtr := word.", "pronoun := noun-lex."]
    types += ["common := noun-lex & rule-dtr & [ F *top* ].", "main := verb-lex & rule-dtr."]
    types += [f"pronoun{n} := pronoun." for n in range(50)]
    homes = [f"pronoun{n}" for n in range(50)] * 3 + ["common"] * 40 + ["main", "verb-lex"]
    assert "common" in names(outline_of(load(tmp_path, types, homes)))

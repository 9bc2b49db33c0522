"""Suggestions are edits that can be made, change no entry, and leave out accidents."""

from dataclasses import replace
from pathlib import Path

import pytest

import typeind
from typeind.comparison import report_of
from typeind.core import Fact, Grammar, canonical_facts, describe_facts, with_slots
from typeind.errors import Source
from typeind.tdl import read_grammar_texts

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SIGNATURE = """string := *top*. list := *top*. null := list.
cons := list & [ FIRST *top*, REST list ]. value := *top*.
nom := value. acc := value. fin := value. inf := value. yes := value.
head := *top* & [ CASE value, FORM value ]. noun := head. verb := head.
relation := *top* & [ ARG1 *top*, ARG2 *top* ].
word := *top* & [ STEM string, HEAD head, COMPS list, SUBJ list, KEY relation, FLAG value ].
noun-lex := word & [ HEAD noun ]. verb-lex := word & [ HEAD verb ].
"""


def suggestions(tmp_path, types, entries=""):
    """Each type that is given has an entry."""
    names = [line.split()[0] for line in types if ":=" in line]
    words = [f'w-{name} := {name} & [ STEM "{name}" ].' for name in names if "super" not in name]
    text = SIGNATURE + "\n".join(types)
    (tmp_path / "g.tdl").write_text(
        f":begin :type. {text}\n:end :type.\n"
        f":begin :instance :status lex-entry. {' '.join(words)} {entries} :end :instance."
    )
    return typeind.diff(tmp_path / "g.tdl", method="aoc").suggestions


def verbs(body, count=4, stem="verb"):
    return [
        f"{stem}{n}-lex := verb-lex & [ {body}, FLAG {stem}{n} ]. {stem}{n} := value."
        for n in range(count)
    ]


def brief(found):
    return [(own.action, own.existing_type or own.induced_type, own.shared) for own in found]


def test_what_all_subtypes_say_moves_up(tmp_path):
    (found,) = suggestions(tmp_path, verbs("HEAD.FORM fin"))
    assert brief([found]) == [("lift", "verb-lex", ("HEAD.FORM fin",))]
    assert (str(found.place), str(found.writers[0])) == (
        "verb-lex (g.tdl:7)",
        "verb0-lex (g.tdl:8)",
    )


def test_a_subtype_without_entries_keeps_it_down_and_is_pointed_out(tmp_path):
    (found,) = suggestions(tmp_path, [*verbs("HEAD.FORM fin"), "super-lex := verb-lex."])
    assert " ".join(found.tdl.split()) == "fin-verb-lex := verb-lex & [ HEAD.FORM fin ]."
    assert found.exceptions == ("super-lex",)


def test_a_new_type_is_named_as_its_subtypes_are(tmp_path):
    types = [*verbs("HEAD.FORM fin", stem="modal"), *verbs("HEAD.FORM inf", 1)]
    assert brief(suggestions(tmp_path, types)) == [("new type", "modal-lex", ("HEAD.FORM fin",))]


def test_entries_that_repeat_a_type_can_have_it(tmp_path):
    entries = " ".join(f'v{n} := verb-lex & [ STEM "v{n}", HEAD.FORM inf ].' for n in range(4))
    types = ["inf-lex := verb-lex & [ HEAD.FORM inf ].", *verbs("HEAD.FORM fin", 1)]
    found = suggestions(tmp_path, types, entries)
    assert brief(found) == [("inherit", "inf-lex", ("HEAD.FORM inf",))]


@pytest.mark.parametrize(
    "types",
    [
        pytest.param(verbs("COMPS.REST null"), id="the end of a list"),
        pytest.param(verbs("HEAD verb"), id="what is inherited"),
        pytest.param(verbs("HEAD.CASE nom"), id="a gap in a paradigm"),
        pytest.param(
            verbs("SUBJ.FIRST #1, KEY.ARG1 #1", 2)
            + verbs("SUBJ.FIRST #1, COMPS.FIRST #2, KEY [ ARG1 #1, ARG2 #2 ]", 1, "other"),
            id="part of a linking",
        ),
        pytest.param(
            ["; typeind: ignore-file suggestion", *verbs("HEAD.FORM fin")], id="dismissed"
        ),
    ],
)
def test_what_is_not_suggested(tmp_path, types):
    found = suggestions(tmp_path, types)
    assert [own for own in found if own.action == "lift"] == []


def test_the_values_of_one_feature_are_one_finding():
    (section, *_) = report_of(typeind.diff(GARDEN, method="aoc")).sections
    headlines = [found.headline for found in section.findings]
    assert "Add the types acc-pronoun-lex and nom-pronoun-lex" in headlines


def carried_out(grammar, found):
    """The grammar after the printed steps of all the suggestions."""
    written, top = grammar.written, grammar.hierarchy.top
    types, entries = {name: list(own) for name, own in written.types.items()}, dict(written.entries)
    for own in found:
        name = own.existing_type or own.induced_type
        text = f"{name} := {own.tdl}." if own.existing_type else own.tdl
        parsed = read_grammar_texts(Source("new", text), Source("none", ""), grammar.settings)
        if own.action != "inherit":
            types.setdefault(name, []).extend(parsed.types[name])

        def without(definition, own=own, name=name):
            stated = canonical_facts(definition.part, top, {})
            if any(is_default for _, is_default in stated):
                return definition
            facts = [f for f, _ in stated if str(f) not in own.shared]
            facts = [f for f in facts if f.path or f.value not in own.parents]
            description, strings = with_slots(
                describe_facts(facts + [Fact((), name)] * bool(own.parents))
            )
            return definition._replace(description=description, strings=strings)

        for writer in (writer.name.lower() for writer in own.writers):
            if writer in own.stated_by_types:
                types[writer] = list(map(without, types[writer]))
            else:
                entries[writer] = without(entries[writer])
    return Grammar(replace(written, types=types, entries=entries))


def assert_harmless(grammar):
    found = typeind.diff(grammar, method="aoc").suggestions
    edited = carried_out(grammar, found)
    edited.raise_errors()
    assert edited.count_statements() < grammar.count_statements()
    assert not typeind.diff(grammar, edited).changed_entries


def test_the_suggestions_change_no_entry():
    assert_harmless(typeind.load_grammar(GARDEN))


@pytest.mark.parametrize(("name", "encoding"), [("textbook", None), ("spanish", "latin-1")])
def test_those_for_real_grammars_change_no_entry(corpus, name, encoding):
    assert_harmless(typeind.load_grammar(corpus / "grammars" / name, encoding=encoding))


def test_a_word_from_the_middle_makes_no_name_and_lists_are_written_as_by_hand(tmp_path):
    body = "[ SUBJ.REST.FIRST #x, COMPS < noun, #x, ... >, HEAD.FORM fin, HEAD.CASE nom"
    names = ["adj-mod-link-lex", "adv-mod-link-lex", "adv-mod-iti-lex"]
    types = [
        f"{name} := verb-lex & {body}, FLAG v{n} ]. v{n} := value." for n, name in enumerate(names)
    ]
    (found,) = suggestions(tmp_path, [*types, "other-lex := verb-lex & [ HEAD.FORM inf ]."])
    assert found.induced_type == "adv-mod-link-lex-super"
    assert "SUBJ.REST.FIRST #" in found.tdl
    assert "COMPS < noun, #subj2, ... >" in found.tdl.replace("#comp2", "#subj2")

"""A user's own file of terms."""

import pytest

import typeind

WORDS = """
helfen := [ KAT verb, ERG < [ KAT nomen, KASUS dativ ] > ].
danken := [ KAT verb, ERG < [ KAT nomen, KASUS dativ ] > ].
gehen := [ KAT verb, ERG < > ].
lachen := [ KAT verb, ERG < > ].
ihm := [ KAT nomen, KASUS dativ ].
ihr := [ KAT nomen, KASUS dativ ].
er := [ KAT nomen, KASUS nominativ ].
"""
TERMS = """
version = 1
[features]
part-of-speech = "KAT"
complements = "ERG"
case = "KASUS"
[values.part-of-speech]
noun = "nomen"
[classes.inflection]
oblique-noun = { part-of-speech = "noun", case = "dativ|genitiv" }
"""


@pytest.fixture
def induce(tmp_path):
    def run(terms):
        (tmp_path / "words.avm").write_text(WORDS)
        (tmp_path / "terms.toml").write_text(terms)
        return typeind.induce(tmp_path / "words.avm", terms=tmp_path / "terms.toml")

    return run


def test_a_file_adds_features_atoms_and_terms(induce):
    examples = {type_.name: set(type_.examples) for type_ in induce(TERMS).types}
    assert examples["transitive-verb-lex"] == {"helfen", "danken"}
    assert examples["intransitive-verb-lex"] == {"gehen", "lachen"}
    assert examples["oblique-noun-lex"] == {"ihm", "ihr"}


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("version = 2", "terms.toml:1:1: .*version 1"),
        ("\n[feature]", "terms.toml:2:2: .*'feature' is none of"),
        ("[features]\ncase = 1", "terms.toml:2:1: .*takes names in quotes"),
        ("[names]\nx = 'y'", "takes conditions"),
        ("[names]\nx = { kase = 'acc' }", "kase.*did you mean 'case'"),
        ("[names]\nx = { is = 'y' }\ny = { is = 'x' }", "is defined by itself"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(induce, terms, message):
    with pytest.raises(typeind.InputError, match=message):
        induce(terms)


def test_a_pronoun_with_a_specifier_is_no_common_noun(tmp_path):
    pronouns = {"she": "+", "they": "+", "cat": "-", "dog": "-"}
    text = "".join(f"{w} := [ HEAD noun, SPR < det >, PRON {v} ].\n" for w, v in pronouns.items())
    (tmp_path / "words.avm").write_text(text + "go := [ HEAD verb, SPR < > ].")
    examples = {own.name: set(own.examples) for own in typeind.induce(tmp_path / "words.avm").types}
    assert examples["common-noun-lex"] == {"cat", "dog"}

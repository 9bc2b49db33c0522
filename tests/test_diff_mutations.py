"""Any single edit that changes what a grammar means is reported."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import typeind
from typeind.comparison import report_of

# Nothing here is redundant, so that every edit that leaves it sound changes its meaning.
FILES = {
    "script": """
        (lkb-load-lisp (this-directory) "globals.lsp")
        (read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")))
        (read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
        (read-tdl-grammar-file-aux (lkb-pathname (this-directory) "rules.tdl"))
        (read-morph-file-aux (lkb-pathname (this-directory) "letters.tdl"))
        (read-morph-file-aux (lkb-pathname (this-directory) "irules.tdl"))
        (read-tdl-lex-rule-file-aux (lkb-pathname (this-directory) "lrules.tdl"))
        (read-tdl-start-file-aux (lkb-pathname (this-directory) "roots.tdl"))
        (load-irregular-spellings (lkb-pathname (this-directory) "irregs.tab"))
    """,
    "globals.lsp": "(defparameter *orth-path* '(stem))\n(defparameter *start-symbol* '(clause))\n",
    "types.tdl": """string := *top*.
list := *top*.
cons := list & [ FIRST *top*, REST list ].
null := list.
num := *top*.
sg := num.
pl := num.
du := num.
sign := *top* & [ STEM list, NUM num, AGR num, ARGS list ].
marked := sign.
word := sign.
noun := word & [ AGR /l sg ].
name := word & [ NUM sg ].
phrase := sign & [ ARGS.FIRST word ].
unused := phrase & [ NUM #n, AGR #n ].
""",
    "lexicon.tdl": """cat := noun & [ STEM < "cat" >, NUM /l pl ].
dog := noun & [ STEM < "dog" >, NUM /p du ].
ada := name & [ STEM < "ada" >, AGR du ].
""",
    "rules.tdl": "clause := phrase & [ NUM pl ].\npair := phrase & [ AGR du ].\n",
    "letters.tdl": "%(letter-set (!s sxz))\n%(letter-set (!v aeiou))\n",
    "irules.tdl": "plural := %suffix (* s) (!s !ses) phrase & [ AGR pl ].\n",
    "lrules.tdl": "single := phrase & [ AGR sg ].\n",
    "roots.tdl": "clause := sign & [ NUM sg ].\nfragment := sign & [ AGR pl ].\n",
    "irregs.tab": '"\nkine plural cat\n"\n',
}
TYPES = ["num", "sg", "pl", "du", "sign", "marked", "word", "noun", "name", "phrase", "unused"]
RULE_FILES = ["rules.tdl", "irules.tdl", "lrules.tdl", "roots.tdl"]
REPLACEMENTS = {
    rf"(?<= )(?:{'|'.join(TYPES)})\b(?! :=)": TYPES,
    r"(?<=:=) (?!%)": [f" {type_} & " for type_ in TYPES],
    r"(?<=NUM |AGR )(?=sg|pl|du)|/[lp] ": ["/l ", "/p ", ""],
    r"(?<=\[ )|(?<=, )": ["ARGS.REST.FIRST num, "],
    r"\b(?:NUM|AGR) (?:/[lp] )?(?:sg|pl|du|#n)": ["STEM list"],
    r'(?<=")[a-z]+(?=" >)|kine|cat(?=\n)': ["ox"],
    r"sxz|aeiou|(?<=\* )s|(?<=!s)es": ["k"],
    r"%suffix": ["%prefix"],
    r"(?<=kine )plural": ["single"],
    r"(?<='\()clause": ["fragment", "clause fragment"],
    r"(?<='\()stem": ["args"],
    r"(?m)^[\w%].*\n": [""],
}
_IMPLIED_PARENT = re.compile(r":= (\w+) & \1\b|(?:cat|dog|ada) := (?:sign|word) & n")


def edits():
    for file, text in FILES.items():
        for pattern, replacements in REPLACEMENTS.items() if file != "script" else ():
            for found in re.finditer(pattern, text):
                for new in replacements:
                    edited = text[: found.start()] + new + text[found.end() :]
                    repeats_a_parent = _IMPLIED_PARENT.search(edited)
                    if new != found[0] and not repeats_a_parent and "orth-path" not in found[0]:
                        yield {file: edited}
    for source in RULE_FILES:
        for line in FILES[source].splitlines(keepends=True):
            for target in (file for file in RULE_FILES if file != source):
                yield {source: FILES[source].replace(line, ""), target: FILES[target] + line}


def loaded(changed):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (FILES | changed).items():
            Path(folder, name).write_text(text)
        return typeind.load_grammar(Path(folder, "script"))


@pytest.fixture(scope="module")
def original():
    return loaded({})


def findings(a, b):
    sections = report_of(typeind.diff(a, b)).sections
    return [[f.headline, *(own.text for own in f.effects)] for s in sections for f in s.findings]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(changed=st.sampled_from(list(edits())))
def test_every_edit_is_reported(original, changed):
    try:
        edited = loaded(changed)
    except typeind.InputError:
        assume(False)
    for pair in ((original, edited), (edited, original)):
        assert typeind.diff(*pair).differs
        assert findings(*pair)


def test_a_copy_in_another_folder_does_not_differ(original):
    assert not typeind.diff(original, loaded({})).differs


def edit(file, old, new):
    assert old in FILES[file]
    return {file: FILES[file].replace(old, new)}


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (
            {"lrules.tdl": "", "rules.tdl": FILES["rules.tdl"] + FILES["lrules.tdl"]},
            ["single", "kind: lex-rule → rule"],
        ),
        (
            {"lrules.tdl": "", "irules.tdl": FILES["irules.tdl"] + FILES["lrules.tdl"]},
            ["single", "kind: lex-rule → inflecting rule"],
        ),
        (edit("rules.tdl", "NUM pl", "NUM du"), ["clause (rule)", "NUM: pl → du"]),
        (edit("letters.tdl", "sxz", "sx"), ["letter set !s: sxz → sx", "used by"]),
        (edit("lexicon.tdl", "/p du", "/p sg"), ["dog", "default NUM"]),
        (
            edit("types.tdl", "name := word", "name := word & marked"),
            ["name", "parent: (none) → marked"],
        ),
        (edit("irregs.tab", "kine", "cattle"), ["irregular form cat + plural: kine → cattle"]),
        (edit("globals.lsp", "(clause)", "(fragment)"), ["parameter roots: clause → fragment"]),
        (
            edit("irules.tdl", "plural", "many") | edit("irregs.tab", "plural", "many"),
            ["plural → many"],
        ),
    ],
)
def test_an_edit_is_one_finding_that_says_what_it_is(original, changed, expected):
    (found,) = findings(original, loaded(changed))
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected


def test_a_parent_that_a_type_has_anyway_is_reported(tmp_path):
    """Only the LKB refuses it."""
    for name, parents in (("a", "word"), ("b", "word & sign")):
        types = f"sign := *top*. word := sign. name := {parents}."
        (tmp_path / name).mkdir()
        (tmp_path / name / "types.tdl").write_text(f":begin :type. {types} :end :type.")
        (tmp_path / name / "config.tdl").write_text('grammar-top := "types.tdl".')
    found = findings(tmp_path / "a" / "config.tdl", tmp_path / "b" / "config.tdl")
    assert found == [["name", "redundant parent: (none) → sign"]]

"""The bugs of a grammar that loads: certain ones from `check`, likely ones from `lint`."""

import pytest
from tdl_support import write_files

import typeind

FILES = {
    "script": "\n".join(
        f'({loader} (lkb-pathname (this-directory) "{name}"))'
        for loader, name in [
            ("load", "globals.lsp"),
            ("read-tdl-type-files-aux", "types.tdl"),
            ("read-tdl-lex-file-aux", "lexicon.tdl"),
            ("read-tdl-grammar-file-aux", "rules.tdl"),
            ("read-tdl-lex-rule-file-aux", "lrules.tdl"),
            ("read-morph-file-aux", "irules.tdl"),
            ("read-tdl-start-file-aux", "roots.tdl"),
            ("load-irregular-spellings", "irregs.tab"),
        ]
    ),
    "globals.lsp": "(defparameter *orth-path* '(orth))\n(defparameter *start-symbol* '(clause))\n",
    "types.tdl": """\
string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ].
diff-list := *top* & [ LIST list, LAST list ].
bool := *top*. + := bool. - := bool. part := *top*. n := part. v := part. a := part.
sign := *top* & [ ORTH list, CAT part, WORD bool, NEEDS list, FACTS diff-list ].
stem := sign & [ WORD -, FACTS <! string !> ].
noun := stem & [ CAT n, NEEDS < > ].
verb := stem & [ CAT v, NEEDS < [ CAT n ] > ].
rule := sign & [ ARGS list, NEW diff-list ].
unary := rule & [ FACTS [ LIST #a, LAST #c ], NEW [ LIST #b, LAST #c ],
                  ARGS < [ FACTS [ LIST #a, LAST #b ] ] > ].
inflection := unary & [ CAT #c, NEEDS #n, WORD +, NEW <! !>,
                        ARGS < [ CAT #c, NEEDS #n, WORD - ] > ].
drop := unary & [ WORD +, CAT #c, NEEDS #rest, NEW <! !>,
                  ARGS < [ WORD +, CAT #c, NEEDS.REST #rest ] > ].
""",
    "lexicon.tdl": 'fox := noun & [ ORTH < "fox" > ].\nsee := verb & [ ORTH < "see" > ].\n',
    "rules.tdl": "drop-argument := drop.\n",
    "lrules.tdl": "; none\n",
    "irules.tdl": "%(letter-set (!s sx))\nplural :=\n%suffix (* s) (!s !ses)\ninflection.\n"
    "past := %suffix (* ed)\ninflection & [ CAT v ].\n",
    "roots.tdl": "clause := sign & [ CAT v, NEEDS < > ].\n",
    "irregs.tab": '"\n; strong verbs\nsaw PAST see\n',
}
RULE_CODES = ["self-feeding", "open-list", "dead-rule"]


def with_lines(folder, **added):
    """The sound grammar, with more text at the end of some files, named by their stems."""
    files = {name: text + added.get(name.split(".")[0], "") for name, text in FILES.items()}
    return write_files(folder, files | {"irregs.tab": files["irregs.tab"] + '\n"\n'})


def next_line(stem):
    name = next(name for name in FILES if name.startswith(f"{stem}."))
    return name, FILES[name].count("\n") + 1


def test_a_sound_grammar_has_no_fault(tmp_path):
    result = typeind.check(with_lines(tmp_path))
    assert (result.errors, result.warnings) == ((), ())
    assert typeind.lint(tmp_path, select=RULE_CODES).findings == ()


@pytest.mark.parametrize(
    ("stem", "line", "severity", "says"),
    [
        ("globals", "(setf *start-symbol* 'claus)", "error", "did you mean 'clause'"),
        ("globals", "(setf *start-symbol* '(clause frag))", "warning", "'frag' is not defined"),
        ("irules", "x := %prefix (* !q) inflection.", "error", "letter set !q"),
        ("irules", "x := %prefix (* ?s) inflection.", "error", "letter set ?s"),
        ("irules", "x := %suffix (en) inflection.", "error", "expected two parts"),
        ("irules", "%(letter-set (vowel aeiou))", "error", "name of one letter"),
        ("irules", "bare := inflection.", "warning", "no %suffix or %prefix"),
        (
            "irules",
            "x := %suffix (* n) inflection & [ ORTH #o, ARGS.FIRST.ORTH #o ].",
            "warning",
            "its daughter's spelling",
        ),
        ("rules", "x := %suffix (* n) inflection.", "warning", "loaded as a phrase rule"),
        ("rules", "x := rule.", "error", "no daughters"),
        ("lrules", "x := rule & [ ARGS < sign, sign > ].", "error", "2 daughters"),
        ("lrules", "drop-argument := drop.", "warning", "a phrase rule at"),
        ("roots", "drop-argument := sign.", "warning", "a root here"),
        ("lexicon", "owl := noun.", "error", "no spelling"),
        ("lexicon", 'owl := noun & [ ORTH < "owl" >, WORD /l n ].', "warning", "defaults"),
        ("irregs", "foxen PLURL fox", "warning", "did you mean 'plural'"),
        ("irregs", "foxen inflection fox", "warning", "the type of 'plural'"),
        ("irregs", "ran PAST runs", "warning", "'runs', which no entry has"),
        ("irregs", "seen see", "warning", "a form, a rule and a stem"),
        ("irregs", "seen\tPAST\tsee", "warning", "exactly one space"),
    ],
)
def test_check_reports_a_fault_at_its_line(tmp_path, stem, line, severity, says):
    result = typeind.check(with_lines(tmp_path, **{stem: line}))
    (problem,) = (own for own in result.errors + result.warnings if "ACE" not in own.message)
    name, number = next_line(stem)
    assert (problem.place.file, problem.place.line) == (str(tmp_path / name), number)
    assert problem.severity == severity
    assert says in problem.message


@pytest.mark.parametrize(
    "added",
    [
        {"irules": "x := %suffix (* \\!) (\\) \\*) inflection."},
        {"irules": "bare := inflection & [ ORTH #o, ARGS.FIRST.ORTH #o ]."},
        {"irules": "other := inflection.", "irregs": "foxen OTHER fox"},
        {"irregs": "foxesed PAST foxes"},
        {"globals": "(setf *start-symbol* 'sign)"},
    ],
)
def test_check_passes_what_only_looks_wrong(tmp_path, added):
    result = typeind.check(with_lines(tmp_path, **added))
    assert result.errors + result.warnings == ()


def test_a_fault_of_parsing_does_not_stop_other_jobs(tmp_path):
    assert len(typeind.load_grammar(with_lines(tmp_path, rules="x := rule.")).entries) == 2


def constant(name, mother, daughter):
    return f"{name} := unary & [ NEW <! !>, {mother}, ARGS < [ {daughter} ] > ].\n"


@pytest.mark.parametrize(
    ("lrules", "code", "names", "says"),
    [
        (constant("x", "CAT n", "CAT n"), "self-feeding", ["x"], "starting from 'fox'"),
        (
            constant("x", "CAT a", "CAT n") + constant("y", "CAT n", "CAT a"),
            "self-feeding",
            ["x", "y"],
            "each other's results",
        ),
        (constant("x", "CAT n", "CAT a, WORD -"), "dead-rule", ["x"], "comes nearest, but at"),
        # Its own result would fit, but nothing sets it going.
        (constant("x", "CAT a", "CAT a, WORD -"), "dead-rule", ["x"], "never applies"),
        ("x := unary & [ CAT a, ARGS < noun > ].", "open-list", ["x"], "leaves NEW open"),
        ("x := rule & [ CAT a, NEW <! !>, ARGS < noun > ].", "open-list", ["x"], "FACTS open"),
    ],
)
def test_lint_tries_the_rules(tmp_path, lrules, code, names, says):
    (found,) = typeind.lint(with_lines(tmp_path, lrules=lrules), select=RULE_CODES).findings
    assert (found.code, [found.name, *found.related], found.line) == (code, names, 2)
    assert says in found.message


def test_a_rule_is_not_dead_for_the_want_of_a_dead_one(tmp_path):
    rules = constant("x", "CAT a, WORD +", "CAT a, WORD -") + constant(
        "y", "CAT n", "CAT a, WORD +"
    )
    found = typeind.lint(with_lines(tmp_path, lrules=rules), select=["dead-rule"]).findings
    assert [own.name for own in found] == ["x"]


def test_a_rule_for_one_word_is_not_dead(tmp_path):
    rule = constant("x", "CAT a", 'ORTH < "fox" >, CAT n')
    assert typeind.lint(with_lines(tmp_path, lrules=rule), select=["dead-rule"]).findings == ()

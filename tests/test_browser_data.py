"""What the page holds, without a browser."""

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from tdl_support import entry_view, grammar

import typeind
from typeind.views.browser import hierarchy_page

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"


def tables_of(source):
    return tables_in(hierarchy_page({"g": source}, "g"))


def tables_in(page):
    packed = re.search('id="grammar-0">([^<]*)<', page)[1]
    return json.loads(zlib.decompress(b64decode(packed)))


def name_of(tables, label):
    found = tables["labels"][label]
    return found if isinstance(found, str) else found["name"]


def nodes_by_path(tables, root):
    """Breadth first and alphabetically, as `entry_view` goes; a later use of a tag is `=path`."""
    found, homes, waiting = {}, {}, [("", root)]
    for path, row in waiting:
        label, is_default, tag, *arcs = tables["nodes"][row]
        if tag and homes.setdefault(tag, path) != path:
            found[path] = (f"={homes[tag]}", False)
            continue
        found[path] = (name_of(tables, label), bool(is_default))
        named = zip((tables["features"][step][0] for step in arcs[::2]), arcs[1::2], strict=True)
        waiting += [(f"{path}.{feature}".lstrip("."), value) for feature, value in sorted(named)]
    return found


def first_entry(types, lexicon):
    tables = tables_of(grammar(types, lexicon))
    return nodes_by_path(tables, tables["entries"][0][2])


def test_the_shared_nodes_spell_out_every_entry():
    garden = typeind.load_grammar(GARDEN)
    tables = tables_of(garden)
    for entry, (name, _, root, own) in zip(garden.lexicon.entries, tables["entries"], strict=True):
        labels = {
            path: f'"{own[1][int(label[1:])]}"' if re.fullmatch(r'"\d+', label) else label
            for path, (label, _) in nodes_by_path(tables, root).items()
        }
        assert (name, labels) == (entry.id, entry_view(entry))


def test_defaults_are_marked():
    types = "a := sign & [ F /l p, G /l p ]. b := a & [ H.X q ]."
    found = first_entry(types, "e := b & [ G q ].")
    assert (found["F"], found["G"]) == (("p", True), ("q", False))


def test_the_text_of_a_definition_ends_at_its_dot():
    tables = tables_of(grammar("", 'e := sign & ; why\n [ STEM ";." ]. ; Next.\nf := sign.'))
    assert tables["entries"][0][3][2] == 'e := sign & ; why\n [ STEM ";." ].'


def test_a_faulty_rule_is_a_warning_and_the_other_rules_are_shown(tmp_path):
    folder = shutil.copytree(GARDEN, tmp_path / "garden")
    with (folder / "rules.tdl").open("a") as rules:
        rules.write("faulty := nowhere.\n")
    drawing = typeind.draw(folder, tmp_path / "page.html")
    assert ["nowhere" in warning.message for warning in drawing.warnings] == [True]
    shown = {name for name, *_ in tables_in((tmp_path / "page.html").read_text())["rules"]}
    assert shown == {rule.name for rule in typeind.load_grammar(GARDEN).written.rules}


def test_a_grammar_with_errors_is_refused():
    with pytest.raises(typeind.InputError, match="nowhere"):
        hierarchy_page({"g": grammar("a := nowhere.")}, "g")


def test_the_page_is_the_same_in_every_run():
    program = (
        "import sys, typeind; from typeind.views.browser import diff_page;"
        "a = typeind.load_grammar(sys.argv[1]); b = typeind.induce(a, method='aoc');"
        "sys.stdout.buffer.write(diff_page(a, b.grammar, typeind.diff(a, b), ('a', 'b')).encode())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program, GARDEN], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_a_diff_of_two_inductions_has_the_spellings_of_their_tables(tmp_path):
    results = []
    for value in ("weak (n)", "strong"):
        (tmp_path / "nouns.csv").write_text(f"word,noun class\nHund,{value}\nKatze,mixed\n")
        results.append(typeind.induce(tmp_path / "nouns.csv"))
    typeind.draw(results[0], tmp_path / "diff.html", against=results[1])
    spellings = tables_in((tmp_path / "diff.html").read_text())["spellings"]
    assert {"noun class", "weak (n)"} <= {original for _, _, original in spellings}

"""Any typed grammar gives a grammar whose entries expand as its own do."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from tdl_support import entry_view, write_files
from typed_grammars import typed_grammars

import typeind


def below_the_root(grammar):
    return [entry_view(entry) | {"": None} for entry in grammar.entries]


@pytest.mark.parametrize("method", ["maxent", "aoc"])
@settings(max_examples=40)
@given(files=typed_grammars())
def test_random_grammars_are_lossless(method, files):
    with tempfile.TemporaryDirectory() as name:
        folder = write_files(Path(name), files)
        grammar = typeind.load_grammar(folder / "top.tdl", on_errors=lambda left_out: None)
        assume(grammar.entries)
        typeind.induce(grammar, folder / "out", method=method)
        induced = typeind.load_grammar(folder / "out" / "script", on_errors=lambda left_out: None)
    assert below_the_root(induced) == below_the_root(grammar)


@pytest.mark.parametrize(
    ("value", "path", "type_"),
    [('[ REST.FIRST "x" ]', "L.REST.REST", "*top*"), ("< string >", "L.FIRST", "string")],
)
def test_a_partly_specified_list_stays_as_it_is(tmp_path, value, path, type_):
    types = (
        "string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST *top* ]. "
        "sign := *top* & [ STEM list, L list ]."
    )
    lexicon = f'a := sign & [ STEM < "a" >, L {value} ].'
    folder = write_files(tmp_path, {"types.tdl": types, "lexicon.tdl": lexicon})
    assert typeind.induce(folder).grammar.entries[0].structure[path] == type_
    assert not typeind.diff(folder).changed_entries

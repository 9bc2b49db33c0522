import pytest
from delphin import tdl
from hypothesis import given
from hypothesis import strategies as st
from tdl_support import view

from typeind.core.definitions import Settings
from typeind.core.labels import Mark
from typeind.core.notation import Writer
from typeind.core.structure import build, describe, freeze
from typeind.errors import Source
from typeind.tdl.avm_reader import read_avms
from typeind.tdl.loader import read_grammar, read_grammar_texts

ARCS = [(), ("A",), ("A", "B"), ("FIRST",), ("REST",), ("FIRST", "REST"), ("LIST", "LAST")]


@st.composite
def shapes(draw):
    size = draw(st.integers(2, 9))
    labels, arcs = [], []
    for node in range(size):
        features = draw(st.sampled_from(ARCS if node else ARCS[1:])) if node < size - 1 else ()
        labels.append(draw(st.sampled_from([None, None, "x", "+", *([] if features else Mark)])))
        arcs.append({feature: draw(st.integers(node + 1, size - 1)) for feature in features})
    return freeze(labels, arcs)[0]


def strings_for(shape, texts):
    return st.tuples(*[texts] * len(shape.string_nodes))


def written(description, strings, writer=None):
    return "w :=" + (writer or Writer()).body(description).fill(strings) + "\n"


@given(shapes(), st.data())
def test_round_trip(shape, data):
    texts = st.text("a \n\\\"';é", max_size=5) | st.sampled_from(
        ['"""', "\\", "a\nb := c", "; #|", "^a$"]
    )
    strings = data.draw(strings_for(shape, texts))
    (entry,) = read_avms(Source("x", written(describe(shape), strings))).entries
    assert (entry.shape, entry.strings) == (shape, strings)


@given(shape=shapes(), data=st.data())
def test_pydelphin_reads_it(tmp_path_factory, shape, data):
    strings = data.draw(strings_for(shape, st.text('ab ;"\\é', max_size=4)))
    path = tmp_path_factory.getbasetemp() / "written.tdl"
    path.write_text(written(["parent", *describe(shape)], strings), "utf-8")
    ((event, definition, _),) = tdl.iterparse(path)
    assert (event, definition.identifier) == ("TypeDefinition", "w")
    assert str(definition.supertypes[0]) == "parent"


def test_layout():
    (entry,) = read_avms(Source("x", 'w := t & [ A.B #1, C < #1, "s" >, D <! x !> ].')).entries
    assert written(describe(entry.shape), entry.strings) == (
        'w := t &\n  [ A.B #b,\n    C < #b, "s" >,\n    D <! x !> ].\n'
    )


@pytest.fixture(params=["read", "reread"])
def case(request, corpus):
    def load(name):
        ((definition,),) = read_grammar([corpus / "cases" / f"{name}.tdl"]).types.values()
        if request.param == "reread":
            text = written(definition.description, definition.strings, Writer(Settings().lists))
            (definition,) = read_grammar_texts(Source("x", text), Source("", ""), Settings()).types[
                "w"
            ]
        shape, slots = build(definition.description, definition.strings)
        return view(shape, [definition.strings[slot] for slot in slots])

    return load


def test_dotted_list(case):
    shared = {"ALL.FIRST": "=LEFT", "ALL.REST.FIRST": "=MID", "ALL.REST.REST": "=TAIL"}
    assert case("dotted-list") == {"": "*top*", **shared}


def test_repeated_feature(case):
    assert case("repeated-feature") == {"": "*top*", "LID": "hinged-lid", "LID.COLOUR": "=COLOUR"}


def test_long_list(case):
    found = case("long-list")
    assert len(found) == 1202
    assert found["STEM" + ".REST" * 1199 + ".FIRST"] == '"w1199"'

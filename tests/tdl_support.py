"""Small grammars and readable views of structures, for the tests of TDL and AVMs."""

from typeind.core.definitions import Settings
from typeind.core.grammar import Grammar
from typeind.core.labels import Mark
from typeind.errors import Source
from typeind.tdl.loader import read_grammar_texts

BASE = (
    "string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ]. "
    "diff-list := *top* & [ LIST list, LAST list ]. "
    "v := *top*. p := v. q := v. r := v. p1 := p. p2 := p. pr := p & r. "
    "n := *top* & [ X v, Y v ]. n2 := n & [ Z v ]. "
    "sign := *top* & [ STEM string, F v, G v, H n, I n, L list, D diff-list ].\n"
)
"""One line, so that what a test adds starts on line 2."""


def grammar(types="", lexicon="", base=BASE):
    sources = Source("types", base + types), Source("lexicon", lexicon)
    return Grammar(read_grammar_texts(*sources, Settings()))


def view(shape, strings=()):
    """Each label by its node's first path, and each further arc into a node as `=path`."""
    texts = dict(zip(shape.string_nodes, strings, strict=True))
    marks = {Mark.NULL: "< >", Mark.OPEN_LIST: "< ... >"}
    reached, paths, found = [0], {0: ""}, {}
    for node in reached:
        label = shape.labels[node]
        if label is not None:
            found[paths[node]] = f'"{texts[node]}"' if node in texts else marks.get(label, label)
        for feature, value in shape.arcs[node]:
            path = f"{paths[node]}.{feature}".lstrip(".")
            if value in paths:
                found[path] = f"={paths[value]}"
            else:
                paths[value] = path
                reached.append(value)
    return found


def entry_view(entry):
    return view(entry.shape, entry.strings)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder

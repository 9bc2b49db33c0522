"""Random lexicons. They are graphs of the tests' own, and reach typeind only as text."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field

from hypothesis import strategies as st

FEATURES = ["CAT", "HEAD", "AGR", "NUM", "SPR"]
AWKWARD_FEATURES = ["FIRST", "REST", "LIST", "LAST", "STEM", "NOUN CLASS", "01", "NIL", "A.B", "Ü"]
ATOMS = ["sg", "pl", "noun", "+", "-"]
AWKWARD_ATOMS = [
    *("Sg", "SG", "1", "01", "+1", "1e3", "nil", "null", "NULL", "list", "cons", "string"),
    *("*top*", "glbtype1", "sign", "head", "class 9", "class-9", "a:b", "größe", "=1+1", "<x>"),
]
IDS = [
    *("kim", "Kim", "KIM", "dog", "sg", "nil", "1", "01", "sea gull", "sea_gull", "ma:lu"),
    *("ma'lu", "a->b", "list", "ἄνθρωπος", "#1", "=x", "a\\b"),
]
STRINGS = ["dog", "Dog", "sg", "a b", 'say "x"', "back\\slash", "; no comment", "=1+1", "< >", ""]


@dataclass(eq=False)
class Node:
    label: tuple[str, str] | None = None
    """("atom", name), ("string", text) or `EMPTY_LIST`."""
    arcs: dict[str, "Node"] = field(default_factory=dict)
    notation: str = ""
    """"<" or "<!" if the node is written as a list or as a difference list."""


EMPTY_LIST = ("list", "")


def _chain(items, tail):
    for item in reversed(items):
        tail = Node(None, {"FIRST": item, "REST": tail}, "<")
    return tail


class _Builder:
    """A small vocabulary and copies of earlier nodes give entries something in common."""

    def __init__(self, draw):
        self.draw = draw
        self.features = FEATURES[: draw(st.integers(1, 5))] + self.some(AWKWARD_FEATURES, 3)
        self.atoms = ATOMS[: draw(st.integers(1, 5))] + self.some(AWKWARD_ATOMS, 4)
        self.earlier = []
        self.finished = []

    def some(self, choices, most):
        return self.draw(st.lists(st.sampled_from(choices), max_size=most, unique=True))

    def pick(self, choices):
        return choices[self.draw(st.integers(0, len(choices) - 1))]

    def entry(self, roots):
        self.earlier += self.finished
        self.finished = []
        root = self.avm(3, self.pick([False, False, False, True]))
        if roots and self.draw(st.booleans()):
            root.arcs = deepcopy(self.pick(roots)).arcs | root.arcs
        return root

    def avm(self, depth, is_labelled):
        label = ("atom", self.pick(self.atoms)) if is_labelled else None
        return Node(label, {f: self.value(depth - 1) for f in self.some(self.features, 3)})

    def value(self, depth):
        kinds = ["atom", "atom", "atom", "unspecified", "string", "empty", "shared", "copy"]
        kind = self.pick(kinds + ["avm", "avm", "labelled", "list", "dotted", "diff"] * (depth > 0))
        if kind == "shared" and self.finished:
            return self.pick(self.finished)  # a finished node is no ancestor, so there is no cycle
        self.finished.append(self.fresh(kind, depth))
        return self.finished[-1]

    def fresh(self, kind, depth):
        if kind in ("avm", "labelled"):
            return self.avm(depth, kind == "labelled")
        if kind in ("list", "dotted", "diff"):
            items = [self.value(depth - 1) for _ in range(self.draw(st.integers(0, 3)))]
            if kind == "diff":
                last = Node()
                return Node(None, {"LIST": _chain(items, last), "LAST": last}, "<!")
            return _chain(items, Node(EMPTY_LIST) if kind == "list" else self.value(0))
        if kind == "copy" and self.earlier:
            return deepcopy(self.pick(self.earlier))
        if kind in ("atom", "string"):
            return Node((kind, self.pick(self.atoms if kind == "atom" else STRINGS)))
        return Node(EMPTY_LIST if kind == "empty" else None)


@st.composite
def lexicons(draw, most_entries=6):
    """The root of each entry, by its id."""
    builder = _Builder(draw)
    ids = draw(st.lists(st.sampled_from(IDS), min_size=1, max_size=most_entries, unique=True))
    roots = []
    for _ in ids:
        roots.append(builder.entry(roots))
    if draw(st.booleans()):
        for name, root in zip(ids, roots, strict=True):
            root.arcs["STEM"] = _chain([Node(("string", name))], Node(EMPTY_LIST))
    return dict(zip(ids, roots, strict=True))


def nodes_below(root):
    nodes = [root]
    for node in nodes:
        nodes += [value for value in dict.fromkeys(node.arcs.values()) if value not in nodes]
    return nodes


def escaped(name):
    return re.sub(r"([^\w+*-])", r"\\\1", name)


def quoted(text):
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def as_avm(lexicon):
    return "".join(f"{escaped(name)} := {_body(root)}.\n" for name, root in lexicon.items())


def _body(root):
    uses = Counter(value for node in nodes_below(root) for value in node.arcs.values())
    tags = {}

    def spine(node):
        items = []
        while node.notation == "<" and not (items and uses[node] > 1):
            items.append(node.arcs["FIRST"])
            node = node.arcs["REST"]
        return items, node

    def write(node):
        if node in tags:
            return tags[node]
        terms = [tags.setdefault(node, f"#t{len(tags)}")] if uses[node] > 1 else []
        if node.label:
            kind, text = node.label
            terms.append({"atom": escaped(text), "string": quoted(text), "list": "< >"}[kind])
        if node.notation == "<!":
            terms.append(f"<! {', '.join(map(write, spine(node.arcs['LIST'])[0]))} !>")
        elif node.notation == "<":
            items, tail = spine(node)
            is_closed = tail.label == EMPTY_LIST and uses[tail] == 1
            written = ", ".join(map(write, items))
            terms.append(f"< {written} >" if is_closed else f"< {written} . {write(tail)} >")
        elif node.arcs:
            pairs = (f"{escaped(feature)} {write(value)}" for feature, value in node.arcs.items())
            terms.append(f"[ {', '.join(pairs)} ]")
        return " & ".join(terms) or "[ ]"

    return write(root)


def meaning(root):
    """Each node that has a value, is shared or leads to such a one, as its label and its paths."""
    uses = Counter(value for node in nodes_below(root) for value in node.arcs.values())
    paths = {}

    def visit(node, path):
        below = [visit(value, (*path, feature)) for feature, value in node.arcs.items()]
        if is_telling := any(below) or node.label or uses[node] > 1:
            paths.setdefault(node, set()).add(path)
        return bool(is_telling)

    visit(root, ())
    return {frozenset(own): node.label for node, own in paths.items()}

"""A slow, plain judge of induced grammars that shares no code with typeind.

PyDelphin parses; everything is then expanded in full, and what the LKB enforces is asserted.
"""

import csv
import io
import re
import tempfile
import unicodedata
from collections import Counter
from copy import deepcopy
from graphlib import TopologicalSorter
from pathlib import Path

from delphin import tdl
from strategies import EMPTY_LIST, Node, meaning, nodes_below

TOP = "*top*"


def assert_legal(names):
    """Names that both LKBs read as they stand, and that differ in more than case."""
    names = [name.lower() for name in names]
    assert len(set(names)) == len(names), Counter(names).most_common(1)
    for name in names:
        assert all(c in "+-*_?@" or unicodedata.category(c)[0] in "LMN" for c in name), name
        assert not re.fullmatch(r"nil|glbtype\d+|(\+|-?0)\d+|-0|[+-]?\d+[edfsl][+-]?\d+", name)


def parse(text):
    """The definitions of a TDL file, in order."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file.tdl")
        path.write_text(text, encoding="utf-8")
        events = [event for event in tdl.iterparse(path) if event[0] != "LineComment"]
    assert {kind for kind, _, _ in events} <= {"TypeDefinition"}
    assert_legal(str(definition.identifier) for _, definition, _ in events)
    return {str(definition.identifier).lower(): definition for _, definition, _ in events}


def respellings(text):
    """The original of each name in `names.tsv`, by kind and lower-case name."""
    header, *rows = csv.reader(io.StringIO(text), delimiter="\t", strict=True)
    assert header == ["kind", "name", "original"]
    rows = [[cell.removeprefix("\\") for cell in row] for row in rows]
    return {(kind, name.lower()): original for kind, name, original in rows}


class Typed:
    """A node. Its type is a set of written types, so that a glb needs no name."""

    def __init__(self, types=frozenset([TOP]), string=None):
        self.types, self.string, self.arcs = types, string, {}
        self.forward = self.expanded_as = None

    def find(self):
        return self.forward.find() if self.forward else self

    def follow(self, path):
        node = self.find()
        for feature in path:
            node = node.arcs.setdefault(feature, Typed()).find()
        return node


class Judge:
    def __init__(self, files):
        self.types, self.entries = parse(files["types.tdl"]), parse(files["lexicon.tdl"])
        self.originals = respellings(files["names.tsv"])
        self.ancestors = {TOP: frozenset([TOP])}
        self.introducers = {}
        assert TOP not in self.types
        parents = {n: [str(p).lower() for p in d.supertypes] for n, d in self.types.items()}
        for name in TopologicalSorter(parents).static_order():
            if name != TOP:
                self._declare(name, self.types[name])
        self.constraints = {TOP: Typed()}
        self.expanding = []
        for name in self.types:
            self.constraint(name)

    def _declare(self, name, definition):
        parents = [str(parent).lower() for parent in definition.supertypes]
        assert parents
        for parent in parents:
            assert sum(parent in self.ancestors[p] for p in parents) == 1, f"redundancy in {name}"
        self.ancestors[name] = frozenset([name]).union(*map(self.ancestors.get, parents))
        avms = [term for term in definition.conjunction.terms if isinstance(term, tdl.AVM)]
        for feature in {path.upper().split(".")[0] for avm in avms for path, _ in avm.features()}:
            introducer = self.introducers.setdefault(feature, name)
            assert introducer in self.ancestors[name], f"{feature} is introduced twice"

    def meet(self, types):
        """All that lies above every common subtype."""
        below = [above for above in self.ancestors.values() if types <= above]
        assert below, f"{sorted(types)} do not unify"
        return frozenset.intersection(*below)

    def unify(self, one, other):
        one, other = one.find(), other.find()
        if one is not other:
            assert None in (one.string, other.string) or one.string == other.string
            other.forward = one
            one.types = self.meet(one.types | other.types)
            one.string = other.string if one.string is None else one.string
            if other.expanded_as == one.types:
                one.expanded_as = one.types
            for feature, value in other.arcs.items():
                self.unify(one.follow([feature]), value)

    def describe(self, node, value, tags):
        for term in value.terms if isinstance(value, tdl.Conjunction) else [value]:
            if term is None:
                self.unify(node, Typed(self.ancestors["null"]))
            elif isinstance(term, tdl.Coreference):
                uses = tags.setdefault(term.identifier or id(term), [])
                uses.append(node)
                self.unify(uses[0], node)
            elif isinstance(term, tdl.String):
                text = re.sub(r"(?s)\\(.)", r"\1", str(term))
                self.unify(node, Typed(self.ancestors["string"], text))
            elif isinstance(term, tdl.TypeIdentifier):
                self.unify(node, Typed(self.ancestors[str(term).lower()]))
            elif isinstance(term, tdl.ConsList):
                self._describe_list(node, term, tags)
            elif isinstance(term, tdl.DiffList):
                self.unify(node, Typed(self.ancestors["diff-list"]))
                items = term.values()
                end = self._describe_items(node.follow(["LIST"]), items, tags)
                self.unify(end, node.follow(["LAST"]))
            else:
                for path, inner in term.features():
                    self.describe(node.follow(path.upper().split(".")), inner, tags)

    def _describe_items(self, node, items, tags):
        for item in items:
            self.describe(node.follow(["FIRST"]), item, tags)
            node = node.follow(["REST"])
        return node

    def _describe_list(self, node, term, tags):
        """PyDelphin counts the tail of a dotted list among its values."""
        items, tail = term.values(), None
        if not term.terminated:
            tail = tdl.TypeIdentifier("list")
        elif len(items) > 1 and term[".".join(["REST"] * (len(items) - 1))] is items[-1]:
            tail = items.pop()
        self.describe(self._describe_items(node, items, tags), tail, tags)

    def _nodes(self, node, ancestors=()):
        node = node.find()
        assert node not in ancestors, "the structure is cyclic"
        yield node
        for value in list(node.arcs.values()):
            yield from self._nodes(value, (*ancestors, node))

    def expand(self, definition, name=None):
        """Infer types and apply their constraints until nothing changes."""
        root, tags = Typed(self.ancestors[name or TOP]), {}
        self.describe(root, definition.conjunction, tags)
        assert all(len(uses) > 1 for uses in tags.values()), "a tag is used only once"
        is_changing = True
        while is_changing:
            is_changing = False
            for node in map(Typed.find, dict.fromkeys(self._nodes(root))):
                types = self.meet(node.types | {self.introducers[f] for f in node.arcs})
                assert node.string is None or types == self.ancestors["string"]
                if node.expanded_as != types:
                    is_changing = True
                    node.types = node.expanded_as = types
                    own = types - {name} if node is root.find() else types
                    for type_ in own - {a for t in own for a in self.ancestors[t] - {t}}:
                        self.unify(node, deepcopy(self.constraint(type_)))
        return root

    def constraint(self, name):
        if name not in self.constraints:
            assert name not in self.expanding, f"{name} occurs in its own constraint"
            self.expanding.append(name)
            self.constraints[name] = self.expand(self.types[name], name)
            self.expanding.pop()
        return self.constraints[name]

    def untyped(self, name, atoms):
        """An entry in the input's own terms. `atoms` tells values from sorts."""
        renamed = {n: atom for (kind, n), atom in self.originals.items() if kind == "value"}
        values = {atom.lower(): ("atom", atom) for atom in atoms - set(renamed.values())}
        values |= {n: ("atom", atom) for n, atom in renamed.items()} | {"null": EMPTY_LIST}
        copies = {}

        def copy(node):
            if node not in copies:
                labels = [values[type_] for type_ in node.types if type_ in values]
                labels += [("string", node.string)] * (node.string is not None)
                assert len(labels) < 2, labels
                arcs = {
                    self.originals.get(("feature", f.lower()), f).upper(): copy(value.find())
                    for f, value in node.arcs.items()
                }
                copies[node] = Node(labels[0] if labels else None, arcs)
            return copies[node]

        return copy(self.expand(self.entries[name]).find())


def assert_lossless(files, entries):
    """`entries` has the id and the root of each entry, in input order."""
    judge = Judge(files)
    labels = {node.label for _, root in entries for node in nodes_below(root) if node.label}
    atoms = {text for kind, text in labels if kind == "atom"}
    for (name, definition), (original, root) in zip(judge.entries.items(), entries, strict=True):
        assert judge.originals.get(("id", name), str(definition.identifier)) == original
        assert meaning(judge.untyped(name, atoms)) == meaning(root), original
    return judge


def entries_of(lexicon):
    """What typeind has read, as graphs, for inputs that the tests did not generate."""
    entries = []
    for entry in lexicon.entries:
        strings = iter(entry.strings)
        nodes = [Node(_label(label, strings)) for label in entry.shape.labels]
        for mother, feature, value in entry.shape.all_arcs():
            nodes[mother].arcs[feature.upper()] = nodes[value]
        entries.append((entry.id, nodes[0]))
    return entries


def _label(label, strings):
    if label is None or isinstance(label, str):
        return label and ("atom", label)
    if label.name == "STRING":
        return "string", next(strings)
    return EMPTY_LIST if label.name == "NULL" else None

"""Random typed grammars in several files, with the odd declarations that real ones have.

A few definitions in each are faulty, by chance; the sound part is then the grammar under test.
"""

from hypothesis import strategies as st

_LIST_NAMES = [
    ("list", "null", "cons", "diff-list", "FIRST", "REST"),
    ("*list*", "*null*", "*cons*", "*diff-list*", "FIRST", "REST"),
    ("list", "e-list", "ne-list", "dlist", "HD", "TL"),
]
_STRINGS = ['"a"', '"b"', '"dog"', '"two words"', '""', "^d.g$"]


class _GrammarBuilder:
    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.list, self.null, self.cons, self.dlist, self.first, self.rest = self.pick(_LIST_NAMES)
        self.atoms, self.nodes, self.lists = ["v"], ["node"], [self.list, self.cons, self.null]
        self.signs = ["sign"]
        self.of_nodes = {"X": "atom", "Y": "atom", "S": "string", "M": "list", "T": "any"}
        self.of_signs = {"F": "atom", "G": "atom", "H": "node", "I": "node", "L": "list"}
        self.of_signs |= {"K": "list", "D": "diff", "P": "string", "U": "any"}

    def maybe(self, share):
        return self.random.random() < share

    def parents(self, known):
        return " & ".join(self.random.sample(known, min(len(known), self.pick([1, 1, 2]))))

    def value(self, kind, depth):
        if kind == "any":
            kind = self.pick(["atom", "node", "list", "diff", "string", "sign"])
        if kind == "sign":
            return self.pick([*self.signs, "[ F v ]", "avm", "*top*"])
        if self.maybe(0.15):
            return f"#{kind}"
        if kind == "atom":
            return self.parents(self.atoms)
        if kind == "string":
            return self.pick([*_STRINGS, "string", "name"])
        if kind == "node":
            avm = [self.avm(self.of_nodes, depth - 1)] if depth > 0 else []
            return " & ".join([self.parents(self.nodes)] * (not avm or self.maybe(0.5)) + avm)
        items = [self.value("any", depth - 1) for _ in range(self.pick([0, 1, 1, 2]) * (depth > 0))]
        inner = ", ".join(items)
        if kind == "diff":
            odd = f"[ {self.pick(['LIST', 'LAST'])} {self.value('list', depth)} ]"
            return self.pick([f"<! {inner} !>", odd, f"[ LIST < {inner} >, LAST #list ]"])
        if not items:
            return self.pick(["< >", "< ... >", *self.lists])
        path = ".".join([self.rest] * self.pick([0, 1, 2]) + [self.pick([self.first, self.rest])])
        tail = self.pick(["#list", "[ ]", "*top*", *self.lists])
        ways = [f"< {inner} >", f"< {inner}, ... >", f"< {inner} . {tail} >"]
        return self.pick([*ways, f"[ {path} {items[0] if path.endswith(self.first) else tail} ]"])

    def avm(self, features, depth, may_default=False):
        chosen = self.random.sample(sorted(features), self.pick([1, 1, 2, 3]))
        pairs = (
            f"{f} {'/l ' * (may_default and self.maybe(0.15))}{self.value(features[f], depth)}"
            for f in chosen
        )
        return f"[ {', '.join(pairs)} ]"

    def basics(self, stem):
        list_, cons = self.list, self.cons

        def loose(type_):
            return self.pick([type_, type_, "*top*", "[ ]"])

        cell = f"[ {self.first} *top*, {self.rest} {loose(list_)} ]"
        yield "avm := *top*."
        yield f"string := {self.pick(['*top*', 'avm'])}. name := string."
        yield f"{list_} := {self.pick(['*top*', 'avm', 'avm & [ SIZE v ]'])}."
        yield f"{self.null} := {list_}{self.pick(['', '', ' & [ END v ]'])}."
        yield f"{cons} := {self.pick([list_] * 5 + ['avm'])} & {cell}."
        pair = f"[ LIST {loose(list_)}, LAST {loose(list_)} ]"
        if self.maybe(0.3):
            yield f"wrapper := avm & [ LIST {loose(list_)} ]. {self.dlist} := wrapper & {pair}."
        else:
            yield f"{self.dlist} := avm & {pair}."
        if self.maybe(0.5):
            yield f"vlist := {list_}. vnull := vlist & {self.null}."
            yield f"vcons := vlist & {cons} & [ {self.first} v, {self.rest} vlist ]."
            self.lists += ["vlist", "vcons"]
        if self.maybe(0.2):
            yield "tagged := string & [ SCRIPT v ]. label := v & string."
            self.atoms.append("label")
        yield f"v := avm. node := avm & [ X v, Y {loose('v')}, S string, M {loose(list_)}, T [ ] ]."
        yield (
            f"sign := avm & [ STEM {loose(stem)}, F v, G {loose('v')}, H node, I {loose('node')}, "
            f"L {list_}, K {loose(list_)}, D {loose(self.dlist)}, P {loose('string')}, U *top* ]."
        )

    def files(self):
        stem, *spellings = self.pick(
            [
                (self.list, '< "@" >', '< "@" >', '< "@", ... >', '< "@", "up" >', "< >"),
                (self.dlist, '<! "@" !>', '[ LIST < "@", ... > ]'),
                ("string", '"@"', '"@"', "name"),
            ]
        )
        types, more, signs = list(self.basics(stem)), [], self.signs
        for n in range(self.random.randint(2, 8)):
            types.append(f"v{n} := {self.parents(self.atoms[1:] if n > 2 else ['v'])}.")
            self.atoms.append(f"v{n}")
        for n in range(self.random.randint(0, 5)):
            body = self.pick(["", f" & {self.avm(self.of_nodes, 0)}", f" & [ N{n} v ]"])
            body = self.pick([body] * 5 + [f" & {self.avm(self.of_nodes, 1, True)}"])
            self.pick([types, more]).append(f"node{n} := {self.parents(self.nodes)}{body}.")
            self.nodes.append(f"node{n}")
        for n in range(self.random.randint(0, 6)):
            own = self.value("any", 1)
            body = self.pick(
                ["", *[f" & {self.avm(self.of_signs, 2, True)}"] * 3, f" & [ W{n} {own} ]"]
            )
            self.pick([types, more]).append(f"sign{n} := {self.parents(signs)}{body}.")
            signs.append(f"sign{n}")
        if self.maybe(0.2):
            more.append(f"holder := node & [ SIGN {self.pick(signs)} ].")
            self.nodes.append("holder")
        for known, features in ((self.nodes, self.of_nodes), (signs, self.of_signs)):
            if len(known) > 1 and self.maybe(0.4):
                more.append(f"{self.pick(known[1:])} :+ {self.avm(features, known is signs)}.")
        bodies = [
            f"{self.parents(signs)} & {self.avm(self.of_signs, 2, True)}"
            for _ in range(self.random.randint(2, 8))
        ]
        entries = [
            f"w{n} := {self.pick(bodies)} & [ STEM {self.pick(spellings).replace('@', f'w{n}')} ]."
            for n in range(self.random.randint(1, 12))
        ]
        entries.append(f"plain := sign & [ STEM {spellings[0]} ].")
        if self.maybe(0.1):
            entries.append(f"odd := {self.pick([*self.nodes, *self.atoms, *self.lists])}.")
        texts = {"types.tdl": types, "more-types.tdl": more, "lexicon.tdl": entries}
        top = (
            ':begin :type. :include "types". :include "more-types". :end :type.\n'
            ':begin :instance :status lex-entry. :include "lexicon". :end :instance.\n'
        )
        return {"top.tdl": top} | {name: "\n".join(own) + "\n" for name, own in texts.items()}


def typed_grammars():
    """The text of each file; `top.tdl` loads the others."""
    return st.randoms(use_true_random=True).map(lambda random: _GrammarBuilder(random).files())

"""Grammars for the tests of lint and refactor, and a judge that shares no code with them."""

from itertools import combinations

from hypothesis import strategies as st
from tdl_support import BASE, write_files

import typeind

SCRIPT = """\
(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "base.tdl")
                               (lkb-pathname (this-directory) "types.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
(read-tdl-grammar-file-aux (lkb-pathname (this-directory) "rules.tdl"))
"""

# All of these are true of one structure, so any choice of them is consistent.
_STATEMENTS = (
    "F p", "F p1", "G r", "G pr", "H n2", "H.X q", "H [ Y p2, Z p ]", "I n & [ X q ]", "I.Y v",
    "H #h, I #h", "H.X #x, I.X #x", "H.Y #y, I [ Y #y & p ]", "H.Z #z, F #z",
    "L < v, [ ] >", "L < p, ... >", "L < p1, n & [ X r ] >", "L < #f . list >, F #f",
    "D <! q !>", "D <! #q !>, I.X #q", "G v ; a remark\n", 'STEM "s"',
)  # fmt: skip


def folder_of(folder, types, lexicon="", rules="", **others):
    files = {"script": SCRIPT, "base.tdl": BASE, "types.tdl": types, "lexicon.tdl": lexicon}
    return write_files(folder, files | {"rules.tdl": rules} | others)


@st.composite
def random_grammars(draw):
    """Texts of types, entries and rules, with much repetition and multiple inheritance."""
    random = draw(st.randoms(use_true_random=True))
    favourites = random.sample(_STATEMENTS, 6)

    def body(parents, *more):
        said = [*more, *random.sample(favourites, random.randint(0, 4))]
        said = dict.fromkeys(said + random.sample(_STATEMENTS, random.randint(0, 1)))
        avm = ["[ " + ",\n    ".join(said) + " ]"] if said else []
        return " & ".join([*parents, *avm]) + ".\n"

    above, types = {"sign": set()}, []
    for name in (f"t{number}" for number in range(draw(st.integers(4, 16)))):
        chosen = random.sample(list(above), min(random.choice([1, 1, 2, 3]), len(above)))
        parents = [p for p in chosen if not any(p in above[other] for other in chosen)]
        above[name] = set(parents).union(*(above[parent] for parent in parents))
        is_bare = random.random() < 0.3
        types.append(f"{name} := " + (" & ".join(parents) + ".\n" if is_bare else body(parents)))
    if random.random() < 0.3:
        types.append(f"t1 :+ [ {random.choice(favourites)} ].\n")
    if random.random() < 0.3:
        types.append("soft := t2 & [ F p, I.Z /l p1, G r ].\n")
        above["soft"] = set()
    entries = [
        f"e{number} := " + body([random.choice(list(above)[-3:])], 'STEM "s"')
        for number in range(draw(st.integers(0, 8)))
    ]
    return "".join(types), "".join(entries), "rule := " + body(["t0"])


def below_root(structure):
    return structure.labels[1:], structure.arcs


def assert_same_meaning(old, new, types=None):
    """By unfolding every definition in full, and unifying every two of `types`."""
    old, new = (typeind.load_grammar(grammar) for grammar in (old, new))
    types = list(old.hierarchy.parents) if types is None else types
    for name in types:
        assert old.expand_type(name) == new.expand_type(name), name
    for pair in combinations(types, 2):
        meet = old.hierarchy.meets[pair]
        assert meet == new.hierarchy.meets[pair], pair
        if meet and "&" in meet:
            assert old.expand_type(meet) == new.expand_type(meet), pair
    for one, other in zip(old.lexicon.entries, new.lexicon.entries, strict=True):
        assert (one.id, one.strings) == (other.id, other.strings)
        assert below_root(one.shape) == below_root(other.shape), one.id
        assert new.hierarchy.is_below(other.shape.labels[0], one.shape.labels[0])
    for status, rules in old.written.instances.items():
        for name, rule in rules.items():
            parts = (old, rule.part), (new, new.written.instances[status][name].part)
            before, after = (g.system.unfold(g.system.instantiate(part)[0]) for g, part in parts)
            assert before == after, name

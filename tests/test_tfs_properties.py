"""The hierarchy and the unifier against brute force."""

from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st
from tdl_support import grammar

from typeind.core.hierarchy import Hierarchy, count_glbs
from typeind.core.structure import freeze
from typeind.errors import UnificationError


@st.composite
def hierarchies(draw):
    parents = {"*top*": []}
    for number in range(draw(st.integers(1, 12))):
        above = st.sets(st.sampled_from(list(parents)), min_size=1, max_size=3)
        parents[f"t{number}"] = sorted(draw(above)) if number > 3 else ["*top*"]
    return parents


def subtypes(parents):
    below = {type_: {type_} for type_ in parents}
    for type_ in reversed(parents):
        for parent in parents[type_]:
            below[parent] |= below[type_]
    return {type_: frozenset(own) for type_, own in below.items()}


def closure(sets):
    closed = set(sets)
    while new := {a & b for a, b in combinations(closed, 2) if a & b} - closed:
        closed |= new
    return closed


def name_of(extent, below):
    above = [type_ for type_ in below if extent <= below[type_]]
    return "&".join(sorted(t for t in above if not any(below[o] < below[t] for o in above)))


@settings(max_examples=100)
@given(hierarchies())
def test_glbs_and_meets(parents):
    hierarchy, below = Hierarchy(parents), subtypes(parents)
    # Larger sets first, so that each glb has been made before it is used.
    extents = sorted(closure(below.values()), key=len, reverse=True)
    names = {extent: name_of(extent, below) for extent in extents}
    assert count_glbs(hierarchy) == len(extents) - len(parents)
    for position, a in enumerate(extents):
        for b in extents[: position + 1]:
            assert hierarchy.meets[names[a], names[b]] == names.get(a & b)


def test_counting_stops_at_the_limit():
    tops = [f"a{number}" for number in range(12)]
    parents = {"*top*": []} | {top: ["*top*"] for top in tops}
    parents |= {f"not-{top}": [other for other in tops if other != top] for top in tops}
    assert count_glbs(Hierarchy(parents)) == 2**12 - 2 - 2 * 12
    assert count_glbs(Hierarchy(parents), 100) == 100


# Each feature's value is simpler than its introducer, so no type embeds itself, though A and B
# can hold anything.
PARENTS = {
    "*top*": [],
    "v": ["*top*"],
    "p": ["v"],
    "q": ["v"],
    "pq1": ["p", "q"],
    "pq2": ["p", "q"],
    "n": ["*top*"],
    "n1": ["n"],
    "n2": ["n"],
    "n3": ["n1", "n2"],
    "n4": ["n1", "n2"],
    "s": ["*top*"],
    "s1": ["s"],
    "s2": ["s"],
    "s3": ["s1", "s2"],
}
BELOW = subtypes(PARENTS)
INTRODUCERS = {"X": "n", "Y": "n", "Z": "n2", "H": "s", "I": "s", "A": "s", "B": "s"}
APPROPRIATE = {"X": "v", "Y": "v", "Z": "v", "H": "n", "I": "n", "A": "*top*", "B": "*top*"}


class Clash(Exception):
    pass


class NaiveUnifier:
    """Spells everything out: each node gets each constraint of each supertype."""

    def __init__(self, constraints):
        self.constraints = constraints
        self.extents, self.arcs, self.merged = [], [], {}

    def find(self, node):
        return self.find(self.merged[node]) if node in self.merged else node

    def new(self, type_="*top*"):
        self.extents.append(BELOW[type_])
        self.arcs.append({})
        return len(self.arcs) - 1

    def unify(self, a, b):
        a, b = self.find(a), self.find(b)
        if a != b:
            self.merged[b] = a
            self.extents[a] &= self.extents[b]
            if not self.extents[a]:
                raise Clash
            for feature, value in self.arcs[b].items():
                self.unify(self.arcs[self.find(a)].setdefault(feature, value), value)

    def follow(self, node, path):
        for feature in path:
            mother = self.new(INTRODUCERS[feature])
            value = self.arcs[mother][feature] = self.new()
            self.unify(node, mother)
            node = value
        return node

    def apply(self, node, statements):
        for path, value in statements:
            other = self.new(value) if isinstance(value, str) else self.follow(node, value)
            self.unify(self.follow(node, path), other)

    def expand(self, type_, statements=()):
        root, applied = self.new(type_), set()
        self.apply(root, statements)
        while due := [
            (node, above)
            for node, above in product(range(len(self.arcs)), self.constraints)
            if node not in self.merged
            and self.extents[node] <= BELOW[above]
            and (node, above) not in applied
        ]:
            applied.update(due)
            for node, above in due:
                self.apply(node, self.constraints[above])
        arcs = [{f: self.find(value) for f, value in own.items()} for own in self.arcs]
        labels = [name_of(extent, BELOW) for extent in self.extents]
        return freeze(labels, arcs, self.find(root))[0]


def expansion(constraints, type_, statements=()):
    try:
        return NaiveUnifier(constraints).expand(type_, statements)
    except (Clash, UnificationError):
        return None


def statements_over(*groups, most):
    """Each group has paths, and types that may fit there."""
    choices = []
    for paths, types in groups:
        path = st.sampled_from([tuple(text.split(".")) for text in paths.split()])
        choices.append(st.tuples(path, st.sampled_from(types.split()) | path))
    return st.lists(st.one_of(choices), max_size=most)


ATOMS, NOUNS = "p q p q pq1 pq2", "n1 n2 n1 n2 n3 n4"
ON_NOUNS = statements_over(("X Y", ATOMS), most=2)
IN_SIGNS = ("H.X H.Y I.X I.Z B", ATOMS), ("H I A", NOUNS)
ON_SIGNS = statements_over(*IN_SIGNS, most=2)
ON_ENTRIES = statements_over(*IN_SIGNS, ("A A.A B", "s1 s2"), ("A.H H B.I", NOUNS), most=4)


def body(parents, statements):
    pairs = []
    for number, (path, value) in enumerate(statements):
        if isinstance(value, str):
            pairs.append(f"{'.'.join(path)} {value}")
        else:
            pairs += [f"{'.'.join(end)} #{number}" for end in (path, value)]
    return " & ".join(parents) + (f" & [ {', '.join(pairs)} ]." if pairs else ".")


@settings(max_examples=150)
@given(
    st.fixed_dictionaries(
        dict.fromkeys(["n1", "n2", "n3"], ON_NOUNS) | dict.fromkeys(["s1", "s2", "s3"], ON_SIGNS)
    ),
    st.sampled_from(["s", "s1", "s2", "s3"]),
    ON_ENTRIES,
)
def test_unification(drawn, parent, own):
    constraints = {type_: list(statements) for type_, statements in drawn.items()}
    for feature, type_ in INTRODUCERS.items():
        constraints.setdefault(type_, []).append(((feature,), APPROPRIATE[feature]))
    types = [f"{t} := {body(above, constraints.get(t, []))}" for t, above in PARENTS.items()]
    loaded = grammar("\n".join(types[1:]), f"e := {body([parent], own)}", base="")
    expected = {type_: expansion(constraints, type_) for type_ in drawn}
    assert loaded.system.broken & drawn.keys() == {t for t in drawn if not expected[t]}
    for type_ in drawn.keys() - loaded.system.broken:
        assert loaded.expand_type(type_) == expected[type_]
    entry, (instance,) = expansion(constraints, parent, own), loaded.instances
    assert (instance and loaded.system.unfold(instance.workspace)) == entry
    has_errors = any(problem.severity == "error" for problem in loaded.problems)
    assert has_errors == (not entry or not all(expected.values()))

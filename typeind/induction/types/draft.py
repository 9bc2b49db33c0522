"""Put the signature, the value types and the classes together, as a grammar without names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set

from typeind.core import (
    BrokenError,
    Description,
    Fact,
    Hierarchy,
    Label,
    PackedLexicon,
    Part,
    TypeSystem,
    WorkspaceError,
    conjuncts,
    count_statements,
    describe_facts,
    is_unnamed,
    literal,
    parents_first,
    terms_of,
    tracked,
    unnamed,
    with_slots,
)
from typeind.fca import members
from typeind.induction.selection.classes import ClassHierarchy
from typeind.induction.selection.context import BasicClass
from typeind.induction.selection.names_file import ClassRequest
from typeind.induction.signature.signature import Signature
from typeind.induction.types.stating import Describer
from typeind.induction.types.values import ValueTypes


def class_type(position: int) -> str:
    return unnamed("class", position)


LEXICAL_TOP = class_type(0)


class Draft:
    def __init__(
        self,
        packed: PackedLexicon,
        signature: Signature,
        classes: ClassHierarchy,
        values: ValueTypes,
        min_entries: int,
        earlier: Draft | None = None,
        left_to_entries: Callable[[BasicClass, list[int]], list[Fact[Label]]] | None = None,
        meanings: Set[int] = frozenset(),
    ) -> None:
        """A type says nothing unless it has `min_entries`; with 1, all value types are written.

        What an `earlier` draft without value types says is kept where they make no difference.
        A basic class does not say what is `left_to_entries`, given the class and its shapes.
        No type says anything of the nodes that are the `meanings` of single words.
        """
        self.packed, self.signature, self.values = packed, signature, values
        self.classes = classes
        self.shapes = {class_type(own): shapes for own, shapes in enumerate(classes.shapes)}
        """The shapes at or below each lexical type, in the order of `classes`."""
        self.extents = dict(zip(self.shapes, classes.extents, strict=True))
        self.reasons = {class_type(own): reason for own, reason in enumerate(classes.reasons)}
        self.headings: dict[str, str] = {}
        """The section, such as `Verbs: valence`, of each lexical type, in the order of the file."""
        self.has_defaults = False
        self.for_rules: dict[str, str] = {}
        """The section of each type that is there for the sake of rules."""
        self.remarks: dict[str, list[str]] = {}
        """Lines of comment to stand above a type."""
        self.further: dict[int, Description] = {}
        """What the entry at a position states beyond its shape."""
        self.requested: dict[str, ClassRequest] = {}
        """The types that the names file asks for."""
        self.given_names: dict[str, str] = {}
        """The names that it gives."""
        self.kept_names: dict[str, str] = {}
        """The names that classes have from an earlier run."""
        self.may_take: Callable[[str, str], bool] | None = None
        """Whether a type may take a name, given who had that in the earlier run."""
        self.homes = [class_type(classes.homes[shape]) for shape in range(len(packed.shapes))]
        self.parents = signature.parents | values.parents | dict(self._lexical_parents(classes))
        self.hierarchy = Hierarchy(self.parents, signature.settings.string)
        self.parts: dict[str, list[Part]] = dict(signature.parts)
        system = TypeSystem(self.hierarchy, signature.introducers, self.parts)
        self.introducers: dict[str, str] = system.introducers
        self.describer = Describer(packed, signature, system, values, min_entries, meanings)
        declarations: dict[str, Description] = {}
        for feature, value in signature.lexical_features.items():
            type_ = self._introducer(feature)
            system.introduce(feature, type_)
            declarations.setdefault(type_, []).append((feature, [*conjuncts(value)]))

        for name, nodes in self._value_members():
            self.parts[name] = [Part(self.describer.describe_value_type(name, nodes))]
        unchanged = {
            user: description
            for user, (description, _, _) in enumerate(earlier.written() if earlier else ())
            if user not in values.users
        }
        self.impossible: set[str] = set()
        """The joins whose parents contradict each other."""
        for user, (type_, shapes) in enumerate(tracked(self.shapes.items(), "types stated")):
            declared = declarations.get(type_, [])
            if earlier and user in unchanged and earlier.introducers == self.introducers:
                self.parts[type_] = earlier.parts[type_]
                continue
            try:
                workspace = system.inherited(type_)
            except (WorkspaceError, BrokenError):
                if shapes:
                    raise
                self.impossible.add(type_)
                continue
            workspace.describe(declared, ())
            stated: Description = []
            if user in classes.basic or (
                user not in classes.joins and packed.weight(shapes) >= min_entries
            ):
                unsaid = classes.unsaid(user)
                if left_to_entries and user in classes.basic:
                    unsaid += left_to_entries(classes.basic[user], shapes)
                stated = self.describer.describe_type(self.roots(type_), workspace, unsaid)
            strings, texts = with_slots(describe_facts(self._strings(user)))
            description = self._merged(declared, stated) + strings
            self.parts[type_] = [Part(description, [literal(str(text)) for text in texts])]
        homes = zip(tracked(packed.forest.roots, "shapes stated"), self.homes, strict=True)
        self.entries: list[Description] = [
            unchanged[user]
            if user in unchanged
            else self.describer.describe_entry(root, system.constraints[home].copy())
            for user, (root, home) in enumerate(homes, len(self.shapes))
        ]
        """For each shape, what its entries state."""

    def roots(self, type_: str) -> list[int]:
        return [self.packed.forest.roots[shape] for shape in self.shapes[type_]]

    def description(self, type_: str) -> Description:
        return [term for part in self.parts.get(type_, ()) for term in part.description]

    def count_statements(self) -> int:
        types = (len(self.parents[t]) + count_statements(self.description(t)) for t in self.parents)
        entries = zip(self.entries, self.packed.weights, strict=True)
        further = sum(map(count_statements, self.further.values()))
        return (
            sum(types) + further + sum((1 + count_statements(stated)) * n for stated, n in entries)
        )

    def written(self) -> Iterator[tuple[Description, Sequence[int], int]]:
        """What lexical types and entries state, of which nodes, and how many times over."""
        for type_ in self.shapes:
            yield self.description(type_), self.roots(type_), 1
        for shape, description in enumerate(self.entries):
            yield description, [self.packed.forest.roots[shape]], self.packed.weights[shape]

    def _lexical_parents(self, classes: ClassHierarchy) -> Iterator[tuple[str, list[str]]]:
        given, bases = Hierarchy(self.signature.parents), self.signature.bases
        above = {
            base: frozenset().union(*(given.ancestors[b] for b in base)) for base in set(bases)
        }
        required = [
            frozenset.intersection(*{above[bases[shape]] for shape in shapes})
            if shapes
            else frozenset()
            for shapes in classes.shapes
        ]
        yield LEXICAL_TOP, given.most_specific(required[0])
        for own, parents in list(enumerate(classes.parents))[1:]:
            further = required[own].difference(*(required[parent] for parent in parents))
            yield class_type(own), [*given.most_specific(further), *map(class_type, parents)]

    def _strings(self, own: int) -> Iterator[Fact[str]]:
        """What a basic class says of strings: that there is a name, or which predicate."""
        context, facts = self.classes.context, self.classes.facts
        said = facts.get(own, 0) & context.string_facts
        for parent in self.classes.parents[own] if said else ():
            said &= ~facts.get(parent, 0)
        for path, value in map(context.facts.__getitem__, members(said)):
            if isinstance(value, str):
                yield Fact(path, value)
            elif not self.signature.is_given:
                yield Fact(path, self.signature.settings.string)

    def _introducer(self, feature: str) -> str:
        """The least type above all entries with the feature, but none that also fixes its value."""
        forest, hierarchy = self.packed.forest, self.hierarchy
        having = {shape for shape, root in enumerate(forest.roots) if feature in forest.arcs[root]}
        users = {self.homes[shape] for shape in having}
        users |= {type_ for type_, own in self.shapes.items() if own and having.issuperset(own)}
        common = hierarchy.common_ancestors(users)
        covering = (type_ for type_ in common if type_ in self.shapes)
        for type_ in sorted(covering, key=lambda t: (len(self.shapes[t]), -hierarchy.rank[t])):
            if type_ == LEXICAL_TOP:
                break
            nodes = forest.follow(self.roots(type_), [feature])
            value = self.describer.common_type(nodes)
            is_fixed = self.signature.is_value(value) or value in self.values.parents
            if self.signature.is_given or not is_fixed or len(nodes) < len(self.shapes[type_]):
                return type_
        return LEXICAL_TOP

    def _value_members(self) -> list[tuple[str, list[int]]]:
        """The nodes of each value type. A type comes after its parents and its values' types."""
        own: dict[str, list[int]] = {}
        for node, name in self.values.own_types.items():
            own.setdefault(name, []).append(node)
        members: dict[str, list[int]] = {name: [] for name in self.values.parents}
        for name, nodes in own.items():
            for ancestor in self.hierarchy.ancestors[name] & members.keys():
                members[ancestor] += nodes
        heights = self.packed.heights if members else []
        return sorted(members.items(), key=lambda pair: min(heights[node] for node in pair[1]))

    def _merged(self, declared: Description, stated: Description) -> Description:
        """One arc for each feature. A stated type takes the place of the declared one."""
        arcs = {term[0]: term[1] for term in declared if isinstance(term, tuple)}
        for feature, value in (term for term in stated if isinstance(term, tuple)):
            has_type = any(isinstance(term, str) for term in value)
            arcs[feature] = value if has_type else arcs.get(feature, []) + value
        order = self.packed.feature_order
        return [(feature, arcs[feature]) for feature in sorted(arcs, key=order.__getitem__)]

    def _shields_entries(self, type_: str) -> bool:
        """Would its entries, if they had its parent as their type, unify with more kept types?"""
        if not self.signature.is_for_rules:
            return False
        ancestors, kept = self.hierarchy.ancestors, self.signature.parents.keys()
        relatives = self.hierarchy.descendants[self.parents[type_][0]]
        return any(not kept.isdisjoint(ancestors[t] - ancestors[type_]) for t in relatives)

    def tidy(self, *, has_phrases: bool = False) -> None:
        """Drop the generated types that nothing uses, and those that only rename their parent."""
        descriptions = [*map(self.description, self.parents), *self.entries]
        uses = Counter(t for d in descriptions for t in terms_of(d) if isinstance(t, str))
        needs = uses + Counter(self.homes) + Counter(p for ps in self.parents.values() for p in ps)
        introducing = set(self.introducers.values())
        gone = set(self.impossible)
        basic = {class_type(own) for own in self.classes.basic if own}
        if has_phrases:
            basic.add(LEXICAL_TOP)  # It tells words from phrases.
        for type_ in filter(is_unnamed, reversed(self.parents)):
            parents = self.parents[type_]
            is_alias = len(parents) == 1 and parents != [self.hierarchy.top]
            is_class = type_ in self.shapes or type_ in self.values.parents
            if type_ in self.requested or type_ in self.given_names or type_ in basic:
                continue
            if is_alias and needs[type_] and self._shields_entries(type_):
                continue
            # A type with several parents may be where they meet, without being named anywhere.
            if not needs[type_] and len(parents) == 1 and type_ not in introducing:
                gone.add(type_)
                needs.subtract(parents)
            elif is_class and is_alias and not uses[type_] and not self.description(type_):
                gone.add(type_)

        def nearest(types: Sequence[str]) -> list[str]:
            if gone.isdisjoint(types):
                return self.hierarchy.most_specific(types)
            above = frozenset().union(*map(self.hierarchy.ancestors.__getitem__, types))
            return self.hierarchy.most_specific(above - gone)

        self.homes = [nearest([home])[0] for home in self.homes]
        # Of two sister classes, the larger is written first.
        kept = [type_ for type_ in self.parents if type_ not in gone]
        kept.sort(key=lambda type_: -self.packed.weight(self.shapes.get(type_, ())))
        self.parents = parents_first({type_: nearest(self.parents[type_]) for type_ in kept})

"""A scene laid over what the ontology knows: an interpretation with one more individual for each object.

An object has its kind's facts, so `{milk}` holds of every milk seen. Only what the scene shows, and what
follows from that, tells two objects of one kind apart. A property's values are kinds: three apples are one
ingredient, which is to the left of the pot if any of the three is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from sorites.kb.query.bits import bits_of, numbers_in
from sorites.kb.query.interpretation import Edges, Interpretation, Truth
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.datatypes.ranges import contains
from sorites.logic.namespaces import OPPOSITE, PRESENT
from sorites.logic.normal_forms import AtLeast
from sorites.logic.terms import Literal, Term, is_blank
from sorites.scenes.background import CLOSED, Background, Fact, class_of
from sorites.scenes.consequences import Consequences, undecided_relations
from sorites.scenes.scene import Scene

IS_PRESENT = ex.Class(PRESENT)


def relation_of(role: ex.Role) -> str | None:
    """The spatial relation that a role is, if any."""
    return None if role.iri not in OPPOSITE else OPPOSITE[role.iri] if role.inverse else role.iri


class Overlay(Interpretation):
    """The ontology's individuals keep their numbers. Then come one for anything unnamed, and the objects."""

    def __init__(
        self, background: Background, scene: Scene, assume: str, views: Mapping[str, Background] | None = None
    ) -> None:
        """`views` has, for each object that is seen to differ from its kind, what is known of it instead."""
        self.background, self.scene, self._assume = background, scene, assume
        self._facts, self._world = background.facts, background.knowledge(assume)
        self._stranger = len(self._facts.names)
        self._numbers = {each.key: n for n, each in enumerate(scene.objects, self._stranger + 1)}
        self._kinds = {self._numbers[each.key]: background.kind_of(each.name) for each in scene.objects}
        self._names = [*self._facts.names, "", *self._numbers]
        self._views = {self._numbers[key]: view for key, view in (views or {}).items()}
        super().__init__((1 << len(self._names)) - 1)
        self.objects = bits_of(self._kinds)
        self.of_kind: dict[str, int] = defaultdict(int)
        for number, kind in self._kinds.items():
            self.of_kind[kind] |= 1 << number
        is_reasoned = background.speaks_of_scenes or any(each.seen for each in scene.objects)
        self.consequences = Consequences(background, scene, views or {}) if is_reasoned else None
        self._shown = {PRESENT, *OPPOSITE, *scene.complete}
        """The names about which the scene says more than the ontology does."""
        self._shown.update(map(_name_in, self.consequences.possible) if self.consequences else ())
        self._edges, self._literals = cache(self._find_edges), cache(self._find_literals)

    def is_about_scene(self, expression: ex.Filler) -> bool:
        return any(
            (isinstance(part, ex.Class) and part.iri in self._shown)
            or (isinstance(part, ex.Restriction) and part.role.iri in self._shown)
            for part in ex.walk(expression)
        )

    def names(self, individuals: int) -> list[str]:
        """The objects' keys, and then the named individuals that are not the kind of any."""
        unseen = (self._names[n] for n in numbers_in(individuals & self._facts.everyone))
        seen = [self._names[n] for n in numbers_in(individuals & self.objects)]
        return seen + [name for name in unseen if name not in self.of_kind and not is_blank(name)]

    def kind(self, individual: str) -> str:
        return self._kinds.get(self.number(individual), individual)

    def background_of(self, individual: str) -> Background:
        return self._views.get(self.number(individual), self.background)

    def number(self, individual: str) -> int:
        return self._numbers.get(individual) or self._facts.number.get(individual, -1)

    def term(self, role: ex.Role, value: int) -> Term:
        return self._literals(role)[value] if role.iri in self._facts.data_properties else self._names[value]

    def members(self, iri: str) -> Truth:
        if iri == PRESENT:
            return Truth(self.objects, (self.everything ^ self.objects) * (PRESENT in self.scene.complete))
        true, false = self._inherited(ex.Class(iri))
        sure, possible = (
            bits_of(
                self.number(f.individual) for f in self._added(iri, is_sure) if isinstance(f, ClassAssertion)
            )
            for is_sure in (True, False)
        )
        return Truth(true | sure, false & ~possible)

    def edges(self, role: ex.Role) -> Edges:
        return self._edges(role, True)

    def possible_edges(self, role: ex.Role) -> Edges:
        return self._edges(role, False)

    def fills(self, role: ex.Role, filler: ex.Filler) -> Truth:
        if role.iri in self._facts.data_properties:
            within = filler if isinstance(filler, ex.DataRange) else ex.ANY_LITERAL
            return Truth.of_each(contains(within, each) for each in self._literals(role))
        true, false = (
            self.evaluate(filler) if isinstance(filler, ex.ClassExpression) else (0, self.everything)
        )
        for kind, objects in self.of_kind.items():
            bit = self._facts.mask([kind]) & ~self.objects
            true = true | bit if true & objects else true & ~bit
            false = false & ~bit if objects & ~false else false | bit
        return Truth(true, false)

    def unlisted(self, wanted: AtLeast, possible: int) -> int:
        role = wanted.role
        may_be_other = possible >> self._stranger & 1 or role.iri in self._facts.data_properties
        if role.iri in OPPOSITE:
            return self.everything if may_be_other and PRESENT not in self.scene.complete else 0
        if not may_be_other or self._assume == CLOSED:
            return 0
        found, by_count = 0, defaultdict[int, int](int)
        for number in numbers_in(self.everything):
            by_count[len(self._own_values(number, role))] |= 1 << number
        for count, owners in by_count.items():
            found |= owners & ~self._inherited(ex.Max(role, count, ex.THING)).true
        return found & ~(self.objects if role.iri in self.scene.complete else 0)

    def _evaluate(self, expression: ex.ClassExpression) -> Truth:
        is_boolean = isinstance(expression, ex.And | ex.Or | ex.Not) or expression in (ex.THING, ex.NOTHING)
        if is_boolean or self.is_about_scene(expression):
            return super()._evaluate(expression)
        return self._inherited(expression)

    def _inherited(self, clause: ex.ClassExpression) -> Truth:
        """As the ontology alone has it, with each object like its kind."""
        true, false = self._world.evaluate(clause)
        for kind, objects in self.of_kind.items():
            verdict = self.background.verdict(kind, clause, self._assume)
            true, false = true | objects * (verdict is True), false | objects * (verdict is False)
        for number, view in self._views.items():
            verdict, bit = view.verdict(self._kinds[number], clause, self._assume), 1 << number
            true, false = true & ~bit | bit * (verdict is True), false & ~bit | bit * (verdict is False)
        return Truth(true, false)

    def _own_values(self, number: int, role: ex.Role) -> list[Term]:
        kind = self._kinds.get(number, self._names[number])
        return self._views.get(number, self.background).values(kind, role) if kind else []

    def _find_edges(self, role: ex.Role, is_sure: bool) -> Edges:
        pairs: list[tuple[int, Term]]
        if relation := relation_of(role):
            shown = [*self.scene.relations, *(() if is_sure else undecided_relations(self.scene))]
            pairs = [(self._numbers[a], b) for a, how, b in shown if how == relation]
        else:
            pairs = [(n, value) for n in numbers_in(self.everything) for value in self._own_values(n, role)]
            pairs = self._told_apart(pairs, role) if self._views else pairs
            pairs += () if is_sure or self._assume == CLOSED else self._may_have_what_is_seen(role)
        for fact in self._added(role.iri, is_sure):
            if isinstance(fact, PropertyAssertion):
                owner, value = (fact.object, fact.subject) if role.inverse else (fact.subject, fact.object)
                pairs.append((self.number(str(owner)), value))
        if role.iri in self._facts.data_properties:
            literals = self._literals(role)
            return Edges.of(
                ((n, literals.index(v)) for n, v in pairs if isinstance(v, Literal)), len(literals)
            )
        return Edges.of(((n, self.number(str(value))) for n, value in pairs), len(self._names))

    def _told_apart(self, pairs: list[tuple[int, Term]], role: ex.Role) -> list[tuple[int, Term]]:
        """Where a kind's objects differ, each is a value itself: green is the colour of one apple alone."""
        backwards = role.inverted()
        for kind in {self._kinds[number] for number in self._views}:
            owners = {
                number: self._own_values(number, backwards) for number in numbers_in(self.of_kind[kind])
            }
            if any(own != self.background.values(kind, backwards) for own in owners.values()):
                pairs = [pair for pair in pairs if pair[1] != kind]
                pairs += ((self.number(str(it)), self._names[n]) for n, own in owners.items() for it in own)
        return pairs

    def _may_have_what_is_seen(self, role: ex.Role) -> Iterator[tuple[int, str]]:
        for kind, objects in self.of_kind.items() if role.iri not in self._facts.data_properties else ():
            is_named = kind in self._facts.number
            filler = ex.OneOf((kind,)) if is_named else ex.Class(class_of(kind))
            owners = self.everything & ~self._inherited(ex.Some(role, filler)).false
            value = kind if is_named else self._names[numbers_in(objects)[0]]
            owners &= ~self.objects if role.iri in self.scene.complete else -1
            yield from ((owner, value) for owner in numbers_in(owners))

    def _find_literals(self, role: ex.Role) -> list[Literal]:
        values = [value for number in self._kinds for value in self._own_values(number, role)]
        values += (it.object for it in self._added(role.iri, False) if isinstance(it, PropertyAssertion))
        return list(
            dict.fromkeys([*self._facts.literals(role.iri), *(v for v in values if isinstance(v, Literal))])
        )

    def _added(self, name: str, is_sure: bool) -> Iterable[Fact]:
        found = self.consequences
        return (
            [it for it in (found.sure if is_sure else found.possible) if _name_in(it) == name]
            if found
            else ()
        )


def _name_in(fact: Fact) -> str:
    if isinstance(fact, PropertyAssertion):
        return fact.property
    assert isinstance(fact.expression, ex.Class)
    return fact.expression.iri

"""The knowledge base that users hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from sorites.errors import SoritesError
from sorites.kb.entities import Entity, by_label
from sorites.kb.io.loading import Source, load_ontology
from sorites.kb.names import PROPERTIES, Iris, Name, Names
from sorites.kb.ontology import COCO_FILE, Ontology, kitchen_files
from sorites.kb.query.answers import Answers
from sorites.kb.query.queries import (
    Query,
    World,
    class_relatives,
    explain,
    expression_of,
    instances,
    property_of,
)
from sorites.kb.reasoners.rl.reasoning import DEFAULT_RULE_STEPS, reason
from sorites.kb.state import State
from sorites.logic.expressions import ClassExpression, Role
from sorites.logic.vocabulary import Kind
from sorites.runtime.inputs import reading

if TYPE_CHECKING:
    import rdflib

    from sorites.kb.consistency_report import Checkup
    from sorites.kb.editing.statements import Statements
    from sorites.kb.io.mapping.axiom_reader import Unusable
    from sorites.kb.io.store import Store
    from sorites.kb.query.classes import Classes
    from sorites.kb.query.sparql.results import Results
    from sorites.kb.reasoners.protocol import Classification
    from sorites.kb.terms import Mask
    from sorites.kb.unrolling import UnrolledRow
    from sorites.logic.axioms import Axiom
    from sorites.logic.proofs import Proof
    from sorites.logic.terms import Term, Triple

Paths = str | Path | Iterable[str | Path]
_Method = TypeVar("_Method", bound=Callable[..., Any])


def _in_turn(method: _Method) -> _Method:
    """Readers take turns too: they fill caches, and number new terms."""

    @wraps(method)
    def locked(self: KnowledgeBase, *arguments: Any, **options: Any) -> Any:
        with self._turn:
            return method(self, *arguments, **options)

    return cast(_Method, locked)


class KnowledgeBase:
    """An ontology with its reasoning done. Start empty, or from `load`, `kitchen` or `open`.

    Threads may share it: each call sees one whole state.

    Examples:
        >>> kb = KnowledgeBase.kitchen()
        >>> "lemon" in kb.query("Fruit and hasTaste value sour").labels
        True
    """

    def __init__(
        self,
        ontology: Ontology | None = None,
        unique_names: bool = False,
        rule_steps: int = DEFAULT_RULE_STEPS,
        *,
        namespace: str = "urn:sorites:kb#",
    ) -> None:
        """An empty one, whose new names go in `namespace`."""
        if not isinstance(ontology, Ontology | None):
            raise SoritesError(f"to read {ontology!r}, call KnowledgeBase.load")
        if not re.fullmatch(r"[A-Za-z][\w+.-]*:[^\s<>]*[#/:_]", namespace):
            raise SoritesError(f"a namespace is an IRI that ends in # or /, not {namespace!r}")
        ontology = ontology or Ontology.from_triples((), {"": namespace})
        self._turn = ontology.terms.turn
        with self._turn:
            self._state = State(ontology, reason(ontology, unique_names, rule_steps))
        self._store: Store | None = None

    @classmethod
    def load(
        cls,
        *paths: Source,
        rules: Paths = (),
        unique_names: bool = False,
        allow_network: bool = False,
        rule_steps: int = DEFAULT_RULE_STEPS,
    ) -> Self:
        """Read ontologies and tables in any syntax, with their imports, and files of SWRL `rules` as text.

        Each is a path, an open file or a pandas data frame.

        `unique_names` makes a rule's `differentFrom` hold between any two things. `rule_steps` bounds rules
        that compute values from their own results. What the engine cannot use is warned of.
        """
        ontology = load_ontology(*paths, rules=_listed(rules), allow_network=allow_network)
        return cls(ontology, unique_names, rule_steps)._with_warnings()

    @classmethod
    def kitchen(
        cls, *, rules: Paths = (), unique_names: bool = False, rule_steps: int = DEFAULT_RULE_STEPS
    ) -> Self:
        """The bundled ontology of foods, tools and dishes."""
        files, own_rules = kitchen_files()
        rules = [*own_rules, *_listed(rules)]
        return cls.load(*files, rules=rules, unique_names=unique_names, rule_steps=rule_steps)

    @classmethod
    def coco(cls) -> Self:
        """The bundled ontology of COCO's 80 kinds of thing, for questions on photographs."""
        return cls.load(COCO_FILE)

    @classmethod
    def open(
        cls, folder: str | Path, *, unique_names: bool = False, rule_steps: int = DEFAULT_RULE_STEPS
    ) -> Self:
        """A knowledge base kept in a folder, which is made if need be.

        Each `add` and `remove` is committed.
        """
        from sorites.kb.io.store import Store

        store = Store(Path(folder))
        kb = cls(store.read(), unique_names, rule_steps)
        kb._store = store
        return kb._with_warnings()

    @classmethod
    def from_rdflib(cls, graph: rdflib.Graph, *, unique_names: bool = False) -> Self:
        from sorites.kb.io.interop import from_rdflib

        return cls(from_rdflib(graph), unique_names)._with_warnings()

    @classmethod
    def from_owlready2(cls, world: Any, *, unique_names: bool = False) -> Self:
        """Everything in an owlready2 `World`, or in the world of an owlready2 `Ontology`."""
        from sorites.kb.io.interop import from_owlready2

        return cls(from_owlready2(world), unique_names)._with_warnings()

    def _with_warnings(self) -> Self:
        self._state.warn_of_gaps()
        return self

    @property
    def ontology(self) -> Ontology:
        return self._state.ontology

    @property
    def names(self) -> Names:
        return self._state.names

    @property
    def unique_names(self) -> bool:
        return self._state.facts.program.unique_names

    @property
    def rule_steps(self) -> int:
        return self._state.facts.rule_steps

    @property
    @_in_turn
    def unusable(self) -> tuple[Unusable, ...]:
        """The axioms and rules that the engine uses only in part or not at all, each with the reason."""
        return self._state.unusable

    @property
    @_in_turn
    def contradictions(self) -> tuple[Proof, ...]:
        """A proof for each axiom that the facts break. Empty does not mean consistent: see `check`."""
        return tuple(self._state.prover.contradictions())

    def __getitem__(self, name: Name) -> Entity:
        """The class, property or individual with this short name, label or IRI."""
        return Entity(self.names.iri(name, list(Kind)), self)

    def __contains__(self, name: object) -> bool:
        return self.names.knows(name)

    __iter__ = None  # Or else Python would try `kb[0]`.

    @_in_turn
    def classes(self) -> list[Entity]:
        """In the order of their labels, as are `properties` and `individuals`."""
        return self._entities(Kind.CLASS)

    @_in_turn
    def properties(self) -> list[Entity]:
        return self._entities(*PROPERTIES)

    @_in_turn
    def individuals(self) -> list[Entity]:
        return self._entities(Kind.INDIVIDUAL)

    def _entities(self, *kinds: Kind) -> list[Entity]:
        return by_label({iri for kind in kinds for iri in self._state.index.entities[kind]}, self)

    @_in_turn
    def search(self, text: str) -> list[Entity]:
        """The entities with the text in a name or label, the closest first. Case and accents are ignored."""
        return [Entity(iri, self) for iri, _ in self._state.index.search(text)]

    @_in_turn
    def parse(self, text: str) -> ClassExpression:
        """A class expression in Manchester syntax or the DL symbols, to query with again and again."""
        return expression_of(self._state, text)

    def query(
        self,
        expression: Query,
        world: World = "closed",
        time_limit: float | None = None,
        *,
        complete: bool = False,
    ) -> Answers:
        """The instances of a class expression.

        The open world reasons for at most `time_limit` seconds, and with `complete` asks HermiT too. The
        closed world waits 5 seconds by default, and only where the facts alone might contradict the ontology.
        """
        with self._turn:  # `_in_turn` would add a tenth to a quick query.
            return instances(self._state, expression, world, time_limit, complete)

    @_in_turn
    def classify(self, *, complete: bool = False, time_limit: float | None = None) -> Classification:
        """Every named class's superclasses, and the classes that can have no member."""
        from sorites.kb.query.classes import classification

        self._state.warn_if_contradictory()
        return classification(self._state.reasoner(time_limit, complete))

    @_in_turn
    def subclasses(
        self,
        of: Query,
        world: World = "closed",
        time_limit: float | None = None,
        *,
        direct: bool = False,
        complete: bool = False,
    ) -> Classes:
        """The named classes that follow to be strictly below an expression, or with `direct` the highest.

        The open world also lists `owl:Nothing` and `owl:Thing`, as Protégé does.
        """
        reasoner = self._state.reasoner(time_limit, complete)
        return class_relatives(self._state, "subclasses", of, world, direct, reasoner)

    @_in_turn
    def superclasses(
        self,
        of: Query,
        world: World = "closed",
        time_limit: float | None = None,
        *,
        direct: bool = False,
        complete: bool = False,
    ) -> Classes:
        """As `subclasses`, but strictly above."""
        reasoner = self._state.reasoner(time_limit, complete)
        return class_relatives(self._state, "superclasses", of, world, direct, reasoner)

    @_in_turn
    def equivalents(
        self, of: Query, world: World = "closed", time_limit: float | None = None, *, complete: bool = False
    ) -> Classes:
        """The named classes that must have just the same members. A named class is among its own."""
        reasoner = self._state.reasoner(time_limit, complete)
        return class_relatives(self._state, "equivalents", of, world, False, reasoner)

    @_in_turn
    def subproperties(self, iri: Name) -> frozenset[str]:
        return Iris(self.ontology.tbox.subproperties(property_of(self._state, iri))).named_by(
            self.names, PROPERTIES
        )

    @_in_turn
    def pairs(self, property: Name) -> list[tuple[str, Term]]:
        """A property's facts, with one name for each individual and one literal for each value."""
        terms = self.ontology.terms
        subjects, values = self._state.world.pairs(Role(property_of(self._state, property)))
        return list(zip(terms.names(subjects), terms.decode(values), strict=True))

    @_in_turn
    def representative(self, iri: Name) -> str:
        """The one name that `pairs` uses for this individual."""
        iri = self.names.sought(iri, [Kind.INDIVIDUAL]) or ""
        number = self._state.world.number(iri)
        return iri if number < 0 else str(self.ontology.terms.items[number])

    @_in_turn
    def explain(
        self, individual: Name, expression: Query, world: World = "closed", *, brief: bool = False
    ) -> Proof:
        """A proof that the individual is an answer, or else of why it is not.

        Unless `brief`, a class that it is not in comes with the definitions and rules that it fails.
        """
        return explain(self._state, individual, expression, world, brief)

    @_in_turn
    def prove(
        self, fact: Axiom | str, *, minimal: bool = False, time_limit: float | None = None
    ) -> Proof | None:
        """A proof of `"hasUncle(ann, bob)"`, or of an axiom such as `"Uncle SubClassOf Man"`.

        None if it does not follow, or that cannot be told. With `minimal`, none of the proof's `axioms` can
        be dropped.
        """
        from sorites.kb.query.entailment import prove

        return prove(self._state, fact, minimal, time_limit)

    @_in_turn
    def sparql(
        self,
        query: str,
        bindings: Mapping[str, object] | None = None,
        *,
        allow_network: bool = False,
        time_limit: float | None = None,
    ) -> Results:
        """SPARQL 1.1 over asserted and inferred facts. The files' prefixes are already declared.

        `bindings` gives variables their values: entities, or Python values, of which a string is always text.
        The query is stopped after `time_limit` seconds, or 120.
        """
        from sorites.kb.query.sparql.running import run_query

        return run_query(self._state, query, bindings or {}, allow_network, time_limit)

    @_in_turn
    def check(self, *, complete: bool = False, time_limit: float | None = None) -> Checkup:
        """Consistency, unsatisfiable classes, unusable axioms and likely slips.

        `complete` asks HermiT what Sorites's own reasoners cannot tell.
        """
        from sorites.kb.consistency_report import check

        return check(self._state, complete, time_limit)

    @_in_turn
    def entails(
        self, conclusion: Statements, *, complete: bool = False, time_limit: float | None = None
    ) -> bool | None:
        """Whether an axiom in Manchester syntax follows, or all of a file, some Turtle or some axioms.

        None if that cannot be told.
        """
        from sorites.kb.query.entailment import entails

        return entails(self._state, conclusion, complete, time_limit)

    @_in_turn
    def add(self, statements: Statements = (), *, rules: str = "") -> None:
        """Assert Manchester syntax, Turtle, a file, a data frame or some axioms, and SWRL `rules` as text.

        Reasoning is incremental.
        """
        from sorites.kb.editing.statements import with_statements

        self._extend(with_statements(self.ontology, self.names, statements, rules))

    @_in_turn
    def create(self, name: str, *types: Query) -> Entity:
        """A new individual. Any text will do for a name, and is its label if an IRI cannot hold it."""
        from sorites.kb.editing.values import new_individual

        iri, triples = new_individual(self._state, name, [expression_of(self._state, it) for it in types])
        self._assert(triples)
        return Entity(iri, self)

    @_in_turn
    def remove(self, statements: Statements = (), *, rules: str = "") -> None:
        """Withdraw what was asserted, given as for `add`. For facts, reasoning is incremental."""
        from sorites.kb.editing.removal import without_statements

        self._reduce(without_statements(self.ontology, self.names, statements, rules))

    @_in_turn
    def delete(self, name: Name) -> None:
        """Withdraw every fact, axiom, rule and annotation that mentions an entity."""
        from sorites.kb.editing.removal import without_entity

        is_kept, rest = without_entity(self.ontology, self[name].iri)
        with self.transaction():
            self._reduce(is_kept)
            if rest:
                self._extend(self.ontology.with_axioms(rest))

    def update(
        self, update: str, bindings: Mapping[str, object] | None = None, *, time_limit: float | None = None
    ) -> None:
        """SPARQL 1.1 Update, as one transaction. `bindings` and `time_limit` are as for `sparql`."""
        from sorites.kb.query.sparql.bindings import with_bindings
        from sorites.kb.query.sparql.update import changes, operations_in

        with self.transaction():
            for operation in [*operations_in(with_bindings(update, bindings or {}, self.names))]:
                is_kept, inserted = changes(self._state, operation, time_limit)
                if not is_kept.all():
                    self._reduce(is_kept)
                self._assert(inserted)

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """The changes in the block are all kept or, on an exception, all undone.

        Other threads wait until it ends, and a store commits it as one.
        """
        with self._turn:
            before, store, self._store = self._state, self._store, None
            try:
                yield self
                if store and self._state is not before:
                    store.change(before.ontology, self.ontology)
            except BaseException:
                self._state = before
                raise
            finally:
                self._store = store

    def _assert(self, triples: Iterable[Triple]) -> None:
        from sorites.kb.editing.near_names import warn_of_near_names

        warn_of_near_names(self.ontology, ontology := self.ontology.extended(triples))
        self._extend(ontology)

    def _extend(self, ontology: Ontology) -> None:
        before = self._state
        with self.transaction():
            self._state = before.extended(ontology)
        self._state.warn_of_gaps(since=before)

    def _reduce(self, is_kept: Mask) -> None:
        with self.transaction():
            self._state = self._state.keeping(is_kept)

    def with_facts(self, statements: Statements = (), *, rules: str = "") -> Self:
        """A what-if view, as after `add`.

        It shares this one's facts, and changes neither it nor its store.
        """
        view = object.__new__(type(self))
        view._state, view._store, view._turn = self._state, None, self._turn
        view.add(statements, rules=rules)
        return view

    @_in_turn
    def unroll(self) -> list[UnrolledRow]:
        """LoRA's table: object class, attribute class, entity, attribute and relationship, as labels."""
        from sorites.kb.unrolling import unroll

        return list(unroll(self._state))

    @_in_turn
    def save(
        self,
        path: str | Path,
        *,
        inferred: bool = False,
        hierarchy: bool = False,
        merged: bool = False,
        overwrite_input: bool = False,
    ) -> int:
        """Write the triples, rules included, in the syntax that the suffix names, and count them.

        It keeps its `owl:imports`. With `merged`, `inferred` or `hierarchy` (all that `classify` finds) it
        holds what they say instead. A file that was read is refused, unless `overwrite_input`.
        """
        from sorites.kb.io.export import own_triples, save_triples

        now = self._state
        triples: Iterable[Triple] = (
            now.triples(inferred) if merged or inferred or hierarchy else own_triples(now.ontology)
        )
        if hierarchy:
            from sorites.kb.query.classes import hierarchy_triples

            triples = dict.fromkeys([*triples, *hierarchy_triples(self.classify(), direct=False)])
        with reading(() if overwrite_input else now.ontology.terms.files):
            return save_triples(triples, now.names.prefixes, Path(path), now.ontology)

    @_in_turn
    def to_rdflib(self, *, inferred: bool = False) -> rdflib.Graph:
        from sorites.kb.io.interop import to_rdflib

        return to_rdflib(self._state.triples(inferred), self.names.prefixes)

    @_in_turn
    def to_owlready2(self, *, inferred: bool = False) -> Any:
        """A new owlready2 `World`."""
        from sorites.kb.io.interop import to_owlready2

        return to_owlready2(self._state.triples(inferred), self.ontology)

    @_in_turn
    def close(self) -> None:
        """Release the store, if there is one. What is in memory can still be queried."""
        if self._store:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @_in_turn
    def __reduce__(self) -> tuple[Any, ...]:
        """It pickles as what it asserts, for another process to reason over."""
        asserted = list(self.ontology.triples()), self.ontology.prefixes
        return _rebuilt, (*asserted, self.unique_names, self.rule_steps)

    def __repr__(self) -> str:
        survey = self.ontology.survey
        return f"<KnowledgeBase: {len(survey.individuals):,} individuals, {len(survey.axioms):,} axioms>"


def state_of(kb: KnowledgeBase) -> State:
    """Its present state, for the rest of Sorites. It is no part of the public interface."""
    return kb._state


def _rebuilt(
    triples: list[Triple], prefixes: dict[str, str], unique_names: bool, steps: int
) -> KnowledgeBase:
    return KnowledgeBase(Ontology.from_triples(triples, prefixes), unique_names, steps)


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)

"""One state of a knowledge base: its ontology, its facts, and what is built from them when first used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sorites.errors import warn
from sorites.kb.entity_index import EntityIndex
from sorites.kb.io.mapping.axiom_reader import Unusable
from sorites.kb.names import Names
from sorites.kb.ontology import Ontology
from sorites.kb.query.worlds.closed_world import ClosedWorld
from sorites.kb.reasoners.rl.blocked import blocked_rules
from sorites.kb.reasoners.rl.contradictions import is_contradictory
from sorites.kb.reasoners.rl.facts import Facts
from sorites.kb.reasoners.rl.reasoning import reason_further, reason_less
from sorites.kb.terms import Mask
from sorites.logic import axioms as ax
from sorites.logic.expressions import Class
from sorites.logic.proofs import Proof
from sorites.logic.rules import Rule
from sorites.logic.syntax.printing import show
from sorites.logic.terms import Triple
from sorites.logic.vocabulary import Kind

if TYPE_CHECKING:
    from sorites.kb.query.explaining.sufficient_conditions import Way
    from sorites.kb.query.sparql.mirror import Mirror
    from sorites.kb.query.worlds.settled_world import SettledWorld
    from sorites.kb.reasoners.combined import Combined
    from sorites.kb.reasoners.rl.prover import Prover
    from sorites.kb.reasoners.theories import Reasoners


_MOST_NAMED = 10
INCONSISTENT = "the knowledge base is inconsistent, so its answers mean little. `sorites check` shows why"


class State:
    def __init__(self, ontology: Ontology, facts: Facts, mirrors: list[Mirror] | None = None) -> None:
        self.ontology, self.facts = ontology, facts
        self.names = Names(ontology)
        self._mirrors = [] if mirrors is None else mirrors
        """At most one, which the states that come from one another share."""

    def extended(self, ontology: Ontology) -> State:
        return State(ontology, reason_further(self.facts, self.ontology, ontology), self._mirrors)

    def keeping(self, is_kept: Mask) -> State:
        ontology = self.ontology.keeping(is_kept)
        return State(ontology, reason_less(self.facts, self.ontology, ontology, is_kept), self._mirrors)

    @cached_property
    def world(self) -> ClosedWorld:
        self.warn_if_contradictory()
        return ClosedWorld(self.facts)

    @property
    def chased(self) -> State:
        """With the unnamed values that axioms demand. Only users' queries and their proofs see these."""
        return self._repairs[0] or self

    @property
    def settled(self) -> SettledWorld | None:
        """None where the chased facts need no complete reasoner."""
        return self._repairs[1]

    @cached_property
    def _repairs(self) -> tuple[State | None, SettledWorld | None]:
        if not (self.facts.program.unusable or self.blocked) or is_contradictory(self.facts):
            return None, None
        from sorites.kb.query.worlds.chase import chase
        from sorites.kb.query.worlds.repairs import affected_names
        from sorites.kb.query.worlds.settled_world import SettledWorld

        if is_contradictory(facts := chase(self.ontology, self.facts)):
            warn(INCONSISTENT)
            return None, None
        (state := State(self.ontology, facts)).names = self.names
        affected = affected_names(state.world, self.ontology.entities(Kind.DATA_PROPERTY))
        return state, SettledWorld(state.world, state.named, affected) if affected else None

    @cached_property
    def blank(self) -> int:
        """The blank nodes of the user's own, as bits."""
        terms, individuals = self.facts.terms, self.ontology.survey.individuals
        return self.world.bits_of(individuals[terms.is_blank[individuals]])

    @cached_property
    def named(self) -> int:
        """The individuals that have an IRI, as bits."""
        terms, individuals = self.facts.terms, self.ontology.survey.individuals
        return self.world.bits_of(individuals[~terms.is_blank[individuals]])

    @cached_property
    def index(self) -> EntityIndex:
        return EntityIndex(self.ontology, self.names)

    @cached_property
    def populated_classes(self) -> list[str]:
        return [iri for iri in self.index.entities[Kind.CLASS] if len(self.facts.of(Class(iri)))]

    @cached_property
    def prover(self) -> Prover:
        from sorites.kb.reasoners.rl.prover import Prover

        return Prover(self.facts, self.names.short)

    @cached_property
    def ways_in(self) -> dict[Class, list[Way]]:
        from sorites.kb.query.explaining.sufficient_conditions import ways_in

        return ways_in(self.ontology.axioms)

    @cached_property
    def mirror(self) -> Mirror:
        from sorites.kb.query.sparql.mirror import Mirror

        if not self._mirrors:
            self._mirrors.append(Mirror())
        self.warn_if_contradictory()
        self._mirrors[0].look_at(self.ontology.terms)
        return self._mirrors[0]

    def prove(self, fact: ax.Assertion) -> Proof | None:
        """None if it was not derived."""
        return self.prover.prove_fact(fact)

    def triples(self, inferred: bool) -> Iterator[Triple]:
        from sorites.kb.io.export import all_triples

        if not inferred:
            return self.ontology.triples()
        self.warn_if_contradictory()
        return all_triples(self.ontology, self.facts)

    def reasoner(self, time_limit: float | None = None, complete: bool = False) -> Combined:
        """Each question to it takes at most `time_limit` seconds. `complete` asks HermiT too."""
        from sorites.kb.reasoners.combined import Combined

        return Combined(self._reasoners, time_limit, complete, self.names.short)

    @cached_property
    def _reasoners(self) -> Reasoners:
        from sorites.kb.reasoners.theories import Reasoners

        facts = self.facts
        return Reasoners(self.ontology, facts.program.unique_names, lambda: facts)

    @cached_property
    def unusable(self) -> tuple[Unusable, ...]:
        gave_up = (
            Unusable(c.axiom, f"a built-in gave up, as {why}")
            for c, why in self.facts.gave_up.items()
            if c.axiom
        )
        return (*self.ontology.unread, *self.facts.program.unusable, *gave_up)

    def text_of(self, unusable: Unusable) -> str:
        return unusable.axiom if isinstance(unusable.axiom, str) else show(unusable.axiom, self.names.short)

    @cached_property
    def blocked(self) -> list[Rule]:
        return [*dict.fromkeys(c.axiom for c, _ in blocked_rules(self.facts) if isinstance(c.axiom, Rule))]

    def warn_of_gaps(self, since: State | None = None) -> None:
        """Say what the engine is not using, or what of that is new."""
        unusable = self._unusable_since(since)
        # Rules and misread triples are few and surprising, so each is named.
        unread = set(self.ontology.unread)
        named = [item for item in unusable if isinstance(item.axiom, Rule) or (unread and item in unread)]
        for item in named[:_MOST_NAMED]:
            what = "cannot be read" if item in unread else "rule is unusable, in whole or in part"
            warn(f"this {what}: {self.text_of(item)} ({item.reason})")
        if more := len(named[_MOST_NAMED:]):
            warn(f"{more} more cannot be read or used, so answers may be missing. `sorites check` lists them")
        if count := len(unusable) - len(named):
            warn(
                f"{count} {'axioms are' if count > 1 else 'axiom is'} used only in part by the rule engine, "
                "so SPARQL, `reason` and questions about scenes may miss facts. Queries and questions about "
                "classes use every axiom. `sorites check` lists them"
            )
        for clause, call in self.facts.mistyped.items():
            if clause.axiom and (not since or clause not in since.facts.mistyped):
                warn(
                    f"{show(call, self.names.short)} is false, as the built-in does not take operands of "
                    f"these datatypes. The rule is: {show(clause.axiom, self.names.short)}"
                )
        for axiom, (call, how) in self.facts.unlike_swrltab.items():
            if not since or axiom not in since.facts.unlike_swrltab:
                warn(
                    f"{show(call, self.names.short)} means something else in Protégé's SWRLTab. Here, as in "
                    f"the SWRL standard, {how}. The rule is: {show(axiom, self.names.short)}"
                )
        for rule in self.blocked:
            if not since or rule not in since.blocked:
                warn(
                    "this rule cannot fire for individuals that are not known to be different: "
                    f"{show(rule, self.names.short)}. Pass `unique_names=True`, or state "
                    "differentFrom"
                )

    def _unusable_since(self, since: State | None) -> Sequence[Unusable]:
        if since is None:
            return self.unusable
        if self.unusable == since.unusable:  # Much quicker than hashing them.
            return ()
        old = set(since.unusable)
        return [item for item in self.unusable if item not in old]

    def warn_if_contradictory(self) -> None:
        if is_contradictory(self.facts):
            warn(INCONSISTENT)

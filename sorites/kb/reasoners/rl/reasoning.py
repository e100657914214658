"""From an ontology to its facts, at once or by additions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sorites.kb.ontology import Ontology
from sorites.kb.reasoners.rl.clauses import Internal, Meaning, Predicate, Seed
from sorites.kb.reasoners.rl.compiler import compile_axioms, empty_program
from sorites.kb.reasoners.rl.facts import Facts
from sorites.kb.reasoners.rl.fixpoint import saturate
from sorites.kb.reasoners.rl.program import Program
from sorites.kb.reasoners.rl.relations import joined, pack
from sorites.kb.terms import NO_IDS, Ids, Mask, Rows, Terms, groups_of
from sorites.logic.axioms import Axiom, DatatypeDefinition
from sorites.logic.datatypes.values import canonical
from sorites.logic.expressions import THING, Class, Role
from sorites.logic.namespaces import SORITES, TYPE
from sorites.logic.signature import signature
from sorites.logic.terms import STRING, Literal, Term
from sorites.logic.vocabulary import Kind

DEFAULT_RULE_STEPS = 250_000
_Given = dict[Predicate, Ids]
_NO_ROWS: Rows = np.empty((0, 3), np.int32)


def reason(ontology: Ontology, unique_names: bool, rule_steps: int) -> Facts:
    nothing = Facts(ontology.terms, empty_program(unique_names), rule_steps)
    return _extended(nothing, ontology.axioms, ontology.fact_rows(), ontology.survey.individuals)


def reason_further(facts: Facts, old: Ontology, new: Ontology) -> Facts:
    """The facts of `new`, whose triples start with those of `old`."""
    axioms: list[Axiom] = []
    is_monotone = True
    if new.survey.statements is not old.survey.statements:
        known = set(old.axioms)
        axioms = [axiom for axiom in new.axioms if axiom not in known]
        # A declaration can change how earlier triples are read, and a definition what earlier ranges mean.
        is_monotone = (
            len(new.axioms) == len(known) + len(axioms)
            and np.array_equal(new.survey.is_fact[: len(old.rows)], old.survey.is_fact)
            and old.survey.lists.items() <= new.survey.lists.items()
            and not any(isinstance(axiom, DatatypeDefinition) for axiom in axioms)
        )
    if is_monotone:
        arrivals = _only_in(new, old)
        further = _extended(facts, axioms, new.fact_rows(slice(len(old.rows), None)), arrivals)
        # Two names that a rule took for two things may now be one.
        if further.equality is facts.equality or not further.program.comparing_names:
            return further
    return reason(new, facts.program.unique_names, facts.rule_steps)


def reason_less(facts: Facts, old: Ontology, new: Ontology, is_kept: Mask) -> Facts:
    """The facts of `new`, which has those triples of `old` that are kept."""
    from sorites.kb.reasoners.rl.retraction import retract

    terms, before, after = facts.terms, old.survey, new.survey

    def given(subjects: Ids) -> _Given:
        rows = new.fact_rows(np.flatnonzero(terms.mask(subjects)[new.rows[:, 0]]))
        things = subjects[np.isin(subjects, after.individuals, kind="table")]
        return _given(empty_program(False), facts.program, [(THING, things), *stated(rows, terms)], terms)

    is_same = after.statements is before.statements or (
        {*new.axioms} == {*old.axioms}
        and np.array_equal(after.is_fact, before.is_fact[is_kept])
        and after.lists == before.lists
        and not len(_only_in(new, old))
    )
    if is_same:
        withdrawn = [(THING, _only_in(old, new)), *stated(old.fact_rows(np.flatnonzero(~is_kept)), terms)]
        if fewer := retract(facts, _given(facts.program, facts.program, withdrawn, terms), given):
            return fewer
    return reason(new, facts.program.unique_names, facts.rule_steps)


def _only_in(one: Ontology, other: Ontology) -> Ids:
    """The individuals that the other lacks."""
    return one.survey.individuals[~one.terms.mask(other.survey.individuals)[one.survey.individuals]]


def suppose(facts: Facts, axioms: Sequence[Axiom], hidden: Ids = NO_IDS) -> Facts:
    """The facts with more axioms. SWRL rules do not see the `hidden` individuals."""
    individuals = facts.terms.intern_all(
        name for kind, name in signature(tuple(axioms)) if kind is Kind.INDIVIDUAL
    )
    return _extended(facts, axioms, _NO_ROWS, individuals, hidden)


def with_program(
    facts: Facts, program: Program, given: Iterable[tuple[Meaning, Ids]] = (), hidden: Ids = NO_IDS
) -> Facts:
    """The facts under a longer program, with more of them given."""
    return saturate(facts, program, _given(facts.program, program, given, facts.terms), hidden)


def _given(old: Program, program: Program, given: Iterable[tuple[Meaning, Ids]], terms: Terms) -> _Given:
    """With the facts that the program's new axioms give outright."""
    keys: dict[Predicate, list[Ids]] = defaultdict(list)
    for meaning, ids in given:
        keys[program.predicates[meaning]].append(ids)
    for predicate, ids in _seeded(old, program, terms):
        keys[predicate].append(ids)
    return {predicate: joined(parts) for predicate, parts in keys.items()}


def list_tag(number: int) -> Literal:
    """The term that stands for the program's nth AllDifferent list."""
    return Literal(str(number), SORITES + "list")


def _extended(
    facts: Facts,
    axioms: Sequence[Axiom],
    rows: Rows,
    individuals: Ids,
    hidden: Ids = NO_IDS,
) -> Facts:
    given = [(THING, individuals), *stated(rows, facts.terms)]
    return with_program(facts, compile_axioms(facts.program, axioms), given, hidden)


def stated(rows: Rows, terms: Terms) -> Iterator[tuple[Meaning, Ids]]:
    subjects, predicates, values = np.ascontiguousarray(rows.T)
    values = _by_value(values, terms)
    for number, places in groups_of(predicates):
        if (iri := str(terms.items[number])) != TYPE:
            yield Role(iri), pack(subjects[places], values[places])
            continue
        members = subjects[places].astype(np.int64)
        for kind, among in groups_of(values[places]):
            yield Class(str(terms.items[kind])), members[among]


def _by_value(values: Rows, terms: Terms) -> Rows:
    literals = np.flatnonzero(terms.mask(values) & ~terms.is_name)
    typed = [
        (number, term)
        for number, term in zip(literals.tolist(), terms.decode(literals), strict=True)
        if not (isinstance(term, Literal) and term.datatype == STRING)
    ]
    if not typed:
        return values
    replacement = np.arange(len(terms), dtype=np.int32)
    replacement[[number for number, _ in typed]] = terms.intern_all(canonical(term) for _, term in typed)
    return replacement[values]


def _seeded(old: Program, program: Program, terms: Terms) -> Iterator[tuple[Predicate, Ids]]:
    listed = program.predicates[Internal.LISTED]
    seeds = program.seeds[len(old.seeds) :]
    for number in range(len(old.all_different), len(program.all_different)):
        seeds += (
            Seed(listed, (name, list_tag(number))) for name in program.all_different[number].individuals
        )
    by_predicate: dict[Predicate, list[Term]] = defaultdict(list)
    for predicate, arguments in seeds:
        by_predicate[predicate] += map(canonical, arguments)
    for predicate, given in by_predicate.items():
        ids = terms.intern_all(given)
        yield predicate, ids if predicate.arity == 1 else pack(ids[::2], ids[1::2])

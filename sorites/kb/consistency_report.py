"""What `check` finds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent

import numpy as np

from sorites.kb.io.mapping.axiom_reader import Unusable
from sorites.kb.lint import LintFinding, find_slips
from sorites.kb.ontology import Ontology
from sorites.kb.reasoners.rl.prover import Prover
from sorites.kb.state import State
from sorites.logic.axioms import Contradiction, SubClassOf
from sorites.logic.expressions import NOTHING, Class
from sorites.logic.namespaces import TYPE
from sorites.logic.proofs import Proof
from sorites.logic.syntax.printing import show

_VERDICTS = {
    True: "Consistent.",
    False: "Inconsistent.",
    None: "Cannot tell whether it is consistent: neither a contradiction nor a model was found.",
}
_MOST_PROOFS = 5
_OF_A_SHAPE = re.compile(r"http://www\.w3\.org/ns/shacl#(NodeShape|PropertyShape|target|path|property)")


@dataclass(frozen=True, repr=False)
class Checkup:
    consistent: bool | None
    contradictions: tuple[Proof, ...]
    """A proof for each axiom that is broken. An inconsistency that only HermiT finds has none."""
    unusable: tuple[Unusable, ...]
    slips: tuple[LintFinding, ...]
    unsatisfiable: frozenset[str] | None
    """The classes that can have no member. None if the ontology is inconsistent."""
    proofs: Mapping[str, Proof]
    """Why, for each of those."""
    undecided: frozenset[str]
    """The classes of which that could not be told."""
    shapes: int
    """How many SHACL shapes there are. They are no part of OWL, and are not checked."""
    _state: State = field(compare=False)

    def to_json(self) -> dict[str, object]:
        return {
            "consistent": self.consistent,
            "contradictions": [proof.to_json() for proof in self.contradictions],
            "unusable": [
                {"axiom": self._state.text_of(item), "reason": item.reason} for item in self.unusable
            ],
            "slips": [{"kind": slip.kind, "message": slip.message} for slip in self.slips],
            "unsatisfiable": None if self.unsatisfiable is None else sorted(self.unsatisfiable),
            "proofs": {iri: proof.to_json() for iri, proof in self.proofs.items()},
            "undecided": sorted(self.undecided),
            "unchecked_shapes": self.shapes,
        }

    def __repr__(self) -> str:
        state = self._state
        empty = sorted(map(state.names.short, self.unsatisfiable or ()))
        shortest = sorted(self.proofs.values(), key=lambda proof: len([*proof.walk()]))  # The root causes.
        sections = {
            "Contradictions": [str(proof) for proof in self.contradictions[:_MOST_PROOFS]],
            "Classes that can have no member": empty + [f"\n{proof}" for proof in shortest[:_MOST_PROOFS]],
            "Classes that may have no member": sorted(map(state.names.short, self.undecided)),
            "Likely slips": [f"{slip.message}." for slip in self.slips],
            "Imports that were not found": state.ontology.missing_imports,
            "Axioms that the rule engine uses only in part or not at all": [
                f"{state.text_of(item)}\n  {item.reason}" for item in self.unusable
            ],
        }
        counts = {"Contradictions": len(self.contradictions), "Classes that can have no member": len(empty)}
        listed = (
            f"{title} ({counts.get(title, len(lines))}):\n" + indent("\n".join(lines), "  ")
            for title, lines in sections.items()
            if lines
        )
        but = f" {len(empty):,} class{'es' * (len(empty) > 1)} can have no member." if empty else ""
        if self.shapes:
            count = f"{self.shapes:,} SHACL shapes were" if self.shapes > 1 else "SHACL shape was"
            but += f" Its {count} not checked: use a SHACL validator."
        return "\n\n".join([_VERDICTS[self.consistent] + but, *listed])


def check(state: State, complete: bool, time_limit: float | None) -> Checkup:
    reasoner, name = state.reasoner(time_limit, complete), state.names.short
    consistent = reasoner.is_consistent()
    contradictions = tuple(Prover(reasoner.reasoners.rl.facts, name).contradictions())
    unsatisfiable, undecided, proofs = None, frozenset[str](), {}
    if consistent is not False:
        # Nominals among many facts can take all the time there is, and `check` is run often.
        is_hard = reasoner.reasoners.is_mostly_facts and not reasoner.reasoners.schema_is_enough()
        brief = state.reasoner(reasoner.time_limit / 10, complete) if is_hard and not complete else reasoner
        unsatisfiable, undecided = map(frozenset, brief.unsatisfiable())
        with reasoner.question():
            found = ((iri, reasoner.prove(SubClassOf(Class(iri), NOTHING))) for iri in sorted(unsatisfiable))
            proofs = {iri: proof for iri, proof in found if proof}
    elif not contradictions and (proof := reasoner.prove(Contradiction())):
        contradictions = (proof,)
    slips = find_slips(state) + [
        LintFinding("unique-names", f"the rule {show(rule, name)} would derive more with `unique_names=True`")
        for rule in state.blocked
    ]
    return Checkup(
        consistent,
        contradictions,
        state.unusable,
        tuple(slips),
        unsatisfiable,
        proofs,
        undecided,
        _shapes(state.ontology),
        state,
    )


def _shapes(ontology: Ontology) -> int:
    """Those that no other shape holds. A shape need not be declared, so any use of the vocabulary counts."""
    terms, (subjects, predicates, values) = ontology.terms, ontology.rows.T
    keys = np.where(predicates == terms.find(TYPE), values, predicates)
    used = np.flatnonzero(terms.mask(keys))
    is_shacl = terms.mask(
        used[np.array([bool(_OF_A_SHAPE.match(str(it))) for it in terms.decode(used)], bool)]
    )[keys]
    return int((terms.mask(subjects[is_shacl]) & ~(terms.mask(values) & terms.is_blank)).sum())

"""The services that hold the knowledge base."""

from collections.abc import Callable

from sorites.kb.browsing import Browser, Json
from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.kb.query.sparql.running import serialised
from sorites.logic.proof_display import as_tree
from sorites.logic.vocabulary import Kind


class KnowledgeService(Browser):
    def __init__(self, load: Callable[[], KnowledgeBase]) -> None:
        self._kb = load()
        super().__init__(state_of(self._kb))
        self._overview = super().overview()

    def overview(self) -> Json:
        return self._overview

    def query(self, text: str, start: int) -> Json:
        answers = self._kb.query(text)
        return self.listed(answers.iris, start) | {
            "unnamed": answers.unnamed,
            "undecided": len(answers.undecided),
        }

    def explain(self, text: str, individual: str) -> Json:
        iri = self._state.names.iri(individual, [Kind.INDIVIDUAL])
        proof = self._kb.explain(iri, expression := self._kb.parse(text))
        return {
            "about": self.mention(iri),
            "holds": iri in self._kb.query(expression),
            "proof": as_tree(proof),
        }


class SparqlService:
    """Apart from the explorer, so that a slow query of one holds up nothing of the other."""

    def __init__(self, load: Callable[[], KnowledgeBase]) -> None:
        self._snapshot = state_of(load())
        self.query("ASK {}", None, None)  # The store is filled now, and not in the first query's time.

    def query(self, text: str, for_rows: str | None, for_graphs: str | None) -> tuple[str, bytes] | None:
        return serialised(self._snapshot, text, for_rows, for_graphs)

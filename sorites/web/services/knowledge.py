"""The services that hold the knowledge base."""

from collections.abc import Callable

from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.kb.query.sparql.running import serialised
from sorites.web.services.completion import Completer
from sorites.web.services.entities import EntityPages
from sorites.web.services.listing import Json
from sorites.web.services.queries import Queries


class KnowledgeService:
    def __init__(self, load: Callable[[], KnowledgeBase], seconds: float) -> None:
        kb = load()
        self.entities = EntityPages(kb, seconds)
        self.queries, self.completion = (
            Queries(kb, self.entities, seconds),
            Completer(kb, self.entities.mention),
        )
        self._overview = self.entities.overview() | {"examples": self.queries.examples()}

    def overview(self) -> Json:
        return self._overview


class SparqlService:
    """Apart from the explorer, so that a slow query of one holds up nothing of the other."""

    def __init__(self, load: Callable[[], KnowledgeBase]) -> None:
        self._snapshot = state_of(load())
        self.query("ASK {}", None, None)  # The store is filled now, and not in the first query's time.

    def query(self, text: str, for_rows: str | None, for_graphs: str | None) -> tuple[str, bytes] | None:
        return serialised(self._snapshot, text, for_rows, for_graphs)

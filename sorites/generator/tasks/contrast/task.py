"""Each operator alone, beside controls that ask for the same facts without it."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from sorites.errors import SoritesError
from sorites.generator.items import Block, Item
from sorites.generator.photos.staging import PhotoStager
from sorites.generator.tasks.contrast.blocks import ContrastStager
from sorites.generator.tasks.contrast.contrasts import Contrast, ContrastFinder
from sorites.generator.tasks.contrast.inspection import ContrastInspector
from sorites.generator.tasks.contrast.schedule import ContrastSchedule, Cycle
from sorites.generator.tasks.scene.clause_index import SUPPOSED
from sorites.generator.tasks.scene.settings import TableSettings, checked_values
from sorites.generator.tasks.scene.shortfalls import LACKS, NO_CLAUSE, short_shares
from sorites.generator.tasks.scene.splits import digest
from sorites.generator.tasks.scene.table_task import TableTask
from sorites.generator.totals import Totals
from sorites.kb.knowledge_base import KnowledgeBase

_NO_CONTROLS = {
    "and": "no two clauses without an operator are known to hold together, and each without the other",
    "or": "no two clauses without an operator are known to hold each without the other, and both to fail",
    "inverse": "a control reads the fact forwards, so two objects must share a value that is an object too",
    "rule": "no rule, of the ontology's or supposed, leads from facts that can be asked without an operator",
}
_NO_OTHER_CONTROLS = "the facts that it reads cannot be asked by a few controls without an operator"


class ContrastTask(TableTask[TableSettings]):
    name = "contrast"
    Settings = TableSettings
    inspector = ContrastInspector

    @classmethod
    def settings_from(cls, given: Mapping[str, Any]) -> TableSettings:
        return TableSettings(**checked_values(given, TableSettings))

    def __init__(self, kb: KnowledgeBase, seed: int, settings: TableSettings) -> None:
        super().__init__(kb, seed, settings)
        finder = ContrastFinder(self._index, self._evidence, 2 if self._finder else self._sizes[0])
        parts = self._index, self._writer, self._premises
        stager = PhotoStager(*parts, self._finder) if self._finder else ContrastStager(*parts, self._sizes)
        self._notes += [
            f"Every clause has an operator, so questions and controls alike use `{each}`. It is not tested."
            for each in finder.shared
            if finder.controls
        ]
        self._cycles: dict[str, Cycle] = {}
        unsupported = {}
        for operator in settings.operators:
            contrasts = finder.of(operator)
            cycle = Cycle(contrasts, stager, settings.splits, Random(digest(seed, "cycle", operator)))
            if cycle.strata:
                self._cycles[operator] = cycle
            else:
                unsupported[operator] = self._reason(operator, contrasts, finder)
        self.unsupported = unsupported
        if not self._cycles:
            raise SoritesError(self._why_nothing())
        self._schedule = ContrastSchedule(list(self._cycles.values()), settings.splits, seed)

    def _reason(self, operator: str, contrasts: list[Contrast], finder: ContrastFinder) -> str:
        forms, (least, most) = self._index.forms, self._sizes
        if not forms:
            return NO_CLAUSE
        if contrasts and self._finder:
            return "no two photographs were found that suit it and its controls"
        if contrasts:
            return f"no two scenes of {least} to {most} objects were found that suit it and its controls"
        if operator in finder.shared and finder.controls:
            return "no control can do without it"
        if operator in LACKS and not any(operator in form.operators for form in forms):
            return LACKS[operator]
        if not finder.controls or (operator in LACKS and not finder.clauses_with(operator)):
            return "every clause that could serve brings in another operator"
        if operator == "rule" and not (self._index.schema.rules or self._index.groups[SUPPOSED]):
            return "the ontology has no SWRL rule, and nothing can be supposed without changing other facts"
        if operator == "not":
            return f"no clause without an operator is known to be true or false of more than {least} objects"
        return _NO_CONTROLS.get(operator, _NO_OTHER_CONTROLS)

    def describe(self, given: TableSettings) -> Iterator[str]:
        yield from super().describe(given)
        counts = (f"{operator} {len(cycle.topics)}" for operator, cycle in self._cycles.items())
        yield f"Properties for each operator, with all classes as one: {', '.join(counts)}"

    def block(self, number: int) -> Block:
        """One part, so that a dataset never ends between a question and its controls."""
        scenes, parts = self._lines.lines(number, self._schedule.block(number))
        return Block(
            scenes, [(b"".join(lines for lines, _ in parts), [it for _, each in parts for it in each])]
        )

    def item(self, index: int) -> Item:
        number, place = self._schedule.locate(index)
        return self._items_of(number)[place]

    def shortfalls(self, totals: Totals) -> dict[str, str]:
        return short_shares("split", self.settings.splits, totals.splits, totals.questions)


TASK = ContrastTask

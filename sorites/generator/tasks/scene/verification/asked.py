"""A question's record, parsed, on its scene."""

from dataclasses import dataclass

from sorites.datasets.records import Question
from sorites.kb.reference.three_valued import Stage
from sorites.logic import expressions as ex
from sorites.logic.namespaces import PRESENT
from sorites.logic.normal_forms import conjuncts
from sorites.scenes.scene import Scene

_IS_PRESENT = ex.Class(PRESENT)


@dataclass(frozen=True)
class ParsedQuestion:
    record: Question
    subject: ex.ClassExpression
    condition: ex.ClassExpression
    stage: Stage
    objects: list[str]
    """The IRIs of the scene's objects, sorted."""
    scene: Scene

    @property
    def is_about_absence(self) -> bool:
        return ex.Not(_IS_PRESENT) in conjuncts(self.condition)

    def expression(self, condition: ex.ClassExpression) -> ex.ClassExpression:
        asked = ex.Not(condition) if self.record.kind == "all" else condition
        return ex.And((self.subject, asked) if self.is_about_absence else (_IS_PRESENT, self.subject, asked))

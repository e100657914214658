"""Running a model over a dataset, scoring its replies, and reporting by operator, level and depth."""

from typing import TYPE_CHECKING

from sorites.runtime.lazy import lazy_names

if TYPE_CHECKING:
    from sorites.answering.protocol import Answerer, Problem
    from sorites.answering.reasoner.assembly import ReasonerSettings
    from sorites.answering.specs import SymbolicSettings
    from sorites.evaluation.ablation import ablate
    from sorites.evaluation.api import evaluate, report, score
    from sorites.evaluation.conditions import Condition
    from sorites.evaluation.exports.formats import export
    from sorites.evaluation.reports.report import Report
    from sorites.evaluation.training import train_baseline, train_vlm
    from sorites.models.chat import ModelSettings, Reply

__all__ = [
    "Answerer", "Condition", "ModelSettings", "Problem", "ReasonerSettings", "Reply", "Report",
    "SymbolicSettings", "ablate", "evaluate", "export", "report", "score", "train_baseline", "train_vlm",
]  # fmt: skip

__getattr__ = lazy_names(
    __name__,
    Answerer="answering.protocol",
    Condition="evaluation.conditions",
    ModelSettings="models.chat",
    Problem="answering.protocol",
    ReasonerSettings="answering.reasoner.assembly",
    Reply="models.chat",
    Report="evaluation.reports.report",
    SymbolicSettings="answering.specs",
    ablate="evaluation.ablation",
    evaluate="evaluation.api",
    export="evaluation.exports.formats",
    report="evaluation.api",
    score="evaluation.api",
    train_baseline="evaluation.training",
    train_vlm="evaluation.training",
)

"""A symbolic run's accuracy by level and steps, and the cause of each error.

    sorites evaluate DATASET --model symbolic --detector DETECTOR --out RUN
    python -m benchmarks.symbolic_errors RUN

An error is of sight if the renderer's own labels and boxes give the right answer, of reading if they do
not and the question is declined or read as something else, and otherwise of reasoning.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from sorites.answering.protocol import Problem
from sorites.answering.symbolic import SymbolicAnswerer
from sorites.datasets.answers import parsed
from sorites.evaluation.benchmarks.generated import GeneratedBenchmark
from sorites.evaluation.running.runs import REPLIES, RunFolder
from sorites.perception.grounding import Grounder
from tests.perception.told import perfect_sight

CAUSES = ("sight", "reading", "reasoning")


def slip_of_sight(seen, drawn):
    extra, missed = Counter(seen) - Counter(drawn), Counter(drawn) - Counter(seen)
    if extra and missed:
        return "a thing mistaken for another"
    return "a thing invented or seen twice" if extra else "a thing missed" if missed else "a box out of place"


def main(run):
    record, replies = RunFolder(run).record(), RunFolder(run).replies()
    benchmark = GeneratedBenchmark((run / record.dataset).resolve(), record.split)
    folder, renderer = benchmark.dataset, record.condition.renderer
    kb, stated = folder.knowledge_base(), folder.manifest.settings
    sight = perfect_sight(folder, renderer)
    perfect = SymbolicAnswerer(kb, sight, embedder=None, assume=stated["assume"], objects=stated["objects"])
    grounder = Grounder(kb, None, stated["objects"])
    reader = grounder.reader
    logged = {
        (line := json.loads(text))["id"]: line for text in (run / REPLIES).read_text("utf-8").splitlines()
    }
    rows, slips = defaultdict(Counter), Counter()
    for item in benchmark.first(record.limit):
        question, picture = benchmark.questions[item.id], benchmark.picture(item, renderer)
        if benchmark.judge(item, replies[item.id]).score:
            outcome = "right"
        elif benchmark.judge(
            item, perfect.answer(Problem(question.question, "", picture, item.choices))
        ).score:
            outcome, details = "sight", logged[item.id]["details"]
            seen = [each["label"] for each in details["objects"]]
            slips[slip_of_sight(seen, [each.label for each in sight.one(picture).objects])] += 1
            slips["answered “unknown”, or with a doubt"] += bool(details["doubts"])
        else:
            parts = (parsed(text, folder) for text in (question.subject, question.condition))
            outcome = "reading" if reader.check(question.question, question.kind, *parts) else "reasoning"
        for group in (("all", ""), ("level", question.level), ("steps", question.steps)):
            rows[group][outcome] += 1
    print(f"| {renderer} | Questions | Accuracy | {' | '.join(CAUSES)} |\n{'|---' * 6}|")
    for (name, value), counts in sorted(rows.items()):
        errors = " | ".join(str(counts[cause]) for cause in CAUSES)
        print(f"| {name} {value} | {counts.total()} | {counts['right'] / counts.total():.1%} | {errors} |")
    print("\nErrors of sight:", "; ".join(f"{name}: {count}" for name, count in slips.most_common()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path)
    main(parser.parse_args().run)

"""A symbolic run's accuracy by level and steps, and the cause of each error.

    sorites evaluate DATASET --model symbolic --detector DETECTOR --out RUN
    python -m benchmarks.symbolic_errors RUN

An error is of sight if the true labels and boxes give the right answer, of reading if they do not and the
question is declined or read as something else, and otherwise of reasoning.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from sorites.answering.symbolic import SymbolicAnswerer
from sorites.datasets.answers import parsed
from sorites.datasets.photographs import PHOTOS, photographs
from sorites.english.lexicon import Lexicon
from sorites.english.writer.framing import is_considered
from sorites.evaluation.benchmarks.generated import GeneratedBenchmark
from sorites.evaluation.running.runs import REPLIES, RunFolder
from sorites.perception.description import Description, Finding
from sorites.perception.grounding import Grounder
from tests.perception.told import ToldSight, perfect_sight

CAUSES = ("sight", "reading", "reasoning")


def annotated_sight(folder):
    """It sees what any scene of the dataset says is in a photograph."""
    label, paths, seen = Lexicon(folder.knowledge_base()).label, photographs(folder), defaultdict(dict)
    for scene in folder.scenes():
        for each in scene.objects:
            seen[paths[scene.id]][Finding(label(folder.iri(each.name)), 1.0, each.box)] = None
    return ToldSight(lambda path: Description(tuple(seen[path])))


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
    sight = annotated_sight(folder) if renderer == PHOTOS else perfect_sight(folder, renderer)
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
        elif benchmark.judge(item, perfect.answer(item.problem(picture))).score:
            outcome, details = "sight", logged[item.id]["details"]
            seen, there = (
                [it["label"] for it in details["objects"]],
                [it.label for it in sight.one(picture).objects],
            )
            if renderer == PHOTOS:  # Only the kinds that the question lists matter, and not their numbers.
                seen, there = (
                    {it for it in each if is_considered(it, item.premises)} for each in (seen, there)
                )
            slips[slip_of_sight(seen, there)] += 1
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

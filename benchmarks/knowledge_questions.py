"""MM-Reasoner and its ablations with a frozen VLM, on real questions that need knowledge.

python -m benchmarks.knowledge_questions out/knowledge.jsonl --hours 3 [--llm openai:NAME --base-url URL]

It takes them in a seeded order, a few at a time through every variant, and resumes from its log.
"""

import argparse
import gc
import json
import time
from pathlib import Path
from random import Random

import numpy as np

from sorites.answering.mm_reasoner.assembly import Assembly, ReasonerSettings
from sorites.answering.protocol import Problem
from sorites.answering.specs import SymbolicSettings
from sorites.evaluation.benchmarks.public import loosely
from sorites.evaluation.benchmarks.vqa_metrics import aokvqa_direct_accuracy, vqa_accuracy
from sorites.evaluation.statistics import estimate, paired_difference
from sorites.models.chat import ModelSettings
from sorites.perception.settings import DETR
from sorites.runtime.files import write_atomically
from sorites.runtime.progress import map_with_progress
from sorites.scoring.reader import read_phrase
from tests.paths import DATA

COCO = DATA / "vqa" / "coco"
ROWS = {
    "No hint": ("no-hint", 0), "LLM⁺": ("llm-plus", 0), "VLM⁺": ("vlm-plus", 0), "MM-R⁻": ("mm-r-caption", 0),
    "MM-R°": ("mm-r", 0), "MM-R": ("mm-r", -1),
}  # fmt: skip
"""Each row's variant, and the round that gives its answer."""
AT_A_TIME = 24
LOOKED_AT = 24
"""The first so many were read while the prompt was developed, and are left out."""


def answers_to(row):
    return row.get("raw_answers") or row["answers"]


def earned(row, reply):
    """By the metric of the question's own dataset. OK-VQA's references are taken before stemming."""
    if not isinstance(phrase := read_phrase(reply), str):
        return 0.0
    if row["dataset"] == "fvqa":
        return float(loosely(phrase) == loosely(row["answers"][0]))
    metric = aokvqa_direct_accuracy if row["dataset"].startswith("aokvqa") else vqa_accuracy
    return metric(phrase, answers_to(row))


def ask(rows, variant, given):
    gc.collect()  # The last variant's models are in reference cycles, and take gigabytes.
    reasoner = Assembly(
        ReasonerSettings(given.vlm, given.preset, {"variant": variant}),
        ModelSettings(base_url=given.base_url),
        SymbolicSettings(detector=DETR, llm=given.llm),
    ).reasoner()
    problems = [Problem(row["question"], "open", COCO / row["image"]) for row in rows]
    replies = map_with_progress(variant, reasoner.answer, problems, reasoner.workers)
    return [reply.details["pipelines"][0]["rounds"] for reply in replies]


def best_of(round):
    return round["candidates"][0]["answer"] if round["candidates"] else ""


def spaced(text):
    return f" {' '.join(loosely(text))} "


def summarise(rows, logged):
    pictures = np.unique([row["image"] for row in rows], return_inverse=True)[1]
    scores = {
        name: np.array(
            [earned(row, best_of(each[variant][round])) for row, each in zip(rows, logged, strict=True)]
        )
        for name, (variant, round) in ROWS.items()
    }
    print(f"{len(rows)} questions\n| Answerer | Score, % | Less the VLM with no hint |")
    for name, own in scores.items():
        cells = estimate(own, pictures), paired_difference(own, scores["No hint"], pictures)[0]
        print(
            f"| {name} |", " | ".join(f"{it.value:.1f} ({it.low:.1f} to {it.high:.1f})" for it in cells), "|"
        )
    # Whether the rationales know the answer, and whether the VLM then takes it.
    hints = [spaced(" ".join(each["mm-r"][0]["hints"])) for each in logged]
    names_it = np.array(
        [any(spaced(it) in hint for it in answers_to(row)) for row, hint in zip(rows, hints, strict=True)]
    )
    for words, chosen in (("names a right answer", names_it), ("names none", ~names_it)):
        with_hint, without = (
            100 * scores[it][chosen].sum() / max(1, chosen.sum()) for it in ("MM-R°", "No hint")
        )
        print(
            f"A first-round hint {words} for {chosen.sum()}: {with_hint:.1f} with it, {without:.1f} without"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--hours", type=float, default=3, help="it begins no more questions after this")
    parser.add_argument("--questions", type=int, default=264)
    for name in ("--llm", "--vlm", "--preset", "--base-url"):
        parser.add_argument(name)
    given = parser.parse_args()
    rows = [json.loads(line) for line in (COCO / "questions_with_images.jsonl").read_bytes().splitlines()]
    Random(0).shuffle(rows)
    del rows[:LOOKED_AT]
    logged = list(map(json.loads, given.log.read_bytes().splitlines())) if given.log.exists() else []
    deadline, variants = time.monotonic() + 3600 * given.hours, dict.fromkeys(it for it, _ in ROWS.values())
    while time.monotonic() < deadline and (some := rows[len(logged) : given.questions][:AT_A_TIME]):
        asked = zip(*(ask(some, variant, given) for variant in variants), strict=True)
        logged += [dict(zip(variants, each, strict=True)) for each in asked]
        write_atomically(given.log, "".join(json.dumps(each) + "\n" for each in logged))
    summarise(rows[: len(logged)], logged)


if __name__ == "__main__":
    main()

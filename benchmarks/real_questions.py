"""How many questions that people wrote are read rightly, misread and declined.

python -m benchmarks.real_questions kitchen|lora|nlvr [--llm openai:NAME --base-url URL --log FILE]
"""

import argparse
import json
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.nlvr import Nlvr
from sorites import KnowledgeBase
from sorites.answering.symbolic import SymbolicAnswerer
from sorites.english.reader import Ambiguous, Reading, Unreadable
from sorites.logic.expressions import And
from sorites.logic.syntax.printing import manchester
from sorites.models.chat import ModelSettings
from sorites.perception.grounding import Grounder
from sorites.perception.pipeline import Sight
from sorites.runtime.progress import map_with_progress
from sorites.scenes.overlay import IS_PRESENT
from tests.paths import DATA

LORA = DATA / "vqa/lora"
MEANINGS = tomllib.loads(Path(__file__).with_name("lora_meanings.toml").read_text("utf-8"))


class Lora:
    """The 70 questions of LoRA's release, on the kitchen or on LoRA's own ontology."""

    def __init__(self, ontology):
        self._meanings, released = MEANINGS[ontology], LORA / "ontology_as_released.owl"
        self.kb = KnowledgeBase.kitchen() if ontology == "kitchen" else KnowledgeBase.load(released)
        examples = [
            row["question"] for row in json.loads((LORA / "questions_logic2_example.json").read_bytes())
        ]
        samples = [
            row.split("\t")[1] for row in (LORA / "question_samples").read_text("utf-8").splitlines()[1:]
        ]
        named = (("example", examples), ("sample", samples))
        self.questions = {f"{name}-{at}": text for name, texts in named for at, text in enumerate(texts, 1)}

    def is_right(self, key, reading, reader):
        kind, meaning = self._meanings.get(key, (None, "Nothing"))
        asked = And((IS_PRESENT, reading.subject, reading.condition))
        return kind == reading.kind and reader.equivalent(asked, And((IS_PRESENT, self.kb.parse(meaning))))


def outcomes(source, llm=None, base_url=None, log=None, limit=None):
    """`log` keeps each reading, so that a run resumes, and so that meanings can be judged afterwards."""
    answerer = SymbolicAnswerer(
        source.kb,
        Sight(),
        llm=llm,
        llm_settings=ModelSettings(seed=0 if llm else None, base_url=base_url),
        embedder=None,
    )
    grounder = Grounder(source.kb, None)
    kept = json.loads(log.read_bytes()) if log and log.exists() else {}

    def outcome(key):
        if key not in kept:
            kept[key] = read(answerer, source.questions[key], grounder.kb.names.short)
            if log:
                log.write_text(json.dumps(kept, indent=1), "utf-8")
        if "declined" in (found := kept[key]):
            return "declined"
        parts = map(grounder.kb.parse, found["parts"])
        reading = Reading(found["kind"], found["form"], *parts, tuple(found["how many"]))
        return "right" if source.is_right(key, reading, grounder.reader) else "misread"

    keys = Random(0).sample(list(source.questions), len(source.questions))[:limit]
    return Counter(map_with_progress("Reading", outcome, keys))


def read(answerer, question, short):
    try:
        reading = answerer.read(question)
    except (Unreadable, Ambiguous) as error:
        return {"question": question, "declined": str(error)}
    parts = [manchester(each, short) for each in (reading.subject, reading.condition)]
    return {
        "question": question,
        "kind": reading.kind,
        "form": reading.form,
        "parts": parts,
        "how many": reading.how_many,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["kitchen", "lora", "nlvr"])
    parser.add_argument("--llm")
    parser.add_argument("--base-url")
    parser.add_argument("--log", type=Path)
    parser.add_argument("--limit", type=int, help="a seeded sample of this many")
    given = vars(parser.parse_args())
    source = Nlvr() if (name := given.pop("source")) == "nlvr" else Lora(name)
    found = outcomes(source, **given)
    print(", ".join(f"{found[each]} {each}" for each in ("right", "misread", "declined")))


if __name__ == "__main__":
    main()

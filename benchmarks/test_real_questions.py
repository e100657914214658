"""How many of the questions that LoRA released are read rightly, misread and declined."""

import csv
import json
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from sorites import KnowledgeBase
from sorites.english.reader import Ambiguous, Unreadable
from sorites.logic.expressions import And
from sorites.perception.grounding import Grounder
from sorites.scenes.overlay import IS_PRESENT

MEANINGS = tomllib.loads(Path(__file__).with_name("real_questions.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def questions(data):
    """The CSV file repeats the JSON file's 20, and the spreadsheet the 50 samples."""
    from openpyxl import load_workbook

    folder = data / "vqa/lora"
    examples = [
        row["question"] for row in json.loads((folder / "questions_logic2_example.json").read_text("utf-8"))
    ]
    with (folder / "questions_logic2_example.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["question"] for row in csv.DictReader(file)] == examples
    samples = [
        line.split("\t")[1] for line in (folder / "question_samples").read_text("utf-8").splitlines()[1:]
    ]
    sheet = load_workbook(folder / "Human_Review_of_Logic_Complexity.xlsx", data_only=True).active
    rows = ([cell for cell in row if cell is not None] for row in sheet.iter_rows(values_only=True))
    assert [row[1] for row in rows if row and type(row[0]) in (int, float)] == samples
    named = (("example", examples), ("sample", samples))
    return {f"{name}-{number}": text for name, texts in named for number, text in enumerate(texts, 1)}


@pytest.mark.parametrize("ontology", MEANINGS)
def test_real_questions(data, kitchen, questions, note, ontology):
    kb = kitchen if ontology == "kitchen" else KnowledgeBase.load(data / "vqa/lora/ontology_as_released.owl")
    grounder = Grounder(kb, None)
    reader = grounder.reader
    outcomes = defaultdict(list)
    for key, text in questions.items():
        try:
            reading = reader.read(text)
        except (Unreadable, Ambiguous) as error:
            outcomes["unknown word" if "is not a word of" in str(error) else "declined"].append(key)
            continue
        kind, meaning = MEANINGS[ontology].get(key, (None, "Nothing"))
        asked = And((IS_PRESENT, reading.subject, reading.condition))
        is_right = kind == reading.kind and reader.equivalent(asked, And((IS_PRESENT, kb.parse(meaning))))
        outcomes["right" if is_right else "misread"].append(f"{key}: {reading}")
    right, misread, unknown, other = (
        len(outcomes[key]) for key in ("right", "misread", "unknown word", "declined")
    )
    note(
        f"LoRA's {len(questions)} questions, on the {ontology} ontology: {right} read rightly, "
        f"{misread} misread, {unknown + other} declined ({unknown} of them at an unknown word)"
    )
    assert not outcomes["misread"]

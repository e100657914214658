import json
import shutil

import pytest
from PIL import Image

from sorites import SoritesError, SoritesWarning
from sorites.datasets.public.catalogue import PUBLIC_DATASETS, find_picture
from sorites.evaluation import Condition, evaluate, report, score
from sorites.models.pictures import open_picture

BLIND = Condition(scene="none")

# Model-written from KVQA's documented fields. It is no sample of the real file.
KVQA = {
    "101": {
        "imgPath": "KVQAimgs/101.jpg",
        "Questions": ["Who is on the left?", "In which year was she born?"],
        "Answers": ["Émilie du Châtelet", 1706],
        "Type of Question": [["spatial", "1-hop"], ["1-hop"]],
        "split": [3, 1, 1, 2, 1],
    },
    "102": {
        "imgPath": "../outside.jpg",
        "Questions": ["Is he a writer?", "How many people are there?"],
        "Answers": ["Yes", 2],
        "Type of Question": [["boolean"]],
        "split": [1, 1, 2, 1, 3],
    },
}


@pytest.fixture
def kvqa(tmp_path):
    (tmp_path / "kvqa").mkdir()
    (tmp_path / "kvqa/dataset.json").write_text(json.dumps(KVQA), encoding="utf-8")
    return tmp_path / "kvqa"


def test_kvqa_folds_numbers_and_tags(kvqa, predictions):
    answers = {"101-0": "emilie du chatelet.", "101-1": "1707", "102-0": "yes", "102-1": "Two"}
    whole = score(f"kvqa:{kvqa}", predictions(answers), split="all").to_json()
    assert whole["metrics"] == {"accuracy": 75}
    by_type = {name: (it["value"], it["n"]) for name, it in whole["runs"][0]["by"]["question_type"].items()}
    assert by_type == {"1-hop": (50, 2), "spatial": (100, 1), "untagged": (100, 2)}
    read = PUBLIC_DATASETS["kvqa"].read
    assert [[q.id for q in read(kvqa, split)] for split in ("test", "test:4")] == [
        ["101-0", "101-1"],
        ["102-0", "102-1"],
    ]


def test_a_record_cannot_name_a_picture_outside_its_folder(kvqa):
    (kvqa.parent / "outside.jpg").write_bytes(b"private")
    assert find_picture(PUBLIC_DATASETS["kvqa"].read(kvqa, "test:4")[0], kvqa) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "line 1: not valid JSON"),
        ("[1]", "not in KVQA's layout"),
        ('{"1": {"split": [3]}}', "'Questions' is missing"),
        ('{"1": {"split": [3], "Questions": ["a"], "Answers": []}}', "1 questions and 0 answers"),
        ('{"1": {"split": [3], "Questions": ["a"], "Answers": [null]}}', "expected text"),
        ("{}", "no questions"),
    ],
)
def test_a_damaged_dataset_is_named(kvqa, content, cause):
    (kvqa / "dataset.json").write_text(content, encoding="utf-8")
    with pytest.raises(SoritesError, match=cause):
        PUBLIC_DATASETS["kvqa"].read(kvqa, "test")


def test_fvqa_takes_its_fold_and_forgives_only_spelling(data, predictions):
    folder = data / "vqa/fvqa"
    read = PUBLIC_DATASETS["fvqa"].read
    test, train = read(folder, "test"), read(folder, "train")
    assert (len(test), len(train), len(read(folder, "all"))) == (102, 116, 218)
    loose = {q.id: f"The {q.answers[0].upper().strip('. ')}." for q in test}
    assert score(f"fvqa:{folder}", predictions(loose)).metrics == {"accuracy": 100}
    wrong = {q.id: f"not {q.answers[0]}" for q in test}
    assert score(f"fvqa:{folder}", predictions(wrong)).metrics == {"accuracy": 0}


def test_lora_compares_sets_and_reads_csv_as_json(data, predictions, tmp_path):
    folder = data / "vqa/lora"
    questions = PUBLIC_DATASETS["lora"].read(folder, "all")
    for path in folder.glob("*.csv"):
        shutil.copy(path, tmp_path)
    assert PUBLIC_DATASETS["lora"].read(tmp_path, "all") == questions
    answers = {q.id: " and ".join(reversed(q.answers)) for q in questions} | {"10050000": "Lettuces"}
    assert score(f"lora:{folder}", predictions(answers)).metrics == {"accuracy": 95, "set_f1": 98.33}


def test_an_aokvqa_run_asks_both_ways_and_writes_what_the_leaderboard_takes(data, tmp_path):
    folder, seen = data / "vqa/aokvqa", []

    def model(problem):
        seen.append(problem)
        return "The answer is D." if problem.choices else "**Cigarette**."

    made = evaluate(f"aokvqa:{folder}", model, tmp_path / "run", limit=1, condition=BLIND)
    assert made.metrics == {"direct_answer": 100, "multiple_choice": 100}
    assert [len(problem.choices) for problem in seen] == [0, 4]
    written = json.loads((tmp_path / "run/predictions.json").read_text(encoding="utf-8"))
    assert list(written.values()) == [{"direct_answer": "cigarette", "multiple_choice": "cigarette"}]
    with pytest.warns(SoritesWarning, match="withheld"):
        assert not evaluate(
            f"aokvqa:{folder}", model, tmp_path / "test", split="test", condition=BLIND
        ).metrics
    assert (tmp_path / "test/predictions.json").is_file()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sorites.SoritesWarning")
def test_an_okvqa_run_is_rescored_against_either_gold(data, tmp_path):
    dataset = f"okvqa:{data / 'vqa/okvqa'}"
    assert evaluate(dataset, lambda _: "Racing.", tmp_path, limit=1, condition=BLIND).metrics == {
        "accuracy": 0
    }
    assert report(tmp_path, gold="raw").metrics == {"accuracy": 100}
    written = json.loads((tmp_path / "predictions.json").read_text(encoding="utf-8"))
    assert written == [{"question_id": 2971475, "answer": "racing"}]


def test_pictures_are_found_or_their_absence_stops_the_run(data, tmp_path):
    dataset, seen = f"aokvqa:{data / 'vqa/aokvqa'}", []
    with pytest.raises(SoritesError, match=r"train2017/000000217522\.jpg"):
        evaluate(dataset, seen.append, tmp_path, split="train", limit=1)
    pictures = data / "vqa/coco/images"
    evaluate(dataset, lambda it: seen.append(it) or "A", tmp_path, split="train", limit=1, images=pictures)
    assert {problem.image for problem in seen} == {pictures / "000000217522.jpg"}
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_picture_that_is_missing_damaged_or_outside_fails_its_own_question(tmp_path):
    rows = {
        str(n): {"split": [3], "Questions": ["Who?"], "Answers": ["a"], "imgPath": f"{n}.png"}
        for n in range(6)
    }
    (folder := tmp_path / "kvqa").mkdir()
    (folder / "dataset.json").write_text(json.dumps(rows), "utf-8")
    for path in (tmp_path / "private.png", *(folder / f"{n}.png" for n in range(3))):
        Image.new("RGB", (8, 8)).save(path)
    (folder / "3.png").write_bytes(b"damaged")
    (folder / "4.png").symlink_to(tmp_path / "private.png")
    with pytest.warns(SoritesWarning) as warned:
        found = evaluate(f"kvqa:{folder}", lambda it: open_picture(it.image) and "a", tmp_path / "run")
    assert [str(it.outcome) for it in found.results[0].judgements] == 3 * ["right"] + 3 * ["failed"]
    assert "4.png, 5.png. Their questions will fail" in str(warned[0].message)

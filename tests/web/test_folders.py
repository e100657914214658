"""The services behind the Datasets, Runs and Answer pages."""

import json
import shutil

import pytest

from sorites import SoritesError
from sorites.datasets.folder import DatasetFolder
from sorites.evaluation import evaluate, report
from sorites.generator import generate
from sorites.web.services.folders import FolderService

pytestmark = pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")


@pytest.fixture(scope="module")
def made(kitchen, tmp_path_factory):
    home = tmp_path_factory.mktemp("folders")
    generate(kitchen, home / "data", 60, seed=3, splits="train=30,test=70", report=lambda _: None)
    evaluate(home / "data", "majority", home / "majority")
    evaluate(home / "data", lambda _: "Answer: yes", home / "yes", limit=20)
    return home


@pytest.fixture
def work(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(made, tmp_path / "work").relative_to(tmp_path)


def ids(listed):
    return [each["id"] for each in listed["items"]]


def test_each_menu_counts_within_the_other_filters(work):
    questions, service = list(DatasetFolder(work / "data").questions()), FolderService([work], None)
    found = service.datasets.questions("work/data", {"kind": "which", "split": "test"}, 99)
    assert dict(found["facets"]["split"])["train"] == sum(
        (it.kind, it.split) == ("which", "train") for it in questions
    )
    assert dict(found["facets"]["kind"])["count"] == sum(
        (it.kind, it.split) == ("count", "test") for it in questions
    )
    assert found["items"] and found["page"] == found["pages"] - 1
    assert ids(service.datasets.questions("work/data", {"id": questions[7].id}, 0)) == [questions[7].id]


def test_every_row_of_a_report_leads_to_its_questions(work):
    runs, (result,) = FolderService([work], None).runs, report(work / "majority").results
    for grouping, groups in result.breakdowns.items():
        for name, cell in groups.items():
            every, right = (
                runs.replies(["work/majority"], {grouping: name, "outcome": it}, 0) for it in ("", "right")
            )
            assert (every["total"], right["total"]) == (
                cell.accuracy.n,
                round(cell.accuracy.value * cell.accuracy.n / 100),
            )
    assert "/#runs?run=work%2Fmajority&amp;show=replies&amp;operator=not" in runs.report(["work/majority"])


def test_a_comparison_lists_where_the_runs_differ(work):
    first, second = report(work / "majority", work / "yes").results
    differing = [it.id for it, a, b in zip(second.items, first.scores, second.scores, strict=False) if a != b]
    runs, names = FolderService([work], None).runs, ["work/majority", "work/yes"]
    assert differing and ids(runs.replies(names, {"runs": "differ"}, 0)) == differing
    said = runs.reply(names, second.items[0].id)["runs"][1]
    assert (said["prompt"][-1]["text"], said["reply"]) == (second.record.first_prompt, "Answer: yes")


def test_a_moved_dataset_is_followed_or_else_missed(work):
    (work / "data").rename(work / "moved")
    assert FolderService([work], None).runs.replies(["work/yes"], {}, 0)["total"] == 20
    (work / "moved").rename("elsewhere")
    assert all(
        "its dataset is no longer at" in it["fault"] for it in FolderService([work], None).shelves()["runs"]
    )


def test_a_person_sees_no_gold_and_no_twin_and_is_compared_with_models(work):
    service, gold = (
        FolderService([work], work / "people"),
        list(DatasetFolder(work / "data").questions("test")),
    )
    sheet = service.sheets.begin("work/data", "test", "Zoë", 1000)
    with pytest.raises(SoritesError, match="Zoë is answering"):
        service.datasets.pair("work/data", gold[0].id)
    with pytest.raises(SoritesError, match="Zoë is answering"):
        service.runs.report(["work/majority"])
    seen = []
    while "question" in (asked := FolderService([work], work / "people").sheets.question(sheet)):
        pair = [it for it in gold if it.question == asked["question"]]
        assert not any(
            it.id in json.dumps(asked | {"picture": ""}) or it.rationale in str(asked) for it in pair
        )
        seen.append(asked["question"])
        for _ in range(2):  # A second click must not answer the next question.
            service.sheets.answer(sheet, asked["answered"], ", ".join(pair[0].answer), 1.0)
    assert seen == [it.question for it in gold[::2]]
    compared = report(sheet, work / "majority")
    person = compared.results[0]
    assert [it.score for it in person.judgements] == [
        float(it.id in [each.id for each in gold[::2]]) for it in person.items
    ]
    assert 0 < compared.metrics["accuracy"] < 100 and "Zoë" in compared.render("html")
    assert service.datasets.pair("work/data", gold[0].id)


def test_a_slip_is_asked_again_and_stopping_is_for_good(work):
    sheets = FolderService([work], work / "people").sheets
    sheet = sheets.begin("work/data", "test", "a", 5)
    with pytest.raises(SoritesError, match="cannot be read as an answer"):
        sheets.answer(sheet, 0, "qwrty", 1.0)
    assert sheets.answer(sheet, 0, None, 1.0)["answered"] == 1
    assert "question" not in sheets.stop(sheet) and "question" not in sheets.answer(sheet, 1, None, 1.0)
    assert report(sheet).to_json()["runs"][0]["counts"]["refused"] == 1


@pytest.mark.parametrize(
    ("folder", "person"), [(None, "a"), ("people", "../a"), ("people", ".."), ("people", "")]
)
def test_answers_go_only_where_they_were_asked_for(work, folder, person):
    before = sorted(work.parent.rglob("*"))
    with pytest.raises(SoritesError):
        FolderService([work], folder and work / folder).sheets.begin("work/data", "test", person, 5)
    assert sorted(work.parent.rglob("*")) == before

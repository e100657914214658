"""Replies, votes and settings."""

import numpy as np
import pytest

from sorites import SoritesError
from sorites.answering.protocol import Example, Problem
from sorites.answering.reasoner.prompts import kind_of, notes_on
from sorites.answering.reasoner.replies import read_thought
from sorites.answering.reasoner.settings import read_preset, settings_from
from sorites.answering.reasoner.vocabulary import Vocabulary
from sorites.answering.reasoner.votes import meaning_of
from sorites.models.chat import Finish, Reply
from tests.perception.told import row

SNOW = "It snows. That is winter's weather."


@pytest.mark.parametrize(
    ("text", "rationale", "guesses"),
    [
        (f"Rationale: {SNOW}\nGuesses: winter; autumn", SNOW, ("winter", "autumn")),
        (f"**Rationale:** {SNOW}\n\n**Answer:** Winter.", SNOW, ("Winter",)),
        (f"Guesses: winter\nRationale: {SNOW}", SNOW, ("winter",)),
        (f'{{"question id": 4, "rationales": "{SNOW}", "potential answers": ["winter", "fall"]}}',
         SNOW, ("winter", "fall")),
        (f'```json\n{{"rationale": "{SNOW}",\n "answer": "winter"}}\n```', SNOW, ("winter",)),
        ("{'rationales': ['It snows.', \"That is winter's weather.\"], 'potential_answers': ['winter']}",
         SNOW, ("winter",)),
        (f'{{"rationales": "{SNOW}", "potential answers": ["win', SNOW, ("win",)),
        ("Rationales:\n- It snows.\n- That is winter's weather.\nAnswers:\n1. winter", SNOW, ("winter",)),
        (f"<think>Answer: summer</think>{SNOW} Therefore the answer is winter.", SNOW, ("winter",)),
        (f"{SNOW} <answer>winter</answer>", SNOW, ("winter",)),
        (f"{SNOW} Winter is the best answer.", SNOW, ("Winter",)),
        (f"Rationale: {SNOW}\nGuesses: winter\nQuestion: And you?", SNOW, ("winter",)),
        ('Rationale: "STOP" is on the sign, under "WAIT".', '"STOP" is on the sign, under "WAIT".', ()),
        ("{'rationales': __import__('os').abort()}", "__import__('os').abort()", ()),
        ("Winter.", "", ("Winter",)),
        ("I'm sorry, but I can't help with that.", "", ()),
        ('{"error": 1}', "", ()),
        ("Rationale: ...", "", ()),
        (" \n", "", ()),
    ],
)  # fmt: skip
def test_replies_are_read_leniently(text, rationale, guesses):
    thought = read_thought(Reply(text))
    assert (thought.rationale.replace("_", ""), thought.guesses) == (rationale.replace("_", ""), guesses)
    assert thought.reply == text


def test_a_sentence_that_was_cut_off_is_dropped():
    assert read_thought(Reply(f"Rationale: {SNOW} So it is not", Finish.TRUNCATED)).rationale == SNOW


@pytest.mark.parametrize(
    ("kind", "choices", "same", "other"),
    [
        ("count", (), ["2", "Two.", "There are two."], "3"),
        ("exists", (), ["no", "No, there is not."], "yes"),
        ("which", (), ["apple, pear", "The pear and the apple."], "apple"),
        ("open", (), ["fire engine", "A fire engine."], "engine"),
        ("choice", ("port", "market"), ["market", "B", "Market."], "port"),
    ],
)
def test_spellings_of_one_answer_vote_together(kind, choices, same, other):
    problem = Problem("Well?", kind, choices=choices)
    (meaning,) = {meaning_of(each, problem) for each in same}
    assert meaning_of(other, problem) != meaning


def test_an_answer_moves_to_the_nearest_training_answer_of_its_kind():
    vectors = {"lorry": (1, 0), "truck": (0.8, 0.6), "cat": (0, 1), "2": (1, 0), "van": (0.9, 0.1)}
    training = [
        Example(Problem("?", kind), it) for kind, it in [("open", "cat"), ("open", "truck"), ("count", "2")]
    ]
    vocabulary = Vocabulary(training, lambda texts: np.array([vectors[each] for each in texts]))
    assert vocabulary.nearest("lorry", Problem("?", "open")) == "truck"
    assert vocabulary.nearest("two", Problem("?", "count")) == "2"
    assert vocabulary.nearest("lorry", Problem("?", "choice", choices=("cat", "van"))) == "van"
    assert vocabulary.nearest("lorry", Problem("?", "which")) == "lorry"


def test_notes_may_have_boxes():
    assert notes_on(row("pot"), True) == "Objects: pot 1.0 [0.00, 0.00, 0.50, 0.50]"


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("If every fruit were red, then how many things are red?", "count"),
        ("Are there any foods that are red or green?", "exists"),
        ("Is this a cat or a dog?", "open"),
        ("Which of the red foods are sweet?", "which"),
        ("What is this made of?", "open"),
    ],
)
def test_the_kind_of_a_bare_question(question, kind):
    assert kind_of(question) == kind


def test_the_papers_preset():
    it = settings_from(read_preset("paper"))
    assert (it.temperature, it.top_p, it.instances, it.neighbours) == (0.98, 0.98, 4, 20)
    assert (it.batch, it.epochs, it.pipelines, it.shots, it.rounds) == (4, 8, 32, 8, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("instance = 2", "Did you mean instances"),
        ("instances = 0", "1 or more"),
        ("epochs = true", "a whole number"),
        ("rate = nan", "0 or more"),
        ('variant = "best"', "no variant"),
        ('experts = ["smell"]', "some of objects"),
        ("rate =", "line 1|end of document"),
    ],
)
def test_a_bad_preset_names_its_fault(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(SoritesError, match=f"mine.toml.*({cause})"):
        read_preset(tmp_path / "mine.toml")

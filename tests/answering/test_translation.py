"""The language model is scripted here, apart from the last test."""

import json
import re
from pathlib import Path

import pytest

from sorites import KnowledgeBase
from sorites.answering.symbolic import SymbolicAnswerer
from sorites.answering.translation.examples import Examples
from sorites.answering.translation.language import Language
from sorites.english.reader import Unreadable
from sorites.models.chat import ChatModel, FinishReason, Message, ModelSettings, Reply
from sorites.models.specs import load_model
from sorites.perception.grounding import Grounder
from tests.perception.told import ToldSight, row

ORCHARD = """
@prefix : <urn:orchard#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:hasColor rdfs:range :Color . :red a :Color . :yellow a :Color .
:apple a :Fruit ; :hasColor :red . :lemon a :Fruit ; :hasColor :yellow . :knife a :Tool .
"""
ODD = "Tot up whatever is red"
SIGHT = ToldSight(lambda _: row("apple", "lemon", "apple"))


def said(kind="count", subject="Fruit", condition="hasColor value red"):
    return json.dumps({"kind": kind, "subject": subject, "condition": condition})


class Scripted(ChatModel):
    def __init__(self, replies):
        self.replies, self.heard = list(replies), []

    def complete(self, messages):
        self.heard.append(list(messages))
        reply = self.replies.pop(0)
        return reply if isinstance(reply, Reply) else Reply(reply)


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    path = tmp_path_factory.mktemp("orchard") / "orchard.ttl"
    path.write_text(ORCHARD, encoding="utf-8")
    return KnowledgeBase.load(path)


@pytest.fixture
def scripted(orchard, monkeypatch):
    def build(*replies, **settings):
        model = Scripted(replies)
        monkeypatch.setattr("sorites.answering.symbolic.load_model", lambda *_: model)
        return SymbolicAnswerer(orchard, SIGHT, llm="openai:scripted", embedder=None, **settings), model.heard

    return build


def test_the_grammar_goes_first(scripted):
    answerer, heard = scripted()
    assert answerer.ask(Path(), "how many apples").read_by == "grammar"
    assert not heard


def test_a_translation_is_reasoned_over_and_owned_up_to(scripted):
    thinking = f"Perhaps {said('exists')}, but no:\n```json\n{said(subject='{apple}')}\n```"
    answerer, heard = scripted(thinking, *2 * [said(subject="hasColor value red", condition="{apple}")])
    explained = answerer.ask(Path(), ODD)
    assert (explained.conclusion.answer, explained.read_by) == (("2",), "openai:scripted")
    assert "language model read the question" in explained.doubts[0]
    assert "hasColor (to Color: red, yellow)" in heard[0][0].text and heard[0][-1].text.endswith(ODD)
    assert not any(message.image for message in heard[0])


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (said(condition="hasColr value red"), "Did you mean hasColor"),
        (said(condition="hasColor value"), 'in "condition"'),
        (said(condition="hasColor value knife"), "in this ontology, nothing"),
        (said(condition="__import__('os').getcwd()"), 'in "condition"'),
        (said(kind="why"), '"kind" must be one of'),
        (said(kind=["count"]), '"kind" must be one of'),
        (said(subject=None), '"subject" must be'),
        (said(subject="not " * 3000 + "Fruit"), 'in "subject"'),
        ("two", "no JSON object"),
        (Reply(said(), FinishReason.TRUNCATED), "truncated"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_is_sent_back_once(scripted, reply, fault):
    answerer, heard = scripted(reply, *3 * [said()], reply, reply)
    assert answerer.ask(Path(), ODD).conclusion.answer == ("2",)
    assert fault in heard[1][-1].text
    with pytest.raises(Unreadable, match=r"(?s)cannot be read.*no usable translation in two tries"):
        answerer.ask(Path(), ODD)
    assert len(heard) == 6


@pytest.mark.parametrize("other", [said("which"), said(subject="Thing")])
def test_samples_that_differ_in_meaning_are_declined(scripted, other):
    answerer, _ = scripted(said(), said(), other)
    with pytest.raises(Unreadable, match="translations disagree"):
        answerer.read(ODD)


@pytest.mark.parametrize(
    ("question", "reply", "fault"),
    [
        ("Tot up the red fruit and the knife", said(), "leaves out “knife”"),
        ("Tot up the fruit that isn't red", said(), "leaves out what the question denies"),
        ("Tot up what is red or fruit", said(), "leaves out the question's “or”"),
        ("Might we have four red fruits", said("exists"), "leaves out the number 4"),
    ],
)
def test_samples_that_agree_on_a_slip_are_declined(scripted, question, reply, fault):
    answerer, _ = scripted(*6 * [reply])
    with pytest.raises(Unreadable, match=fault):
        answerer.read(question)


@pytest.mark.parametrize(
    ("kind", "answer"), [("exactly 2", "yes"), ("at least 3", "no"), ("at most 2", "yes")]
)
def test_a_claim_about_a_number(scripted, kind, answer):
    answerer, _ = scripted(*3 * [said(kind)])
    assert answerer.ask(Path(), "Might we have some red fruits").conclusion.answer == (answer,)


def test_greedy_samples_are_given_different_prompts(scripted):
    answerer, heard = scripted(*3 * [said()], llm_settings=ModelSettings(temperature=0))
    answerer.read(ODD)
    assert len(set(map(tuple, heard))) == 3


def test_the_examples_are_like_the_question_and_fit_the_schema(kitchen):
    grounder, question = Grounder(kitchen, None), "Name me something sour off a vine"
    language, examples = (
        Language(grounder.kb, grounder.reader, question),
        Examples(grounder.kb, grounder.reader),
    )
    shown = " ".join(each.question for each in examples.nearest(question, 3))
    assert "sour" in shown and "vine" in shown
    fields = language.schema()["properties"]
    for worked in examples.nearest(
        "red round fruits, neither behind nor at most 20 calories, or exactly two", 30
    ):
        reply = language.write(worked.reading)
        assert language.write(language.read(reply)) == reply
        assert all(re.search(fields[name]["pattern"], text) for name, text in json.loads(reply).items()), (
            reply
        )
    for wrong in ("hasColor value sour", "Fruit and", "Crimson", "hasColor red"):
        assert not re.search(fields["condition"]["pattern"], wrong)


def test_the_model_may_decline(scripted):
    answerer, heard = scripted('{"kind": "cannot"}')
    with pytest.raises(Unreadable, match="cannot express the question"):
        answerer.ask(Path(), "who took this photo")
    assert len(heard) == 1


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers", "llguidance")
def test_a_real_model_is_held_to_the_ontologys_grammar(orchard):
    """With no instructions at all, it could not know the names."""
    grounder = Grounder(orchard, None)
    schema = Language(grounder.kb, grounder.reader, "").schema()
    model = load_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", ModelSettings(0.5, max_tokens=60, seed=0))
    replies = model.sample([Message("user", "Write a poem.", reply_schema=schema)], range(3))
    whole = [json.loads(each.text) for each in replies if each.finish is FinishReason.COMPLETE]
    assert whole
    assert all(
        re.search(schema["properties"][name]["pattern"], it[name])
        for it in whole
        for name in schema["required"]
    )

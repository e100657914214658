"""The language model is scripted here, apart from the last test."""

import json
import re
from pathlib import Path

import pytest

from sorites import KnowledgeBase
from sorites.answering.symbolic import SymbolicAnswerer
from sorites.answering.translation.examples import Examples
from sorites.answering.translation.fidelity import Fidelity
from sorites.answering.translation.language import Language
from sorites.answering.translation.linking import SchemaLinker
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
    assert heard[0][-1].text == f"Question: {ODD}\nNames: hasColor value red"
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
def test_a_fault_is_told_and_the_third_ends_it(scripted, reply, fault):
    answerer, heard = scripted(reply, *3 * [said()], *3 * [reply])
    assert answerer.ask(Path(), ODD).conclusion.answer == ("2",)
    assert fault in heard[1][-1].text and heard[2] == heard[0]
    with pytest.raises(Unreadable, match=r"(?s)cannot be read.*3 faulty translations"):
        answerer.ask(Path(), ODD)
    assert len(heard) == 7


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
        ("Tot up the cheap fruit that is red", said(), "leaves out “cheap”"),
        (
            "Tot up fruit of a mauve color",
            said(condition="hasColor some Color"),
            "leaves out “.*mauve color”",
        ),
        (
            "Tot up the tools next to a fruit",
            said(subject="Tool", condition="Fruit"),
            "leaves out “next to a",
        ),
        ("Which fruit is ripest and is red", said("which"), "leaves out “.*ripest”"),
        ("Which fruit has a hard shell and is red", said("which"), "leaves out “has a hard shell”"),
        (
            "Tot up the fruit that is not yellow but is red",
            said(condition="not (hasColor value yellow or hasColor value red)"),
            "does not deny “red”",
        ),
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


class Asked:
    def __init__(self, kb):
        grounder = Grounder(kb, None)
        self.kb, self.reader = grounder.kb, grounder.reader
        self.linker = SchemaLinker(self.reader.lexicon, self.reader.sense.pictured)

    def language(self, question, wide=False):
        return Language(self.kb, self.reader, self.linker.link(question), wide)

    def allows(self, question, field, text, wide=False):
        return bool(re.search(self.language(question, wide).schema()["properties"][field]["pattern"], text))


@pytest.fixture(scope="module")
def in_kitchen(kitchen):
    return Asked(kitchen)


@pytest.fixture(scope="module")
def in_boxes():
    return Asked(KnowledgeBase.load(Path(__file__).parents[2] / "benchmarks/nlvr.ttl"))


def test_the_examples_are_like_the_question_and_fit_the_schema(in_kitchen):
    examples, link = Examples(in_kitchen.kb, in_kitchen.reader, in_kitchen.linker), in_kitchen.linker.link
    shown = " ".join(
        each.question for each in examples.nearest(link("Name me what is neither red nor sour"), 3)
    )
    assert "neither" in shown
    for worked in examples.nearest(link("red fruits, neither behind nor at most 20 calories, or two"), 30):
        language = in_kitchen.language(worked.question, wide=True)
        reply = language.write(worked.reading)
        assert language.write(language.read(reply)) == reply
        assert all(in_kitchen.allows(worked.question, *each, wide=True) for each in json.loads(reply).items())
    for wrong in ("hasColor value sour", "Fruit and", "Crimson", "hasColor red"):
        assert not in_kitchen.allows("", "condition", wrong, wide=True)


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Any produce that packs vitamin A?", "Produce, isRichIn value vitaminA"),
        ("Wooden utensils not green in colour", "hasMaterial value wood, Utensil, hasColor value green"),
        ("Whose edible part is a leaf?", "hasEdiblePart value leaf"),
        ("Any alliums with over 2 g of protein", "Allium, proteinContent, isRichIn value protein"),
        ("What from Asia is orange?", "isNativeTo value asia, {orange}, hasColor value orangeColor"),
    ],
)
def test_the_names_that_a_question_speaks_of(in_kitchen, question, names):
    assert in_kitchen.language(question).spoken() == names


@pytest.mark.parametrize(
    ("claim", "kinds"),
    [
        ("There are precisely two yellow triangles.", ("exactly 2",)),
        ("More than 2 circles touch a wall.", ("at least 3",)),
        ("Some box holds exactly three items.", ("exists",)),
        ("No triangle is blue.", ("exactly 0",)),
        ("Every box has a circle.", ("all",)),
        ("There is a box in which all items are blue.", ("exists",)),
        ("Of all the circles, which are blue?", ("which",)),
    ],
)
def test_the_words_before_the_first_noun_settle_the_kind(in_boxes, claim, kinds):
    assert in_boxes.linker.link(claim).kinds == kinds


def test_a_model_can_write_only_what_the_question_may_mean(in_boxes):
    claim, meant = "A box has at least two black circles.", "contains min 2 (Circle and hasColor value black)"
    assert in_boxes.allows(claim, "condition", meant)
    for right, wrong in (("black", "blue"), ("min", "max"), ("2", "3"), ("Circle", "not Circle")):
        assert not in_boxes.allows(claim, "condition", meant.replace(right, wrong))
    assert not in_boxes.allows(claim, "condition", "hasColor value black and contains min 2 Circle")


@pytest.mark.parametrize(
    ("question", "condition"),
    [
        ("Name a fruit whose taste is purely sweet", "hasTaste only {sweet} and hasTaste some owl:Thing"),
        ("Name a food which comes from a mammal", "comesFrom some Mammal"),
        ("Name a food with under 50 kcal per 100 g", "calories some xsd:decimal[< 50]"),
        ("Name a fruit that is free of gluten", "not containsAllergen value gluten"),
    ],
)
def test_a_right_translation_can_be_written_and_is_not_faulted(in_kitchen, question, condition):
    linked, subject = in_kitchen.linker.link(question), question.split()[2].title()
    assert in_kitchen.allows(question, "condition", condition, wide=not linked.is_whole)
    reading = in_kitchen.language(question).read(said("which", subject, condition))
    assert Fidelity(in_kitchen.kb, in_kitchen.reader, linked, reading).faults([]) == []


BLUE, BLACK = "hasColor value blue", "hasColor value black"


@pytest.mark.parametrize(
    ("claim", "subject", "right", "wrong"),
    [
        (
            "A blue circle is on a black item.",
            "Circle",
            f"{BLUE} and isOn some ({BLACK})",
            f"{BLACK} and isOn some ({BLUE})",
        ),
        (
            "A box has two blocks with a blue block at the top.",
            "Box",
            f"contains exactly 2 Square and hasTop some (Square and {BLUE})",
            f"hasTop exactly 2 (Square and {BLUE})",
        ),
        (
            "A box has 2 items of blue and black color.",
            "Box",
            f"contains exactly 2 ({BLUE} or {BLACK})",
            f"contains exactly 2 ({BLUE} and {BLACK})",
        ),
        (
            "A circle touches a wall of a box.",
            "Circle",
            "touches some Wall and inverse contains some Box",
            "inverse contains some Box",
        ),
        (
            "A box has a circle above a square.",
            "Box",
            "contains some (Circle and isOn some Square)",
            "contains some Circle and contains some Square",
        ),
    ],
)
def test_the_things_of_a_claim_are_kept_apart(in_boxes, claim, subject, right, wrong):
    def faults(condition):
        reading = in_boxes.language(claim).read(said("exists", subject, condition))
        return Fidelity(in_boxes.kb, in_boxes.reader, in_boxes.linker.link(claim), reading).faults([])

    assert faults(wrong) and not faults(right)


def test_a_question_in_other_words_is_offered_every_name(scripted):
    answerer, heard = scripted(*3 * [said("which")])
    assert answerer.ask(Path(), "Which fruit looks like a fire engine?").conclusion.answer == ("apple",)
    assert "hasColor (to Color: red, yellow)" in heard[0][0].text


def test_the_model_may_decline_once_it_has_seen_every_name(scripted):
    answerer, heard = scripted(*2 * ['{"kind": "cannot"}'])
    with pytest.raises(Unreadable, match="cannot express the question"):
        answerer.ask(Path(), ODD)
    assert ["knife" in each[0].text.partition("Question:")[0] for each in heard] == [False, True]


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers", "llguidance")
def test_a_real_model_is_held_to_the_ontologys_grammar(orchard):
    """With no instructions at all, it could not know the names."""
    schema = Asked(orchard).language("Which fruit is red or yellow?").schema()
    model = load_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", ModelSettings(0.5, max_tokens=60, seed=0))
    replies = model.sample([Message("user", "Write a poem.", reply_schema=schema)], range(3))
    whole = [json.loads(each.text) for each in replies if each.finish is FinishReason.COMPLETE]
    assert whole
    assert all(
        re.search(schema["properties"][name]["pattern"], it[name])
        for it in whole
        for name in schema["required"]
    )

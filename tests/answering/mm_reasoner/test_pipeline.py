"""The flow of control, with scripted models."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from sorites import SoritesError, SoritesWarning
from sorites.answering.meanings import AnswerNormaliser
from sorites.answering.mm_reasoner.fixed_examples import fixed_examples
from sorites.answering.mm_reasoner.folder import TunedFolder
from sorites.answering.mm_reasoner.knowledge import KbHinter
from sorites.answering.mm_reasoner.pipeline import MMReasoner
from sorites.answering.mm_reasoner.prompts import INSTRUCTIONS, REFUTED, REMINDER
from sorites.answering.mm_reasoner.tuning import tune
from sorites.answering.protocol import Example, Problem, PromptContext
from sorites.answering.symbolic import SymbolicAnswerer
from sorites.models.chat import FinishReason, NoReplyError, Reply
from tests.answering.mm_reasoner.scripted import SEEN, ScriptedLlm, ScriptedVlm, hinter, only
from tests.perception.told import ToldSight


@pytest.fixture
def picture(tmp_path):
    def draw(colour, name=None):
        Image.new("RGB", (8, 8), colour).save(path := tmp_path / (name or f"{colour}.png"))
        return path

    return draw


@pytest.fixture
def problem(picture):
    return Problem("Which fruits here are yellow?", "which", picture("white"))


@pytest.fixture
def calls():
    return []


@pytest.fixture
def knower(kitchen):
    return KbHinter(SymbolicAnswerer(kitchen, ToldSight(lambda _: SEEN), embedder=None), 12)


@pytest.fixture
def training(picture):
    """The scripted embedding is the prompt's length, so these lie in order of distance from the problem."""
    return [
        Example(Problem(question, "which", image), answer)
        for question, image, answer in [
            ("which fruits here are YELLOW!", picture("red"), "same words"),
            ("Which fruits here are purple?", picture("white", "copy.bmp"), "same pixels"),
            ("Which fruits here are green?", picture("blue"), "nearest"),
            ("Which fruits here are red?", picture("blue"), "second"),
            ("Which is it?", picture("green"), "farthest"),
        ]
    ]


def test_each_round_samples_m_rationales_and_feeds_the_votes_back(calls, problem):
    vlm = ScriptedVlm(calls, ["apple", "lemon, apple", "Apple.", "apple", "pot", "lemon"])
    reply = MMReasoner(hinter(ScriptedLlm(calls), instances=4), vlm).answer(problem)
    assert [call[0] for call in calls] == (["llm"] * 4 + ["vlm"] * 4) * 3
    asked = [messages[-1].text for (messages,) in only("llm", calls)]
    assert "Earlier" not in asked[0]
    assert (
        asked[4] == asked[0] + "\nEarlier answers, with their confidences: apple (0.75); lemon, apple (0.25)"
    )
    assert asked[8].endswith(": lemon (0.75); pot (0.25)")
    for number, (query, *_) in enumerate(only("vlm", calls), 1):
        assert f"Hint: Thought number {number}.\n" in query.text
        assert query.image == problem.image
    assert reply.text == "lemon"
    rounds = json.loads(json.dumps(reply.details))["pipelines"][0]["rounds"]
    assert [each["prompt"][-1]["text"] for each in rounds] == asked[::4]
    assert rounds[1]["rationales"][0]["rationale"] == "Thought number 5."
    assert rounds[0]["candidates"][0] == {"answer": "apple", "confidence": 0.75, "refuted": False}


def test_the_prompt_is_instructions_then_examples_then_description_and_question(calls, problem):
    MMReasoner(hinter(ScriptedLlm(calls), neighbours=3), ScriptedVlm(calls)).answer(problem)
    messages = calls[0][1]
    assert [each.role for each in messages] == ["user", "assistant"] * 3 + ["user"]
    assert messages[0].text.startswith(INSTRUCTIONS)
    assert not any(each.image for each in messages)
    assert messages[-1].text == (
        "Captions: A table\nObjects, left to right: lemon; pot; apple\n"
        "Question: Which fruits here are yellow?"
    )


@pytest.mark.parametrize(
    "said",
    [
        "Rationale: It is sour.\nGuesses: SECRET",
        '{"rationales": "It is sour.", "potential answers": ["SECRET"]}',
        "It is sour. So the answer is SECRET.",
        "Rationale: It is sour. My best guess would be SECRET.",
    ],
)
def test_the_llms_guesses_never_reach_the_vlm(calls, problem, training, tmp_path, said):
    hints, vlm = hinter(ScriptedLlm(calls, lambda *_: said)), ScriptedVlm(calls)
    tune(training, hints, vlm, tmp_path / "tuned")
    MMReasoner(hints, vlm, TunedFolder(tmp_path / "tuned")).answer(problem)
    shown = repr([call for call in calls if call[0] != "llm"])
    assert "It is sour." in shown
    assert "SECRET" not in shown


def test_an_unusable_reply_is_retried_once_and_then_recorded(calls, problem):
    said = {1: "", 2: Reply("No.", FinishReason.REFUSED), 3: "Rationale: Second try.", 4: "Guesses: pot"}
    llm = ScriptedLlm(calls, lambda _, n: said[n])
    reply = MMReasoner(hinter(llm, rounds=0), ScriptedVlm(calls)).answer(problem)
    assert [it[-1].text.endswith(REMINDER) for (it,) in only("llm", calls)] == [False, False, True, True]
    (round,) = reply.details["pipelines"][0]["rounds"]
    assert [each["usable"] for each in round["rationales"]] == [True, False]
    assert round["hints"] == ["Second try.", ""]


def test_rationales_are_cached_by_prompt_sample_and_round(calls, problem):
    def run(**values):
        calls.clear()
        reply = MMReasoner(hinter(ScriptedLlm(calls), **values), ScriptedVlm(calls)).answer(problem)
        return reply, len(only("llm", calls))

    first, asked = run()
    rounds = first.details["pipelines"][0]["rounds"]
    assert rounds[1]["prompt"] == rounds[2]["prompt"]
    assert asked == 6, "the last two rounds have one prompt, and still get samples of their own"
    assert run() == (first, 0)
    assert run(instances=3)[1] == 3


def test_a_failed_request_is_not_cached(calls, problem):
    def fail(*_):
        raise NoReplyError("HTTP 500")

    with pytest.raises(NoReplyError):
        MMReasoner(hinter(ScriptedLlm(calls, fail)), ScriptedVlm(calls)).answer(problem)
    reply = MMReasoner(hinter(ScriptedLlm(calls)), ScriptedVlm(calls)).answer(problem)
    assert reply.details["pipelines"][0]["rounds"][0]["rationales"][0]["usable"]


def test_examples_are_dropped_to_fit_the_context(calls, problem):
    def prompt(llm, **values):
        reasoner = MMReasoner(hinter(llm, neighbours=4, rounds=0, **values), ScriptedVlm(calls))
        return reasoner.answer(problem).details["pipelines"][0]["rounds"][0]["prompt"]

    def small_server(messages, _):
        if len(messages) > 3:
            raise NoReplyError("HTTP 400: this model's maximum context length is 100 tokens")
        return "Rationale: It fits."

    one = prompt(ScriptedLlm(calls, small_server))
    whole = prompt(ScriptedLlm(calls))
    assert [len(whole), len(one), len(prompt(ScriptedLlm(calls, context=5)))] == [9, 3, 5]
    assert one[1:] == whole[-2:], "the best example is the last to go"
    (bare,) = prompt(ScriptedLlm(calls), context=50)
    assert bare["text"].startswith(INSTRUCTIONS)


def test_a_single_instance_gives_its_beams(calls, problem):
    vlm = ScriptedVlm(calls, [[("lemon", 0.4), ("Pot", 0.35), ("pot.", 0.25)]])
    reply = MMReasoner(hinter(ScriptedLlm(calls), instances=1, beams=3), vlm).answer(problem)
    assert {most for *_, most in only("vlm", calls)} == {3}
    assert [(it["answer"], it["confidence"]) for it in reply.details["candidates"]] == [
        ("Pot", 0.6),
        ("lemon", 0.4),
    ]


def test_votes_are_counted_by_meaning_and_a_refusal_has_none(calls, problem):
    said = ["apple", "I can't help with that.", "The lemon is yellow.", "lemons", "<think>Hm.</think>lemons"]
    reply = MMReasoner(hinter(ScriptedLlm(calls), instances=5, rounds=0), ScriptedVlm(calls, said)).answer(
        problem
    )
    assert [(it["answer"], it["confidence"]) for it in reply.details["candidates"]] == [
        ("lemons", 0.75),
        ("apple", 0.25),
    ]


def test_whole_pipelines_vote(calls, problem):
    sure, unsure = [("pot", 1.0)], [("lemon", 0.51), ("pot", 0.49)]
    vlm = ScriptedVlm(calls, [sure, unsure, unsure])
    reply = MMReasoner(hinter(ScriptedLlm(calls), instances=1, rounds=0, pipelines=3), vlm).answer(problem)
    assert reply.text == "lemon"
    assert reply.details["candidates"][0]["confidence"] == 0.6667
    assert len({query.text for query, *_ in only("vlm", calls)}) == 3


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Where is this plane from?", ["firefighters", "candle"]),
        ("Is this a lecture or a film?", ["firefighters", "candle"]),
        ("How many legs has it?", ["1", "firefighters"]),
        ("Is it ripe?", ["no", "firefighters"]),
    ],
)
def test_only_a_count_is_shown_a_count_among_the_first_fixed_examples(question, answers):
    assert [each.answer for each in fixed_examples(question, boxes=False)[:2]] == answers


def test_training_uses_fixed_examples_and_testing_the_nearest_that_give_nothing_away(
    calls, problem, training, tmp_path
):
    hints, vlm = hinter(ScriptedLlm(calls), rounds=0), ScriptedVlm(calls)
    tune(training, hints, vlm, tmp_path / "tuned")
    assert len({repr(messages[:-1]) for (messages,) in only("llm", calls)}) == 1
    (first, _, one), (second, _, other) = only("tune", calls)
    assert [answer for _, answer in first] == [each.answer for each in training]
    assert "Thought number 5." in first[2][0].text
    assert "Thought number 6." in second[2][0].text
    assert one.seed != other.seed
    calls.clear()
    MMReasoner(hints, vlm, TunedFolder(tmp_path / "tuned")).answer(problem)
    assert [call[0] for call in calls] == ["embed", "llm", "llm", "vlm", "vlm"]
    assert [each.text for each in calls[1][1] if each.role == "assistant"] == [
        "Rationale: Thought number 7.\nGuesses: second",
        "Rationale: Thought number 5.\nGuesses: nearest",
    ]
    assert [(query.shots, name) for query, name, _ in only("vlm", calls)] == [
        ((), "adapter-0-0"),
        ((), "adapter-0-1"),
    ]


def test_each_variant_is_tuned_on_its_own_inputs_and_the_full_one_reuses_the_last(calls, training, tmp_path):
    def taught(variant, **values):
        calls.clear()
        tune(
            training,
            hinter(ScriptedLlm(calls), variant=variant, **values),
            ScriptedVlm(calls),
            tmp_path / "t",
        )
        return [examples[0][0].text for examples, *_ in only("tune", calls)]

    (text,) = taught("vlm-plus")
    assert "Hint: Captions: A table\nObjects" in text
    assert not only("llm", calls)
    assert "Hint" not in taught("no-hint")[0]
    assert len(taught("mm-r-caption")) == len(taught("mm-r-once")) == 2
    assert taught("mm-r") == []
    assert len(taught("mm-r", pipelines=2)) == 2
    with pytest.raises(SoritesError, match=r"rate was .* and is now 0\.5"):
        taught("mm-r", rate=0.5)
    with pytest.raises(SoritesError, match="variant kb"):
        MMReasoner(hinter(None, variant="kb"), ScriptedVlm(calls), TunedFolder(tmp_path / "t"))


def test_a_frozen_vlm_is_shown_examples_with_hints_but_no_gold_rationale(calls, problem, training):
    reasoner = MMReasoner(hinter(ScriptedLlm(calls), instances=1, rounds=0), ScriptedVlm(calls))
    reasoner.answer(problem)
    assert [shot.image for shot, _ in calls[-1][1].shots] == [None, None]
    example = replace(training[2], rationale="GOLD")
    reasoner.answer(replace(problem, context=PromptContext(examples=(example,))))
    ((shot, answer),) = calls[-1][1].shots
    assert (shot.image, answer) == (example.problem.image, "nearest")
    assert "Hint: Thought number 2." in shot.text
    assert "GOLD" not in repr(calls)


def test_the_knowledge_base_speaks_to_the_llm_and_marks_what_it_refutes(calls, problem, knower):
    vlm = ScriptedVlm(calls, ["apple", "The lemons.", "lemon"])
    reply = MMReasoner(hinter(ScriptedLlm(calls), knower, variant="kb-llm", rounds=1), vlm).answer(problem)
    first, _, second, _ = (messages[-1].text for (messages,) in only("llm", calls))
    assert "From the knowledge base: Seen: lemon, pot, apple." in first
    assert "So the lemon is a fruit." in first
    assert "The lemon is yellow. So the answer is: lemon." in first
    assert second.endswith(f"apple (0.50, but {REFUTED}); The lemons. (0.50)")
    assert reply.text == "lemon"


@pytest.mark.parametrize(
    ("question", "kind", "standing", "refuted"),
    [
        ("Which fruits are blue?", "which", ["None of them.", "There are none.", "Hmm"], ["lemon"]),
        ("Which fruits are here?", "which", ["- lemon\n- apple", "apples & lemons"], ["lemon", "none"]),
        ("Which fruits are here?", "open", ["lemon", "citrus"], ["pot"]),
        ("What is the number of fruits?", "open", ["Two.", "a couple"], ["three"]),
        ("What color is the lemon?", "open", ["Yellow.", "golden", "The lemon is yellow."], ["green"]),
    ],
)
def test_only_what_is_read_and_wrong_is_refuted(problem, knower, question, kind, standing, refuted):
    problem, meanings = replace(problem, question=question, kind=kind), AnswerNormaliser()
    knowledge = knower.about(problem.image, problem)
    assert [it for it in standing + refuted if knowledge.refutes(it, problem, meanings)] == refuted


def test_a_vlm_that_takes_no_examples_is_not_said_to_have_had_any(calls, problem):
    vlm = ScriptedVlm(calls)
    vlm.takes_examples = False
    with pytest.warns(SoritesWarning, match="takes no examples"):
        reasoner = MMReasoner(hinter(ScriptedLlm(calls)), vlm)
    reasoner.answer(problem)
    assert (reasoner.shots, calls[-1][1].shots) == (0, ())


def test_the_hint_alone_answers_or_declines(problem, knower):
    reasoner = MMReasoner(hinter(None, knower, variant="hint-alone"), None)
    assert reasoner.answer(problem).text == "lemon"
    declined = reasoner.answer(replace(problem, question="Would a sailor pack these for their vitamin C?"))
    assert declined.finish is FinishReason.REFUSED
    assert "The lemon is high in vitamin C." in declined.details["knowledge"]


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("Which fruits are left of the pot?", "The lemon is to the left of the pot."),
        (
            "Which fruits here have no taste other than sweet?",
            "The apple tastes sweet. So the apple has no taste other than sweet.",
        ),
        ("How many vegetables are there?", "The lemon is not a vegetable."),
    ],
)
def test_the_knowledge_bases_english(kitchen, problem, knower, question, sentence):
    knower.symbolic = SymbolicAnswerer(kitchen, ToldSight(lambda _: SEEN), embedder=None, assume="all")
    assert sentence in knower.about(problem.image, replace(problem, question=question)).text


def test_each_model_reads_the_premises_in_training_and_in_testing(calls, problem, training, tmp_path):
    hints, vlm = hinter(ScriptedLlm(calls), rounds=0), ScriptedVlm(calls)
    training = [replace(it, problem=replace(it.problem, premises=("Figs are blue.",))) for it in training]
    tune(training, hints, vlm, tmp_path / "tuned")
    read = [messages[-1].text for (messages,) in only("llm", calls)]
    read += [query.text for taught, *_ in only("tune", calls) for query, _ in taught]
    assert len(read) == 20 and all("Premises:\n- Figs are blue.\n" in text for text in read)
    calls.clear()
    MMReasoner(hints, vlm, TunedFolder(tmp_path / "tuned")).answer(
        replace(problem, premises=("Figs are red.",))
    )
    *examples, asked = (each.text for each in only("llm", calls)[0][0] if each.role == "user")
    assert ["- Figs are blue.\n" in text for text in examples] == [True, True]
    assert all("- Figs are red.\n" in text for text in (asked, *(it.text for it, *_ in only("vlm", calls))))


def test_examples_that_were_stored_before_there_were_premises_still_open(calls, problem, training, tmp_path):
    hints, vlm = hinter(ScriptedLlm(calls), rounds=0), ScriptedVlm(calls)
    tune(training, hints, vlm, tmp_path / "tuned")
    [path] = tmp_path.glob("tuned/*/examples-0.json")
    lessons = json.loads(path.read_bytes())
    for lesson in lessons:
        del lesson["case"]["premises"]
    path.write_text(json.dumps(lessons), encoding="utf-8")
    assert MMReasoner(hints, vlm, TunedFolder(tmp_path / "tuned")).answer(problem).text == "lemon"

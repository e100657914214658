"""The grammar alone, on what people wrote. It may decline, but must not misread."""

import pytest

from benchmarks.nlvr import Nlvr
from benchmarks.real_questions import Lora, outcomes
from sorites.english.reader import Reading

pytestmark = [pytest.mark.slow, pytest.mark.needs("shared")]


@pytest.mark.parametrize(("ontology", "right"), [("kitchen", 8), ("lora", 4)])
def test_loras_questions(ontology, right):
    assert outcomes(Lora(ontology)) == {"right": right, "declined": 70 - right}


def test_nlvrs_labels_tell_a_right_reading_from_a_wrong_one():
    nlvr, sentence = Nlvr(), "there are exactly two towers with a blue block at the base"
    for role, is_right in (("hasBase", True), ("hasTop", False)):
        parts = map(nlvr.kb.parse, ("Box", f"{role} some (hasColor value blue)"))
        assert nlvr.is_right(sentence, Reading("exists", "", *parts, (2, 2)), None) is is_right

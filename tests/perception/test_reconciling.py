"""How the detector's guesses, the sprites' lookalikes and the named regions become one list."""

import pytest

from sorites.perception.description import Finding

HERE, THERE = (0.1, 0.1, 0.2, 0.2), (0.6, 0.6, 0.2, 0.2)
LABELS = {"peach": "peach", "redWine": "red wine", "pear": "pear"}


@pytest.mark.needs("scipy")
@pytest.mark.parametrize(
    ("guesses", "alike", "named", "labels"),
    [
        ([("apple", 0.99, HERE)], [("peach", 0.9, HERE)], [], ["peach"]),
        ([("apple", 0.99, THERE)], [("peach", 0.9, HERE)], [], ["apple", "peach"]),
        ([], [("peach", 0.9, HERE)], [("pear", 0.99, HERE)], ["peach"]),
        ([("apple", 0.5, HERE)], [("unknown", 0.9, HERE)], [("pear", 0.6, HERE)], []),
        ([("wine glass", 0.99, HERE)], [], [("redWine", 0.9, HERE)], ["red wine"]),
        ([], [], [("peach", 0.9, HERE), ("pear", 0.8, (0.15, 0.1, 0.2, 0.3))], ["peach"]),
        # A name for one of the detector's classes needs its guess, and a faint one serves only for the first.
        ([], [], [("redWine", 0.9, HERE)], []),
        ([("wine glass", 0.5, HERE)], [], [("redWine", 0.9, HERE)], ["red wine"]),
        (
            [("wine glass", 0.99, THERE), ("wine glass", 0.5, HERE)],
            [],
            [("redWine", 0.9, HERE)],
            ["wine glass"],
        ),
        ([("knife", 0.99, HERE)], [], [("pear", 0.8, HERE)], ["knife", "pear"]),
        # The ontology has no mug and no tomato.
        ([("cup", 0.99, HERE)], [("mug", 0.9, HERE)], [], ["cup"]),
        ([("apple", 0.99, HERE)], [("tomato", 0.9, HERE)], [], []),
    ],
)
def test_each_thing_is_listed_once(guesses, alike, named, labels):
    from sorites.perception.experts.few_shot import reconcile

    steps = ([Finding(*each) for each in step] for step in (guesses, alike, named))
    assert [each.label for each in reconcile(*steps, LABELS, None)] == labels

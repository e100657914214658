"""Questions as people type them about a photo."""

import pytest

from sorites.english.reader import Ambiguous, Unreadable
from sorites.logic import expressions as ex
from sorites.perception.grounding import Grounder

RED, SWEET, LEFT = "hasColor value red", "hasTaste value sweet", "leftOf value pot"
READ = {
    ("count", "{apple}"): [
        "how many apples are there", "how many apples?", "How many apples can you see in this photo",
        "count the apples", "number of apples", "can you tell me how many apples there are?",
        "HOW MANY APPLES!!!", "how many apples are on the table, please",
    ],
    ("count", "{orange}"): ["how many oranges"],
    ("count", "hasColor value orangeColor"): ["how many orange things are there"],
    ("count", "{apple} or {pear} or {fig}"): ["how many apples, pears and figs do we have"],
    ("count", "Vegetable"): ["how many veggies", "how many of these are vegetables"],
    ("count", f"{{apple}} and {LEFT}"): ["how many apples are there to the left of the pot"],
    ("exists", "{banana}"): [
        "is there a banana?", "Any bananas?", "do you see a banana", "got any bananas", "is a banana visible",
        "does the picture show a banana", "is the banana in the picture?", "are there bananas in this pic",
    ],
    ("exists", "{knife} and not Present"): ["is the knife missing"],
    ("exists", f"Fruit and {RED}"): ["any red fruit?", "is any fruit red", "is there a fruit that's red"],
    ("exists", f"Fruit and ({RED} or hasColor value green)"): ["any red or green fruit?"],
    ("exists", SWEET): ["anything sweet?", "does anything taste sweet"],
    ("exists", "{apple} or {pear}"): ["is there an apple or a pear"],
    ("exists", "DairyProduct"): ["does this photo contain any dairy"],
    ("exists", "{bellPepper}"): ["is there a sweet pepper"],
    ("exists", "canReplace value lemon and not {lemon}"): [
        "if we have no lemons, is there anything that can replace them?"
    ],
    ("which", LEFT): [
        "what's left of the pot?", "whats on the left side of the pot", "what do you see left of the pot",
        "what is the pot right of",
    ],
    ("which", "Thing"): ["what's in this photo?", "what do you see", "list everything"],
    ("which", "Fruit"): ["what fruits are there", "list the fruits", "what kind of fruit is this"],
    ("which", f"behind some (Fruit and {RED})"): ["what is behind the red fruit"],
    ("which", "hasColor value orangeColor"): ["which things are orange", "show me everything orange"],
    ("which", "{orange}"): ["which things are oranges"],
    ("which", "Fruit and not {apple}"): ["which fruits are not apples", "list the fruits except the apple"],
    ("which", "Food and not (containsAllergen value gluten)"): [
        "which foods dont have gluten", "which foods have no gluten", "list the foods without gluten",
    ],
    ("which", f"Fruit and {RED} and hasShape value round"): ["name a fruit with red color and round shape"],
    ("which", "canReplace value butter and not {butter}"): ["what can I use instead of butter?"],
    ("which", "inverse needs value applesauce and not Present"): ["what's missing to make applesauce"],
    ("which", "inverse hasColor some (Present and {apple})"): ["what colour is the apple?"],
    ("which", "inverse hasMaterial some (Present and {pot})"): ["what is the pot made of"],
}  # fmt: skip


@pytest.fixture(scope="module")
def grounder(kitchen):
    return Grounder(kitchen, None)


@pytest.fixture(scope="module")
def reader(grounder):
    return grounder.reader


@pytest.mark.parametrize(
    ("text", "kind", "asked"), [(text, *key) for key, texts in READ.items() for text in texts]
)
def test_it_reads(grounder, reader, text, kind, asked):
    reading, present = reader.read(text), grounder.kb.parse("Present" if "Present" not in asked else "Thing")
    assert reading.kind == kind
    assert reader.equivalent(
        ex.And((present, reading.subject, reading.condition)), ex.And((present, grounder.kb.parse(asked)))
    )


@pytest.mark.parametrize(
    ("text", "subject", "condition"),
    [
        ("is the apple orange", "{apple}", "hasColor value orangeColor"),
        ("is the orange round?", "{orange}", "hasShape value round"),
        ("does the lemon taste sweet", "{lemon}", SWEET),
        ("can the lemon replace the lime", "{lemon}", "canReplace value lime"),
        ("is the fruit left of the pot an apple", f"Fruit and {LEFT}", "{apple}"),
        ("are they all vegetables", "Thing", "Vegetable"),
        ("are the red fruits all sweet", f"Fruit and {RED}", SWEET),
    ],
)
def test_what_is_said_of_all_keeps_its_subject_apart(grounder, reader, text, subject, condition):
    assert reader.check(text, "all", grounder.kb.parse(subject), grounder.kb.parse(condition)) is None


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("which vegetables contain iron", "nothing “contains iron”. Try “is (rich|high) in iron”"),
        ("which vegetables come from Mexico", "Try “is native to Mexico”"),
        ("which foods are made with milk", "is not said of any food"),
        ("is there any chicken", "“chicken” is not something that a picture can show"),
        ("what dishes are there", "“dish” is not something"),
        ("which foods are color brown and sweet", "“color” is not something"),
        ("is there a white apple", "no apple that is white"),
        ("is there a sweet potato", "no potato that tastes sweet"),
        ("which fruits are orange-yellow and round", 'no word "orange-yellow"'),
        ("is the apple red or green?", "offers a choice"),
        ("are all the tools in the picture", "ask “which … are missing”"),
        ("which fruits are red or missing", "ask for what is missing"),
        ("what's missing?", "say what kind of thing"),
        ("which vegetables arent red or green", "more than one reading"),
        ("how many banannas", 'Did you mean "bananas"'),
        *(
            (text, "cannot be read")
            for text in (
                "is there an apple and a banana", "are there only apples", "is there no banana",
                "are there more apples than pears", "what is next to the pot", "what is on the left",
                "is there any fruit left", "is the tomato soup here", "is there orange juice",
                "is there a hot dog", "how many red and green apples", "how much milk is there",
                "which foods contain no gluten or sesame", "how many apples are in the bowl",
                "Is there an apple? Is there a pear?", "what is the biggest fruit",
            )
        ),
    ],
)  # fmt: skip
def test_what_it_might_misread_is_declined(reader, text, complaint):
    with pytest.raises((Unreadable, Ambiguous), match=complaint):
        reader.read(text)


@pytest.mark.parametrize(
    "phrase", ["apples and ", "with gluten ", "left of the fruit ", "red or ", "that have "]
)
def test_a_tangle_ends_in_a_message(reader, phrase):
    with pytest.raises((Unreadable, Ambiguous)):
        reader.read(f"how many {phrase * 60} are are")

"""NLVR's development sentences. Its scenes are complete, so their labels can judge a reading."""

import gzip
import json
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from sorites import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.scenes.overlay import IS_PRESENT
from tests.paths import DATA

NLVR = "urn:sorites:nlvr#"
COLOURS = {"#0099ff": "blue", "Yellow": "yellow", "Black": "black"}
SIZES = {10: "small", 20: "medium", 30: "large"}
BOX_SIDE = 100


class Nlvr:
    def __init__(self):
        self.kb, self._scenes = KnowledgeBase.load(Path(__file__).with_name("nlvr.ttl")), defaultdict(list)
        with gzip.open(DATA / "scenes/nlvr/dev.jsonl.gz") as lines:
            for row in map(json.loads, lines):
                self._scenes[row["sentence"]].append((row["structured_rep"], row["label"] == "true"))
        self.questions = {sentence: sentence for sentence in self._scenes}

    def is_right(self, sentence, reading, reader):
        """It must agree with the label on every scene that the sentence was judged on."""
        return all(self.holds(reading, boxes) is label for boxes, label in self._scenes[sentence])

    def holds(self, reading, boxes):
        if reading.kind not in ("exists", "all"):
            return None
        wanted = ex.Not(reading.condition) if reading.kind == "all" else reading.condition
        scene = self.kb.with_facts(
            [fact for number, box in enumerate(boxes) for fact in facts_of(number, box)]
        )
        found = len(scene.query(ex.And((IS_PRESENT, reading.subject, wanted)), "derived"))
        fewest, most = (0, 0) if reading.kind == "all" else reading.how_many
        return fewest <= found and (most is None or found <= most)


def facts_of(number, items):
    box, items = f"box{number}", sorted(items, key=lambda item: -item["y_loc"])
    names = [f"{box}item{place}" for place in range(len(items))]
    types, values = [(box, "Box")], []
    for name, item in zip(names, items, strict=True):
        x, y, far = item["x_loc"], item["y_loc"], BOX_SIDE - item["size"]
        walls = {"leftWall": x == 0, "rightWall": x == far, "topWall": y == 0, "bottomWall": y == far}
        types.append((name, item["type"].title()))
        values += [(box, "contains", name), (name, "hasColor", COLOURS[item["color"]])]
        values += [
            (name, "hasSize", SIZES[item["size"]]),
            *((name, "touches", it) for it in walls if walls[it]),
        ]
    if {(item["type"], item["x_loc"], item["size"]) for item in items} == {("square", 40, 20)}:  # A tower.
        values += [(box, "hasBase", names[0]), (box, "hasTop", names[-1])]
        values += [(upper, "isOn", lower) for lower, upper in pairwise(names)]
    for name, kind in types:
        yield from (ClassAssertion(NLVR + name, each) for each in (IS_PRESENT, ex.Class(NLVR + kind)))
    yield from (PropertyAssertion(*(NLVR + term for term in each)) for each in values)

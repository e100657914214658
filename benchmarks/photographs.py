"""Precision and recall on COCO's labelled photographs: `python -m benchmarks.photographs old|new`.

A finding is right if an unclaimed true box of its class has half their union in common with it.
"""

import argparse
import json
from collections import Counter

from sorites.perception.boxes import iou, strongest_first
from sorites.perception.matching.phrases import IN_COCO, words_for
from sorites.perception.pipeline import Sight, SightSettings
from sorites.perception.settings import DETR
from sorites.scenes.annotations import read_annotations
from tests.paths import DATA

OLD = DATA / "vqa/coco"
FILES = {
    "old": [OLD / "instances_slice.json", OLD / "panoptic_slice.json"],
    "new": [DATA / "scenes/coco/panoptic.json"],
}
AS_COCO = {words_for(sprite): name for sprite, name in IN_COCO.items()}


def labelled_pictures(which):
    """Each picture's true marks, and the classes of foods, tableware and the toaster."""
    pictures, classes = {}, {"toaster"}
    for file in FILES[which]:
        labels = json.loads(file.read_bytes())["categories"]
        classes |= {
            it["name"] for it in labels if it.get("isthing", 1) and it["supercategory"] in ("food", "kitchen")
        }
        for photo in read_annotations(f"coco:{file}").photos:
            path = file.parent / "images" / photo.files[0]
            if path.exists() and (which == "old" or not (OLD / "images" / path.name).exists()):
                pictures[path] = photo.marks
    return pictures, classes


def tally(sight, pictures):
    """By class: how many things are there, how many were found, and how many rightly."""
    true, found, right = Counter(), Counter(), Counter()
    for marks, seen in zip(pictures.values(), sight.describe(pictures), strict=True):
        left = list(marks)
        true.update(each.label for each in marks)
        for each in strongest_first(seen.objects):
            found[name := AS_COCO.get(each.label, each.label)] += 1
            best = max(
                (it for it in left if it.label == name), key=lambda it: iou(it.box, each.box), default=None
            )
            if best and iou(best.box, each.box) >= 0.5:
                left.remove(best)
                right[name] += 1
    return true, found, right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", choices=FILES, help="thresholds were chosen on the old ones")
    pictures, tableware = labelled_pictures(parser.parse_args().pictures)
    known = set(Sight(SightSettings(detector=DETR)).labels)
    print(f"{len(pictures)} pictures\n| Classes | Expert | There | Found | Right | Precision | Recall |")
    for expert, detector in (("Default", None), ("DETR alone", DETR)):
        counts = tally(Sight(SightSettings(detector=detector)), pictures)
        for name, group in (("All of DETR's", known), ("Foods and tableware", tableware)):
            there, said, both = (sum(each[it] for it in group) for each in counts)
            print(
                f"| {name} | {expert} | {there} | {said} | {both} | {both / said:.1%} | {both / there:.1%} |"
            )
        print(
            "Beyond DETR's classes:", {name: count for name, count in counts[1].items() if name not in known}
        )


if __name__ == "__main__":
    main()

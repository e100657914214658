"""Precision and recall on COCO's labelled photographs: `python -m benchmarks.photographs`.

A finding is right if an unclaimed true box of its class has half their union in common with it.
"""

import argparse
import json
from collections import Counter, defaultdict

from sorites.perception.boxes import iou, strongest_first
from sorites.perception.matching.phrases import IN_COCO, SAME_IN_COCO, words_for
from sorites.perception.pipeline import Sight, SightSettings
from sorites.scenes.annotations import read_annotations
from tests.paths import DATA

COCO = DATA / "vqa/coco"
AS_COCO = {words_for(sprite): name for sprite, name in IN_COCO.items()}


def labelled_pictures():
    """Each picture's true boxes by class, and the classes of foods, tableware and the toaster."""
    pictures, classes = {}, {"toaster"}
    for name in ("instances_slice.json", "panoptic_slice.json"):
        labels = json.loads((COCO / name).read_bytes())
        things = {each["id"]: each for each in labels["categories"] if each.get("isthing", 1)}
        classes |= {each["name"] for each in things.values() if each["supercategory"] in ("food", "kitchen")}
        for photo in read_annotations(f"coco:{COCO / name}").photos:
            pictures[COCO / "images" / photo.files[0]] = boxes = defaultdict(list)
            for each in photo.marks:
                boxes[each.label].append(each.box)
    return pictures, classes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detector")
    sight = Sight(SightSettings(detector=parser.parse_args().detector))
    pictures, classes = labelled_pictures()
    true, found, right, unjudged = Counter(), Counter(), Counter(), []
    for (path, boxes), seen in zip(pictures.items(), sight.describe(pictures), strict=True):
        true.update({name: len(each) for name, each in boxes.items()})
        for each in strongest_first(seen.objects):
            name = AS_COCO.get(each.label, each.label)
            found[name] += 1
            best = max(boxes[name], key=lambda box: iou(box, each.box), default=None)
            if best and iou(best, each.box) >= 0.5:
                boxes[name].remove(best)
                right[name] += 1
            if name not in classes and "detr" not in each.source:
                unjudged.append(f"{each.label} in {path.stem}")

    groups = {name: {name} for name in sorted(classes) if true[name] or found[name]}
    groups |= {"the kitchen's own": set(SAME_IN_COCO.values()), "all": classes}
    print(f"{len(pictures)} pictures\n{'class':<18} true found right precision recall")
    for name, group in groups.items():
        there, said, both = (sum(counts[each] for each in group) for counts in (true, found, right))
        precision, recall = (f"{both / total:.0%}" if total else "-" for total in (said, there))
        print(f"{name:<18} {there:>4} {said:>5} {both:>5} {precision:>9} {recall:>6}")
    print(f"{len(unjudged)} findings have no class in COCO: {', '.join(unjudged)}")


if __name__ == "__main__":
    main()

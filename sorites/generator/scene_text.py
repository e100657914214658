"""A scene in words, for a model that is given no picture. It holds all that the picture does, and no more."""

from collections import defaultdict
from collections.abc import Callable

from sorites.english.dictionary import with_article
from sorites.english.lexicon import Lexicon
from sorites.english.writer.narration import stopped
from sorites.generator.tagged.writing import noun_for
from sorites.logic.namespaces import BEHIND, LEFT_OF, OPPOSITE
from sorites.scenes.grid import Grid, is_grid
from sorites.scenes.scene import Scene

ON_THE_TABLE = "Only these things are on the table"
_IN_THE_PHOTO = "Of the things to consider, only these are in the photo"


def scene_text(scene: Scene, iri: Callable[[str], str], lexicon: Lexicon, opening: str = ON_THE_TABLE) -> str:
    if is_grid(scene):
        return Grid.of(scene).as_text(lambda name: with_article(noun_for(iri(name), lexicon).singular))
    order = [iri(each.name) for each in sorted(scene.objects, key=lambda each: each.box)]
    related: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for first, relation, second in (map(iri, triple) for triple in scene.relations):
        related[relation].add((first, second))
        related[OPPOSITE.get(relation, relation)].add((second, first))
    opening = _IN_THE_PHOTO if scene.photo else opening
    lines = [stopped(f"{opening}: {', '.join(map(lexicon.label, order))}")]
    for relation, words in ((LEFT_OF, "to the left of"), (BEHIND, "behind")):
        for thing in order:
            if others := [lexicon.label(other) for other in order if (thing, other) in related[relation]]:
                lines.append(f"{lexicon.label(thing)}: {words} {', '.join(others)}")
    return "\n".join(lines)

"""Finding two photographs on which every part of a question matters.

A photograph shows much that nobody marked. So a question lists the objects that it is about, and both
photographs settle each of those. Its scenes are those of the listed objects that each one shows.
"""

from collections.abc import Sequence
from operator import itemgetter
from random import Random

from sorites.english.writer.framing import Framing
from sorites.english.writer.questions import Writer
from sorites.generator.photos.album import Album, Shot
from sorites.generator.tasks.contrast.blocks import ContrastStager
from sorites.generator.tasks.contrast.contrasts import Contrast
from sorites.generator.tasks.scene.blocks import BlockMaker, StagedBlock, Worded
from sorites.generator.tasks.scene.candidates import Candidate, Spec
from sorites.generator.tasks.scene.clause_index import ClauseIndex
from sorites.generator.tasks.scene.explanation.premises import Premises
from sorites.generator.tasks.scene.lines import Photographed
from sorites.generator.tasks.scene.places import Place
from sorites.generator.tasks.scene.settings import SceneSettings
from sorites.generator.tasks.scene.staging import every_part_matters
from sorites.kb.query.bits import any_bit, bits_of, numbers_in
from sorites.logic.namespaces import LEFT_OF, RIGHT_OF
from sorites.scenes.relations import sides

_PAIRS_FOR_A_QUESTION, _PAIRS_FOR_A_CONTRAST = 150, 15
_ATTEMPTS_ON_A_PAIR = 12
_DECOYS = 3
"""Listed objects that are in neither photograph, so that the list does not tell what is there."""

_Pair = tuple[Shot, Shot]


class Finder:
    def __init__(self, album: Album, index: ClauseIndex, framing: Framing) -> None:
        self.album, self._names, self._framing = album, index.facts.names, framing

    def block(self, split: str, questions: list[Worded], pair: _Pair, listed: int) -> StagedBlock | None:
        first, second = (
            (photo := self.album.photo(shot)) and Photographed(
                {n: box for n, box in sorted(shot.boxes.items(), key=itemgetter(1)) if listed >> n & 1},
                shot.single, listed, photo,
            )
            for shot in pair
        )  # fmt: skip
        if not (first and second):
            return None
        names, wider = {number: self._names[number] for number in numbers_in(listed)}, self.album.also_marked
        senses = [
            self._framing.counts_as(wider[number], names[number]) for number in names if number in wider
        ]
        scope = " ".join([*senses, self._framing.considered(names.values())])
        scoped = [each._replace(premises=[scope, *each.premises]) for each in questions]
        return StagedBlock(split, scoped, _scenes(pair, listed), [first, second])


class PhotoMaker(BlockMaker):
    def __init__(
        self, index: ClauseIndex, writer: Writer, premises: Premises, settings: SceneSettings, finder: Finder
    ) -> None:
        super().__init__(index, writer, premises, settings, (0, 0))
        self._finder = finder

    def _meet(self, specs: Sequence[Spec], split: str, rng: Random) -> StagedBlock | None:
        """One question, as two would seldom suit the same photographs."""
        spec, album = rng.choice(specs), self._finder.album
        if spec.kind == "why" or spec.stratum.category == "missing":
            return None
        # Where nothing is known to be absent, only a place can tell two photographs apart.
        has_place = spec.has_place or not album.tells_absence
        for first, second, settled in filter(
            None, (album.pair(split, rng, alike=has_place) for _ in range(_PAIRS_FOR_A_QUESTION))
        ):
            pair = first, second
            if has_place or spec.kind == "count":
                settled &= (first.single | first.absent) & (second.single | second.absent)
            place = _place(pair, settled, rng) if has_place else None
            if has_place and not place:
                continue
            within = _with_decoys(pair, place.among | bits_of(place.anchors) if place else settled, rng)
            plain = spec._replace(has_place=False)
            if not (candidate := self._sampler.sample(plain, split, rng, _ATTEMPTS_ON_A_PAIR, within)):
                continue
            listed, candidate.place = within & candidate.allowed, place
            is_apt = not (place and bits_of(place.anchors) & ~listed) and _suits(
                candidate, _scenes(pair, listed)
            )
            if is_apt and (worded := self._worded(candidate, place, listed, rng)):
                return self._finder.block(split, [worded], pair, listed)
        return None


class PhotoStager(ContrastStager):
    def __init__(self, index: ClauseIndex, writer: Writer, premises: Premises, finder: Finder) -> None:
        super().__init__(index, writer, premises, (0, 0))
        self._finder = finder

    def block(self, contrast: Contrast, split: str, rng: Random) -> StagedBlock | None:
        truths = [contrast.true, *(each.true for each in contrast.controls)]
        pairs = (self._finder.album.pair(split, rng, contrast.pool) for _ in range(_PAIRS_FOR_A_CONTRAST))
        for first, second, settled in filter(None, pairs):
            one, other = scenes = _scenes(
                (first, second), listed := _with_decoys((first, second), settled, rng)
            )
            if (
                all(
                    scene and (not scene & contrast.true or not contrast.required & ~scene)
                    for scene in scenes
                )
                and all(true & (one ^ other) and ~true & (one | other) for true in truths)
                and all(wrong & (one | other) for wrong in contrast.telling)
                and (questions := self._questions(contrast, listed, rng))
            ):
                return self._finder.block(split, questions, (first, second), listed)
        return None


def _scenes(pair: _Pair, listed: int) -> tuple[int, int]:
    return pair[0].present & listed, pair[1].present & listed


def _with_decoys(pair: _Pair, settled: int, rng: Random) -> int:
    shown = settled & (pair[0].present | pair[1].present)
    others = numbers_in(settled ^ shown)
    return shown | bits_of(rng.sample(others, min(len(others), rng.randint(1, _DECOYS))))


def _place(pair: _Pair, settled: int, rng: Random) -> Place | None:
    """Left or right of something in both. A box's lower edge does not tell depth in a photograph."""
    if not (both := settled & pair[0].present & pair[1].present):
        return None
    anchor, relation = any_bit(both, rng.random).bit_length() - 1, rng.choice((LEFT_OF, RIGHT_OF))
    (inside, _, unsure), (other_inside, _, other_unsure) = (sides(it.boxes, relation, anchor) for it in pair)
    among = settled & ~bits_of([anchor, *unsure, *other_unsure])
    return Place(relation, (anchor,), (bits_of(inside), bits_of(other_inside)), among)


def _suits(candidate: Candidate, scenes: tuple[int, int]) -> bool:
    if place := candidate.place:
        inside = scenes[0] & place.inside[0], scenes[1] & place.inside[1]
        is_yes_or_no = candidate.spec.kind in ("exists", "all")
        outside = [
            (candidate.hits & all_of_it & ~part, candidate.hits & part)
            for all_of_it, part in zip(scenes, inside, strict=True)
        ]
        if candidate.template.negates_subject or not any(
            out and not (is_yes_or_no and held) for out, held in outside
        ):
            return False
        scenes = inside
    *pictured, others = candidate.required
    return (
        all((candidate.pool & scene).bit_count() > (candidate.spec.kind == "all") for scene in scenes)
        and all(each & scene for each in pictured for scene in scenes)
        and bool(others & (scenes[0] | scenes[1]))
        and every_part_matters(candidate, scenes)
    )

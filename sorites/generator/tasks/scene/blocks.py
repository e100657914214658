"""A block: two questions of different kinds, each asked of the same two scenes.

StagedBlock b depends on the ontology, the settings and b alone. Every search here has a fixed budget, and
falls back on something easier when that is spent, so generation cannot hang.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from sorites.english.writer.questions import Writer
from sorites.generator.tasks.scene.candidates import Candidate, CandidateSampler, Spec
from sorites.generator.tasks.scene.clause_index import SUPPOSED, ClauseIndex
from sorites.generator.tasks.scene.explanation.premises import Premises
from sorites.generator.tasks.scene.mix import Mix, spec_of
from sorites.generator.tasks.scene.places import Arranger, Layout, Place
from sorites.generator.tasks.scene.settings import SceneSettings
from sorites.generator.tasks.scene.splits import ANY_SPLIT, digest
from sorites.generator.tasks.scene.staging import stage
from sorites.generator.tasks.scene.templates import Stratum
from sorites.logic import expressions as ex
from sorites.logic.grades import CONDITIONAL

_ATTEMPTS = 400
_DEEP_ATTEMPTS = 3000
_ROUNDS = 8
_STAGINGS = 2
_PILOT_HITS = (0.25, 0.1, 0.4, 0.02)
_FORMS = {
    "which": ("which", "which", "which", "what"),
    "count": ("how-many",),
    "exists": ("is-there", "are-there"),
    "all": ("are-all",),
    "why": ("why",),
}


class Worded(NamedTuple):
    candidate: Candidate
    subject: ex.ClassExpression
    """Includes the place, such as "behind the pot", if the question names one."""
    condition: ex.ClassExpression
    form: str
    text: str
    premises: list[str]
    tests: str = ""
    controls: Sequence[int] = ()
    """The places of its controls in the block, counted from 1."""


class StagedBlock(NamedTuple):
    split: str
    questions: list[Worded]
    scenes: tuple[int, int]
    layouts: list[Layout]


class BlockMaker:
    def __init__(
        self,
        index: ClauseIndex,
        writer: Writer,
        premises: Premises,
        settings: SceneSettings,
        sizes: tuple[int, int],
    ) -> None:
        self._premises = premises
        self._index, self._writer, self._sizes = index, writer, sizes
        objects = index.facts.names[: index.facts.objects.bit_count()]
        self._keys = {1 << number: index.splits.of_object(name) for number, name in enumerate(objects)}
        self._sampler, self._arranger = CandidateSampler(index, settings.operators), Arranger(index.seed)

    def can_make(self, stratum: Stratum, kind: str) -> bool:
        """Whether such a question exists, found by trying to make one in any split."""
        rng = Random(digest(self._index.seed, "pilot", stratum.name, kind))
        specs = (spec_of(stratum, kind, fraction) for fraction in _PILOT_HITS)
        return bool(stratum.templates.get(kind)) and any(self._meet([spec], ANY_SPLIT, rng) for spec in specs)

    def block(self, mix: Mix, number: int) -> StagedBlock | None:
        rng, split = Random(digest(self._index.seed, "block", number)), mix.split(number)
        for specs in _ever_easier(mix, mix.specs(number), rng):
            if block := self._meet(specs, split, rng):
                return block
        return None

    def _meet(self, specs: Sequence[Spec], split: str, rng: Random) -> StagedBlock | None:
        candidates: list[Candidate] = []
        for spec in specs:
            candidate = self._sample(spec, split, rng, candidates[0].allowed) if candidates else None
            if not (candidate := candidate or self._sample(spec, split, rng)):
                return None
            candidates.append(candidate)
        if block := self._stage(candidates, split, rng):
            return block
        # The two take turns to be drawn again, and each new one is tried with all of the other's.
        drawn = [[each] for each in candidates]
        for turn in range(_ROUNDS):
            mine = (turn + 1) % len(candidates)
            partners = [[each] for each in reversed(drawn[1 - mine])] if len(candidates) > 1 else []
            if candidate := self._sample(specs[mine], split, rng, partners[0][0].allowed if partners else -1):
                drawn[mine].append(candidate)
                for partner in partners or [[]]:
                    if block := self._stage(
                        [*partner, candidate] if mine else [candidate, *partner], split, rng
                    ):
                        return block
        return None

    def _stage(self, candidates: list[Candidate], split: str, rng: Random) -> StagedBlock | None:
        for _ in range(_STAGINGS if _leave_room(candidates) else 0):
            # Which twin has which answer is free, and the other way round may suit the two better.
            candidates[-1].swap_sides()
            scenes = stage(candidates, self._sizes, self._keys, self._index.splits.ranges[split], rng)
            if scenes and (block := self._finish(candidates, scenes, split, rng)):
                return block
        return None

    def _sample(self, spec: Spec, split: str, rng: Random, within: int = -1) -> Candidate | None:
        attempts = _DEEP_ATTEMPTS if spec.stratum.family == "deep" else _ATTEMPTS
        return self._sampler.sample(spec, split, rng, attempts if within == -1 else attempts // 4, within)

    def _finish(
        self, candidates: list[Candidate], scenes: tuple[int, int], split: str, rng: Random
    ) -> StagedBlock | None:
        place = next((candidate.place for candidate in candidates if candidate.place), None)
        if not (arranged := self._arranger.arrange(scenes, place, rng)):
            return None
        layouts, place = arranged
        questions = []
        for candidate in candidates:
            if not (worded := self._worded(candidate, place, scenes[0] | scenes[1], rng)):
                return None
            questions.append(worded)
        return StagedBlock(split, questions, scenes, layouts)

    def _worded(self, candidate: Candidate, place: Place | None, things: int, rng: Random) -> Worded | None:
        subject, form, condition = candidate.subject.expression, _form(candidate, rng), candidate.condition()
        if place and candidate.place:
            where = place.expression(self._index.facts.names)
            subject = where if subject == ex.THING else ex.And((subject, where))
        if not (text := self._writer.word(candidate.spec.kind, form, subject, condition, rng)):
            return None
        premises = self._premises.of(candidate, things, rng)
        return None if premises is None else Worded(candidate, subject, condition, form, text, premises)


def _ever_easier(mix: Mix, specs: list[Spec], rng: Random) -> Iterator[list[Spec]]:
    """What to try in turn: the specs, others like them, the hardest alone, no place, and then anything."""
    yield specs
    for _ in range(2):
        yield mix.others_like(specs, rng)
    hardest = max(specs, key=lambda spec: (spec.stratum.family == "deep", spec.has_place))
    for alone in dict.fromkeys([hardest, hardest._replace(has_place=hardest.kind == "why")]):
        yield [alone]
        for _ in range(4 if alone.has_place else 2):
            yield mix.others_like([alone], rng)
    for _ in range(6):
        yield mix.any_other(rng)


def _leave_room(candidates: list[Candidate]) -> bool:
    """A quick refusal of two questions that forbid each other's objects."""
    allowed = candidates[0].allowed & candidates[-1].allowed
    for candidate in candidates:
        for needed in (*candidate.required, *[hits ^ candidate.hits for hits in candidate.misread]):
            if not allowed & needed:
                return False
    return True


def _form(candidate: Candidate, rng: Random) -> str:
    category = candidate.spec.stratum.category
    is_hypothesis = type(candidate.clauses[0].expression) is ex.And
    if candidate.template.groups[0] == SUPPOSED or (is_hypothesis and category == "hypothesis-replacement"):
        return "if-then"
    if (
        category not in ("", "missing", "non-essential", "avoiding", CONDITIONAL)
        and not is_hypothesis
        and rng.random() < 0.4
    ):
        return "if-then"
    return rng.choice(_FORMS[candidate.spec.kind])

"""Choosing the objects of a block's two scenes: first those that make each part of each question matter."""

from collections.abc import Callable, Mapping, Sequence
from math import floor
from random import Random

from sorites.generator.tasks.scene.candidates import Candidate
from sorites.generator.tasks.scene.splits import HASHES
from sorites.kb.query.bits import any_bit

_SIDES, _EITHER = (0, 1), -1
_ANSWER_FROM_MATCHES: dict[str, Callable[[int], int]] = {
    "which": int,
    "count": int.bit_count,
    "exists": bool,
    "all": bool,
}
_LAST_OBJECTS_TRIED = 40


def stage(
    candidates: Sequence[Candidate],
    sizes: tuple[int, int],
    keys: Mapping[int, int],
    hashes: range,
    rng: Random,
) -> tuple[int, int] | None:
    """Two scenes of one size that meet every guarantee, or None if this attempt found none.

    `keys` has what each object's bit adds to a scene's hash, which must be among `hashes`.
    """
    staging = _Staging(candidates, keys, rng)
    if not staging.add_what_is_needed():
        return None
    # One place is kept for the object that steers the scene's hash into its split.
    (first, second), free = staging.scenes, staging.free
    needed = max(first.bit_count(), second.bit_count()) + 1
    room = min((first | free[0]).bit_count(), (second | free[1]).bit_count())
    size = min(max(needed, sizes[0] + int(rng.random() * (sizes[1] - sizes[0] + 1))), sizes[1], room)
    if size < max(sizes[0], needed - 1):
        return None
    if not (staging.fill(0, size, hashes) and staging.fill(1, size, hashes)):
        return None
    scenes = staging.scenes[0], staging.scenes[1]
    return scenes if all(every_part_matters(candidate, scenes) for candidate in candidates) else None


def every_part_matters(candidate: Candidate, scenes: tuple[int, int]) -> bool:
    kind = candidate.spec.kind
    if kind == "why":
        return True
    first, second = scenes
    if candidate.spec.stratum.category == "missing":
        first, second = ~first, ~second
        if not all(candidate.pool & ~candidate.hits & absent for absent in (first, second)):
            return False
    answer = _ANSWER_FROM_MATCHES[kind]
    one, other = answer(candidate.hits & first), answer(candidate.hits & second)
    bare = candidate.without_rule
    if one == other or (bare is not None and (answer(bare & first) == one or answer(bare & second) == other)):
        return False
    return all(answer(hits & first) != one or answer(hits & second) != other for hits in candidate.misread)


class _Staging:
    def __init__(self, candidates: Sequence[Candidate], keys: Mapping[int, int], rng: Random) -> None:
        self._candidates, self._keys, self._random = candidates, keys, rng.random
        self.scenes, self._hashes, self.free = [0, 0], [0, 0], [-1, -1]
        self._needs: list[tuple[int, int, int, int]] = []
        """How many objects would do, the side, those objects, and the other question's hits."""
        for candidate in candidates:
            for side in _SIDES:
                self.free[side] &= candidate.allowed & (-1 if candidate.most[side] else ~candidate.hits)
        for candidate in candidates:
            theirs = self._others_hits(candidate)
            self._needs += [
                (mask.bit_count(), side, mask, theirs) for side, mask in self._needs_of(candidate)
            ]

    def _needs_of(self, candidate: Candidate) -> list[tuple[int, int]]:
        """Sets of objects, each with the scene that must hold one of them."""
        needs = [(side, mask) for mask in candidate.required for side in _SIDES]
        if candidate.without_rule is not None and candidate.spec.stratum.category != "missing":
            needs += [(side, candidate.without_rule ^ candidate.hits) for side in _SIDES]
        if candidate.spec.kind not in ("exists", "all"):
            return needs + [(_EITHER, hits ^ candidate.hits) for hits in candidate.misread]
        # A misreading either finds a match in the scene that has none, or loses all those of the other.
        empty = candidate.most.index(0)
        for hits in candidate.misread:
            if hits & ~candidate.hits:
                needs.append((empty, hits & ~candidate.hits))
            else:
                self.free[1 - empty] &= ~hits
        return needs

    def _others_hits(self, candidate: Candidate) -> int:
        return 0 if len(self._candidates) == 1 else self._candidates[candidate is self._candidates[0]].hits

    def add_what_is_needed(self) -> bool:
        """The needs with the fewest objects go first, since their objects often meet the others."""
        scenes, free = self.scenes, self.free
        for _, side, mask, theirs in sorted(self._needs):
            if side == _EITHER:
                if mask & (scenes[0] | scenes[1]):
                    continue
                side = int(scenes[0].bit_count() + self._random() > scenes[1].bit_count() + 0.5)
                side = side if mask & free[side] else 1 - side
            if not mask & scenes[side] and not self._add(side, mask & free[side] & ~theirs or mask):
                return False
        for candidate in self._candidates:
            theirs = self._others_hits(candidate)
            for side in _SIDES:
                for _ in range(candidate.least[side] - (candidate.hits & scenes[side]).bit_count()):
                    unused = candidate.hits & free[side] & ~scenes[1 - side]
                    if not self._add(side, unused & ~theirs or unused or candidate.hits):
                        return False
                is_lone = candidate.spec.kind == "all" and (candidate.pool & scenes[side]).bit_count() < 2
                if is_lone and not self._add(side, candidate.pool):
                    return False
        return True

    def fill(self, side: int, size: int, hashes: range) -> bool:
        """Near misses, then others, of which half are of a subject. The last one fixes the split."""
        random, candidates = self._random, self._candidates
        spare = size - self.scenes[side].bit_count()
        for candidate in candidates:
            # Each of these needs a slot that is plainly in its place or out of it, and those are few.
            if (
                candidate.place
                and (self.free[side] & ~candidate.place.among).bit_count() > _LAST_OBJECTS_TRIED // 2
            ):
                self.free[side] &= ~candidate.place.among
        for candidate in candidates:
            for mask in candidate.distractors:
                if spare > 1 and not mask & self.scenes[side] and random() < 0.7:
                    spare -= self._add(side, mask)
        while spare > 1:
            turn = floor(random() * 2 * len(candidates))
            if not (
                (turn < len(candidates) and self._add(side, candidates[turn].pool)) or self._add(side, -1)
            ):
                return False
            spare -= 1
        if not spare:
            return self._hashes[side] % HASHES in hashes
        untried = self.free[side]
        for _ in range(min(_LAST_OBJECTS_TRIED, untried.bit_count())):
            bit = any_bit(untried, random)
            if (self._hashes[side] + self._keys[bit]) % HASHES in hashes:
                self.scenes[side] |= bit
                return True
            untried ^= bit
        return False

    def _add(self, side: int, mask: int) -> bool:
        free = self.free[side]
        if not mask & free:
            return False
        bit = any_bit(mask & free, self._random)
        scene = self.scenes[side] = self.scenes[side] | bit
        self._hashes[side] += self._keys[bit]
        for candidate in self._candidates:
            if bit & candidate.hits and (scene & candidate.hits).bit_count() >= candidate.most[side]:
                free &= ~candidate.hits
        self.free[side] = free & ~bit
        return True

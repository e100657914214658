"""Answers as a network's outputs: a logit for each thing of a set, then one for each single answer."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from sorites.answering.protocol import Example, Problem

_MOST_ANSWERS = 3000
_NOTHING = "none"


def answer_lists(examples: Sequence[Example]) -> tuple[list[str], list[str]]:
    """The things and the single answers of a training split."""
    things = Counter(thing for each in examples if _is_set(each.problem) for thing in _members(each.answer))
    singles = Counter(_single(each) for each in examples if not _is_set(each.problem))
    first, second = (sorted(dict(each.most_common(_MOST_ANSWERS))) for each in (things, singles))
    return first, second


class AnswerSpace:
    def __init__(self, things: Sequence[str], singles: Sequence[str]) -> None:
        self._things, self._singles = things, [each.partition(":")[::2] for each in singles]
        self._places = {each: place for place, each in enumerate(singles)}
        self._columns = {each: place for place, each in enumerate(things)}
        self._allowed = cache(self._answers_to)
        # A set's size is a class of its own. Things picked one by one would nearly always make an empty set.
        self.largest_set = min(len(things), 12)
        self._parts = [len(things), self.largest_set + 1, len(singles)]
        self.width = sum(self._parts)

    def is_known(self, example: Example) -> bool:
        return _is_set(example.problem) or _single(example) in self._places

    def implied_by_size(self) -> Tensor:
        """Which single answers fit each size of set. The set of an `all` question is its exceptions."""

        def fits(size: int, kind: str, text: str) -> bool:
            implied = {"count": str(size), "exists": "yes" if size else "no", "all": "no" if size else "yes"}
            return implied.get(kind, text) == text

        sizes = range(self.largest_set + 1)
        return torch.tensor([[float(fits(size, *each)) for each in self._singles] for size in sizes])

    def loss(self, logits: Tensor, examples: Sequence[Example]) -> Tensor:
        is_set, total = torch.tensor([_is_set(each.problem) for each in examples]), 0
        things, sizes, singles = logits.cpu().split(self._parts, 1)
        if sets := [_members(each.answer) for each in examples if _is_set(each.problem)]:
            wanted = torch.zeros(len(sets), len(self._things), dtype=torch.bool)
            for row, members in zip(wanted, sets, strict=True):
                row[[self._columns[each] for each in members if each in self._columns]] = True
            total += binary_cross_entropy_with_logits(things[is_set], wanted.float(), reduction="sum")
            total += cross_entropy(sizes[is_set], wanted.sum(1).clamp(max=self.largest_set), reduction="sum")
        if rest := [each for each in examples if not _is_set(each.problem)]:
            allowed = torch.stack([self._allowed(it.problem.kind, len(it.problem.choices)) for it in rest])
            places = torch.tensor([self._places[_single(each)] for each in rest])
            total += cross_entropy(
                singles[~is_set].masked_fill(~allowed, -torch.inf), places, reduction="sum"
            )
        return total / len(examples)

    def read(self, row: Tensor, problem: Problem) -> str | None:
        """None for a kind of question that the training split lacked."""
        things, sizes, singles = row.cpu().split(self._parts)
        if _is_set(problem):
            places = things.topk(int(sizes.argmax())).indices.tolist()
            return ", ".join(self._things[place] for place in sorted(places)) or _NOTHING
        if not (allowed := self._allowed(problem.kind, len(problem.choices))).any():
            return None
        text = self._singles[int(singles.masked_fill(~allowed, -torch.inf).argmax())][1]
        return problem.choices[int(text)] if problem.choices else text

    def _answers_to(self, kind: str, choices: int) -> Tensor:
        places = set(map(str, range(choices)))
        fit = [it == kind and (text in places or not choices) for it, text in self._singles]
        return torch.tensor(fit, dtype=torch.bool)


def _is_set(problem: Problem) -> bool:
    return problem.kind == "which"


def _members(answer: str) -> list[str]:
    return [] if answer == _NOTHING else answer.split(", ")


def _single(example: Example) -> str:
    kind, choices = example.problem.kind, example.problem.choices
    return f"{kind}:{choices.index(example.answer) if example.answer in choices else example.answer}"

"""A block as the lines of `scenes.jsonl` and `questions.jsonl`."""

from collections.abc import Callable, Sequence
from functools import cache
from json.encoder import encode_basestring_ascii as _quote

from sorites.english.lexicon import Lexicon
from sorites.english.writer.questions import Writer
from sorites.generator.items import Block, Summary, as_lines
from sorites.generator.tasks.scene.analysis.meaning import answer_of, expression_of
from sorites.generator.tasks.scene.blocks import StagedBlock, Worded
from sorites.generator.tasks.scene.candidates import Candidate
from sorites.generator.tasks.scene.clause_index import ClauseIndex
from sorites.generator.tasks.scene.explanation.rationales import Rationales
from sorites.generator.tasks.scene.splits import digest
from sorites.kb.query.bits import numbers_in
from sorites.logic.grades import grade
from sorites.logic.namespaces import LEFT_OF, OPPOSITE, RIGHT_OF
from sorites.logic.syntax.printing import manchester
from sorites.scenes.relations import Box, relations_of
from sorites.scenes.scene import Photo, Scene, SceneObject


def summary_of(
    split: str, kind: str, operators: Sequence[str], subject: str, expression: str,
    *, answers: list[tuple[str, ...]], scenes: list[list[str]],
) -> Summary:  # fmt: skip
    """Its traits are `spatial` and the family that its grade shows, where `rule` covers `conditional`."""
    family = (
        "rule" if "rule" in operators else ("basic", "basic", "two", "three", "deep")[min(len(operators), 4)]
    )
    fingerprint = digest(kind, expression, *sorted([" ".join(sorted(each)) for each in scenes]))
    is_spatial = "scene:" in subject and kind != "why"
    return Summary(split, kind, answers, fingerprint, (family, "spatial") if is_spatial else (family,))


class Photographed(dict[int, Box]):
    """The layout of a photograph: the boxes of those of the `listed` objects that it shows."""

    def __init__(self, boxes: dict[int, Box], single: int, listed: int, photo: Photo) -> None:
        super().__init__(boxes)
        self.single, self.listed, self.photo = single, listed, photo

    def scene(self, id: str, names: Sequence[str], name: Callable[[str], str]) -> Scene:
        """An object that it shows more than once has no place."""
        placed = {names[number]: box for number, box in self.items() if self.single >> number & 1}
        sideways = ((a, name(how), b) for a, how, b in relations_of(placed) if how in (LEFT_OF, RIGHT_OF))
        objects = tuple(SceneObject(names[number], box) for number, box in self.items())
        return Scene(
            id, objects, tuple(sideways), tuple(names[it] for it in numbers_in(self.listed)), self.photo
        )


class LineWriter:
    """The JSON is spelt out by hand, since twins share most of it, and relations are most of the rest."""

    def __init__(
        self, task: str, index: ClauseIndex, lexicon: Lexicon, writer: Writer, rationales: Rationales
    ) -> None:
        self._task, self._writer, self._rationales = task, writer, rationales
        self._hierarchy = index.schema.hierarchy
        self._name = cache(index.facts.kb.names.prefixed)
        objects = index.facts.names[: index.facts.objects.bit_count()]
        self._names = [self._name(iri) for iri in objects]
        self._labels = [lexicon.label(iri) for iri in objects]
        self._quoted = [_quote(name) for name in self._names]
        self._relations = [_quote(self._name(iri)) for iri in OPPOSITE]
        self._number = cache(repr)

    def lines(self, number: int, block: StagedBlock) -> Block:
        first, second = block.layouts
        scenes = self._scene(f"s{number}a", first) + self._scene(f"s{number}b", second)
        twins = [self._twins(number, place, each, block) for place, each in enumerate(block.questions, 1)]
        return Block(scenes.encode(), twins)

    def _scene(self, id: str, layout: dict[int, Box]) -> str:
        if isinstance(layout, Photographed):
            return as_lines([layout.scene(id, self._names, self._name)]).decode()
        boxes, n = {self._quoted[number]: box for number, box in layout.items()}, self._number
        objects = ",".join(
            [f'{{"name":{name},"box":[{n(x)},{n(y)},{n(w)},{n(h)}]}}' for name, (x, y, w, h) in boxes.items()]
        )
        relations = "],[".join(map(",".join, relations_of(boxes, self._relations)))
        relations = relations and f"[{relations}]"
        return f'{{"id":"{id}","objects":[{objects}],"relations":[{relations}]}}\n'

    def _twins(
        self, number: int, place: int, worded: Worded, block: StagedBlock
    ) -> tuple[bytes, Sequence[Summary]]:
        candidate, subject, condition, form, text, premises, tests, controls = worded
        kind, name = candidate.spec.kind, self._name
        graded = grade(subject, condition, self._hierarchy, candidate.spec.stratum.category)
        choices = self._writer.choices(subject, condition) if kind == "why" else []
        expression = manchester(expression_of(kind, subject, condition, graded.category), name)
        about = manchester(subject, name)
        asks = (
            f'"split":"{block.split}","question":{_quote(text)},"kind":"{kind}","form":"{form}",'
            f'"subject":{_quote(about)},'
            f'"condition":{_quote(manchester(condition, name))},"expression":{_quote(expression)}'
        )
        grades = (
            f'"choices":{_list(choices)},"operators":{_list(graded.operators)},'
            f'"category":"{graded.category}","level":{graded.level},"steps":{graded.steps}'
        )
        rest = (
            f'"task":"{self._task}","premises":{_list(premises)},"depth":null,"hidden":null,"search":null,'
            f'"tests":"{tests}"'
        )
        lines, answers = "", []
        for side, (mine, other) in enumerate((("a", "b"), ("b", "a"))):
            matches, asked, answer = self._outcome(candidate, block.scenes[side], side, choices)
            rationale, depth = self._rationales.of(worded, block.scenes[side], asked, answer)
            answers.append(answer)
            ids = _list([f"q{number}-{each}{mine}" for each in controls]) if controls else "[]"
            lines += (
                f'{{"id":"q{number}-{place}{mine}","twin":"q{number}-{place}{other}","scene":"s{number}{mine}",'
                f'{asks},"matches":[{",".join([self._quoted[each] for each in matches])}],'
                f'"answer":{_list(answer)},{grades},"proof_depth":{depth},"rationale":{_quote(rationale)},'
                f'{rest},"controls":{ids}}}\n'
            )
        objects = [[self._names[each] for each in layout] for layout in block.layouts]
        return lines.encode(), [
            summary_of(
                block.split, kind, graded.operators, about, expression, answers=answers, scenes=objects
            )
        ]

    def _outcome(
        self, candidate: Candidate, scene: int, side: int, choices: list[str]
    ) -> tuple[list[int], int, tuple[str, ...]]:
        """The matches, the objects that the question is about, and the answer."""
        if candidate.place and choices:
            asked = candidate.place.inside[side]
            conjuncts = zip(choices, candidate.clauses, candidate.template.shape.is_negated, strict=True)
            failed = [choice for choice, clause, negated in conjuncts if bool(asked & clause.true) == negated]
            return [], asked, tuple(failed)
        scene &= candidate.place.inside[side] if candidate.place else -1
        is_absent = candidate.spec.stratum.category == "missing"
        matches = sorted(
            numbers_in(candidate.hits & (~scene if is_absent else scene)), key=self._labels.__getitem__
        )
        answer = answer_of(candidate.spec.kind, [self._labels[each] for each in matches])
        return matches, candidate.hits if is_absent else candidate.pool & scene, answer


def _list(texts: Sequence[str]) -> str:
    return f"[{','.join(map(_quote, texts))}]" if texts else "[]"

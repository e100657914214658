"""A task's questions in memory, for training and for looking at: no folder, and no end."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count
from operator import index as whole_number
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack, overload

from sorites.answering.prompts import prompt_text
from sorites.answering.protocol import Problem, PromptContext
from sorites.datasets.records import iri_of
from sorites.errors import SoritesError
from sorites.generator.building import Request
from sorites.generator.items import Item
from sorites.generator.scene_text import scene_text
from sorites.generator.settings import span
from sorites.generator.task import Task
from sorites.generator.tasks import TaskSpec, load_task
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.models.chat import FinishReason, Reply

if TYPE_CHECKING:
    from PIL.Image import Image

    from sorites.generator.tasks import BuiltInSettings

_MOST_LEVELS = 24


@dataclass(frozen=True)
class PosedItem:
    """An item as a model meets it. `item` has the rest: its rationale, its grades and its scene."""

    item: Item
    _task: Task[Any] = field(repr=False, compare=False)

    @property
    def prompt(self) -> str:
        """As `sorites evaluate` words it: the premises, the question, any choices, and how to answer."""
        return prompt_text(self.problem())

    @property
    def text_prompt(self) -> str:
        """The prompt with the scene in words, for a model that is not shown `image`."""
        return prompt_text(self.problem(scene_as_text=True))

    @cached_property
    def image(self) -> "Image | None":
        """Drawn when first asked for. None if the question is text alone."""
        from sorites.datasets.renders import picture_of
        from sorites.models.pictures import open_picture

        if self.item.scene and (photo := self.item.scene.photo):
            return open_picture(Path(self._task.settings.images, photo.file))
        return picture_of(self.item.scene, self._iri, self._task.names.lexicon) if self.item.scene else None

    @property
    def answer(self) -> list[str]:
        return list(self.item.answer)

    def score(self, reply: str) -> float:
        """1.0 if the reply ends with the right answer and marks no other, and otherwise 0.0."""
        return self._task.score(self.item, reply)

    @property
    def answer_key(self) -> str:
        """All that `sorites.training` needs to give the same score, as JSON."""
        it, task = self.item, self._task
        if type(task).score is not Task.score:
            raise SoritesError(f"the task {task.name} has its own `score`, which no answer key can hold")
        return task.names.answer_key(it.kind, it.answer, it.choices, it.scene).to_json()

    def problem(self, scene_as_text: bool = False, step_by_step: bool = False) -> Problem:
        """What an answerer is given, but for the picture."""
        it = self.item
        scene = (
            scene_text(it.scene, self._iri, self._task.names.lexicon) if scene_as_text and it.scene else ""
        )
        context = PromptContext(scene=scene, step_by_step=step_by_step)
        return Problem(it.question, it.kind, None, tuple(it.choices), context, tuple(it.premises))

    def is_right(self, reply: Reply) -> bool:
        """As `evaluate` judges it, which is more lenient than `score`: it reads prose too."""
        it, names = self.item, self._task.names
        present = names.labels_in(it.scene.objects) if it.scene else []
        reader = names.reader_for(it.kind, it.answer, present)
        read = reader.read(reply.text, it.kind, it.question, it.choices, present, reply.follow_up).answer
        return (
            reply.finish is FinishReason.COMPLETE and isinstance(read, tuple) and set(read) == set(it.answer)
        )

    def _iri(self, name: str) -> str:
        return iri_of(name, self._task.kb.names.prefixes)


class Questions:
    """Item `i` is line `i` of the `questions.jsonl` that `generate` writes from the same arguments.

    Examples:
        >>> item = Questions(seed=1)[0]
        >>> item.score("Answer: " + ", ".join(item.answer))
        1.0
    """

    # fmt: off
    @overload
    def __init__(
        self, task: str = ..., kb: KnowledgeBase | None = ..., *, seed: int = ...,
        lexicon: str | Path | None = ..., allow_missing_imports: bool = ...,
        **settings: "Unpack[BuiltInSettings]",
    ) -> None: ...
    @overload
    def __init__(self, task: type[Task[Any]], kb: KnowledgeBase | None = ..., **more: Any) -> None: ...
    # fmt: on
    def __init__(
        self,
        task: TaskSpec = "scene",
        kb: KnowledgeBase | None = None,
        *,
        seed: int = 0,
        lexicon: str | Path | None = None,
        allow_missing_imports: bool = False,
        **settings: Any,
    ) -> None:
        """`kb` is by default the kitchen, or with `photos` COCO's kinds. The rest are as for `generate`."""
        if kb is None:
            kb = KnowledgeBase.coco() if settings.get("photos") else KnowledgeBase.kitchen()
        request = Request(task, kb, seed, settings, allow_missing_imports)
        self._again = partial(
            Questions,
            task,
            kb,
            seed=seed,
            lexicon=lexicon,
            allow_missing_imports=allow_missing_imports,
            **settings,
        )
        with TemporaryDirectory() as folder:
            self._task, _ = request.build(Path(folder, "ontology.ttl"), lexicon)

    def __getitem__(self, index: int) -> PosedItem:
        if (index := whole_number(index)) < 0:
            raise IndexError("the questions have no end to count back from")
        item = self._task.item(index)
        self._task.checked(replace(item, id=f"q{index}", split=item.split or "train"))
        return PosedItem(item, self._task)

    def __iter__(self) -> Iterator[PosedItem]:
        return map(self.__getitem__, count())

    def __reduce__(self) -> tuple[Any, ...]:
        """A data loader's worker builds the task for itself."""
        return self._again, ()


class Ladder:
    """A task's questions at each level of its `scale`, for whatever adapts the difficulty to a model.

    The arguments are those of `Questions`. The scale's own setting, such as `depth=(2, 12)`, narrows it.
    """

    def __init__(
        self, task: TaskSpec = "deduction", kb: KnowledgeBase | None = None, *, seed: int = 0, **settings: Any
    ) -> None:
        found = load_task(task)
        if found.scale is None:
            raise SoritesError(f"the task {found.name} has no scale of difficulty")
        self.setting, least, most = found.scale
        if (given := settings.pop(self.setting, None)) is not None:
            least, most = span(self.setting, given, least, most)
        # Difficulty is felt by ratio, so levels thin out as they rise.
        rungs = (least * (most / least) ** (step / (_MOST_LEVELS - 1)) for step in range(_MOST_LEVELS))
        self.levels = sorted(set(map(round, rungs)))
        self._seed, self._built = seed, dict[int, Questions]()
        self._build = partial(Questions, task, kb, **settings)

    def __getitem__(self, level: int) -> Questions:
        """Built when first asked for. Raises `SoritesError` if the task cannot make this level."""
        if level not in self._built:
            # With one seed, every level would have the same pictures.
            self._built[level] = self._build(seed=self._seed * 1000 + level, **{self.setting: (level, level)})
        return self._built[level]

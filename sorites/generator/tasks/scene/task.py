"""LoRA's questions: which things in a picture meet a class expression."""

from array import array
from bisect import bisect
from contextlib import nullcontext

from sorites.errors import SoritesError
from sorites.generator.items import Block, Item
from sorites.generator.photos.staging import PhotoMaker
from sorites.generator.tasks.scene.blocks import BlockMaker
from sorites.generator.tasks.scene.mix import Mix
from sorites.generator.tasks.scene.settings import SceneSettings, settings_from
from sorites.generator.tasks.scene.shortfalls import shortfalls, unmet_shares
from sorites.generator.tasks.scene.table_task import USUAL_SIZES, TableTask
from sorites.generator.tasks.scene.templates import strata
from sorites.generator.totals import MOST_FAILURES_IN_A_ROW, Totals
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.runtime.collector import collector_paused
from sorites.runtime.progress import progress

_ROOM_FOR_DEEP = 12
_WORTH_A_PROGRESS_BAR = 2000


class SceneTask(TableTask[SceneSettings]):
    name = "scene"
    scale = ("steps", 1, 15)
    Settings = SceneSettings
    settings_from = staticmethod(settings_from)

    def __init__(self, kb: KnowledgeBase, seed: int, settings: SceneSettings) -> None:
        super().__init__(kb, seed, settings, _ROOM_FOR_DEEP if "deep" in settings.mix else USUAL_SIZES[1])
        index = self._index
        parts, finder = (index, self._writer, self._premises, settings), self._finder
        self._maker = PhotoMaker(*parts, finder) if finder else BlockMaker(*parts, self._sizes)
        kinds = {
            stratum: [kind for kind in settings.kinds if self._maker.can_make(stratum, kind)]
            for stratum in strata(index, settings)
        }
        self.unsupported = shortfalls(kinds, index, settings)
        if not any(kinds.values()):
            raise SoritesError(self._why_nothing())
        self._families = {stratum.family: settings.mix[stratum.family] for stratum in kinds if kinds[stratum]}
        self._kinds = {kind for found in kinds.values() for kind in found}
        self._mix = Mix({stratum: found for stratum, found in kinds.items() if found}, seed, settings)
        self._ends = array("q", [0])
        """Block b holds the items from `_ends[b]` up to `_ends[b + 1]`."""

    def block(self, number: int) -> Block | None:
        staged = self._maker.block(self._mix, number)
        return staged and self._lines.lines(number, staged)

    def item(self, index: int) -> Item:
        """A block holds two or four items, so finding one means counting those before it, once."""
        ends = self._ends
        is_far = index - ends[-1] > _WORTH_A_PROGRESS_BAR
        bar = progress("Counting questions", index, ends[-1]) if is_far else nullcontext(lambda _: None)
        with bar as advance, collector_paused():
            while ends[-1] <= index:
                staged = self._maker.block(self._mix, len(ends) - 1)
                ends.append(ends[-1] + (2 * len(staged.questions) if staged else 0))
                if len(ends) > MOST_FAILURES_IN_A_ROW and ends[-1] == ends[-1 - MOST_FAILURES_IN_A_ROW]:
                    ends.pop()
                    raise SoritesError(f"too few possible questions: after {ends[-1]:,}, no more were found")
                advance(ends[-1] - ends[-2])
        number = bisect(ends, index) - 1
        return self._items_of(number)[index - ends[number]]

    def shortfalls(self, totals: Totals) -> dict[str, str]:
        return unmet_shares(totals, self.settings, self._families, self._kinds)


TASK = SceneTask

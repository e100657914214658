"""The service that holds the datasets, the runs and people's answers."""

from collections.abc import Sequence
from pathlib import Path

from sorites.web.messages import for_the_page
from sorites.web.services.datasets import Datasets
from sorites.web.services.listing import Json
from sorites.web.services.runs import Runs
from sorites.web.services.sheets import Sheets
from sorites.web.services.shelves import Shelves


class FolderService:
    def __init__(self, roots: Sequence[Path], answers: Path | None) -> None:
        self._shelves = shelves = Shelves([*roots, answers] if answers else roots)
        self.sheets = Sheets(shelves, answers)
        self.datasets = Datasets(shelves, self.sheets.check_is_shown)
        self.runs = Runs(shelves, self.sheets.check_is_shown)

    def shelves(self) -> Json:
        """Listed afresh, so that new ones show."""
        self._shelves.refresh()
        # The folder of answers may lie within another, and go by two names.
        names = {path.resolve(): name for name, path in self._shelves.runs.items()}.values()
        runs = [it | {"fault": for_the_page(it.get("fault", ""))} for it in map(self.runs.summary, names)]
        return {"datasets": list(self._shelves.datasets), "runs": runs, "sheets": self.sheets.open_ones()}

"""The service that answers about an uploaded picture."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sorites.answering.symbolic import SymbolicAnswerer
from sorites.english.reader import Ambiguous, Unreadable
from sorites.errors import SoritesError
from sorites.logic.proof_display import as_tree
from sorites.models.chat import NoReplyError
from sorites.models.pictures import PictureError, thumbnail_url

_PICTURE_SIDE = 1024
_MOST_PROOFS = 12


class PerceptionService:
    def __init__(self, load: Callable[[], SymbolicAnswerer], uploads: Path) -> None:
        self._answerer, self._uploads = load(), uploads

    def ask(self, content: bytes, name: str, question: str) -> dict[str, Any]:
        """What is seen comes back even when the question cannot be read."""
        # A stored Azure result is found by the picture's name.
        stem = re.sub(r"[^A-Za-z0-9_ -]", "_", Path(name).stem)[:80] or "picture"
        path = self._uploads / hashlib.sha256(content).hexdigest() / f"{stem}.upload"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        try:
            return {"picture": thumbnail_url(path, _PICTURE_SIDE), **self._about(path, question)}
        except PictureError as error:
            raise SoritesError(f"cannot read the picture: {error.cause}") from None
        finally:
            path.unlink()
            path.parent.rmdir()

    def _about(self, path: Path, question: str) -> dict[str, Any]:
        seen = self._answerer.look(path)
        found = {
            "objects": [it.to_json() for it in seen.objects],
            "unlinked": [it.to_json() for it in seen.unlinked],
        }
        if not question.strip():
            return found
        try:
            explained = self._answerer.ask(path, question)
        except (Unreadable, Ambiguous, NoReplyError) as error:
            return {**found, "declined": str(error)}
        marked = [each.id for each in explained.conclusion.highlights]
        proofs = list(map(as_tree, explained.conclusion.proofs[:_MOST_PROOFS]))
        return explained.to_json() | {"marked": marked, "proof": proofs}

"""A request's sampling fields, adapted to what one server accepts and obeys."""

from collections.abc import Mapping
from threading import Lock
from typing import Any

from sorites.errors import SoritesError, warn
from sorites.models.chat import FinishReason, ModelSettings
from sorites.models.completions import Completion
from sorites.models.rejections import Rejection

# OpenAI rejects the pair. Servers that know only the first ignore the second in silence, while those that
# want the second say so.
_CAPS = ("max_tokens", "max_completion_tokens")
# Servers that write several tokens at a step may overshoot by a few.
_OVERSHOOT = 8
_SCHEMA = "response_format"


class RequestFields:
    """Each change is judged by the fields that were `sent`, since other threads meet the same answer."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        self._model, self._lock = model, Lock()
        self._optional = settings.optional - settings.options.keys()
        given = {name: value for name, value in settings.sampling().items() if value is not None}
        # A cap that is given as an option goes by that name alone.
        self._cap_names = [name for name in _CAPS if name in settings.options and name in given] or [*_CAPS]
        self._fields = {name: value for name, value in given.items() if name not in _CAPS}
        self._fields["max_tokens"] = given.get(self._cap_names[0])
        # An option of that name, even a null one, is the user's own choice.
        self._sends_schemas = _SCHEMA not in settings.options
        self.adjustments: list[str] = []

    def current(self, cap: int | None = None, more: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """`more` are the fields of one request."""
        with self._lock:
            own = {key: it for key, it in (more or {}).items() if key != _SCHEMA or self._sends_schemas}
            fields, name = self._fields | own, self._cap_names[0]
        usual = fields.pop("max_tokens", None)
        return fields | ({name: cap or usual} if cap or usual else {})

    def yield_to(self, rejection: Rejection, sent: Mapping[str, Any]) -> bool:
        """Whether the fields have changed, so that the server may now take the request."""
        named = rejection.named(sent)
        # Claude takes either of these, and not both.
        for name in ("top_p", "temperature"):
            if name in named and name in self._optional:
                return self._drop(name, f"rejects {name}, so it is not sent")
        return any(self._rename_cap(name) for name in _CAPS if name in named)

    def yield_schema_to(self, rejection: Rejection, sent: Mapping[str, Any]) -> bool:
        """Whether to ask again with no schema for the reply."""
        if _SCHEMA not in sent or _SCHEMA in self._fields or not rejection.may_be_of_schema(sent):
            return False
        with self._lock:
            if self._sends_schemas:
                self._sends_schemas = False
                self.adjustments.append(f"{self._model} rejects a schema for its reply, so none is sent")
                warn(self.adjustments[-1])
        return True

    def learn_from(self, completion: Completion, sent: Mapping[str, Any]) -> bool:
        """Whether to throw this completion away, and ask again."""
        name = next((name for name in _CAPS if isinstance(sent.get(name), int) and sent[name] > 0), None)
        if name is None:
            return False
        written = (completion.output_tokens or 0) - completion.reasoning_tokens
        if written > sent[name] + _OVERSHOOT:
            if self._rename_cap(name):
                return True
            raise SoritesError(
                f"the server ignores the token cap: {self._model} wrote {written:,} tokens, "
                f"and the cap was {sent[name]:,}"
            )
        is_cut_off = completion.finish is FinishReason.TRUNCATED
        if is_cut_off and completion.has_reasoned and "max_tokens" in self._optional:
            return self._drop("max_tokens", "spends the default token cap on reasoning, so no cap is sent")
        return False

    def _rename_cap(self, name: str) -> bool:
        with self._lock:
            if self._cap_names[0] == name and self._cap_names[1:]:
                del self._cap_names[0]
            return self._cap_names[0] != name

    def _drop(self, name: str, why: str) -> bool:
        with self._lock:
            if self._fields.pop(name, None) is not None:
                self.adjustments.append(f"{self._model} {why}")
                warn(self.adjustments[-1])
        return True

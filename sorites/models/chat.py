"""What every chat model takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from pathlib import Path
from typing import Any, Literal

from sorites.errors import SoritesError

DEFAULT_TIMEOUT = 600.0


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    image: Path | None = None
    reply_schema: Mapping[str, Any] | None = field(default=None, repr=False, hash=False)
    """A JSON schema that the reply to it is held to, where the model or its server can do that."""


class FinishReason(StrEnum):
    COMPLETE = "complete"
    TRUNCATED = "truncated"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Reply:
    """What was said, untouched, and how it ended."""

    text: str
    finish: FinishReason = FinishReason.COMPLETE
    input_tokens: int | None = None
    output_tokens: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything else worth keeping in the run's log, such as reasoning that came apart from the text."""
    follow_up: str = ""
    """What was said on being asked again, for the answer alone."""


class NoReplyError(Exception):
    """One question got no reply. The run goes on; a `SoritesError`, by contrast, stops it."""


@dataclass(frozen=True)
class ModelSettings:
    """A sampling option that is None is never sent, since many models reject those they do not use."""

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """More fields for an endpoint's request, or for a local model's decoding, template or processor."""
    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"
    timeout: float = DEFAULT_TIMEOUT
    """Seconds from the start of a request to the end of its reply."""
    retries: int = 5
    optional: frozenset[str] = frozenset()
    """Of `temperature`, `top_p` and `max_tokens`, those that are mere defaults and yield to a server."""

    def __post_init__(self) -> None:
        for name, valid, wanted in (
            ("temperature", self.temperature is None or 0 <= self.temperature < inf, "0 or more"),
            ("top_p", self.top_p is None or 0 < self.top_p <= 1, "above 0 and at most 1"),
            ("max_tokens", self.max_tokens is None or self.max_tokens > 0, "at least 1"),
            ("timeout", 0 < self.timeout <= 1e6, "above 0 and at most 1000000"),
            ("retries", self.retries >= 0, "0 or more"),
        ):
            if not valid:
                raise SoritesError(f"`{name}=` must be {wanted}")
        if reserved := {"model", "messages", "stream", "prompt"} & self.options.keys():
            raise SoritesError(f"`options=` cannot set {', '.join(sorted(reserved))}")

    def sampling(self) -> dict[str, Any]:
        """The settings that were given and can change a reply."""
        named = {name: getattr(self, name) for name in ("temperature", "top_p", "max_tokens", "seed")}
        return {name: value for name, value in named.items() if value is not None} | dict(self.options)


class ChatModel(ABC):
    workers: int = 1
    """How many conversations it is worth holding at once."""
    address: str | None = None
    """Where it is served, without any secret."""
    adjustments: Sequence[str] = ()
    """How its optional settings have had to change so far, in words."""

    @property
    def fingerprint(self) -> str | None:
        """A hash that tells its weights from others of the same name, if one is known."""
        return None

    @abstractmethod
    def complete(self, messages: Sequence[Message]) -> Reply:
        """Safe to call from several threads. Raises `NoReplyError` or `SoritesError`."""

    def sample(self, messages: Sequence[Message], draws: Sequence[int]) -> list[Reply]:
        """A reply for each draw. Draws of different numbers may differ even when a seed is set."""
        return [self.complete(messages) for _ in draws]

    def spare_tokens(self, messages: Sequence[Message]) -> int | None:
        """What is left of its context after these and the longest reply. None if that is not known."""
        return None

    def close(self) -> None:  # noqa: B027
        """Start no further request. Those under way may still return."""

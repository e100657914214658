"""What a server means by an error. Servers disagree on the status for most, so the words count too."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from sorites.models.retries import retry_after

_FILTERED = re.compile(
    r"content_filter|content_policy_violation|(input|prompt|content).{0,20}flagged|moderation", re.IGNORECASE
)
_WRONG_KEY = re.compile(r"invalid_api_key|(incorrect|invalid) api key|api key not valid", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
_NO_PICTURES = re.compile(
    r"(not|that) support (image|vision)s?\b(?! (format|type|size))|image input is not supported"
    r"|image_url is only supported|at most \d+ image|not a multimodal model",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|not a valid model|is pinned to|unexpected endpoint"
    r"|model\b.{0,120}\b(not found|does not exist)",
    re.IGNORECASE,
)
_WRONG_OPTION = re.compile(
    r"unsupported_(parameter|value)|unknown_parameter|unrecognized request", re.IGNORECASE
)
_SCHEMA = re.compile(r"response_format|schema|grammar|structured output", re.IGNORECASE)
_RETRY_DELAY = re.compile(r'retryDelay\\?": ?\\?"(\d+(?:\.\d+)?)s')
TOO_LONG = re.compile(r"context|too (long|many tokens)|maximum.{0,40}(length|tokens)", re.IGNORECASE)


class HttpCause(Enum):
    MOVED = auto()
    KEY = auto()
    CREDIT = auto()
    MODEL = auto()
    PICTURES = auto()
    OPTION = auto()
    FORBIDDEN = auto()
    """The key, or this question alone."""
    FILTERED = auto()
    RATE = auto()
    PASSING = auto()
    QUESTION = auto()


class Rejection(Exception):
    def __init__(self, status: int, said: str, headers: Mapping[str, str] | None = None) -> None:
        self.status, self.said, self.headers = status, " ".join(said[:8000].split()), headers or {}
        super().__init__(f"HTTP {status}: {self.said}")

    def cause(self, options: Iterable[str]) -> HttpCause:
        """`options` are the fields of the request, but for its model and its messages."""
        status, said = self.status, self.said
        if status < 400:
            return HttpCause.MOVED
        if status in (400, 403, 451) and _FILTERED.search(said):
            return HttpCause.FILTERED
        if status == 401 or _WRONG_KEY.search(said):
            return HttpCause.KEY
        if status == 402 or _NO_CREDIT.search(said):
            return HttpCause.CREDIT
        if status == 429:
            return HttpCause.RATE
        if _NO_PICTURES.search(said):
            return HttpCause.PICTURES
        if status in (404, 405) or _NO_SUCH_MODEL.search(said):
            return HttpCause.MODEL
        if status in (400, 422) and (_WRONG_OPTION.search(said) or self.named(options)):
            return HttpCause.OPTION
        if status in (408, 409) or status >= 500:
            return HttpCause.PASSING
        return HttpCause.FORBIDDEN if status == 403 else HttpCause.QUESTION

    def named(self, options: Iterable[str]) -> list[str]:
        """Those that it objects to. An error about a long prompt names the cap without objecting to it."""
        if TOO_LONG.search(self.said):
            return []
        return [name for name in options if re.search(rf"\b{re.escape(name)}\b", self.said)]

    def may_be_of_schema(self, options: Iterable[str]) -> bool:
        """Some servers fail on a schema with status 500, and some reject it without saying why."""
        is_unexplained = self.cause(options) is HttpCause.QUESTION and not TOO_LONG.search(self.said)
        return is_unexplained or bool(_SCHEMA.search(self.said))

    @property
    def wait(self) -> float | None:
        """The seconds that the server asks us to wait, if any. Gemini asks in the body."""
        delay = _RETRY_DELAY.search(self.said)
        return retry_after(self.headers) or (float(delay[1]) if delay else None)

"""Any server that speaks OpenAI's chat completions API."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sorites.errors import SoritesError
from sorites.models.chat import ChatModel, Finish, Message, ModelSettings, NoReplyError, Reply
from sorites.models.connection import Connection, UnreachableError
from sorites.models.pictures import data_url
from sorites.models.retries import Retrier, TransientError, retry_after

_OPENAI = "https://api.openai.com/v1"
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}

# Servers disagree on the status for these, so they are told by what the error says.
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|not a valid model|is pinned to"
    r"|model\b.{0,120}\b(not found|does not exist)",
    re.IGNORECASE,
)
_WRONG_KEY = re.compile(r"invalid_api_key|(incorrect|invalid) api key|api key not valid", re.IGNORECASE)
_WRONG_OPTION = re.compile(
    r"unsupported_(parameter|value)|unknown_parameter|unrecognized request", re.IGNORECASE
)
_FILTERED = re.compile(r"content_filter|content_policy_violation")

# A shorter key is a placeholder such as "none", and hiding it would mangle ordinary words.
_SHORTEST_SECRET = 8


class Endpoint(ChatModel):
    workers = 8

    def __init__(self, name: str, settings: ModelSettings) -> None:
        base_url = settings.base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key = os.environ.get(settings.api_key_env, "").strip()
        if not self._key and not base_url:
            raise SoritesError(
                f"set {settings.api_key_env}, or give --base-url for a server that needs no key"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise SoritesError(f"{settings.api_key_env} holds characters that no key has")
        self._name, self._settings = name, settings
        headers = {header: os.environ[key] for header, key in _ACCOUNT_HEADERS.items() if os.environ.get(key)}
        headers["Authorization"] = f"Bearer {self._key or 'none'}"
        self._connection = Connection(base_url or _OPENAI, "/chat/completions", headers, settings.timeout)
        self.address = self._hide_key(self._connection.address)
        self._retrier = Retrier(settings.retries)
        self._reached = False
        self._sampling = settings.sampling()
        if settings.max_tokens is not None and "max_tokens" not in settings.options:
            self._sampling["max_completion_tokens"] = self._sampling.pop("max_tokens")

    def complete(self, messages: Sequence[Message]) -> Reply:
        return self._complete(messages, self._sampling)

    def sample(self, messages: Sequence[Message], draws: Sequence[int]) -> list[Reply]:
        # One request each, since many servers ignore `n`.
        seed = self._settings.seed
        seeds = [{} if seed is None else {"seed": seed + draw} for draw in draws]
        return [self._complete(messages, self._sampling | each) for each in seeds]

    def _complete(self, messages: Sequence[Message], sampling: Mapping[str, Any]) -> Reply:
        body = {"model": self._name, "messages": [_message(message) for message in messages], **sampling}
        content = json.dumps(body).encode()
        try:
            return self._retrier.call(lambda: self._request(content))
        except UnreachableError as error:
            if self._reached:
                raise
            raise SoritesError(str(error)) from None

    def close(self) -> None:
        self._retrier.stop()

    def _request(self, content: bytes) -> Reply:
        try:
            response = self._connection.post(content)
        except UnreachableError as error:
            raise UnreachableError(self._hide_key(str(error))) from None
        self._reached = True
        text = self._hide_key(response.data.decode(errors="replace"))
        if response.status < 300:
            return _reply(text)
        return self._rejected(response.status, " ".join(text.split()), response.headers)

    def _rejected(self, status: int, said: str, headers: Mapping[str, str]) -> Reply:
        if status < 400:
            moved = self._hide_key(headers.get("location", "elsewhere"))
            raise SoritesError(f"{self.address} redirects to {moved}: correct --base-url")
        cause = f"HTTP {status}: {said[:400]}"
        if status == 400 and _FILTERED.search(said):
            return Reply(said, Finish.REFUSED)
        if status in (401, 403) or _WRONG_KEY.search(said):
            state = "the key in {}" if self._key else "a request with no key: set {}"
            raise SoritesError(
                f"{self.address} rejected {state.format(self._settings.api_key_env)} ({cause})"
            )
        if status in (404, 405) or (status != 429 and _NO_SUCH_MODEL.search(said)):
            raise SoritesError(
                f"{self.address} does not serve {self._name!r}: check the name and --base-url ({cause})"
            )
        if status == 402 or "insufficient_quota" in said:
            raise SoritesError(f"the account at {self.address} is out of credit ({cause})")
        if status in (400, 422) and _WRONG_OPTION.search(said):
            raise SoritesError(f"{self._name} does not take one of the options given ({cause})")
        if status in (408, 409, 429) or status >= 500:
            raise TransientError(cause, retry_after(headers))
        raise NoReplyError(cause)

    def _hide_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _message(message: Message) -> dict[str, Any]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    picture = {"type": "image_url", "image_url": {"url": data_url(message.image)}}
    return {"role": message.role, "content": [picture, {"type": "text", "text": message.text}]}


def _reply(response: str) -> Reply:
    try:
        completion = json.loads(response)
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        message, reason = choice.get("message") or {}, choice.get("finish_reason")
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        refusal, reasoning = (
            message.get("refusal"),
            message.get("reasoning_content") or message.get("reasoning"),
        )
        tokens = [usage.get("prompt_tokens"), usage.get("completion_tokens")]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TransientError(f"not a chat completion: {' '.join(response.split())[:200]}") from None
    if refusal or reason == "content_filter":
        content, finish = str(refusal or content), Finish.REFUSED
    elif reason == "length":
        finish = Finish.TRUNCATED
    elif reason == "error" or not content.strip():
        raise TransientError("an empty reply" if reason != "error" else "the server broke off its reply")
    else:
        finish = Finish.COMPLETE
    used, written = (count if isinstance(count, int) else None for count in tokens)
    return Reply(content, finish, used, written, {"reasoning": reasoning} if reasoning else {})

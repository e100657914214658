"""Any server that speaks OpenAI's chat completions API."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from sorites.errors import SoritesError
from sorites.models.chat import ChatModel, FinishReason, Message, ModelSettings, NoReplyError, Reply
from sorites.models.completions import Completion, read_completion
from sorites.models.connection import Connection, UnreachableError
from sorites.models.context_window import ContextWindow
from sorites.models.pictures import data_url
from sorites.models.rejections import HttpCause, Rejection
from sorites.models.request_fields import RequestFields
from sorites.models.retries import RateLimitError, Retrier, TransientError

_OPENAI = "https://api.openai.com/v1"
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}

# A shorter key is a placeholder such as "none", and hiding it would mangle ordinary words.
_SHORTEST_SECRET = 8
_LONGEST_WORD = 16
_LONGEST_CAUSE = 400
_TRIAL_TOKENS = 16


class Endpoint(ChatModel):
    workers = 8

    def __init__(self, name: str, settings: ModelSettings) -> None:
        base_url = settings.base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key = os.environ.get(settings.api_key_env, "").strip()
        if not self._key and not base_url:
            raise SoritesError(
                f"set {settings.api_key_env}, or give `base_url=` for a server that needs no key"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise SoritesError(f"{settings.api_key_env} holds characters that no key has")
        self._name, self._settings = name, settings
        headers = {header: os.environ[key] for header, key in _ACCOUNT_HEADERS.items() if os.environ.get(key)}
        headers["Authorization"] = f"Bearer {self._key or 'none'}"
        # An Azure deployment takes a key in a header of its own, and a token, which has dots, as a bearer.
        if "/openai/deployments/" in (base_url or "") and self._key and "." not in self._key:
            headers["api-key"] = self._key
        self._connection = Connection(base_url or _OPENAI, "/chat/completions", headers, settings.timeout)
        self.address = self._hide_key(self._connection.address)
        self._retrier, self._window = Retrier(settings.retries), ContextWindow(self._count)
        self._fields = RequestFields(name, settings)
        self.adjustments = self._fields.adjustments
        self._reached = False

    def complete(self, messages: Sequence[Message]) -> Reply:
        return self._complete(messages, {})

    def sample(self, messages: Sequence[Message], draws: Sequence[int]) -> list[Reply]:
        # One request each, since many servers ignore `n`.
        seed = self._settings.seed
        return [self._complete(messages, {} if seed is None else {"seed": seed + draw}) for draw in draws]

    def close(self) -> None:
        self._retrier.stop()

    def _complete(self, messages: Sequence[Message], more: Mapping[str, Any]) -> Reply:
        written = [_message(message) for message in messages]
        if schema := messages[-1].reply_schema:
            held = {"name": "reply", "strict": True, "schema": schema}
            more = {**more, "response_format": {"type": "json_schema", "json_schema": held}}
        try:
            reply = self._retrier.call(lambda: self._attempt(written, more))
            self._window.check(messages, reply.input_tokens)
        except (NoReplyError, SoritesError) as error:
            # Every error passes here, so none carries the key.
            never_reached = isinstance(error, UnreachableError) and not self._reached
            fault = SoritesError if never_reached or isinstance(error, SoritesError) else NoReplyError
            raise fault(self._quoted(error)) from None
        return reply

    def _attempt(self, messages: list[dict[str, Any]], more: Mapping[str, Any]) -> Reply:
        """It asks again at once when the server's answer shows that the request should be put otherwise."""
        while True:
            sent = self._fields.current(more=more)
            try:
                completion = self._post(messages, sent)
            except Rejection as rejection:
                if self._fields.yield_schema_to(rejection, sent):
                    continue
                cause = rejection.cause(sent)
                if cause is HttpCause.FILTERED:
                    return Reply(self._hide_key(rejection.said), FinishReason.REFUSED)
                if cause is not HttpCause.OPTION or not self._fields.yield_to(rejection, sent):
                    raise self._error(rejection, cause) from None
            else:
                if not self._fields.learn_from(completion, sent):
                    return self._reply(completion)

    def _post(self, messages: list[dict[str, Any]], fields: Mapping[str, Any]) -> Completion:
        body = {"model": self._name, "messages": messages, **fields}
        response = self._connection.post(json.dumps(body).encode())
        self._reached = True
        if response.status >= 300:
            raise Rejection(response.status, response.text, response.headers)
        return read_completion(response.text)

    def _reply(self, completion: Completion) -> Reply:
        finish, text = completion.finish, completion.refusal or completion.content
        # A server that finds no end to the reasoning puts the answer in with it.
        if (
            finish is FinishReason.COMPLETE
            and not text.strip()
            and not (text := completion.reasoning).strip()
        ):
            raise TransientError("an empty reply")
        details = {"reasoning": completion.reasoning, "served_as": completion.model}
        # A key such as "anything" is a placeholder, and in a reply it is the model's own word.
        is_word = self._key.isalpha() and len(self._key) <= _LONGEST_WORD
        hidden = str if is_word else self._hide_key
        return Reply(
            hidden(text),
            finish,
            completion.input_tokens,
            completion.output_tokens,
            {name: hidden(value) for name, value in details.items() if value},
        )

    def _error(self, rejection: Rejection, cause: HttpCause) -> Exception:
        if cause is HttpCause.FORBIDDEN:
            # A harmless prompt tells a rejected key from a rejected question.
            cause = (
                HttpCause.KEY if self._count([Message("user", "Hello")], 0) is None else HttpCause.QUESTION
            )
        key = "the key in" if self._key else "a request with no key: set"
        moved_to = rejection.headers.get("location", "elsewhere")
        stops = {
            HttpCause.MOVED: f"redirects to {moved_to}: correct `base_url=`",
            HttpCause.KEY: f"rejected {key} {self._settings.api_key_env}",
            HttpCause.CREDIT: "says that the account is out of credit",
            HttpCause.MODEL: f"does not serve {self._name!r}: check the name and `base_url=`",
            HttpCause.PICTURES: f"will not show {self._name} pictures: use `scene='text'` or fewer `shots=`",
            HttpCause.OPTION: f"does not take one of the options given for {self._name}",
        }
        if cause in stops:
            return SoritesError(f"{self.address} {stops[cause]} ({self._quoted(rejection, _LONGEST_CAUSE)})")
        if cause is HttpCause.QUESTION:
            return NoReplyError(self._quoted(rejection, _LONGEST_CAUSE))
        passing = RateLimitError if cause is HttpCause.RATE else TransientError
        return passing(self._quoted(rejection, _LONGEST_CAUSE), rejection.wait)

    def _count(self, messages: Sequence[Message], unknown: int | None = None) -> int | None:
        """The prompt's tokens, by a request whose reply is thrown away. None if the server rejects it."""

        def request() -> int | None:
            sent = self._fields.current(_TRIAL_TOKENS)
            try:
                return self._post(list(map(_message, messages)), sent).input_tokens or unknown
            except Rejection as rejection:
                if (cause := rejection.cause(sent)) in (HttpCause.RATE, HttpCause.PASSING):
                    raise self._error(rejection, cause) from None
                if cause is HttpCause.OPTION and self._fields.yield_to(rejection, sent):
                    return request()
                return None

        return self._retrier.call(request)

    def _quoted(self, error: Exception, longest: int = 2 * _LONGEST_CAUSE) -> str:
        return self._hide_key(str(error))[:longest]

    def _hide_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _message(message: Message) -> dict[str, Any]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    picture = {"type": "image_url", "image_url": {"url": data_url(message.image)}}
    return {"role": message.role, "content": [picture, {"type": "text", "text": message.text}]}

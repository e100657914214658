import base64
import io
import ssl
import time
from email.utils import formatdate

import pytest
import trustme
from PIL import Image

from sorites.errors import SoritesError, SoritesWarning
from sorites.models import retries
from sorites.models.chat import FinishReason, Message, ModelSettings, NoReplyError
from sorites.models.retries import FIRST_WAIT
from sorites.models.specs import load_model
from tests.model_server import DROP, HANG, KEY, Drip, Response, completion, error, in_turn, serving

HELLO = [Message("user", "hello")]


@pytest.fixture(autouse=True)
def _key_and_short_waits(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)


def ask(server, messages=HELLO, **settings):
    return load_model("openai:tiny", ModelSettings(base_url=server.url, **settings)).complete(messages)


def test_sampling_options_are_sent_only_when_given():
    with serving(in_turn("hi")) as server:
        reply = ask(server)
        ask(server, temperature=0, max_tokens=5, options={"reasoning_effort": "none"})
        ask(server, max_tokens=5, top_p=0.5, options={"max_completion_tokens": 7, "top_p": None})
    plain, tuned, overridden = (request.body for request in server.requests)
    assert plain == {"model": "tiny", "messages": [{"role": "user", "content": "hello"}]}
    assert tuned == plain | {"temperature": 0, "max_tokens": 5, "reasoning_effort": "none"}
    assert overridden == plain | {"max_completion_tokens": 7}
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("hi", 11, 3)
    assert server.requests[0].authorization == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "refusal", [error(400, "no response_format here"), error(500, "invalid JSON schema")]
)
def test_a_replys_schema_is_sent_until_the_server_rejects_it(refusal):
    held = [Message("user", "hello", reply_schema={"type": "object"})]
    with serving(in_turn("{}", refusal, "{}", "{}")) as server:
        model = load_model("openai:tiny", ModelSettings(base_url=server.url))
        with pytest.warns(SoritesWarning, match="rejects a schema"):
            assert [model.complete(held).text for _ in range(3)] == 3 * ["{}"]
    formats = [request.body.get("response_format") for request in server.requests]
    assert [each and each["json_schema"]["schema"] for each in formats] == [
        *2 * [{"type": "object"}],
        None,
        None,
    ]


def test_a_transparent_picture_is_sent_on_white(tmp_path):
    Image.new("RGBA", (4, 2), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    with serving(in_turn("hi")) as server:
        ask(server, [Message("user", "look", tmp_path / "clear.png")])
    url = server.requests[0].body["messages"][0]["content"][0]["image_url"]["url"]
    sent = Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/png;base64,"))))
    assert (sent.size, sent.getpixel((0, 0))) == ((4, 2), (255, 255, 255))


def test_a_damaged_picture_fails_its_question_alone(tmp_path):
    (tmp_path / "bad.jpg").write_bytes(b"not a picture")
    with serving(in_turn("hi")) as server, pytest.raises(NoReplyError, match=r"bad\.jpg"):
        ask(server, [Message("user", "look", tmp_path / "bad.jpg")])


def test_every_passing_fault_is_tried_again():
    faults = (
        error(429),
        error(500),
        error(503),
        HANG,
        DROP,
        completion(""),
        completion(None),
        Response(b"<html>"),
    )
    with serving(in_turn(*faults, Response({"choices": []}), "at last")) as server:
        assert ask(server, retries=20, timeout=0.3).text == "at last"
    assert len(server.requests) >= len(faults) + 2


def test_retries_are_bounded():
    with serving(in_turn(error(500, "melted"))) as server, pytest.raises(NoReplyError, match="melted"):
        ask(server, retries=2)
    assert len(server.requests) == 3


def test_retry_after_is_obeyed():
    with serving(in_turn(error(429, Retry_After="0.3"), "hi")) as server:
        ask(server)
    assert server.requests[1].time - server.requests[0].time >= 0.3


def test_retry_after_may_be_a_date_or_nonsense():
    assert 90 < retries.retry_after({"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert retries.retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retries.retry_after({"retry-after": "soon"}) is None


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "rejected the key in OPENAI_API_KEY"),
        (error(404, "The model does not exist"), "does not serve 'tiny'"),
        (error(400, "tiny is not a valid model ID"), "does not serve 'tiny'"),
        (error(429, "Pay up", "insufficient_quota"), "out of credit"),
        (error(400, "temperature", "unsupported_parameter"), "does not take"),
        (error(400, "Your credit balance is too low to access the Anthropic API"), "out of credit"),
        (error(400, 'Invalid JSON payload received. Unknown name "seed"'), "does not take"),
        (error(400, "At most 1 image(s) may be provided in one prompt"), "fewer `shots=`"),
        (error(404, "No endpoints found that support image input"), "scene='text'"),
        (error(500, "image input is not supported"), "scene='text'"),
        (error(200, "Insufficient credits", 402), "out of credit"),
        (Response({"error": "Unexpected endpoint or method. Returning 200 anyway"}), "check the name"),
        (error(307, Location="/v2/chat/completions"), "redirects to /v2"),
        (error(429, Retry_After="86400"), "asks to wait 1440 minutes"),
    ],
)
def test_what_no_retry_can_mend_stops_at_once_and_hides_the_key(response, cause):
    with serving(in_turn(response)) as server, pytest.raises(SoritesError, match=cause) as stop:
        ask(server, seed=1)
    assert len(server.requests) == 1
    assert KEY not in str(stop.value)


def test_a_prompt_that_is_too_long_fails_alone_and_is_not_retried():
    with serving(in_turn(error(400, "maximum context length"))) as server, pytest.raises(NoReplyError):
        ask(server)
    assert len(server.requests) == 1


def test_a_server_that_was_never_reached_stops_the_run():
    with serving(in_turn(DROP)) as server, pytest.raises(SoritesError, match="cannot reach"):
        ask(server, retries=1)


@pytest.mark.parametrize(
    ("response", "text", "finish"),
    [
        (completion(None, refusal="I won't."), "I won't.", FinishReason.REFUSED),
        (completion("", "content_filter"), "", FinishReason.REFUSED),
        (completion("The answer is", "length"), "The answer is", FinishReason.TRUNCATED),
        (completion(None, "length"), "", FinishReason.TRUNCATED),
        (completion(None, "content_filter: PROHIBITED_CONTENT"), "", FinishReason.REFUSED),
        (completion("carrot, le", "content_filter: RECITATION"), "carrot, le", FinishReason.REFUSED),
        (completion("carrot, le", "model_length"), "carrot, le", FinishReason.TRUNCATED),
        (completion("carrot, le", "MAX_TOKENS"), "carrot, le", FinishReason.TRUNCATED),
        (completion("le le le", "repetition"), "le le le", FinishReason.TRUNCATED),
        (completion("carrot", "eos"), "carrot", FinishReason.COMPLETE),
        (completion("carrot", None), "carrot", FinishReason.COMPLETE),
        (completion(None, reasoning_content="Answer: leek"), "Answer: leek", FinishReason.COMPLETE),
        (completion("", reasoning="Answer: leek"), "Answer: leek", FinishReason.COMPLETE),
        (completion("", "length", reasoning="Answer: leek, or"), "", FinishReason.TRUNCATED),
        (completion([{"type": "thinking"}, {"type": "text", "text": "hi"}]), "hi", FinishReason.COMPLETE),
        (completion(f"Your key is {KEY}"), "Your key is [key]", FinishReason.COMPLETE),
    ],
)
def test_how_a_reply_ended(response, text, finish):
    with serving(in_turn(response)) as server:
        reply = ask(server)
    assert (reply.text, reply.finish, len(server.requests)) == (text, finish, 1)


@pytest.mark.parametrize(
    ("reason", "requests"), [("abort", 2), ("insufficient_system_resource", 2), ("never_heard_of", 1)]
)
def test_a_reply_that_ended_otherwise_is_no_reply(reason, requests):
    with (
        serving(in_turn(completion("carrot, le", reason))) as server,
        pytest.raises(NoReplyError, match=reason),
    ):
        ask(server, retries=1)
    assert len(server.requests) == requests


def test_reasoning_is_logged_apart_from_the_reply():
    with serving(in_turn(completion("leek", reasoning="The carrot? No.", model="tiny-2"))) as server:
        reply = ask(server)
    assert (reply.text, reply.details) == ("leek", {"reasoning": "The carrot? No.", "served_as": "tiny-2"})


def test_a_placeholder_key_is_not_blanked_in_a_reply(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    with serving(in_turn("I don't see anything.")) as server:
        assert ask(server).text == "I don't see anything."


@pytest.mark.parametrize("status", [200, 403])
def test_a_moderated_question_is_refused(status):
    flagged = error(status, 'tiny requires moderation. Your input was flagged for "violence"', 403)
    with serving(in_turn(flagged)) as server:
        assert ask(server).finish is FinishReason.REFUSED


def test_any_other_403_fails_one_question_unless_the_key_is_at_fault():
    guarded = serving(lambda request: error(403) if request.text == "hello" else "hi")
    with guarded as server, pytest.raises(NoReplyError, match="403"):
        ask(server)
    with serving(in_turn(error(403))) as server, pytest.raises(SoritesError, match="rejected the key"):
        ask(server)


@pytest.mark.parametrize(
    "opening", [b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n", b"HTTP/1.1 200 OK\r\nPadding:"]
)
def test_a_server_that_drips_meets_the_deadline_and_is_tried_three_times_at_most(opening):
    with serving(in_turn(Drip(opening))) as server, pytest.raises(NoReplyError, match="raise `timeout=`"):
        ask(server, timeout=0.2)
    assert len(server.requests) <= 3


@pytest.mark.parametrize("body", [b"[" * 100_000, b'{"choices": 3}', b'{"choices": [[]]}', b"null", b"\xff"])
def test_nonsense_fails_its_question(body):
    with serving(in_turn(Response(body))) as server, pytest.raises(NoReplyError, match="not a chat") as stop:
        ask(server, retries=0)
    assert len(str(stop.value)) < 1000


def test_the_default_waits_outlast_a_limit_by_the_minute(monkeypatch):
    waits = []
    monkeypatch.setattr(retries, "FIRST_WAIT", FIRST_WAIT)
    monkeypatch.setattr(retries.Retrier, "_wait", lambda _, seconds: waits.append(seconds))
    with serving(in_turn(error(429))) as server, pytest.raises(NoReplyError):
        ask(server)
    assert sum(waits) > 60


def test_a_wait_that_is_asked_for_in_the_body_is_obeyed():
    limited = Response([{"error": {"code": 429, "details": [{"retryDelay": "0.3s"}]}}], 429)
    with serving(in_turn(limited, "hi")) as server:
        ask(server)
    assert server.requests[1].time - server.requests[0].time >= 0.3


def test_one_connection_serves_many_requests():
    with serving(in_turn("hi")) as server:
        model = load_model("openai:tiny", ModelSettings(base_url=server.url))
        for _ in range(3):
            model.complete(HELLO)
    assert len({request.port for request in server.requests}) == 1


def test_an_address_pasted_from_azure():
    path = "/openai/deployments/tiny/chat/completions?api-version=1"
    with serving(in_turn("hi")) as server:
        server.url = server.url.removesuffix("/v1") + path
        ask(server)
    assert (server.requests[0].path, server.requests[0].headers["api-key"]) == (path, KEY)


def test_the_recorded_address_has_no_password():
    with serving(in_turn("hi")) as server:
        model = load_model("openai:tiny", ModelSettings(base_url=server.url.replace("//", "//me:secret@")))
        model.complete(HELLO)
    assert model.address == server.url
    assert server.requests[0].authorization == "Basic " + base64.b64encode(b"me:secret").decode()


def test_the_address_keeps_its_query():
    with serving(in_turn("hi")) as server:
        server.url += "/?api-version=1"
        ask(server)
    assert server.requests[0].path == "/v1/chat/completions?api-version=1"


def test_the_environments_proxy_is_used_unless_it_is_ruled_out(monkeypatch):
    with serving(in_turn("direct")) as server, serving(in_turn("proxied")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert ask(server).text == "proxied"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert ask(server).text == "direct"


def test_the_key_goes_only_to_a_server_whose_certificate_is_trusted(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with serving(in_turn("hi"), tls) as server:
        with pytest.raises(SoritesError, match="certificate"):
            ask(server, retries=0)
        assert not server.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert ask(server).text == "hi"


@pytest.mark.parametrize(
    "setting", [{"temperature": -1}, {"top_p": 2}, {"timeout": 0}, {"options": {"model": "x"}}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(SoritesError, match=f"`{next(iter(setting))}=`"):
        ModelSettings(**setting)

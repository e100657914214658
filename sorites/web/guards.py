"""What keeps other sites, and oversized requests, away from a local server."""

from collections.abc import Awaitable, Callable, Collection
from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from sorites.runtime.limits import UPLOAD

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

_Next = Callable[[Request], Awaitable[Response]]


def guard(hosts: Collection[str]) -> Callable[[Request, _Next], Awaitable[Response]]:
    """A page elsewhere can make a browser call this server, or point its own name at this address."""
    allowed = {host.strip("[]").lower() for host in hosts}

    async def guarded(request: Request, respond: _Next) -> Response:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if _name_in(host) not in allowed:
            response: Response = PlainTextResponse("This host name is not served: see --allow-host\n", 400)
        elif (origin and origin.partition("://")[2] != host) or (is_foreign and request.scope["path"] != "/"):
            response = PlainTextResponse("Requests from other sites are refused\n", 403)
        else:
            response = await respond(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return guarded


def _name_in(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        return parts.hostname if parts.netloc == host and "@" not in host and parts.port != 0 else None
    except ValueError:
        return None


async def body_of(request: Request) -> bytes:
    """Refused by its stated length, or as soon as it passes the limit if it states none."""
    most = UPLOAD() * 10**6
    too_large = HTTPException(413, f"the request is over {UPLOAD():,} MB; {UPLOAD.advice}")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)

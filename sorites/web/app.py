"""The routes. Each hands its work to a service in another process."""

import json
import mimetypes
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from sorites.errors import SoritesError
from sorites.logic.syntax.transformers import ParseError
from sorites.web.guards import body_of, guard
from sorites.web.messages import for_the_page
from sorites.web.sparql import sparql_routes
from sorites.web.worker import OverrunError, Worker

_STATIC = Path(__file__).with_name("static")
# A report has styles of its own, and needs no script and no network.
_REPORT_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    "sandbox allow-top-navigation-by-user-activation"
)

Count = Annotated[int, Query(ge=0, lt=2**31)]
Runs = Annotated[list[str], Query()]
World = Literal["closed", "open"]
Relation = Literal["equivalents", "superclasses", "subclasses"]


@dataclass(frozen=True)
class Services:
    knowledge: Worker
    sparql: Worker
    folders: Worker
    perception: Worker


def create_app(services: Services, hosts: Collection[str]) -> FastAPI:
    app = FastAPI(openapi_url=None)  # Its documentation pages would load scripts from a CDN.
    app.middleware("http")(guard(hosts))
    for error in (SoritesError, HTTPException, RuntimeError):
        app.add_exception_handler(error, _refusal)
    app.include_router(sparql_routes(services.sparql))
    app.include_router(_knowledge_routes(services.knowledge), prefix="/api")
    app.include_router(_folder_routes(services.folders), prefix="/api")
    app.include_router(_sheet_routes(services.folders), prefix="/api/sheet")
    # Windows' registry may call a script plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.post("/api/ask")
    async def ask(request: Request, question: str = "", name: str = "") -> Response:
        picture = await body_of(request)
        return await run_in_threadpool(
            _json, services.perception, "ask", picture, name, question, caveats=True
        )

    return app


def _knowledge_routes(worker: Worker) -> APIRouter:
    routes = APIRouter()

    @routes.get("/overview")
    def overview() -> Response:
        return _json(worker, "overview", caveats=True)

    @routes.get("/branch")
    def branch(iri: str, start: Count = 0, through: str = "") -> Response:
        return _json(worker, "entities.branch", iri, start, through)

    @routes.get("/entity")
    def entity(iri: str) -> Response:
        return _json(worker, "entities.entity", iri)

    @routes.get("/more")
    def more(name: str, start: Count, iri: str = "") -> Response:
        return _json(worker, "entities.more", iri, name, start)

    @routes.get("/names")
    def names(word: str, kind: str = "") -> Response:
        return _json(worker, "completion.names", word, kind)

    @routes.get("/complete")
    def complete(before: str, word: str) -> Response:
        return _json(worker, "completion.after", before, word)

    @routes.get("/instances")
    def instances(text: str, world: World = "closed", start: Count = 0) -> Response:
        return _json(worker, "queries.instances", text, world, start)

    @routes.get("/classes")
    def classes(text: str, relation: Relation, start: Count = 0) -> Response:
        return _json(worker, "queries.classes", text, relation, start)

    @routes.get("/prove")
    def prove(text: str, relation: Relation, iri: str) -> Response:
        return _json(worker, "queries.class_proofs", text, relation, iri)

    @routes.get("/explain")
    def explain(
        text: str, individual: Annotated[str, Query(min_length=1)], world: World = "closed"
    ) -> Response:
        return _json(worker, "queries.explain", text, world, individual)

    return routes


def _folder_routes(worker: Worker) -> APIRouter:
    routes = APIRouter()

    @routes.get("/shelves")
    def shelves() -> Response:
        return _json(worker, "shelves")

    @routes.get("/questions")
    def questions(request: Request, dataset: str, page: Count = 0) -> Response:
        return _json(worker, "datasets.questions", dataset, dict(request.query_params), page)

    @routes.get("/pair")
    def pair(dataset: str, question: str) -> Response:
        return _json(worker, "datasets.pair", dataset, question)

    @routes.get("/picture")
    def picture(dataset: str, scene: str, side: Annotated[int, Query(ge=16)] = 2**16) -> Response:
        return Response(worker.call("datasets.picture", dataset, scene, side)[0], media_type="image/jpeg")

    @routes.get("/runs")
    def runs(run: Runs) -> Response:
        return _json(worker, "runs.check", run)

    @routes.get("/report")
    def report(run: Runs) -> Response:
        page = worker.call("runs.report", run)[0].encode(errors="replace")
        return HTMLResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})

    @routes.get("/replies")
    def replies(request: Request, run: Runs, page: Count = 0) -> Response:
        return _json(worker, "runs.replies", run, dict(request.query_params), page)

    @routes.get("/reply")
    def reply(run: Runs, question: str) -> Response:
        return _json(worker, "runs.reply", run, question)

    return routes


def _sheet_routes(worker: Worker) -> APIRouter:
    """They send no warnings, since one could quote a right answer."""
    routes = APIRouter()

    def quietly(method: str, *arguments: object) -> Response:
        return _ascii_json({"result": worker.call(f"sheets.{method}", *arguments)[0]})

    @routes.post("/begin")
    def begin(dataset: str, split: str, person: str, count: Annotated[int, Query(ge=1)]) -> Response:
        return quietly("begin", dataset, split, person, count)

    @routes.get("/question")
    def question(sheet: str) -> Response:
        return quietly("question", sheet)

    @routes.post("/answer")
    def answer(
        sheet: str, answered: Count, seconds: Annotated[float, Query(ge=0, lt=1e9)], text: str | None = None
    ) -> Response:
        return quietly("answer", sheet, answered, text, seconds)

    @routes.post("/stop")
    def stop(sheet: str) -> Response:
        return quietly("stop", sheet)

    return routes


def _json(worker: Worker, method: str, *arguments: object, caveats: bool = False) -> Response:
    result, warnings = worker.call(method, *arguments)
    warnings = worker.caveats + warnings if caveats else warnings
    return _ascii_json({"result": result, "warnings": list(map(for_the_page, warnings))})


def _ascii_json(value: object, status: int = 200) -> Response:
    """JSON in ASCII, since a label may hold a lone surrogate, which UTF-8 cannot encode."""
    return Response(json.dumps(value), status, media_type="application/json")


def _refusal(request: Request, error: Exception) -> Response:
    status, cause = 400 if isinstance(error, SoritesError) else 500, for_the_page(str(error))
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, OverrunError):
        status = 503
    if not request.scope["path"].startswith("/api/") or request.scope["path"] == "/api/report":
        # A frame shows the browser's own error page for a response that may not be framed.
        framed = (
            {"Content-Security-Policy": _REPORT_POLICY} if request.scope["path"] == "/api/report" else None
        )
        return PlainTextResponse(
            f"{cause}\n".encode(errors="replace"), status, getattr(error, "headers", framed)
        )
    if isinstance(error, ParseError):
        return _ascii_json({"error": error.cause, "position": error.position}, status)
    return _ascii_json({"error": cause}, status)

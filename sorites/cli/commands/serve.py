from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sorites.cli.model_options import Llm, Server, Vision
from sorites.cli.options import Kb
from sorites.errors import SoritesError
from sorites.runtime.extras import require


def serve(
    source: Kb,
    vision: Vision,
    server: Server,
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="[FOLDER]...", help="Datasets and runs, or folders that hold some."),
    ] = None,
    answers: Annotated[
        Path | None, Option(metavar="DIR", help="Let people answer questions, and keep their runs here.")
    ] = None,
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="0 takes any that is free.")] = 8321,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. There is no login.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that browsers may reach it by.")
    ] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="How long a query may take.")] = 20,
    llm: Llm = None,
) -> None:
    """Explore an ontology, datasets, pictures and runs in the browser, and answer SPARQL at /sparql.

    Example: sorites serve sorites-demo --port 8321
    """
    if not 0 < time_limit <= 50_000:
        raise SoritesError("--time-limit must be above 0, and at most 50000")
    for module in ("fastapi", "uvicorn"):
        require(module, "web")
    from sorites.web.server import serve as run

    load_answerer = partial(vision.answerer, source, llm, server.settings())
    run(source.load, load_answerer, folders or [], answers, (host, port), allow_host or [], time_limit)

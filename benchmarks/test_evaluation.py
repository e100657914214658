"""How fast replies are scored, and how well a run keeps a slow server busy."""

import asyncio
import json
import multiprocessing
import time
from collections import defaultdict
from itertools import cycle, islice

import pytest

from sorites.answering.specs import load_answerer
from sorites.datasets.folder import DatasetFolder
from sorites.evaluation import Condition, ModelSettings, score
from sorites.evaluation.benchmarks.sources import open_folder
from sorites.evaluation.running.runner import ask_all, recorder
from sorites.evaluation.running.runs import RunFolder, RunRecord
from sorites.generator import generate

REPLIES = 200_000
LATENCY, WORKERS, REQUESTS = 0.1, 32, 3200

WAYS = (
    "{}",
    "{}.",
    "The answer is **{}**.",
    "<think>Let me look at each thing in turn.</think>\n{}",
    "I looked at each object on the table. The pot is not one of them.\n\nFinal answer: {}",
)


@pytest.fixture(scope="module")
def dataset(kitchen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluation") / "kitchen"
    generate(kitchen, folder, REPLIES, seed=0, workers=2, report=lambda _: None)
    return folder


@pytest.mark.parametrize("repeating", [True, False])
def test_scoring(compare, dataset, tmp_path, repeating):
    """The whole of `sorites score --split all --json`. A third of the replies give the twin's answer."""
    answers = {q.id: (q.twin, ", ".join(q.answer)) for q in DatasetFolder(dataset).questions()}
    path = tmp_path / "replies.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for number, (id, (twin, answer)) in enumerate(answers.items()):
            way = WAYS[number % len(WAYS)] if repeating else f"I looked at scene {number}.\nAnswer: {{}}"
            reply = way.format(answers[twin][1] if number % 3 == 0 else answer)
            print(json.dumps({"id": id, "answer": reply}), file=file)

    def only_parse():
        for name in (dataset / "questions.jsonl", path):
            with name.open("rb") as lines:
                for line in lines:
                    json.loads(line)

    which = "in five short forms" if repeating else "no two alike"
    case = f"score {len(answers):,} stated answers, {which} (target: at most 4 times json.loads)"
    made = compare(case, "sorites", lambda: score(dataset, path, split="all").to_json())
    compare(case, "json.loads of both files", only_parse)
    assert made["metrics"]["accuracy"] == pytest.approx(200 / 3, abs=0.01)
    assert made["runs"][0]["sources"]["stated"]["answers"] == len(answers)


def _serve(ports):
    """As little work as a server can do, since it shares the cores."""
    body = json.dumps({"choices": [{"finish_reason": "stop", "message": {"content": "no"}}]}).encode()
    response = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
        len(body),
        body,
    )

    async def answer(reader, writer):
        while not reader.at_eof():
            try:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
            except asyncio.IncompleteReadError:
                break
            await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            await asyncio.sleep(LATENCY)
            writer.write(response)

    async def main():
        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(main())


@pytest.mark.parametrize("scene", ["text", "picture"])
def test_asking(compare, note, kitchen, tmp_path, monkeypatch, scene):
    """Posing, sending, and writing each reply to disk. Loading the dataset and the report are left out."""
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-key-for-benchmarks")
    generate(kitchen, tmp_path / "data", REQUESTS // 4, seed=0, report=lambda _: None)
    split = open_folder(tmp_path / "data", "all")
    # The server says "no", which answers these, so that none is asked again.
    items = list(islice(cycle(it for it in split.items if it.kind in ("exists", "all")), REQUESTS))
    pose = split.prompt_builder(split.resolve(Condition(scene)), items)
    context = multiprocessing.get_context("fork")
    ports = context.Queue()
    server = context.Process(target=_serve, args=(ports,), daemon=True)
    server.start()
    try:
        settings = ModelSettings(base_url=f"http://127.0.0.1:{ports.get(timeout=60)}/v1")
        run = RunFolder(tmp_path / "run")

        def ask():
            answerer = load_answerer("openai:any", settings, list)
            start, busy = time.perf_counter(), time.process_time()
            with run.recording(RunRecord("any", "", "", "all")) as log:
                problems = ((item.id, pose(item)) for item in items)
                ask_all(problems, answerer, recorder(log, lambda _: None, defaultdict(list)), WORKERS)
            return time.perf_counter() - start, time.process_time() - busy

        load_answerer("openai:any", settings, list)
        case = f"{REQUESTS:,} requests with the {scene}, {WORKERS} workers, {LATENCY * 1000:.0f} ms latency"
        wall, cpu = compare(case, "sorites", ask, rounds=1, clock="wall")
    finally:
        server.kill()
    assert not run.failures()
    ideal = REQUESTS * LATENCY / WORKERS
    note(
        f"{case}: {ideal / wall:.0%} of the ideal rate (target: 80%), {1000 * cpu / REQUESTS:.1f} CPU ms each"
    )

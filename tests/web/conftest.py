import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
import urllib3
from PIL import Image

from sorites.datasets.renders import render
from sorites.evaluation import evaluate
from sorites.generator import generate
from tests.premises import give_premises

MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>"
# The kitchen, with one thing whose label would be markup if it were not kept as text.
EXTRA = f"""
@prefix k: <{{}}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
k:oddity a k:Fruit ; rdfs:label {json.dumps(MARKUP)} ; rdfs:comment {json.dumps(MARKUP)} .
"""
MUSEUM = """
@prefix : <urn:museum#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Brass owl:disjointWith :Woodwind . :sax a :Brass, :Woodwind .
:Treasure owl:equivalentClass [ owl:onProperty :isPlayable ; owl:hasValue true ] ;
    rdfs:subClassOf [ owl:onProperty :madeBy ; owl:someValuesFrom :Maker ] .
:harp :isPlayable false ; rdfs:label "harp"@en, "harpe"@fr, "Harfe"@de .
:viola :isPlayable true ; rdfs:label "viola d'amore"@en .
"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def request(self, method, path, **options):
        return urllib3.request(method, self.url + path, retries=False, timeout=60, **options)

    def get(self, path, headers=None, **fields):
        return self.request("GET", path, fields=fields, headers=headers)


@contextmanager
def serving(*arguments, cwd=None):
    command = [sys.executable, "-m", "sorites", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield Server(re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0], process)
        finally:
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0


def _azure(*things):
    boxes = [{"x": 20 + 120 * at, "y": 100, "w": 80, "h": 80} for at in range(len(things))]
    found = [
        {"boundingBox": box, "tags": [{"name": it, "confidence": 0.9}]}
        for box, it in zip(boxes, things, strict=True)
    ]
    return {
        "modelVersion": "2023-10-01",
        "metadata": {"width": 500, "height": 300},
        "objectsResult": {"values": found},
    }


@pytest.fixture(scope="session")
def home(kitchen, tmp_path_factory):
    """`served` is given to the server, and `private` is not."""
    home = tmp_path_factory.mktemp("web")
    kitchen.with_facts(EXTRA.format(kitchen.names.prefixes["kitchen"])).save(home / "kb.ttl")
    for folder in ("served/my questions", "private/questions"):
        generate(kitchen, home / folder, 80, seed=2, report=lambda _: None)
    dataset = home / "served/my questions"
    render(give_premises(dataset), limit=30, size=256, workers=1)
    for name, model in (("majority", "majority"), ("markup", lambda _: MARKUP)):
        evaluate(dataset, model, home / "served/runs" / name, split="val")
    evaluate(home / "private/questions", "majority", home / "served/runs/astray", split="train")
    (home / "served/link").symlink_to(home / "private")
    (home / "table.json").write_text(json.dumps(_azure("carrot", "pot", "broccoli", MARKUP)))
    Image.new("RGB", (500, 300), "tan").save(home / "table.png")
    return home


@pytest.fixture(scope="session")
def museum(tmp_path_factory):
    """It is inconsistent, and has an axiom that is used only in part."""
    (path := tmp_path_factory.mktemp("museum") / "museum.ttl").write_text(MUSEUM, "utf-8")
    with serving("--kb", path) as running:
        yield running


@pytest.fixture(scope="session")
def server(home):
    flags = ("--kb", "kb.ttl", "--azure", ".", "--embedder", "none", "--max-upload", 1)
    with serving("served", *flags, cwd=home) as running:
        yield running


@pytest.fixture(scope="session")
def pizzeria(data):
    with serving("--kb", data / "ontologies/pizza.owl") as running:
        yield running


@pytest.fixture(scope="session")
def examiner(home):
    with serving("served", "--answers", "people", cwd=home) as running:
        yield running

"""A full disk, Ctrl-C and a kill leave every output complete or resumable."""

import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sorites.generator import generate
from tests.dask_cluster import wait_until
from tests.paths import ROOT

pytestmark = pytest.mark.slow
SIZE = 1200


@pytest.fixture(scope="module")
def whole(kitchen, tmp_path_factory):
    generate(kitchen, folder := tmp_path_factory.mktemp("whole") / "data", SIZE)
    return folder


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(*arguments, room=None):
    def confine():
        import resource

        if room:  # Writes then fail as on a full disk, with no disk to fill.
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-m", "sorites", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=confine
    )


def stopped_cleanly(process, code, words=""):
    said = process.communicate(timeout=120)[1]
    return process.returncode == code and words in said and "Traceback" not in said


@pytest.mark.parametrize("fault", ["full", "interrupt"])
def test_generating(cli, whole, tmp_path, fault):
    command = ("generate", "-n", SIZE, "--out", tmp_path / "data")
    process = start(*command, room=800_000 if fault == "full" else None)
    if fault == "interrupt":
        wait_until((tmp_path / "data/.unfinished/checkpoint.json").exists)
        process.send_signal(signal.SIGINT)
    assert stopped_cleanly(process, *((2, "run the same command again") if fault == "full" else (130,)))
    assert "not finished" in cli("verify", tmp_path / "data").err
    assert "Resuming" in cli(*command).out
    assert files(tmp_path / "data") == files(whole)


@pytest.mark.parametrize("name", ["ontology.ttl", "questions.jsonl", "manifest.json"])
def test_a_dataset_that_is_stopped_while_it_moves_in_is_completed(cli, tmp_path, monkeypatch, name):
    command, move = ("generate", "-n", 8, "--out", tmp_path / "data"), Path.replace

    def failing(source, target):
        if target == tmp_path / "data" / name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        assert cli(*command).code == 2
    assert "already holds a dataset" in cli(*command).err
    assert cli("verify", tmp_path / "data").code == 0


def test_evaluating_on_a_full_disk(cli, whole, tmp_path):
    command = ("evaluate", whole, "--model", "majority", "--split", "val", "--json", "--out")
    assert stopped_cleanly(start(*command, tmp_path / "run", room=5000), 2, "Make room")
    assert 10 < len((tmp_path / "run/replies.jsonl").read_text().splitlines()) < 200
    assert (
        cli(*command, tmp_path / "run").json["metrics"] == cli(*command, tmp_path / "again").json["metrics"]
    )


def test_rendering_on_a_full_disk(cli, tmp_path):
    for name in ("cut", "whole"):
        cli("generate", "-n", 8, "--out", tmp_path / name)
    assert stopped_cleanly(start("render", tmp_path / "cut", room=20_000), 2, "Make room")
    assert cli("render", tmp_path / "cut").code == cli("render", tmp_path / "whole").code == 0
    assert files(tmp_path / "cut") == files(tmp_path / "whole")


def test_a_file_that_does_not_fit_leaves_the_old_one(tmp_path):
    (out := tmp_path / "all.nt").write_text("old")
    assert stopped_cleanly(start("reason", "--kb", ROOT / "examples/family.ttl", "--out", out, room=500), 2)
    assert files(tmp_path) == {Path("all.nt"): b"old"}

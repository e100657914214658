"""Generating on a Dask cluster of two workers, beside one of one. Run it on an idle machine."""

from functools import partial

import pytest

from benchmarks.processes import cost_of
from tests.dask_cluster import dask_cluster

QUESTIONS = 80_000


@pytest.mark.needs("distributed")
def test_two_workers(compare, tmp_path):
    case = f"{QUESTIONS:,} questions on a cluster, wall time of the whole command"
    with dask_cluster(tmp_path) as cluster:
        for contender in ("one worker", "sorites"):
            cluster.add_workers(1)
            flags = ("-n", QUESTIONS, "--out", tmp_path / contender, "--scheduler", cluster.address)
            assert (
                compare(case, contender, partial(cost_of, "generate", *flags), rounds=1, clock="wall").code
                == 0
            )
    assert len({(tmp_path / each / "manifest.json").read_bytes() for each in ("one worker", "sorites")}) == 1

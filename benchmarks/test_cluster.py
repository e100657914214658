"""Generating on a Dask cluster of two workers, beside one of one. Run it on an idle machine."""

from functools import partial

import pytest

from benchmarks.processes import cost_of
from tests.dask_cluster import dask_cluster


@pytest.mark.needs("distributed")
@pytest.mark.parametrize("questions", [80_000, 200_000])
def test_two_workers(questions, compare, note, tmp_path):
    case = f"{questions:,} questions on a cluster, wall time of the whole command"
    with dask_cluster(tmp_path) as cluster:
        for contender in ("one worker", "sorites"):
            cluster.add_workers(1)
            flags = ("-n", questions, "--out", tmp_path / contender, "--scheduler", cluster.address)
            cost = compare(case, contender, partial(cost_of, "generate", *flags), rounds=1, clock="wall")
            assert cost.code == 0, cost.said
            note(f"{questions:,} on {len(cluster.workers)}: the command itself takes {cost.cpu:.1f} CPU s")
    assert len({(tmp_path / each / "manifest.json").read_bytes() for each in ("one worker", "sorites")}) == 1

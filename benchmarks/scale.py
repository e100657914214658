"""Time and memory at the usual size and at ten times that. It takes up to half an hour, and 7 GB of disk.

python -m benchmarks.scale [triples] [questions]
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import cost_of
from benchmarks.workloads import lubm_copies
from tests.paths import DATA


def triples(times, scratch):
    facts = lubm_copies(DATA, 10 * times, scratch / "lubm.nt")
    return "query", "Chair", "--kb", DATA / "lubm/univ-bench.owl", "--kb", facts


def questions(times, scratch):
    shutil.rmtree(scratch / "data", ignore_errors=True)
    return "generate", "-n", 200_000 * times, "--workers", 1, "--out", scratch / "data"


def main():
    for case in (triples, questions):
        if case.__name__ in sys.argv or not sys.argv[1:]:
            with TemporaryDirectory() as scratch:
                for times in (1, 10):
                    cost = cost_of(*case(times, Path(scratch)))
                    assert cost.code == 0, cost.said
                    print(
                        f"{case.__name__} x{times}: {cost.cpu:.1f} CPU s, {cost.megabytes:,.0f} MB",
                        flush=True,
                    )


if __name__ == "__main__":
    main()

"""How soon each limit refuses, with the address space capped at 4 GB."""

import pytest

from benchmarks.processes import cost_of
from tests.bombs import FLAGS


@pytest.mark.parametrize("bomb", FLAGS, ids=lambda bomb: bomb.__name__)
def test_refusal(bomb, tmp_path, note):
    cost = cost_of(*bomb(tmp_path), most_bytes=4 * 10**9)
    assert (cost.code, FLAGS[bomb] in cost.said) == (2, True), cost.said
    note(f"{bomb.__name__}: refused after {cost.cpu:.1f} CPU s, in {cost.megabytes:,.0f} MB")

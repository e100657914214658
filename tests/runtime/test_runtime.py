from functools import partial

import pytest

from sorites.runtime.files import atomic_file
from sorites.runtime.pool import map_shards
from sorites.runtime.progress import progress
from sorites.runtime.spreadsheets import as_text_cell


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("a", b"old")]


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_results_come_in_order_and_errors_as_themselves(workers):
    assert list(map_shards(partial(partial, pow, 2), range(20), workers)) == [2**n for n in range(20)]
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_shards(partial(int, "x"), range(3), workers))


def test_formulas_are_defused_and_numbers_kept():
    assert [*map(as_text_cell, ["=A1", " @x", "-1+2", "-1.5", "a=b"])] == [
        "'=A1",
        "' @x",
        "'-1+2",
        "-1.5",
        "a=b",
    ]


def test_a_log_gets_a_line_of_progress_a_minute(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr("sorites.runtime.progress.monotonic", lambda: now[0])
    with progress("Training", 2000, done=1000) as advance:
        for now[0] in range(20, 160, 20):
            advance(1, "(loss 2)")
    assert capsys.readouterr().err.splitlines() == [
        "Training: 1,003 of 2,000 (loss 2)",
        "Training: 1,006 of 2,000 (loss 2)",
    ]

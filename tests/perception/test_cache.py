import pytest
from PIL import Image

from sorites.errors import SoritesWarning
from sorites.perception.cache import Cached
from sorites.perception.description import Description, Finding
from sorites.runtime.cache import Cache

RED, BLUE = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))


class Counting:
    def __init__(self, version="1"):
        self.version, self.looks = version, 0

    def fingerprint(self):
        return self.version

    def describe(self, pictures):
        self.looks += len(pictures)
        return [Description((Finding(str(it.getpixel((0, 0))), 0.5, (0, 0, 1, 1)),)) for it in pictures]


def looks(cache, *pictures, version="1"):
    expert = Counting(version)
    assert Cached(expert, cache).describe(pictures) == Counting().describe(pictures)
    return expert.looks


def test_a_picture_is_looked_at_once_by_each_model(tmp_path):
    assert looks(Cache("perception", tmp_path), RED, RED) == 1
    assert looks(Cache("perception", tmp_path), BLUE, RED) == 1
    assert looks(Cache("perception", tmp_path), BLUE, RED, version="2") == 2
    assert looks(Cache("perception", tmp_path, fresh=True), BLUE, RED) == 2


def test_a_damaged_entry_counts_as_absent(tmp_path):
    looks(Cache("perception", tmp_path), RED)
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(entry.read_bytes().replace(b"255", b"254"))
    assert looks(Cache("perception", tmp_path), RED) == 1


def test_a_cache_that_cannot_be_written_only_warns(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(SoritesWarning, match="nothing is cached"):
        assert looks(Cache("perception", tmp_path / "file"), RED, BLUE) == 2

import numpy as np
import pytest
from PIL import ExifTags, Image

from sorites.models.pictures import PictureError, open_picture


@pytest.mark.parametrize(
    ("name", "mode", "colour", "seen"),
    [
        ("a.jpg", "RGB", (200, 0, 0), (200, 0, 0)),
        ("a.webp", "RGB", (200, 0, 0), (200, 0, 0)),
        ("a.jpg", "L", 90, (90, 90, 90)),
        ("a.jpg", "CMYK", (255, 0, 0, 0), (0, 255, 255)),
        ("a.png", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("a.png", "LA", (0, 0), (255, 255, 255)),
        ("a.png", "I;16", 32768, (128, 128, 128)),
        ("png named.jpg.png", "1", 1, (255, 255, 255)),
    ],
)
def test_every_kind_of_picture_becomes_rgb(tmp_path, name, mode, colour, seen):
    Image.new(mode, (16, 16), colour).save(tmp_path / name)
    picture = open_picture(tmp_path / name)
    assert picture.mode == "RGB" and picture.getpixel((8, 8)) == pytest.approx(seen, abs=3)


def test_a_picture_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (30, 10)).save(tmp_path / "a.jpg", exif=exif)
    assert open_picture(tmp_path / "a.jpg").size == (10, 30)


def test_a_bad_picture_is_named_with_its_cause(tmp_path, monkeypatch):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)).save(tmp_path / "a.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:1200])
    (tmp_path / "text.png").write_text("no picture")
    for name, cause in (("cut.jpg", "damaged"), ("text.png", "none of JPEG"), ("absent.png", "no such file")):
        with pytest.raises(PictureError, match=f"{name}.*{cause}"):
            open_picture(tmp_path / name)
    monkeypatch.setenv("SORITES_MAX_PIXELS", "100")
    with pytest.raises(PictureError, match="scale it down"):
        open_picture(tmp_path / "a.jpg")

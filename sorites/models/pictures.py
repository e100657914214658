"""Pictures as models want them: upright, opaque and in RGB."""

import base64
import hashlib
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from sorites.errors import FileError
from sorites.models.chat import NoReplyError
from sorites.runtime.cache import digest
from sorites.runtime.files import sha256_of
from sorites.runtime.pictures import opened_picture


class PictureError(FileError, NoReplyError):
    """A picture that cannot be read. It fails its own question, and a run goes on."""

    def __str__(self) -> str:
        return f"cannot read the picture {self.path}: {self.cause}"


def open_picture(path: Path) -> Image.Image:
    """What is transparent becomes white. Of several frames, this is the first."""
    with opened_picture(path, PictureError) as picture:
        picture.load()
        upright = _eight_bits(_upright(picture))
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        layer = upright.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")


def file_hash(path: Path) -> str:
    """Far quicker than `pixel_hash`, as nothing is decoded."""
    with opened_picture(path, PictureError):
        return sha256_of(path)


def pixel_hash(picture: Image.Image) -> str:
    return digest(picture.size, picture.mode, hashlib.sha256(picture.tobytes()).hexdigest())


def _upright(picture: Image.Image) -> Image.Image:
    # Damaged EXIF data does not spoil the pixels.
    with suppress(Exception):
        return ImageOps.exif_transpose(picture)
    return picture


def _eight_bits(picture: Image.Image) -> Image.Image:
    """Deep grey scaled to eight bits. Pillow's own conversion would clip it to white."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    levels = np.nan_to_num(np.asarray(picture, np.float32), posinf=0).clip(0)
    brightest = float(levels.max())
    # A sensor of 10 or 12 bits fills little of the range.
    ranges = (1, 255) if picture.mode == "F" else (255, 1023, 4095)
    white = next((top for top in (*ranges, 65535) if brightest <= top), brightest)
    return Image.fromarray((levels * (255 / white)).round().astype(np.uint8))


def data_url(path: Path) -> str:
    """A plain JPEG or PNG travels as it is. Servers differ on the rest, so those are converted."""
    with opened_picture(path, PictureError) as picture:
        kind = picture.format
        plain = picture.mode == "RGB" and picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if plain and kind in ("JPEG", "PNG"):
        return _url(path.read_bytes(), kind)
    converted = io.BytesIO()
    open_picture(path).save(converted, "PNG")
    return _url(converted.getvalue(), "PNG")


def thumbnail(source: Path | Image.Image, side: int) -> bytes:
    picture, small = open_picture(source) if isinstance(source, Path) else source.convert("RGB"), io.BytesIO()
    picture.thumbnail((side, side))
    picture.save(small, "JPEG", quality=82)
    return small.getvalue()


def thumbnail_url(source: Path | Image.Image, side: int) -> str:
    return _url(thumbnail(source, side), "JPEG")


def _url(content: bytes, kind: str) -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"

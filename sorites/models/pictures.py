"""Pictures as models want them: upright, opaque and in RGB."""

import base64
import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sorites.errors import FileError
from sorites.models.chat import NoReplyError
from sorites.runtime.cache import digest

MOST_PIXELS = 80_000_000
# Some of Pillow's other formats are read by running a program, such as Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")


class PictureError(FileError, NoReplyError):
    """A picture that cannot be read. It fails its own question, and a run goes on."""

    def __str__(self) -> str:
        return f"cannot read the picture {self.path}: {self.cause}"


def open_picture(path: Path) -> Image.Image:
    """What is transparent becomes white. Of several frames, this is the first."""
    with _opened(path) as picture:
        picture.load()
        upright = _eight_bits(_upright(picture))
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        layer = upright.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")


def pixel_hash(picture: Image.Image) -> str:
    return digest(picture.size, picture.mode, hashlib.sha256(picture.tobytes()).hexdigest())


def _upright(picture: Image.Image) -> Image.Image:
    # Damaged EXIF data does not spoil the pixels.
    with suppress(Exception):
        return ImageOps.exif_transpose(picture)
    return picture


def _eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey to white."""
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
    with _opened(path) as picture:
        kind = picture.format
        plain = picture.mode == "RGB" and picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if plain and kind in ("JPEG", "PNG"):
        return _url(path.read_bytes(), kind)
    converted = io.BytesIO()
    open_picture(path).save(converted, "PNG")
    return _url(converted.getvalue(), "PNG")


def thumbnail_url(path: Path, side: int) -> str:
    picture, small = open_picture(path), io.BytesIO()
    picture.thumbnail((side, side))
    picture.save(small, "JPEG", quality=82)
    return _url(small.getvalue(), "JPEG")


def _url(content: bytes, kind: str) -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"it has more than {MOST_PIXELS // 10**6} million pixels: scale it down"
    try:
        with Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise PictureError(path, too_large)
            yield picture
    except Image.DecompressionBombError:
        raise PictureError(path, too_large) from None
    except UnidentifiedImageError:
        raise PictureError(path, f"it is damaged, or none of {', '.join(_FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        raise PictureError(path, cause.lower() if cause else f"it is damaged ({error})") from None

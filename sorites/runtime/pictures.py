"""Opening a picture from anyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from sorites.errors import FileError
from sorites.runtime.limits import PIXELS

# Some of Pillow's other formats are read by running a program, such as Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")


@contextmanager
def opened_picture(path: Path, fault: type[FileError] = FileError) -> Iterator[Image.Image]:
    """Its size is checked before its pixels are read. Damage that shows in the block is reported too."""
    most = PIXELS()
    too_large = f"it has more than {most:,} pixels: scale it down, or {PIXELS.advice}"
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, most)
    try:
        with Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > most:
                raise fault(path, too_large)
            yield picture
    except Image.DecompressionBombError:
        raise fault(path, too_large) from None
    except UnidentifiedImageError:
        raise fault(path, f"it is damaged, or none of {', '.join(_FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        raise fault(path, cause.lower() if cause else f"it is damaged ({error})") from None

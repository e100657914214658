"""A vision encoder's output for each picture, computed once."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from PIL.Image import Image

from sorites.models.pictures import file_hash, open_picture, pixel_hash
from sorites.models.weights import not_a_strip
from sorites.runtime.cache import Cache, digest

_REMEMBERED = 16


class Features:
    """`encoder` is a hash of whatever can change the output of `encode`."""

    def __init__(self, encoder: str, encode: Callable[[Image], Any]) -> None:
        self._encoder, self._encode = encoder, encode
        self._cache = Cache("features")
        self._recent: LRUCache[str, Any] = LRUCache(_REMEMBERED)

    def of(self, picture: Path | Image) -> Any:
        """The picture's features, as a tensor on the CPU."""
        import torch
        from safetensors.torch import load, save

        key = digest(self._encoder, file_hash(picture) if isinstance(picture, Path) else pixel_hash(picture))
        if key not in self._recent:
            if (content := self._cache.read(key)) is None:
                picture = not_a_strip(open_picture(picture)) if isinstance(picture, Path) else picture
                with torch.no_grad():
                    content = save({"features": self._encode(picture).cpu().contiguous()})
                self._cache.write(key, content)
            self._recent[key] = load(content)["features"]
        return self._recent[key]


def pixel_arguments(model: Any, inputs: Mapping[str, Any]) -> list[str]:
    """The inputs that `mm_encoder_outputs` can stand in for; none, if this model does not allow it."""
    encode = getattr(model.base_model, "get_image_features", None)
    accepted = "mm_encoder_outputs" in inspect.signature(model.forward).parameters
    if not (encode and accepted and "pixel_values" in inputs):
        return []
    names = [name for name in inspect.signature(encode).parameters if name in inputs]
    # An encoder that takes more (a grid, the text) may share it with the decoder, so it is left alone.
    return names if all(name.startswith("pixel_") for name in names) else []

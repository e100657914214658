"""A transformers model's files: found, hashed, and loaded without running or unpickling anything."""

import json
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL.Image import Image

from sorites.errors import SoritesError
from sorites.models.fitting import best_device
from sorites.runtime.cache import digest
from sorites.runtime.extras import require
from sorites.runtime.files import sha256_of

_FILES = ("*.json", "*.safetensors", "*.txt", "*.model", "*.jinja")
_WIDEST_SHAPE = 16


class Weights:
    """`name` is a folder, or a model on the Hugging Face hub, which is asked only if it is not on disk.

    One that is pinned to a `commit` has a fingerprint before it is downloaded.
    """

    def __init__(self, name: str, commit: str | None = None) -> None:
        for module in ("torch", "transformers"):
            require(module, "models")
        self.name, self._commit = name, commit

    @cached_property
    def folder(self) -> Path:
        folder = Path(self.name)
        if self._commit or not folder.exists():
            folder = _on_disk(self.name, self._commit) or _download(self.name, self._commit)
        if not (folder / "config.json").is_file():
            raise SoritesError(f"{self.name} is not a transformers model: it has no config.json")
        if not any(folder.glob("*.safetensors")):
            raise SoritesError(f"{self.name} has no .safetensors weights, and pickled ones are never loaded")
        return folder

    @property
    def kind(self) -> str:
        return str(self.config["model_type"])

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            config = json.loads((self.folder / "config.json").read_bytes())
            return {**config, "model_type": config["model_type"]}
        except (ValueError, LookupError, TypeError):
            raise SoritesError(
                f"{self.name} is not a transformers model: its config.json names none"
            ) from None

    @cached_property
    def fingerprint(self) -> str:
        if self._commit or self.folder != Path(self.name):
            return digest(self.name, self._commit or self.folder.name)  # The hub's folder is a commit too.
        files = sorted(path for pattern in _FILES for path in self.folder.glob(pattern))
        return digest(self.name, [(path.name, sha256_of(path)) for path in files])

    def load(self, loader: str, **options: Any) -> Any:
        """`loader` names one of transformers' classes. A model is put on the accelerator, if any."""
        import torch
        import transformers

        folder = self.folder
        if is_model := "Model" in loader:
            options |= {"use_safetensors": True, "dtype": torch.float32, "output_loading_info": True}
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()
        try:
            loaded = pretrained(
                self.name, getattr(transformers, loader), folder, local_files_only=True, **options
            )
        finally:
            transformers.logging.set_verbosity(verbosity)
        if not is_model:
            return loaded
        model, report = loaded
        # transformers fills what is missing with random numbers, and the model would talk nonsense.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise SoritesError(f"{self.name} is not made for this job: it has no weights for {missing[0]}")
        try:
            return model.to(best_device()).eval()
        except RuntimeError as error:
            raise SoritesError(
                f"{self.name} does not fit on {best_device()} in 32 bits: choose a smaller model, "
                f"or pass --device cpu ({_first_line(error)})"
            ) from None


def pretrained(name: str, loader: Any, source: str | Path | None = None, **options: Any) -> Any:
    """transformers' `from_pretrained`, which is never allowed to run a model's own code."""
    import transformers

    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(source or name, trust_remote_code=False, **options)
    except Exception as error:  # Each library beneath has errors of its own, with no common parent.
        raise SoritesError(f"cannot load the model {name}: {_first_line(error)}") from None


def not_a_strip(picture: Image) -> Image:
    """Processors scale the short side up, so a thin strip would fill the memory or shrink to nothing."""
    least = max(max(picture.size) // _WIDEST_SHAPE, 8)
    if min(picture.size) >= least:
        return picture
    return picture.resize((max(picture.width, least), max(picture.height, least)))


def _on_disk(name: str, commit: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=commit)
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    # A model that reads pictures needs its processor, and one that reads only text its tokenizer.
    sees = any(word in Path(config).read_bytes() for word in (b"vision", b"image_size", b"backbone"))
    reader = "*processor_config.json" if sees else "tokenizer_config.json"
    whole = any(folder.glob("*.safetensors")) and any(folder.glob(reader))
    return folder if whole else None


def _download(name: str, commit: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(name, revision=commit, allow_patterns=list(_FILES), ignore_patterns=["*/*"])
        )
    except Exception as error:
        cause = _first_line(error)
        raise SoritesError(f"{name} is not a folder, and cannot be downloaded: {cause}") from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__

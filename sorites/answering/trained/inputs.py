"""What the baselines read. The pretrained encoders are frozen, and their outputs cached."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import torch
from cachetools import LRUCache, cachedmethod
from PIL.Image import Image
from safetensors.torch import load, save
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sorites.answering.protocol import Problem
from sorites.answering.trained.folder import BaselineCard
from sorites.errors import SoritesError
from sorites.models.features import Features
from sorites.models.fitting import best_device, quickest_dtype
from sorites.models.weights import Weights
from sorites.perception.pipeline import Sight, SightSettings
from sorites.runtime.cache import Cache, digest
from sorites.runtime.extras import require

CNN, BERT = "resnet18.a1_in1k", "google-bert/bert-base-uncased"
CHANNELS, BERT_WIDTH, GRID = 512, 768, 8
_SIDE = 32 * GRID
_CELLS = [(x / 4, y / 4, 0.25, 0.25) for y in range(4) for x in range(4)]
_MOST_REGIONS, _MOST_TOKENS = 36, 128
_MOST_TOKENS_WITH_PREMISES = 512  # All that BERT can read.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_UNKNOWN_WORD = 1
_BYTES_IN_MEMORY = 5 << 30  # Room for the 70,000 training pictures of a dataset of LoRA's size.

Row = dict[str, Tensor]
_Method = TypeVar("_Method", bound=Callable[..., Tensor])


def _remembered(method: _Method) -> _Method:
    """Kept in memory, as far as there is room. Past that, features come from the cache on disk."""
    keep = cachedmethod(attrgetter("_memory"), lambda _, *given: (method.__name__, *given))
    return cast(_Method, keep(method))


def word_list(problems: Iterable[Problem]) -> list[str]:
    """The words that occur twice or more. Rarer ones train the unknown word."""
    counts = Counter(word for problem in problems for word in _words(_text(problem))[: most_tokens(problem)])
    return sorted(word for word, count in counts.items() if count > 1)


def batch_of(rows: Sequence[Row]) -> Row:
    """Each input padded to the longest, with a `NAME_mask` that is true where it is not padding."""
    batch = {}
    for name in rows[0]:
        parts = [row[name] for row in rows]
        padded = pad_sequence(parts, batch_first=True)
        batch[name] = padded.float() if padded.is_floating_point() else padded
        batch[f"{name}_mask"] = torch.arange(padded.shape[1]) < torch.tensor([[len(it)] for it in parts])
    return {name: each.to(best_device()) for name, each in batch.items()}


class Inputs:
    """A model's row has only what it may read: no words for `cnn`, and no picture for `lstm`."""

    def __init__(self, card: BaselineCard) -> None:
        self._recipe, self._per_object = card.recipe, card.per_object
        self._numbers = {word: number for number, word in enumerate(card.words, 2)}
        self._dtype = quickest_dtype() if card.per_object else torch.float32
        self._grids = Features(digest(CNN, _SIDE, str(self._dtype)), self._encode)
        self._sentences = Cache("features")
        self._sight = Sight(SightSettings(detector=card.recipe.detector)) if card.recipe.detector else None
        self._memory: LRUCache[object, Tensor] = LRUCache(_BYTES_IN_MEMORY, attrgetter("nbytes"))

    def row(self, problem: Problem) -> Row:
        row, problem = {}, self._recipe.as_read(problem)
        if self._recipe.sees:
            if problem.image is None:
                raise SoritesError(f"{self._recipe.model} needs pictures: use `scene='picture'`")
            if self._sight or (self._recipe.model == "visualbert" and not self._per_object):
                row["regions"] = self._regions(problem.image)
            else:
                row["grid"] = self._grid(problem.image)
        if self._recipe.model == "visualbert":
            read = self._embeddings if self._per_object else self._tokens
            row["tokens"] = read(_text(problem), most_tokens(problem))
        elif self._recipe.model != "cnn":
            row["words"] = self._word_numbers(_text(problem), most_tokens(problem))
        return row

    def length(self, problem: Problem) -> int:
        """How many words or tokens it has."""
        row = self.row(problem)
        return len(row.get("words", row.get("tokens", ())))

    @_remembered
    def _grid(self, image: Path) -> Tensor:
        return self._grids.of(image)

    @_remembered
    def _word_numbers(self, text: str, most: int) -> Tensor:
        numbers = [self._numbers.get(word, _UNKNOWN_WORD) for word in _words(text)[:most]]
        return torch.tensor(numbers or [_UNKNOWN_WORD])

    def _encode(self, picture: Image) -> Tensor:
        pixels = torch.tensor(np.asarray(picture.resize((_SIDE, _SIDE))), device=best_device()) / 255
        pixels = (pixels - pixels.new_tensor(_MEAN)) / pixels.new_tensor(_DEVIATION)
        return (
            self._cnn.forward_features(pixels[None].permute(0, 3, 1, 2).to(self._dtype))[0]
            .flatten(1)
            .T.half()
        )

    @_remembered
    def _regions(self, image: Path) -> Tensor:
        """For the whole picture and each region: its pooled features, then its box."""
        from torchvision.ops import roi_align

        found = [each.box for each in self._sight.one(image).objects if each.box] if self._sight else _CELLS
        boxes = torch.tensor([(0, 0, 1, 1), *found[:_MOST_REGIONS]], dtype=torch.float32)
        corners = torch.cat([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]], 1)
        grid = self._grids.of(image).float().T.reshape(1, CHANNELS, GRID, GRID)
        pooled = roi_align(grid, [corners], 1, spatial_scale=GRID, aligned=True).flatten(1)
        return torch.cat([pooled, boxes], 1).half()

    def _embeddings(self, text: str, most: int) -> Tensor:
        """BERT's input layer alone, which costs a thousandth of the rest."""
        with torch.no_grad():
            return self._bert[1].embeddings(self._word_pieces(text, most).to(best_device()))[0]

    @_remembered
    def _word_pieces(self, text: str, most: int) -> Tensor:
        return self._bert[0](text, truncation=True, max_length=most, return_tensors="pt")["input_ids"]

    @_remembered
    def _tokens(self, text: str, most: int) -> Tensor:
        key = digest(self._bert_weights.fingerprint, text)
        if (content := self._sentences.read(key)) is None:
            with torch.no_grad():
                states = self._bert[1](self._word_pieces(text, most).to(best_device())).last_hidden_state[0]
            self._sentences.write(key, content := save({"features": states.half().cpu()}))
        return load(content)["features"]

    @cached_property
    def _cnn(self) -> Any:
        require("timm", "perception")
        import timm

        try:
            network = timm.create_model(CNN, pretrained=True).eval()
        except (OSError, RuntimeError) as error:
            raise SoritesError(f"cannot load the model {CNN}: {error}") from None
        return network.to(best_device(), self._dtype, memory_format=torch.channels_last)

    @cached_property
    def _bert_weights(self) -> Weights:
        return Weights(BERT)

    @cached_property
    def _bert(self) -> tuple[Any, Any]:
        return self._bert_weights.load("AutoTokenizer"), self._bert_weights.load("AutoModel")


def most_tokens(problem: Problem) -> int:
    return _MOST_TOKENS_WITH_PREMISES if problem.premises else _MOST_TOKENS


def _text(problem: Problem) -> str:
    """The question is last, and so is fresh in an LSTM's memory. Only premises are ever cut to make room."""
    parts = [problem.question, *problem.choices]
    room = _MOST_TOKENS_WITH_PREMISES - _MOST_TOKENS
    kept = sum(length <= room for length in accumulate(len(each) // 3 for each in problem.premises))
    return " ; ".join([*problem.premises[:kept], *parts])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[,;]", text.casefold())

"""A vision-language model from its name on the command line."""

from sorites.errors import SoritesError
from sorites.models.chat import ModelSettings
from sorites.models.vlm.blip import Blip
from sorites.models.vlm.classifier import Classifier
from sorites.models.vlm.decoder import Decoder
from sorites.models.vlm.protocol import Vlm
from sorites.models.vlm.served import ServedVlm
from sorites.models.weights import Weights


def load_vlm(spec: str, settings: ModelSettings, picture_side: int = 0) -> Vlm:
    match spec.partition(":"):
        case "openai", _, name if name:
            return ServedVlm(spec, settings)
        case "hf", _, name if name:
            weights = Weights(name)
            if weights.kind == "blip":
                return Blip(weights, picture_side)
            if weights.kind == "vilt":
                return Classifier(weights, picture_side)
            if "vision_config" not in weights.config:
                raise SoritesError(f"{name} takes no pictures, so it cannot be the VLM")
            return Decoder(weights, picture_side)
    raise SoritesError(
        f"{spec!r} names no VLM: write openai:NAME, hf:ID or a folder that `sorites train vlm` wrote"
    )

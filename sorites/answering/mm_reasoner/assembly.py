"""MM-Reasoner's parts, from a preset, a trained folder and the user's flags."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sorites.answering.meanings import AnswerNormaliser
from sorites.answering.mm_reasoner.folder import TunedFolder
from sorites.answering.mm_reasoner.hints import Hinter
from sorites.answering.mm_reasoner.knowledge import KbHinter
from sorites.answering.mm_reasoner.pipeline import MMReasoner
from sorites.answering.mm_reasoner.settings import PipelineSettings, checked, read_preset, settings_from
from sorites.answering.mm_reasoner.thinking import Thinker
from sorites.answering.mm_reasoner.variants import VARIANTS
from sorites.answering.mm_reasoner.vocabulary import AnswerVocabulary
from sorites.answering.protocol import Example
from sorites.answering.specs import SymbolicSettings, load_symbolic
from sorites.errors import FileError, SoritesError
from sorites.models.chat import ModelSettings
from sorites.models.embeddings import Embedder
from sorites.models.specs import SCHEMES, load_model
from sorites.models.vlm.protocol import Vlm
from sorites.models.vlm.specs import load_vlm
from sorites.perception.linking import DEFAULT_EMBEDDER
from sorites.perception.pipeline import Part, Sight, SightSettings
from sorites.runtime.files import anchored

if TYPE_CHECKING:
    from sorites.datasets.folder import DatasetFolder
    from sorites.kb.knowledge_base import KnowledgeBase

_OF_THE_ADAPTERS = ("vlm", "picture_side")


@dataclass(frozen=True)
class ReasonerSettings:
    """For MM-Reasoner alone. `values` override the preset, which overrides a trained folder's settings."""

    vlm: str | Path | None = None
    """`hf:ID` or `openai:NAME`, which stay frozen, or a folder that `train_vlm` wrote."""
    preset: str | Path | None = None
    """`laptop`, `paper` or a TOML file."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """Any of a preset's, such as `{"variant": "kb", "llm": "openai:my-model"}`."""


class Assembly:
    """Of `symbolic`, the language model and the detector are the pipeline's own."""

    def __init__(
        self,
        reasoner: ReasonerSettings,
        model: ModelSettings,
        symbolic: SymbolicSettings,
        dataset: "DatasetFolder | None" = None,
    ) -> None:
        self._model, self._symbolic, self._dataset = model, symbolic, dataset
        spec = str(reasoner.vlm or "")
        is_folder = spec and spec.partition(":")[0] not in SCHEMES
        self.tuned = TunedFolder(Path(spec)) if is_folder else None
        trained = self.tuned.card().settings if self.tuned else {}
        flags = {
            "vlm": None if is_folder else spec or None, "llm": symbolic.llm, "detector": symbolic.detector,
            "temperature": model.temperature, "top_p": model.top_p, "max_tokens": model.max_tokens,
            "seed": model.seed,
        }  # fmt: skip
        if str(trained.get("detector")).endswith(".pt") and not symbolic.detector:
            raise SoritesError(
                f"{spec} names the pickle {trained['detector']}. If you trust it, give it as `detector=`"
            )
        given = checked(reasoner.values) | {name: value for name, value in flags.items() if value is not None}
        self._given = given.keys()
        for name in (name for name in _OF_THE_ADAPTERS if name in trained and name in given):
            if given[name] != trained[name]:
                raise SoritesError(f"the adapters in {spec} were trained with {name} = {trained[name]}")
        chosen = (read_preset(reasoner.preset) if reasoner.preset else {}) | given
        settings = settings_from(
            self._defaults(trained, chosen),
            chosen,
            {name: trained[name] for name in _OF_THE_ADAPTERS if name in trained},
        )
        self.settings = replace(
            settings, detector=anchored(settings.detector), references=anchored(settings.references)
        )
        used = (settings.llm, settings.vlm, settings.captioner)
        if model.base_url and not any(each.startswith("openai:") for each in used):
            raise SoritesError("`base_url=` is for a served model: write `llm='openai:NAME'`")

    def _defaults(self, trained: dict[str, Any], chosen: Mapping[str, Any]) -> dict[str, Any]:
        if self.tuned is None:
            return {}
        variant = chosen.get("variant") or self.tuned.default_variant()
        tuned = self.tuned.card().variants.get(str(VARIANTS[variant].adapters))
        return trained | {"variant": variant, "pipelines": tuned.pipelines if tuned else 1}

    def reasoner(self, training: Callable[[], Sequence[Example]] | None = None) -> MMReasoner:
        parts, own = self.settings.parts, None if self._symbolic.kb else self._dataset
        meanings = AnswerNormaliser(self._kb, own.manifest.settings.get("objects") if own else None)
        if not parts.adapters:
            mapped = training and parts.llm
            vocabulary = (
                AnswerVocabulary(training(), Embedder(DEFAULT_EMBEDDER).embed)
                if training and mapped
                else None
            )
            return MMReasoner(self.hinter(), None, vocabulary=vocabulary, meanings=meanings)
        vlm = self.vlm()
        if self.tuned and self.tuned.card().base != vlm.fingerprint:
            raise FileError(
                self.tuned.path, f"its adapters were trained on other weights of {self.settings.vlm}"
            )
        hinter = self.hinter()
        self._check_server(hinter)
        return MMReasoner(hinter, vlm, self.tuned, meanings=meanings)

    def _check_server(self, hinter: Hinter) -> None:
        """What was meant for the user's own server must not go to the default one."""
        if not (self.tuned and hinter.thinker) or self._model.base_url or self._symbolic.llm:
            return
        tuned = self.tuned.card().variants.get(str(self.settings.parts.adapters))
        if tuned and tuned.address and hinter.thinker.model.address not in (None, tuned.address):
            raise FileError(self.tuned.path, f"its LLM was served at {tuned.address}: give `base_url=`")

    def _kb(self) -> "KnowledgeBase | None":
        return self._symbolic.kb or (self._dataset.knowledge_base() if self._dataset else None)

    def vlm(self) -> Vlm:
        served = replace(self._model, temperature=None, top_p=None, max_tokens=None, seed=None, options={})
        return load_vlm(self.settings.vlm, served, self.settings.picture_side)

    def hinter(self) -> Hinter:
        settings, parts = self.settings, self.settings.parts
        knower = None
        if parts.kb:
            symbolic = replace(self._symbolic, llm=None, detector=settings.detector or None)
            knower = KbHinter(load_symbolic(symbolic, ModelSettings(), self._dataset), settings.kb_sentences)
        sight = None if parts.description == "none" else self._sight(settings)
        return Hinter(settings, sight, self._thinker(settings) if parts.llm else None, knower)

    def _sight(self, settings: PipelineSettings) -> Sight:
        every = settings.parts.description == "experts"
        sight = SightSettings(
            frozenset(map(Part, settings.experts) if every else [Part.captions]),
            settings.detector or None,
            self._symbolic.threshold,
            Path(settings.references) if settings.references else None,
            captioner=settings.captioner,
            base_url=self._url_for(settings.captioner),
            regions=settings.regions if every else 0,
        )
        return Sight(sight, self._kb())

    def _thinker(self, settings: PipelineSettings) -> Thinker:
        if not settings.llm:
            raise SoritesError("this preset names no language model: give `llm='openai:NAME'` or hf:ID")
        served = settings.llm.startswith("openai:")
        sampling = replace(
            self._model,
            temperature=settings.temperature,
            top_p=settings.top_p,
            max_tokens=settings.max_tokens,
            options={**settings.request, **self._model.options},
            optional=frozenset({"temperature", "top_p", "max_tokens"} - self._given),
            # Some servers reject a seed, so they get one only if it is asked for.
            seed=self._model.seed if served else settings.seed,
            base_url=self._url_for(settings.llm),
        )
        model = load_model(settings.llm, sampling)
        identity = [settings.llm, model.fingerprint, settings.seed, sampling.sampling()]
        return Thinker(model, identity, settings)

    def _url_for(self, spec: str) -> str | None:
        return self._model.base_url if spec.startswith("openai:") else None

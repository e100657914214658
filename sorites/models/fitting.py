"""The training loop of the adapters and the baselines. A run that is stopped resumes to the same weights."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

from sorites.errors import FileError, SoritesError
from sorites.runtime.files import write_atomically
from sorites.runtime.progress import progress

SAVE_EVERY_SECONDS = 30.0
_QUICKLY_SAVED = 10_000_000  # weights. A larger model is saved less often.
_WARM_UP = 0.1
_POOLED_BATCHES = 16
_MOMENTS = ("exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    seed: int = 0


def best_device() -> Any:
    """The device that --device or SORITES_DEVICE names, or else the accelerator, or else the CPU."""
    import torch

    if not (name := os.environ.get("SORITES_DEVICE")):
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise SoritesError(
            f"PyTorch cannot use {name}, which --device or SORITES_DEVICE names: {cause}"
        ) from None


def quickest_dtype() -> Any:
    """bfloat16 on a processor with instructions for it, where it is twice as fast. Elsewhere it is slow."""
    import torch

    is_native = best_device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


def save_tensors(path: Path, tensors: Mapping[str, Any]) -> None:
    from safetensors.torch import save

    write_atomically(path, save({name: each.detach().cpu().contiguous() for name, each in tensors.items()}))


def load_tensors(path: Path) -> dict[str, Any]:
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    try:
        return dict(load_file(path))
    except (SafetensorError, OSError):
        raise FileError(path, "missing or damaged: delete what is left of it, and train again") from None


def fit(
    title: str,
    weights: Mapping[str, Any],
    loss_of: Callable[[Sequence[int]], Any],
    examples: int,
    schedule: Schedule,
    checkpoint: Path,
    lengths: Sequence[int] = (),
) -> None:
    """`loss_of` takes the places of a batch's examples. Delete the checkpoint once the weights are saved.

    Given their `lengths`, examples of about one length share a batch, which saves padding.
    """
    import torch

    # Elsewhere PyTorch's own choice is quick, but on a CPU it is a loop in Python.
    is_fused = all(each.is_cpu for each in weights.values()) or None
    optimiser = torch.optim.AdamW(weights.values(), schedule.rate, fused=is_fused)
    per_epoch = ceil(examples / schedule.batch)
    total, first = per_epoch * schedule.epochs, 0
    if checkpoint.exists():
        with restored(checkpoint, weights, optimiser) as state:
            for name, weight in weights.items():
                weight.data.copy_(state[f"weight/{name}"])
            first = int(state["steps"])
        print(f"{title}: resuming after step {first:,}", file=sys.stderr)
    saved, batches = time.monotonic(), list[list[int]]()
    interval = SAVE_EVERY_SECONDS * max(1, sum(each.numel() for each in weights.values()) / _QUICKLY_SAVED)
    with progress(title, total, first) as advance:
        for step in range(first, total):
            epoch, place = divmod(step, per_epoch)
            if not (place and batches):
                batches = _batches(Random(f"{schedule.seed} {epoch}"), examples, schedule.batch, lengths)
            torch.manual_seed(Random(f"{schedule.seed} step {step}").getrandbits(63))
            loss = loss_of(batches[place])
            if not torch.isfinite(loss):
                raise SoritesError(f"training diverged at step {step + 1:,}: try a lower rate")
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            rising, falling = (step + 1) / (_WARM_UP * total), (total - step) / ((1 - _WARM_UP) * total)
            optimiser.param_groups[0]["lr"] = schedule.rate * min(rising, falling, 1)
            optimiser.step()
            advance(1, f"(loss {loss.item():.3f})")
            if time.monotonic() - saved >= interval:
                state = {f"weight/{name}": each for name, each in weights.items()}
                save_checkpoint(checkpoint, weights, optimiser, state | {"steps": torch.tensor(step + 1)})
                saved = time.monotonic()


def _batches(rng: Random, examples: int, size: int, lengths: Sequence[int]) -> list[list[int]]:
    order = rng.sample(range(examples), examples)
    if lengths:
        for start in range(0, examples, pool := size * _POOLED_BATCHES):
            order[start : start + pool] = sorted(order[start : start + pool], key=lengths.__getitem__)
    batches = [order[start : start + size] for start in range(0, examples, size)]
    return rng.sample(batches, len(batches)) if lengths else batches


def save_checkpoint(path: Path, weights: Mapping[str, Any], optimiser: Any, state: dict[str, Any]) -> None:
    """The caller's `state`, and AdamW's for each weight."""
    moments = {
        f"{part}/{name}": each
        for name, weight in weights.items()
        for part, each in optimiser.state[weight].items()
    }
    save_tensors(path, state | moments)


@contextmanager
def restored(path: Path, weights: Mapping[str, Any], optimiser: Any) -> Iterator[dict[str, Any]]:
    """Restores AdamW, and gives the caller's state. If that does not fit, the error names the checkpoint."""
    import torch

    state = load_tensors(path)
    try:
        for name, weight in weights.items():
            if f"step/{name}" in state:
                moments = {part: torch.empty_like(weight).copy_(state[f"{part}/{name}"]) for part in _MOMENTS}
                optimiser.state[weight] = {"step": state[f"step/{name}"].clone(), **moments}
        yield state
    except (KeyError, RuntimeError, ValueError):
        raise FileError(path, "the checkpoint of another model: delete it to train from the start") from None

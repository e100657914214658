"""A small model's depth curve, before and after it is fine-tuned on the proofs of shallow deductions.

python -m benchmarks.fine_tuning out/tuning
"""

import argparse
import json
from functools import partial
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM, AutoTokenizer

from sorites import KnowledgeBase
from sorites.evaluation import export, report, score
from sorites.generator import generate
from sorites.models.fitting import Schedule, best_device, fit, quickest_dtype
from sorites.runtime.progress import map_with_progress

SMALL = {"task": "deduction", "things": 4, "rules": 4, "kinds": "which", "operators": "and,or,not"}
BATCH, LONGEST_REPLY = 30, 330
UNSCORED = -100


def conversations(folder, split, n, depth, seed):
    generate(
        KnowledgeBase.kitchen(), folder, n, seed=seed, depth=depth, splits=split, overwrite=True, **SMALL
    )
    lines = (export(folder, "chat", pictures=False, overwrite=True) / f"{split}.jsonl").read_bytes()
    return list(map(json.loads, lines.splitlines()))


def tune(name, rows, out):
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(best_device())
    model.get_input_embeddings().requires_grad_(False)  # No word is new.
    chat = partial(tokenizer.apply_chat_template, return_dict=False)
    wholes = [chat(row["messages"]) for row in rows]
    starts = [len(chat(row["messages"][:-1], add_generation_prompt=True)) for row in rows]

    def loss_of(places):
        # Few shapes, since a CPU compiles and keeps a kernel for each.
        batch = tokenizer.pad({"input_ids": [wholes[at] for at in places]}, pad_to_multiple_of=16)
        tokens = torch.tensor(batch.input_ids, device=model.device)
        labels = torch.full_like(tokens, UNSCORED)
        for row, at in enumerate(places):
            labels[row, starts[at] : len(wholes[at])] = tokens[row, starts[at] : len(wholes[at])]
        first = min(starts[at] for at in places) // 16 * 16 - 16
        with torch.autocast(model.device.type, torch.bfloat16, quickest_dtype() is torch.bfloat16):
            logits = model(tokens, logits_to_keep=tokens.shape[1] - first, use_cache=False).logits
            return cross_entropy(logits[:, :-1].flatten(0, 1), labels[:, first + 1 :].flatten())

    weights = {key: it for key, it in model.named_parameters() if it.requires_grad}
    schedule, checkpoint = Schedule(epochs=1, batch=3, rate=5e-4), out.with_suffix(".checkpoint")
    fit("Tuning", weights, loss_of, len(rows), schedule, checkpoint, list(map(len, wholes)))
    tokenizer.save_pretrained(out)
    model.save_pretrained(out)
    checkpoint.unlink(missing_ok=True)


def replies(name, rows):
    """Greedy, and in batches, which is ten times as quick as `evaluate` asking one at a time."""
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(name, dtype=quickest_dtype()).to(best_device())

    def ask(batch):
        prompts = tokenizer.apply_chat_template(
            [row["messages"][:-1] for row in batch],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        ).to(model.device)
        written = model.generate(**prompts, max_new_tokens=LONGEST_REPLY, do_sample=False, use_cache=True)
        texts = tokenizer.batch_decode(written[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True)
        return [{"id": row["id"], "answer": text} for row, text in zip(batch, texts, strict=True)]

    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    return [reply for batch in map_with_progress("Asking", ask, batches) for reply in batch]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--train", type=int, default=3000)
    parser.add_argument("--test", type=int, default=240)
    given = parser.parse_args()
    test, tuned = given.out / "test", given.out / "model"
    asked = conversations(test, "test", given.test, (1, 4), seed=0)
    if not (tuned / "model.safetensors").exists():
        tune(given.model, conversations(given.out / "train", "train", given.train, (1, 2), seed=1), tuned)
    for run, model in (("after", tuned), ("before", given.model)):
        if not (given.out / run).exists():
            (file := given.out / f"{run}.jsonl").write_text("\n".join(map(json.dumps, replies(model, asked))))
            score(test, file, out=given.out / run)
    print(report(given.out / "before", given.out / "after"))


if __name__ == "__main__":
    main()

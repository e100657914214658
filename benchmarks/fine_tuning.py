"""A small model's depth curve, before and after it is fine-tuned on the proofs of shallow deductions.

python -m benchmarks.fine_tuning out/tuning
"""

import argparse
import json
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer

from sorites import KnowledgeBase
from sorites.evaluation import export, report, score
from sorites.generator import generate
from sorites.models.fitting import best_device, quickest_dtype
from sorites.runtime.progress import map_with_progress

SMALL = {"task": "deduction", "things": 4, "rules": 4, "kinds": "which", "operators": "and,or,not"}
BATCH, LONGEST_REPLY = 20, 330


def conversations(folder, split, n, depth, seed):
    generate(KnowledgeBase.kitchen(), folder, n, seed=seed, depth=depth, splits=split, **SMALL)
    lines = (export(folder, "chat", pictures=False, overwrite=True) / f"{split}.jsonl").read_bytes()
    return list(map(json.loads, lines.splitlines()))


def tune(name, rows, out):
    pairs = [{"prompt": row["messages"][:-1], "completion": row["messages"][-1:]} for row in rows]
    settings = SFTConfig(
        out, num_train_epochs=1, learning_rate=4e-4, warmup_steps=10, per_device_train_batch_size=1,
        gradient_accumulation_steps=4, gradient_checkpointing=False, use_cpu=best_device().type == "cpu",
        bf16=quickest_dtype() is torch.bfloat16, save_strategy="no", report_to=[], disable_tqdm=True,
    )  # fmt: skip
    trainer = SFTTrainer(
        AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32),
        settings,
        train_dataset=Dataset.from_list(pairs),
    )
    trainer.train()
    trainer.save_model()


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
    parser.add_argument("--train", type=int, default=1000)
    parser.add_argument("--test", type=int, default=200)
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

"""LoRA's five trained baselines."""

"""Vision-language models that give ranked answers, frozen or with adapters."""

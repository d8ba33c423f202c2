"""The work of LettuceDetect's base model: ModernBERT reads each answer with all of its sources, in PyTorch.

Its head is untrained, so it stands in for timing only.
"""

from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from benchmarks import stopwatch

NAME, WINDOW = "answerdotai/ModernBERT-base", 4096
TOKENIZER = AutoTokenizer.from_pretrained(NAME)
TAGGER = AutoModelForTokenClassification.from_pretrained(NAME, dtype=torch.float32)


def check(folder: Path) -> stopwatch.Work:
    pairs = [
        (
            "\n".join(filter(None, [case.get("question"), *(source["text"] for source in case["sources"])])),
            case["answer"],
        )
        for case in stopwatch.read_lines(folder / "cases.jsonl")
    ]

    @torch.inference_mode()
    def work() -> Iterator[torch.Size]:
        for pair in pairs:
            yield TAGGER(
                **TOKENIZER(*pair, truncation="only_first", max_length=WINDOW, return_tensors="pt")
            ).logits.shape

    return work


if __name__ == "__main__":
    stopwatch.main({"check": check})

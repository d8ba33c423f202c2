"""The two encoders of the neural `senses`, in transformers. They only encode: nothing is tagged or chosen."""

from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks import stopwatch
from benchmarks.peers import JUDGE, VECTORS

BATCH = 16
ENCODERS = [
    (AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, num_hidden_layers=6, dtype=torch.float32))
    for name in (JUDGE, VECTORS)
]


def senses(folder: Path) -> stopwatch.Work:
    passages = sorted(stopwatch.read_lines(folder / "passages.jsonl"), key=len)

    @torch.inference_mode()
    def work() -> Iterator[torch.Size]:
        for tokenizer, model in ENCODERS:
            for start in range(0, len(passages), BATCH):
                inputs = tokenizer(passages[start : start + BATCH], padding=True, return_tensors="pt")
                yield model(**inputs).last_hidden_state.shape

    return work


if __name__ == "__main__":
    stopwatch.main({"senses": senses})

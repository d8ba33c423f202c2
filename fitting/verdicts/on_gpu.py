"""Stands in for the engine where there is a GPU, so that assessing every fold takes seconds."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from adapters import batches
from tokenizers import Encoding, Tokenizer
from transformers import AutoModelForSequenceClassification

from entails.encoder.checkpoint import Checkpoint
from entails.encoder.model import Model, load_model
from entails.encoder.spec import Spec


class TorchModel:
    def __init__(self, spec: Spec, device: str) -> None:
        checkpoint = Checkpoint(spec.model, spec.adapter)
        self.spec, self.window, self.labels, self.device = spec, checkpoint.window, checkpoint.labels, device
        self.tokenizer = Tokenizer.from_file(str(checkpoint.file("tokenizer.json")))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        name, _, revision = spec.model.partition("@")
        self.network = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32)
        for key, parameter in self.network.named_parameters():
            parameter.data = torch.from_numpy(checkpoint[key.removeprefix(f"{self.network.base_model_prefix}.")])
        self.network.to(device).eval()

    @torch.inference_mode()
    def run(self, sequences: Sequence[Encoding]) -> list[np.ndarray]:
        logits = {}
        for batch in filter(None, batches([len(sequence) for sequence in sequences], 24_000, Random(0))):
            longest = max(len(sequences[n]) for n in batch)
            inputs = {
                name: torch.tensor([getattr(sequences[n], field) + [0] * (longest - len(sequences[n])) for n in batch])
                for name, field in (("input_ids", "ids"), ("token_type_ids", "type_ids"), ("attention_mask",) * 2)
            }
            with torch.autocast(self.device, torch.float16, enabled=self.device == "cuda"):
                found = self.network(**{name: tensor.to(self.device) for name, tensor in inputs.items()}).logits
            logits.update(zip(batch, found.float().cpu().numpy(), strict=True))
        return [logits[n] for n in range(len(sequences))]


def load_fastest(spec: Spec) -> Model | TorchModel:
    return TorchModel(spec, "cuda") if torch.cuda.is_available() else load_model(spec)

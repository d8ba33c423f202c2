"""Compare the fp32 engine with transformers, for each architecture. Needs torch and transformers.

python -m benchmarks.parity
"""

import sys

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from entails.encoder.compiler import SAMPLES
from entails.encoder.model import load_model
from entails.encoder.spec import JUDGE_MODEL, RANKER_MODEL, VECTOR_MODEL, Spec

SPECS = {
    "DeBERTa-v3 logits": Spec(JUDGE_MODEL, "logits", "fp32"),
    "RoBERTa logits": Spec("cross-encoder/nli-MiniLM2-L6-H768", "logits", "fp32"),
    "BERT logits": Spec(RANKER_MODEL, "logits", "fp32"),
    "BERT token vectors": Spec(VECTOR_MODEL, "tokens", "fp32"),
}
TOLERANCE = 1e-3


@torch.inference_mode()
def largest_difference(spec: Spec, pairs: list[tuple[str, ...]]) -> float:
    name, _, revision = spec.model.partition("@")
    family = AutoModelForSequenceClassification if spec.output == "logits" else AutoModel
    theirs = family.from_pretrained(name, revision=revision or None, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision or None)
    ours = load_model(spec)
    outputs = ours.run(ours.tokenizer.encode_batch(pairs))
    expected = (theirs(**tokenizer(*pair, return_tensors="pt"))[0][0].numpy() for pair in pairs)
    return max(float(np.abs(a - b).max()) for a, b in zip(outputs, expected, strict=True))


def main() -> int:
    pairs = [tuple(line.split("\t")) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]
    pairs.append((" ".join(text for text, _ in pairs[:16]), pairs[0][1]))  # near the full window
    differences = {name: largest_difference(spec, pairs) for name, spec in SPECS.items()}
    for name, difference in differences.items():
        print(f"{name}: largest difference {difference:.1e} over {len(pairs)} pairs")
    return int(max(differences.values()) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())

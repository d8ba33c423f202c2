"""What to compile, and the models that entails uses by default."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from entails.errors import find_name

Precision = Literal["int8", "fp32"]

JUDGE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
RANKER_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a"
VECTOR_MODEL = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

TAGGING_WINDOW = 2047
"""The most tokens that are tagged at once. Relative positions let DeBERTa read past its own window."""


@dataclass(frozen=True, slots=True)
class Spec:
    """One compiled form of a checkpoint."""

    model: str
    """A folder, `owner/name` or `owner/name@revision`."""
    output: Literal["logits", "tokens", "tags"]
    """A classifier's logits, each token's vector, or the logits of each token of the second segment."""
    precision: Precision = "int8"
    layers: int | None = None
    """Stop after this many layers."""
    adapters: tuple[Path, ...] = ()
    """Safetensors files of low-rank changes to the weights, which are merged in when the model is compiled."""

    def __post_init__(self) -> None:
        find_name("precision", self.precision, dict.fromkeys(get_args(Precision)))

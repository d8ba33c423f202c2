"""Read a checkpoint's settings and weights under one set of names, whatever its architecture."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that some checkpoints are saved in)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from entails.errors import ResourceError
from entails.resources.hub import MODEL_FILES, fetch_file

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Architecture:
    """Where the families differ."""

    projections: tuple[str, str, str] = ("query", "key", "value")
    pooler: str = "pooler.dense"
    classifier: str = "classifier"
    pooler_activation: str = "Tanh"
    positions_follow_padding: bool = False
    relative: bool = False


ROBERTA = Architecture(pooler="classifier.dense", classifier="classifier.out_proj", positions_follow_padding=True)
ARCHITECTURES = {
    "bert": Architecture(),
    "roberta": ROBERTA,
    "xlm-roberta": ROBERTA,
    "deberta-v2": Architecture(("query_proj", "key_proj", "value_proj"), pooler_activation="Gelu", relative=True),
}
# Settings that change the computation, with the one value that the graph implements, which is also the default.
ASSUMED = {"hidden_act": "gelu", "pooler_hidden_act": "gelu", "position_embedding_type": "absolute"}
DEBERTA_V3 = {"relative_attention": True, "share_att_key": True, "norm_rel_ebd": "layer_norm"}


class Checkpoint:
    """A model as transformers saves it, in a folder or on the hub."""

    def __init__(self, model: str, adapters: Sequence[Path] = ()) -> None:
        self.model = model
        self._adapters = [{_plain_name(name): change for name, change in load_file(path).items()} for path in adapters]
        try:
            self.config: dict[str, Any] = dict(json.loads(self.file("config.json").read_bytes()))
            self.architecture = self._architecture()  # before the weights, so that a wrong model costs no download
            self._tensors = cast(Any, safe_open(self.file("model.safetensors"), "numpy"))
        except (ValueError, TypeError, SafetensorError) as error:
            raise self.unusable(f"a file is damaged ({error})", "download or save it again") from error
        names = self._tensors.keys()
        self._names = {_plain_name(name): name for name in names}

    def file(self, filename: str) -> Path:
        """Return one of the model's files, downloading it if need be."""
        if not Path(self.model).is_dir():
            return fetch_file(self.model, filename)
        if not (path := Path(self.model, filename)).is_file():
            raise self.unusable(f"it has no {filename}", f"a model folder needs {', '.join(MODEL_FILES)}")
        return path

    def unusable(self, cause: str, remedy: str) -> ResourceError:
        return ResourceError(f"cannot use model {self.model!r}: {cause}; {remedy}")

    def _architecture(self) -> Architecture:
        remedy = "choose a BERT, RoBERTa or DeBERTa-v3 model"
        kind = self.config.get("model_type")
        if kind not in ARCHITECTURES:
            raise self.unusable(f"its type is {kind!r}", remedy)
        odd = [key for key, value in ASSUMED.items() if self.config.get(key, value) != value]
        if ARCHITECTURES[kind].relative:
            odd += [key for key, value in DEBERTA_V3.items() if self.config.get(key) != value]
            odd += ["conv_kernel_size"] * bool(self.config.get("conv_kernel_size"))
            odd += ["pos_att_type"] * any(term not in self.config.get("pos_att_type", "") for term in ("c2p", "p2c"))
        if odd:
            raise self.unusable(f"its {odd[0]} is {self.config.get(odd[0])!r}, which the engine lacks", remedy)
        return ARCHITECTURES[kind]

    @property
    def first_position(self) -> int:
        """The row of the position table that belongs to the first token."""
        return self.config.get("pad_token_id", 1) + 1 if self.architecture.positions_follow_padding else 0

    @property
    def window(self) -> int:
        """The most tokens that the model reads at once."""
        return int(self.config["max_position_embeddings"]) - self.first_position

    @property
    def labels(self) -> list[str]:
        """The name of each logit."""
        names = self.config.get("id2label", {})
        return [names[key] for key in sorted(names, key=int)]

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def stored(self, name: str) -> NDArray[Any]:
        """Return a tensor in the type that it was saved in."""
        if name not in self:
            raise self.unusable(f"its weights have no {name}", "choose a model that was trained to classify pairs")
        return np.asarray(self._tensors.get_tensor(self._names[name]))

    def __getitem__(self, name: str) -> Floats:
        """Return a tensor. Each adapter in turn may give it whole, or add the product of `NAME.up` and `NAME.down`."""
        last = max((n for n, changes in enumerate(self._adapters) if name in changes), default=-1)
        tensor = (self._adapters[last][name] if last >= 0 else self.stored(name)).astype(np.float32)
        for changes in self._adapters[last + 1 :]:
            if f"{name}.up" in changes:
                tensor += changes[f"{name}.up"].astype(np.float32) @ changes[f"{name}.down"].astype(np.float32)
        return tensor

    def linear(self, name: str) -> tuple[Floats, Floats]:
        """Return a dense layer's weight, as inputs by outputs, and its bias."""
        return self[f"{name}.weight"].T, self[f"{name}.bias"]


def _plain_name(name: str) -> str:
    for prefix in ("bert.", "roberta.", "deberta."):
        name = name.removeprefix(prefix)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")

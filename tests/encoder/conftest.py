import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from entails.encoder.spec import RANKER_MODEL
from entails.resources.hub import fetch_file

WIDTH, INNER, WINDOW = 32, 64, 48


def tiny_weights(kind, labels):
    rng = np.random.default_rng(0)
    weights = {}

    def dense(name, outputs, inputs):
        weights[f"{name}.weight"] = rng.normal(0, inputs**-0.5, (outputs, inputs))
        weights[f"{name}.bias"] = rng.normal(0, 0.1, outputs)

    def norm(name):
        weights[f"{name}.LayerNorm.weight"] = rng.normal(1, 0.1, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = rng.normal(0, 0.1, WIDTH)

    for name, rows in (("word", 30522), ("position", WINDOW), ("token_type", 2 if kind == "bert" else 1)):
        weights[f"embeddings.{name}_embeddings.weight"] = rng.normal(0, 1, (rows, WIDTH))
    norm("embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            dense(f"{layer}.attention.{part}", WIDTH, WIDTH)
        dense(f"{layer}.intermediate.dense", INNER, WIDTH)
        dense(f"{layer}.output.dense", WIDTH, INNER)
        norm(f"{layer}.attention.output")
        norm(f"{layer}.output")
    dense("pooler.dense" if kind == "bert" else "classifier.dense", WIDTH, WIDTH)
    dense("classifier" if kind == "bert" else "classifier.out_proj", len(labels), WIDTH)
    return {name: tensor.astype(np.float32) for name, tensor in weights.items()}


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """Save a small random model, and return its folder and weights. It compiles into a cache of the test's own."""
    monkeypatch.setenv("ENTAILS_CACHE", str(tmp_path / "cache"))

    def save(kind="bert", labels=("entailment", "neutral", "contradiction"), name="model", dtype=np.float32, **config):
        folder = tmp_path / name
        folder.mkdir()
        weights = tiny_weights(kind, labels)
        save_file({key: tensor.astype(dtype) for key, tensor in weights.items()}, folder / "model.safetensors")
        shutil.copyfile(fetch_file(RANKER_MODEL, "tokenizer.json"), folder / "tokenizer.json")
        settings = {
            "model_type": kind,
            "hidden_size": WIDTH,
            "num_attention_heads": 4,
            "num_hidden_layers": 2,
            "max_position_embeddings": WINDOW,
            "id2label": dict(enumerate(labels)),
        }
        (folder / "config.json").write_text(json.dumps(settings | config))
        return str(folder), weights

    return save

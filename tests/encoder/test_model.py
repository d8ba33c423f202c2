import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

import entails
from entails.encoder import compiler, model
from entails.encoder.model import load_model
from entails.encoder.spec import JUDGE_MODEL, VECTOR_MODEL, Spec
from entails.errors import LimitError, ResourceError

PAIR = ("The ferry left at nine on Monday.", "A boat sailed.")


def by_the_book(weights, tokens, kind):
    """The encoder as its papers write it, in NumPy."""

    def dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    places = np.arange(len(tokens)) + (0 if kind == "bert" else 2)
    rows = {"word": tokens.ids, "position": places, "token_type": tokens.type_ids if kind == "bert" else [0]}
    x = norm("embeddings", sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items()))
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        q, k, v = (dense(f"{layer}.attention.self.{p}", x).reshape(-1, 4, 8) for p in ("query", "key", "value"))
        context = np.einsum("hij,jhd->ihd", softmax(np.einsum("ihd,jhd->hij", q, k) / 8**0.5, axis=-1), v)
        x = norm(f"{layer}.attention.output", x + dense(f"{layer}.attention.output.dense", context.reshape(x.shape)))
        inner = dense(f"{layer}.intermediate.dense", x)
        x = norm(f"{layer}.output", x + dense(f"{layer}.output.dense", inner * (1 + erf(inner / 2**0.5)) / 2))
    pooler, head = ("pooler.dense", "classifier") if kind == "bert" else ("classifier.dense", "classifier.out_proj")
    return x, dense(head, np.tanh(dense(pooler, x[0])))


def output(spec):
    loaded = load_model(spec)
    tokens = loaded.tokenizer.encode(*PAIR)
    return loaded.run([tokens])[0], tokens


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("int8", 0.06)])
def test_graph_computes_the_model(checkpoint, kind, precision, tolerance):
    folder, weights = checkpoint(kind)
    logits, tokens = output(Spec(folder, "logits", precision))
    vectors, expected = by_the_book(weights, tokens, kind)
    assert load_model(Spec(folder, "logits", precision)).precision == precision
    assert logits == pytest.approx(expected, abs=tolerance)
    assert output(Spec(folder, "tokens", precision))[0] == pytest.approx(vectors, abs=2 * tolerance)


def test_an_adapter_is_merged_into_the_weights(checkpoint, tmp_path):
    folder, weights = checkpoint()
    rng, name = np.random.default_rng(1), "encoder.layer.0.output.dense.weight"
    up, down = rng.normal(size=(32, 2)).astype("f"), rng.normal(size=(2, 64)).astype("f")
    bias = np.array([1, 2, 3], "f")
    save_file({f"bert.{name}.up": up, f"bert.{name}.down": down, "classifier.bias": bias}, tmp_path / "adapter")
    logits, tokens = output(Spec(folder, "logits", "fp32", adapters=(tmp_path / "adapter",)))
    changed = weights | {name: weights[name] + up @ down, "classifier.bias": bias}
    assert logits == pytest.approx(by_the_book(changed, tokens, "bert")[1], abs=1e-4)


def test_unsigned_weights_give_the_same_logits(checkpoint, monkeypatch):
    usual = output(Spec(checkpoint(name="a")[0], "logits"))[0]
    monkeypatch.setattr(model, "saturates", lambda: True)
    assert output(Spec(checkpoint(name="b")[0], "logits"))[0] == pytest.approx(usual, abs=1e-5)


@pytest.mark.parametrize(("saturating", "read_only"), [(False, False), (True, False), (False, True)])
def test_a_cache_serves_the_other_kind_of_processor_without_the_checkpoint(
    checkpoint, monkeypatch, saturating, read_only
):
    if model.saturates():
        pytest.skip("this processor cannot run signed weights")
    monkeypatch.setattr(model, "saturates", lambda: saturating)
    monkeypatch.setattr("entails.encoder.graph.PAGE", 2048)  # so that some weights are in a file of their own
    folder = checkpoint()[0]
    expected = output(Spec(folder, "logits"))[0]
    script = f"""
import filelock, onnx, sys
from entails.encoder import compiler, model, spec
def refuse(*_): raise PermissionError(30, "Read-only file system")
model.saturates, compiler.Checkpoint = lambda: {not saturating}, None
filelock.FileLock = refuse if {read_only} else filelock.FileLock
asked = spec.Spec(sys.argv[1], "logits")
loaded = model.load_model(asked)
graph = onnx.load(model._compiled(*model._identify(asked)) / "model.onnx").graph
assert any(tensor.data_type == onnx.TensorProto.INT8 for tensor in graph.initializer) == {saturating}
print(*loaded.run([loaded.tokenizer.encode(*{PAIR})])[0])
"""
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
    assert list(map(float, done.stdout.split())) == pytest.approx(expected, abs=1e-5), done.stderr


def test_a_compilation_keeps_no_other_model_waiting(checkpoint, monkeypatch):
    ready, slow = (Spec(checkpoint(name=name)[0], "logits") for name in "ab")
    loaded, began, finish, save_model = load_model(ready), threading.Event(), threading.Event(), compiler.save_model

    def slowly(*arguments, **options):
        began.set()
        finish.wait()
        save_model(*arguments, **options)

    monkeypatch.setattr(compiler, "save_model", slowly)
    with ThreadPoolExecutor(3) as pool:
        first, second = (pool.submit(load_model, slow) for _ in range(2))
        try:
            assert began.wait(60)
            assert pool.submit(load_model, ready).result(10) is loaded
        finally:
            finish.set()
    assert first.result() is second.result()


def test_a_model_that_int8_would_change_stays_exact(checkpoint, monkeypatch):
    monkeypatch.setattr(compiler, "MOST_DRIFT", 1e-6)
    folder, weights = checkpoint()
    logits, tokens = output(Spec(folder, "logits"))
    assert load_model(Spec(folder, "logits")).precision == "fp32"
    assert logits == pytest.approx(by_the_book(weights, tokens, "bert")[1], abs=1e-4)


def test_bfloat16_weights_are_read(checkpoint):
    folder, weights = checkpoint(dtype=ml_dtypes.bfloat16)
    logits, tokens = output(Spec(folder, "logits", "fp32"))
    assert logits == pytest.approx(by_the_book(weights, tokens, "bert")[1], abs=0.05)


def test_label_order_comes_from_the_config(checkpoint):
    usual = entails.judge(*PAIR, model=checkpoint(name="a")[0]).scores
    turned = entails.judge(
        *PAIR, model=checkpoint(labels=("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), name="b")[0]
    ).scores
    assert usual["entailment"] == turned["contradiction"] != turned["entailment"]


def test_a_two_way_model_has_two_labels(checkpoint):
    scores = entails.judge(*PAIR, model=checkpoint(labels=("not_entailment", "entailment"))[0]).scores
    assert list(scores) == ["entailment", "no_entailment"]
    assert sum(scores.values()) == pytest.approx(1)


def test_a_changed_folder_is_compiled_again(checkpoint):
    folder, weights = checkpoint()
    before = output(Spec(folder, "logits", "fp32"))[0]
    save_file(weights | {"classifier.bias": weights["classifier.bias"] + 1}, Path(folder, "model.safetensors"))
    assert output(Spec(folder, "logits", "fp32"))[0] == pytest.approx(before + 1, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "damage", "cause"),
    [
        ({"model_type": "gpt2"}, None, "its type is 'gpt2'"),
        ({"hidden_act": "relu"}, None, "its hidden_act is 'relu'"),
        ({"labels": ("LABEL_0", "LABEL_1")}, None, "choose an entailment model"),
        ({}, "model.safetensors", "damaged"),
        ({}, "tokenizer.json", "damaged"),
        ({}, "config.json", "damaged"),
    ],
)
def test_an_unusable_model_is_refused(checkpoint, settings, damage, cause):
    folder, _ = checkpoint(**settings)
    if damage:
        Path(folder, damage).write_text("{ half a file")
    with pytest.raises(ResourceError, match=cause):
        entails.judge(*PAIR, model=folder)


def test_the_engine_refuses_to_cut_a_sequence(checkpoint):
    loaded = load_model(Spec(checkpoint()[0], "logits"))
    with pytest.raises(LimitError, match="window of 48"):
        loaded.run([loaded.tokenizer.encode("word " * 60)])


def test_the_default_judge_matches_transformers():
    """The expected logits are from transformers in fp32. The long pair reaches the shared position buckets."""
    loaded = load_model(Spec(JUDGE_MODEL, "logits", "fp32"))
    pairs = [PAIR, ("The ferry left at nine. " + "It rained on the quay all day. " * 30, "A boat sailed.")]
    logits = np.array(loaded.run(loaded.tokenizer.encode_batch(pairs)))
    assert logits == pytest.approx(np.array([[4.398, -1.2165, -2.9796], [4.2254, -1.6308, -2.4884]]), abs=1e-3)


def test_special_tokens_in_a_text_stay_text():
    tokenizer = load_model(Spec(JUDGE_MODEL, "logits")).tokenizer
    assert tokenizer.encode("a [SEP] b [CLS]").tokens.count("[SEP]") == 1


def test_sentence_vectors_follow_meaning_and_read_to_the_end():
    filler = "The committee met again. " * 150
    texts = [
        "A doctor bought a car.",
        "A physician purchased an automobile.",
        "It snowed.",
        filler,
        filler + "Bees. " * 90,
    ]
    vectors = load_model(Spec(VECTOR_MODEL, "tokens")).sentence_vectors(texts)
    cosines = vectors @ vectors.T
    assert np.diag(cosines) == pytest.approx(1, abs=1e-5)
    assert cosines[0, 1] > 0.7 > 0.3 > cosines[0, 2]
    assert cosines[3, 4] < 0.99

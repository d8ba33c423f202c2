"""Load a model, compiling it on first use, and ask it for logits or vectors."""

import atexit
import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from entails.encoder.runtime import Vocabulary, open_session, run
from entails.encoder.spec import Spec
from entails.errors import LimitError, ResourceError
from entails.lazy import once
from entails.resources.cache import cache_root, cached

GRAPH_VERSION = 4  # raise it when the compiled files change, so that older ones are not picked up
TEXTS_AT_ONCE = 4096


class Model:
    """A compiled model. Safe to share between threads. An input's result does not depend on the others in a call."""

    def __init__(self, spec: Spec, vocabulary: Vocabulary, folder: Path) -> None:
        about = json.loads((folder / "model.json").read_bytes())
        self.spec = spec
        self.window: int = about["window"]
        self.labels: list[str] = about["labels"]
        self.precision: str = about["precision"]
        self.tokenizer = vocabulary.tokenizer
        self._vocabulary = vocabulary
        self._session = open_session(folder / "model.onnx")

    def run(self, sequences: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        """Return the logits, or the token vectors, of sequences from `tokenizer` that each fit the window."""
        if (longest := max(map(len, sequences), default=0)) > self.window:
            raise LimitError(f"{longest} tokens do not fit the model's window of {self.window}; split the text")
        return run(self._session, self._vocabulary, sequences)

    def sentence_vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return each text's mean token vector, at unit length. A long text is read in windows."""
        vectors = np.zeros((len(texts), self._vocabulary.words.shape[1]), np.float32)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            owners, windows = [], []
            for n, text in enumerate(texts[start : start + TEXTS_AT_ONCE], start):
                tokens = self.tokenizer.encode(text, add_special_tokens=False)
                tokens.truncate(self.window - 2)
                for part in (tokens, *tokens.overflowing):
                    owners.append(n)
                    windows.append(self.tokenizer.post_process(part))
            sums = run(self._session, self._vocabulary, windows, lambda output: output.sum(axis=0))
            np.add.at(vectors, owners, np.array(sums))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def load_model(spec: Spec) -> Model:
    """Return the model for `spec`. It is downloaded and compiled once per machine, and loaded once per process."""
    return _load(*_identify(spec))


def load_together(*specs: Spec) -> list[Model]:
    """Load models side by side. They are compiled one at a time, since that takes much memory."""
    for spec in specs:
        compile_model(spec)
    with ThreadPoolExecutor() as workers:
        return list(workers.map(load_model, specs))


def compile_model(spec: Spec) -> None:
    """Download and compile a model that may be needed later, when there may be no network."""
    _compiled(*_identify(spec))


def _identify(spec: Spec) -> tuple[Spec, str]:
    """A folder goes by its full path, and by a stamp that changes with its files."""
    if not (folder := Path(spec.model).expanduser()).is_dir():
        return spec, ""
    files = sorted(filter(Path.is_file, folder.iterdir()))
    stamp = repr([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return replace(spec, model=str(folder.resolve())), stamp


@once
def _compiled(spec: Spec, stamp: str) -> Path:
    def build(empty: Path) -> None:
        if other.is_dir():  # the cache was made on another kind of processor, and the checkpoint may not be here
            _compiler().save_converted(other, empty, unsigned=unsigned)
        else:
            _compiler().save_model(spec, _vocabulary(spec.model, stamp), empty, unsigned=unsigned)

    unsigned = spec.precision == "int8" and saturates()
    adapter = " ".join(hashlib.sha256(path.read_bytes()).hexdigest() for path in spec.adapters) or None
    settings = (stamp, spec.output, spec.precision, spec.layers, adapter)
    other = cache_root() / _entry(spec.model, *settings, not unsigned)
    try:
        return cached(_entry(spec.model, *settings, unsigned), build)
    except ResourceError:
        if not other.is_dir():
            raise
    folder = Path(tempfile.mkdtemp())  # since the cache is read-only, as in a container
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    build(folder)
    return folder


@once
def _load(spec: Spec, stamp: str) -> Model:
    vocabulary, folder = _vocabulary(spec.model, stamp), _compiled(spec, stamp)
    try:
        return Model(spec, vocabulary, folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise _damaged(folder) from error


@once
def _vocabulary(model: str, stamp: str) -> Vocabulary:
    folder = cached(_entry(model, stamp), lambda empty: _compiler().save_vocabulary(model, empty))
    try:
        return Vocabulary(folder)
    except Exception as error:  # nor do the tokenizer's
        raise _damaged(folder) from error


@cache
def saturates() -> bool:
    """Return whether this processor's signed int8 kernel overflows, as x86 kernels without VNNI do."""
    folder = cached(_entry("probe"), lambda empty: _compiler().save_saturation_probe(empty / "model.onnx"))
    return bool(open_session(folder / "model.onnx").run(None, {})[0].any())


def _compiler() -> ModuleType:
    return import_module("entails.encoder.compiler")  # slow to import, and needed only once


def _entry(model: str, *settings: object) -> str:
    digest = hashlib.sha256(repr((GRAPH_VERSION, model, settings)).encode()).hexdigest()
    readable = re.sub(r"[^\w-]+", "-", Path(model.partition("@")[0]).name)[:60]
    return f"models/{readable}-{digest[:16]}"


def _damaged(folder: Path) -> ResourceError:
    return ResourceError(f"the compiled model in {folder} cannot be loaded; delete that folder and it is made again")


MOST_REMEMBERED = 400_000  # logits


class Memory:
    """A model's logits for what one job has asked. It keeps digests, not text, and starts afresh when it is full."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._logits: dict[bytes, NDArray[np.float32]] = {}
        self._size = 0

    def run(self, sequences: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        if self._size > MOST_REMEMBERED:
            self._logits, self._size = {}, 0
        known = self._logits
        keys = [blake2b(np.array(sequence.ids).tobytes(), digest_size=16).digest() for sequence in sequences]
        fresh = {key: sequence for key, sequence in zip(keys, sequences, strict=True) if key not in known}
        known.update(zip(fresh, self._model.run(list(fresh.values())), strict=True))
        self._size += sum(known[key].size for key in fresh)
        return [known[key] for key in keys]

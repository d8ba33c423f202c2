"""What the encoders make of words in their passages: the input of the `neural` method."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from entails.encoder.model import Model, load_model
from entails.encoder.spec import JUDGE_MODEL, VECTOR_MODEL, Spec
from entails.text.tagged import TaggedText, Token
from entails.text.words import encodable

Vectors = NDArray[np.float32]

WORD_ENCODER = Spec(JUDGE_MODEL, "tokens", layers=6)
TOPIC_ENCODER = Spec(VECTOR_MODEL, "tokens")
ENCODERS = " ".join(f"{spec.model}:{spec.layers or 'all'}" for spec in (WORD_ENCODER, TOPIC_ENCODER))
"""Stored with the weights, which have to be fitted again if this changes."""
PASSAGE_TOKENS = 80
"""Neighbouring sentences are read together up to this many words and marks."""

_LONGEST_WORD = 60
_TREEBANK_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "`": "'"}
_CLINGS_LEFT = re.compile(r"[.,;:!?)%]+|''|-RRB-|n['’]t|['’](?:s|re|ve|ll|d|m)?", re.IGNORECASE)
_CLINGS_RIGHT = frozenset(("(", "$", "``", "`", "-LRB-"))


@dataclass(frozen=True, slots=True)
class Passage:
    """A text that is encoded whole, and the spans of it whose vectors are wanted."""

    text: str
    spans: list[tuple[int, int]]


def passages(text: TaggedText) -> Iterator[Passage]:
    """Yield the passages that have targets. Their spans are the targets, in order."""
    tokens: list[Token] = []
    runs: list[list[Token]] = []
    for sentence in text.sentences:
        parts = -(-len(sentence) // (2 * PASSAGE_TOKENS))
        for part in range(parts):
            piece = sentence[len(sentence) * part // parts : len(sentence) * (part + 1) // parts]
            if not runs or len(tokens) + len(piece) > PASSAGE_TOKENS:
                runs.append(tokens := [])
            tokens += piece
    return (_written(run) for run in runs if any(token.target for token in run))


def span_vectors(model: Model, batch: Sequence[Passage]) -> tuple[Vectors, Vectors]:
    """Return, for each span, the mean vector of its tokens and that of its whole passage."""
    windows = []
    for passage in batch:
        tokens = model.tokenizer.encode(passage.text, add_special_tokens=False)
        tokens.truncate(model.window - 2)
        windows.append(model.tokenizer.post_process(tokens))
    words, wholes = [], []
    for passage, window, vectors in zip(batch, windows, model.run(windows), strict=True):
        offsets, spans = np.array(window.offsets), np.array(passage.spans)
        inside = (offsets[:, 0] < spans[:, 1:]) & (offsets[:, 1] > spans[:, :1])
        inside[~inside.any(axis=1)] = True  # the tokenizer dropped the word, or the window ended before it
        words.append(inside.astype(np.float32) @ vectors / inside.sum(axis=1, keepdims=True, dtype=np.float32))
        wholes.append(np.broadcast_to(vectors.mean(axis=0), words[-1].shape))
    return np.concatenate(words), np.concatenate(wholes)


def encode(batch: Sequence[Passage]) -> Vectors:
    """Return a row for each span: its vector by each encoder, then its passage's by the second."""
    words, _ = span_vectors(load_model(WORD_ENCODER), batch)
    return np.hstack((words, *span_vectors(load_model(TOPIC_ENCODER), batch)))


def _written(tokens: Sequence[Token]) -> Passage:
    """Write tokens as running text, since the encoders never saw spaces around punctuation."""
    text, spans, is_joined, is_quoting = "", [], True, False
    for token in tokens:
        closes = token.word == '"' and is_quoting
        is_quoting ^= token.word == '"'
        if not (is_joined or closes or _CLINGS_LEFT.fullmatch(token.word)):
            text += " "
        start = len(text)
        text += _TREEBANK_MARKS.get(token.word, " ".join(token.word.replace("_", " ").split()))[:_LONGEST_WORD]
        if token.target:
            spans.append((start, len(text)))
        is_joined = token.word in _CLINGS_RIGHT or (token.word == '"' and is_quoting)
    return Passage(encodable(text), spans)

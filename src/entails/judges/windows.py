"""Cut a text that is too long for a model into windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from tokenizers import Tokenizer

from entails.text.document import Document
from entails.text.sentences import split_sentences


def windows(text: str, tokenizer: Tokenizer, size: int, *, overlap: bool) -> Iterator[str]:
    """Yield all of `text` in stretches of about `size` tokens, which end with a sentence wherever one fits.

    With `overlap`, a window starts with the last sentence of the one before.
    """
    offsets = [0, *(start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets[1:])]
    breaks = sorted({0, *(bisect_left(offsets, sentence.end) for sentence in split_sentences(Document("", text)))})
    first = done = 0
    while first + size < len(offsets):
        n = bisect_right(breaks, first + size) - 1
        at_sentence = breaks[n] > done
        done = breaks[n] if at_sentence else first + size
        yield text[offsets[first] : offsets[done]]
        repeated = (done - breaks[n - 1] if at_sentence else size // 4) if overlap else 0
        first = done - repeated if repeated <= size // 2 and done - repeated > first else done
    yield text[offsets[first] :]

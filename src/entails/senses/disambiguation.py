"""Choose the senses of the words of raw or tagged text."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Unpack

from entails.batching import chunks
from entails.errors import InputError, require_type
from entails.lazy import import_name
from entails.readers.fields import as_text
from entails.senses.choices import Choices
from entails.senses.results import WordSense, select
from entails.senses.settings import COMMON, METHODS, SenseOptions, settle
from entails.senses.tagging import tag_texts
from entails.text.document import Document
from entails.text.tagged import TaggedText
from entails.wordnet.compiler import load_wordnet
from entails.wordnet.lexicon import WordNet

Text = str | Document | TaggedText

FIRST_BATCH, LARGEST_BATCH = 8_000, 32_000
"""In tokens."""


def disambiguate(text: Text, *, wordnet: WordNet | None = None, **options: Unpack[SenseOptions]) -> list[WordSense]:
    """Return the sense of each noun, verb, adjective and adverb of a text, or of each target of a tagged one."""
    return next(disambiguate_texts([text], wordnet=wordnet, **options))


def disambiguate_texts(
    texts: Iterable[Text], *, wordnet: WordNet | None = None, **options: Unpack[SenseOptions]
) -> Iterator[list[WordSense]]:
    """Disambiguate each text, in order, as a stream. A text's results do not depend on the others."""
    if isinstance(texts, str):
        raise InputError("the texts are one string; give a list of texts, or call disambiguate")
    require_type("texts", texts, Iterable, "a list")
    require_type("wordnet", wordnet, WordNet | None, "what load_wordnet returns")
    settings = settle(options)
    scorer = METHODS[settings["method"]].scorer
    own = {option: value for option, value in settings.items() if option not in COMMON}
    for batch in chunks(_tagged(texts), first=FIRST_BATCH, largest=LARGEST_BATCH, weigh=_size):
        choices = Choices(wordnet or load_wordnet(), batch)
        scores = import_name(f"entails.senses.{scorer}")(choices, **own)
        yield from select(choices, scores, backoff=settings["backoff"], seed=settings["seed"], top=settings["top"])


def _tagged(texts: Iterable[Text]) -> Iterator[TaggedText]:
    for is_tagged, run in groupby(texts, lambda text: isinstance(text, TaggedText)):
        if is_tagged:
            yield from (text for text in run if isinstance(text, TaggedText))
        else:
            yield from tag_texts(map(_raw, run))


def _raw(text: Text) -> tuple[str | None, str]:
    if not isinstance(text, Document):
        return None, as_text(text, "the text")
    shown = list(as_text(text.text, "the text"))
    for start, end in text.hidden:  # markup is blanked, which keeps every offset
        shown[start:end] = " " * (end - start)
    return text.id, "".join(shown)


def _size(text: TaggedText) -> int:
    return sum(map(len, text.sentences)) + 1

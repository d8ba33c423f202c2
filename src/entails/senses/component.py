"""The spaCy component: `nlp.add_pipe("entails_senses")`.

spaCy imports this module whenever it makes a pipeline, so nothing heavy is imported until the component is added.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from entails.batching import chunks
from entails.errors import InputError
from entails.senses.results import RankedSense, WordSense
from entails.senses.settings import SenseOptions, settle

_STORE = "entails_senses"


class SenseComponent:
    """Sets `doc._.senses`, a list of `WordSense`, and `token._.sense`, which a multiword lemma's tokens share."""

    def __init__(self, options: SenseOptions) -> None:
        settle(options)
        self.options = options
        Doc.set_extension("senses", getter=_senses, force=True)
        Token.set_extension("sense", getter=_sense, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        from entails.senses.disambiguation import disambiguate_texts
        from entails.senses.tagging import from_spacy

        for batch in chunks(docs, first=batch_size, largest=batch_size):
            if any(len(doc) and not doc.has_annotation("POS") for doc in batch):
                raise InputError("entails_senses needs parts of speech; add it after a tagger, as in en_core_web_sm")
            for doc, words in zip(batch, disambiguate_texts(map(from_spacy, batch), **self.options), strict=True):
                # Plain values, so that the document can be serialised and sent between processes.
                doc.user_data[_STORE] = [astuple(word) for word in words]
                for row, word in enumerate(words):
                    for token in doc.char_span(word.start, word.end, alignment_mode="expand") or ():
                        doc.user_data[f"{_STORE}/{token.idx}"] = row
                yield doc


@Language.factory(
    "entails_senses",
    assigns=["doc._.senses", "token._.sense"],
    default_config=dict.fromkeys(SenseOptions.__annotations__),
)
def make_component(
    nlp: Language,
    name: str,
    method: str | None,
    window: int | None,
    backoff: str | None,
    weighting: str | None,
    query: str | None,
    counts: str | None,
    seed: int | None,
    top: int | None,
) -> SenseComponent:
    """Make the component. Its config takes the options of `entails.disambiguate`."""
    options = SenseOptions(method=method, window=window, backoff=backoff, weighting=weighting, query=query)
    return SenseComponent(options | SenseOptions(counts=counts, seed=seed, top=top))


def _senses(doc: Doc) -> list[WordSense]:
    return [_restore(values) for values in doc.user_data.get(_STORE, ())]


def _sense(token: Token) -> WordSense | None:
    row = token.doc.user_data.get(f"{_STORE}/{token.idx}")
    return None if row is None else _restore(token.doc.user_data[_STORE][row])


def _restore(values: Sequence[Any]) -> WordSense:
    fields: list[Any] = [*values[:-1], tuple(RankedSense(*ranked) for ranked in values[-1])]
    return WordSense(*fields)

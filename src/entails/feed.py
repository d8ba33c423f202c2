"""A feed that goes on: check the day's documents against an index and against each other, and add them to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Unpack

from entails.checker import Checker
from entails.errors import InputError
from entails.index.batches import Addition, adding
from entails.novelty import find_news, in_order
from entails.options import Options
from entails.readers import to_documents
from entails.readers.values import Sources, refuse_path
from entails.results import Novelty, Results
from entails.saving import StrPath, as_path


def novel_and_add(documents: Sources, index: StrPath, **options: Unpack[Options]) -> list[Novelty]:
    """Check each document against the index and the documents before it. Then add them all, or on an error none.

    The index is made if there is none. The same call again gives the same results, and adds nothing.
    """
    with checking_and_adding(Checker(**options), documents, index) as (sentences, _):
        return Results(sentences)


@contextmanager
def checking_and_adding(
    checker: Checker, documents: Sources, index: StrPath, holding: Iterable[StrPath] = ()
) -> Iterator[tuple[Iterator[Novelty], Addition]]:
    """Give the block the results to deliver. The documents join the index only if it ends well."""
    folder = as_path("index", index)
    refuse_path(documents, "documents")
    if not (feed := in_order(to_documents(documents))):
        raise InputError("there are no documents to check and add; give some")
    with adding(folder, feed, holding) as addition:
        yield find_news(checker, feed, addition.known_to), addition

"""NLTK's corpora of running English, as plain text."""

import re
from collections.abc import Iterable, Iterator

from entails.errors import find_name
from entails.resources.packages import package_folder

PLAIN_CORPORA = {
    "abc": "*.txt",
    "brown": "c[a-r][0-9][0-9]",
    "europarl_raw": "english/*.en",
    "gutenberg": "*.txt",
    "movie_reviews": "*/*.txt",
    "reuters": "t*/*",
    "state_union": "*.txt",
    "webtext": "*.txt",
}
"""The files of each corpus that hold its text."""

_BROWN_TAG = re.compile(r"/[^\s/]+(?!\S)")


def plain_texts(names: Iterable[str] = PLAIN_CORPORA) -> Iterator[str]:
    """Yield the text of each file of the corpora, in a fixed order. Some have spaces around their punctuation."""
    for name in names:
        pattern = find_name("corpus", name, PLAIN_CORPORA)
        for path in sorted(package_folder(name).glob(pattern)):
            text = path.read_text("utf-8" if name == "europarl_raw" else "latin-1")
            yield _BROWN_TAG.sub("", text) if name == "brown" else text

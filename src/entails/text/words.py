"""The words that carry a text's meaning, as stems."""

import hashlib
import re
import unicodedata
from functools import cache

import tantivy


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W_]+")
STOP_WORDS = word_set("""
    a about after all also am an and any are as at be been before being but by can could d did do does during each for
    from had has have having he her hers him his how i if in into is it its ll m may me might must my of on or our
    re s shall she should so some such t than that the their them then there these they this those to upon ve was we
    were what when where which while who whom whose will with would you your
    """)
PAST_TENSES = word_set("""
    became began bought broke brought built came chose cost cut drew drove fell flew found gave got grew held hit kept
    knew led left lost made met paid put ran rose said sang sat saw sent set shot sold spent spoke stood struck taught
    thought told took went won wrote
    """)
"""The common ones that do not end in -ed."""


def encodable(text: str) -> str:
    """Return `text` with a question mark for each lone surrogate, which the tokenizers refuse."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@cache
def analyzer() -> tantivy.TextAnalyzer:
    """Return the analyzer that the index and the queries share."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (
        tantivy.Filter.remove_long(80),
        tantivy.Filter.lowercase(),
        tantivy.Filter.ascii_fold(),
        tantivy.Filter.custom_stopword(sorted(STOP_WORDS)),
        tantivy.Filter.stemmer("english"),
    ):
        builder = builder.filter(step)
    return builder.build()


def stems(text: str) -> list[str]:
    """Return the stems of the words of `text`, without stop words.

    >>> stems("The ferries were not sailing.")
    ['ferri', 'not', 'sail']
    >>> stems("Mun\\u0303oz")
    ['munoz']
    """
    return analyzer().analyze(unicodedata.normalize("NFC", text))  # a separate accent would split its word


@cache
def analyzer_fingerprint() -> str:
    """Return a name for what `stems` does. Stems that were stored under another name may not match today's.

    Any release of tantivy may change a word's stem, and no sample has every word, so the release counts too.
    """
    from importlib import metadata

    sample = f"Universities added Muñoz's 3.5 skies, generously ORGANIZING emergencies {'long' * 19} {'long' * 21}"
    described = (metadata.version("tantivy"), sorted(STOP_WORDS), stems(sample))
    return hashlib.sha256(ascii(described).encode()).hexdigest()[:16]


def spellings(text: str) -> dict[str, str]:
    """Return each stem of `text`, in order, with the first word that has it.

    >>> spellings("The ferries sail, and one ferry sank.")
    {'ferri': 'ferries', 'sail': 'sail', 'one': 'one', 'sank': 'sank'}
    """
    words = {stem: word for word in reversed(WORD.findall(text)) for stem in stems(word)}
    return {stem: words.get(stem, stem) for stem in stems(text)}

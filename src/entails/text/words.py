"""The words that carry a text's meaning, as stems."""

from functools import cache

import tantivy

STOP_WORDS = """
    a about after all also am an and any are as at be been before being but by can could d did do does during each for
    from had has have having he her hers him his how i if in into is it its ll m may me might must my of on or our
    re s shall she should so some such t than that the their them then there these they this those to upon ve was we
    were what when where which while who whom whose will with would you your
    """.split()  # noqa: SIM905


@cache
def analyzer() -> tantivy.TextAnalyzer:
    """Return the analyzer that the index and the queries share."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (
        tantivy.Filter.remove_long(80),
        tantivy.Filter.lowercase(),
        tantivy.Filter.ascii_fold(),
        tantivy.Filter.custom_stopword(STOP_WORDS),
        tantivy.Filter.stemmer("english"),
    ):
        builder = builder.filter(step)
    return builder.build()


def stems(text: str) -> list[str]:
    """Return the stems of the words of `text`, without stop words.

    >>> stems("The ferries were not sailing.")
    ['ferri', 'not', 'sail']
    """
    return analyzer().analyze(text)

"""The mention finder that reads spaCy's named entities and dependency parse."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal

from entails.text.mentions import EMPTY_IT, PRONOUNS, Kind, Mention, Sort, sort_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

NAME_SORTS: dict[str, Sort] = {
    "PERSON": "person",
    **dict.fromkeys(("ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW"), "thing"),
}
"""The kinds of entity that are names, unlike dates, amounts and nationalities."""

_ROLES: dict[str, Literal["subject", "object"]] = {
    **dict.fromkeys(("nsubj", "nsubjpass"), "subject"),
    **dict.fromkeys(("dobj", "dative", "attr", "appos"), "object"),
}


def name_spans(doc: "Doc") -> list["Span"]:
    """Return the named entities, and the runs of proper nouns that the small model does not recognise as any."""
    spans = []
    for in_name, run in groupby(doc, _is_in_name):
        if in_name:
            tokens = list(run)
            starts = [b.i for a, b in pairwise(tokens) if a.ent_type and b.ent_iob_ == "B"]
            spans += [doc[start:end] for start, end in pairwise([tokens[0].i, *starts, tokens[-1].i + 1])]
    return [span[:-1] if len(span) > 1 and span[-1].tag_ == "POS" else span for span in spans]


def parsed_mentions(doc: "Doc") -> list[Mention]:
    """Return the names, noun phrases and pronouns of one sentence, in order and without overlap."""
    names = [name for name in name_spans(doc) if name.root.dep_ not in ("compound", "amod", "nmod")]
    taken = {token.i for name in names for token in name}
    pronouns = [doc[token.i : token.i + 1] for token in doc if token.lower_ in PRONOUNS and token.i not in taken]
    pronouns = [pronoun for pronoun in pronouns if pronoun[0].pos_ == "PRON"]
    taken.update(pronoun.start for pronoun in pronouns)
    mentions = [
        *(_mention(name, "name", _name_sort(name)) for name in names),
        *(_mention(word, "pronoun", PRONOUNS[word.text.lower()]) for word in pronouns if not _is_empty(word)),
        *(_mention(phrase, "nominal", _phrase_sort(phrase)) for phrase in _noun_phrases(doc, taken)),
    ]
    return sorted(mentions, key=lambda mention: mention.start)


def _is_in_name(token: "Token") -> bool:
    if token.ent_type:
        return token.ent_type_ in NAME_SORTS and not token.is_bracket
    return token.pos_ == "PROPN" and token.text[0].isupper()


def _noun_phrases(doc: "Doc", taken: set[int]) -> Iterator["Span"]:
    """Yield what is left of each noun chunk: "car" of "Ana's car", and "the ferry" of "the ferry Marigold"."""
    for chunk in doc.noun_chunks:
        end = chunk.end
        while end > chunk.start and end - 1 in taken:
            end -= 1
        start = max((t.i + 1 for t in doc[chunk.start : end] if t.i in taken or t.tag_ == "POS"), default=chunk.start)
        if start < end and doc[end - 1].pos_ in ("NOUN", "PROPN") and doc[end - 1].ent_type_ not in ("DATE", "TIME"):
            yield doc[start:end]


def _mention(span: "Span", kind: Kind, sort: Sort) -> Mention:
    role: Literal["subject", "object", "other"] = _ROLES.get(span.root.dep_, "other")
    return Mention(0, span.start_char, span.end_char, span.text, kind, span[-1].lower_, sort, role)


def _name_sort(name: "Span") -> Sort:
    """The small model often takes a ship or a firm for a person, so a name of one word stays open."""
    for word in name.doc[max(0, name.start - 1) : name.start + 1]:
        if (titled := sort_of([word.lower_.rstrip(".")])) in ("male", "female", "person"):
            return titled
    kind = name[-1].ent_type_
    return NAME_SORTS.get(kind, "unknown") if len(name) > 1 or kind == "GPE" else "unknown"


def _phrase_sort(phrase: "Span") -> Sort:
    sort = "plural" if phrase[-1].tag_ in ("NNS", "NNPS") else sort_of([phrase[-1].lower_])
    return "thing" if sort == "unknown" else sort


def _is_empty(pronoun: "Span") -> bool:
    return pronoun.text.lower() == "it" and bool(EMPTY_IT.match(pronoun.doc.text, pronoun.end_char))

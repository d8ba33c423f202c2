"""One pair under every method, and the words that Sagan aligns."""

from collections.abc import Iterator
from typing import Any

from entails.errors import LimitError, ResourceError
from entails.judges import JUDGES, judge
from entails.judges.sagan import SaganAnalyser, read_together
from entails.judges.sagan_features import NO_SYNSET, Concept
from entails.readers import Pair
from entails.reports.jsonl import to_json
from entails.web.service import Service


def compare(service: Service, text: str, hypothesis: str) -> Iterator[dict[str, Any]]:
    """Yield each method's judgement, or why it has none. Sagan's comes with its alignment."""
    for method in JUDGES:
        options = service.options_for({"method": method, "explain": True}, JUDGES)
        try:
            found = to_json(judge(text, hypothesis, **options))
            yield {"method": method, **found, **({"alignment": align(text, hypothesis)} if method == "sagan" else {})}
        except (LimitError, ResourceError) as error:
            yield {"method": method, "label": "error", "scores": {}, "reasons": [str(error)]}


def align(text: str, hypothesis: str) -> dict[str, Any]:
    """Return the content words of both sides, and links of a text position, a hypothesis position and a similarity."""
    analyser = SaganAnalyser(one_sense=False)
    (sides,) = analyser.concepts(read_together([Pair("0", text, hypothesis)]))
    places = {id(concept): n for side in sides for n, concept in enumerate(side)}  # a repeated word equals itself

    def describe(concept: Concept) -> dict[str, str | None]:
        synset = None if concept.synset == NO_SYNSET else analyser.wordnet.synset_at(concept.synset).name
        return {"word": concept.word, "synset": synset}

    links = [(places[id(t)], places[id(h)], score) for t, h, score in analyser.features.alignment(sides)]
    return {"text": list(map(describe, sides[0])), "hypothesis": list(map(describe, sides[1])), "links": links}

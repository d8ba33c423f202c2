"""More training pairs by round-trip translation, as RTE3-4C was made (Castillo, 2010)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from entails.batching import chunks
from entails.readers.records import Pair
from entails.training.translation import Apertium, Translator

_VARIANT = re.compile(r"~(?:t|h|th)$")
_WORD = re.compile(r"\w+")


def augment(pairs: Iterable[Pair], *, via: str = "spa", translator: Translator | None = None) -> Iterator[Pair]:
    """Yield each pair, then the same with its text, its hypothesis and both translated to `via` and back.

    The new ids end in `~t`, `~h` and `~th`. A new pair is dropped if one with the same words came before it.
    """
    translator = translator or Apertium()
    seen: set[tuple[str, str]] = set()
    for chunk in chunks(pairs, first=1000, largest=1000):
        originals = list(dict.fromkeys(side for pair in chunk for side in (pair.text, pair.hypothesis)))
        returned = translator.translate(translator.translate(originals, "eng", via), via, "eng")
        back = {old: new if _WORD.search(new) else old for old, new in zip(originals, returned, strict=True)}
        seen.update(map(_wording, chunk))
        for pair in chunk:
            yield pair
            for variant in (
                replace(pair, id=f"{pair.id}~t", text=back[pair.text]),
                replace(pair, id=f"{pair.id}~h", hypothesis=back[pair.hypothesis]),
                replace(pair, id=f"{pair.id}~th", text=back[pair.text], hypothesis=back[pair.hypothesis]),
            ):
                if (wording := _wording(variant)) not in seen:
                    seen.add(wording)
                    yield variant


def original_id(pair: Pair) -> str:
    """Return the id of the pair that this one was made from, or its own."""
    return _VARIANT.sub("", pair.id)


def _wording(pair: Pair) -> tuple[str, str]:
    return " ".join(_WORD.findall(pair.text.lower())), " ".join(_WORD.findall(pair.hypothesis.lower()))

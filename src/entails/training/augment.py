"""More training pairs by round-trip translation, as RTE3-4C was made."""

import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from entails.batching import chunks
from entails.errors import InputError, ResourceError
from entails.readers.records import Pair


class Translator(Protocol):
    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """Translate each text, in order. Languages are ISO 639-3 codes, such as `eng` and `spa`."""


class Apertium:
    """The rule-based translator, through its command."""

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        if not re.fullmatch(r"\w+-\w+", direction := f"{source}-{target}", re.ASCII):
            raise InputError(f"{direction!r} is not a pair of languages; give a code such as spa")
        if direction not in _run("-l").split():
            raise ResourceError(
                f"Apertium cannot translate {direction}; install that language pair, as with: "
                f"apt-get install apertium-{direction} (`apt-cache search apertium` lists the names, which vary)"
            )
        # A blank line ends a sentence, so that no rule reaches from one text into the next.
        lines = ("".join(filter(str.isprintable, " ".join(text.split()))) or "-" for text in texts)
        translated = _run("-u", direction, text="\n\n".join(lines) + "\n").removesuffix("\n").split("\n\n")
        if len(translated) != len(texts):
            raise ResourceError(f"Apertium returned {len(translated)} texts for {len(texts)}; try another language")
        return [" ".join(text.split()) for text in translated]


def _run(*arguments: str, text: str = "") -> str:
    if (command := shutil.which("apertium")) is None:
        raise ResourceError("Apertium is not installed; on Debian or Ubuntu: apt-get install apertium apertium-eng-spa")
    done = subprocess.run([command, *arguments], input=text, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ResourceError(f"Apertium failed ({' '.join(done.stderr.split())[:200]}); check its installation")
    return done.stdout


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

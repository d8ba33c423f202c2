"""Translation to another language and back."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import Protocol

from entails.errors import InputError, ResourceError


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

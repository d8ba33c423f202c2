"""Time `entails causes build` as a whole process, and measure its peak memory, on NLTK's corpora and on copies.

    python -m benchmarks.causes_build [COPIES]

Each copy has its causes altered, so that its pairs are new and must be stored.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import ENTAILS, measure
from entails.resources.packages import plain_texts


def build(copies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus.txt"), 0
        with corpus.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                for text in plain_texts():
                    words += sum(word[0].isalnum() for word in text.split())
                    file.write(text.replace("because ", f"because {copy} ") + "\n\n")
        run = measure(*ENTAILS, "causes", "build", corpus, "--causes", Path(folder, "causes.sqlite"))
    print(f"{words:,} words in {run.seconds:.1f} s: {words / run.seconds / 1e6:.1f}M/s, {run.megabytes:.0f} MiB")


if __name__ == "__main__":
    for count in (1, int(sys.argv[1]) if len(sys.argv) > 1 else 8):
        build(count)

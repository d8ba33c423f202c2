"""Time `entails causes build` as a whole process, and measure its peak memory, on NLTK's corpora and on copies.

    python benchmarks/causes_build.py [COPIES]

Each copy has its causes altered, so that its pairs are new and must be stored.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from entails.resources.corpora import plain_texts


def measure(copies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus.txt"), 0
        with corpus.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                for text in plain_texts():
                    words += sum(word[0].isalnum() for word in text.split())
                    file.write(text.replace("because ", f"because {copy} ") + "\n\n")
        start = time.perf_counter()
        command = [
            sys.executable,
            "-m",
            "entails",
            "causes",
            "build",
            corpus,
            "--causes",
            Path(folder, "causes.sqlite"),
        ]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("the build failed")
    print(f"{words:,} words in {seconds:.1f} s: {words / seconds / 1e6:.1f}M/s, {usage.ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    for count in (1, int(sys.argv[1]) if len(sys.argv) > 1 else 8):
        measure(count)

"""Helper processes, with a stand-in for spaCy that says who did each text."""

import os
import subprocess
import sys

import pytest

WORK = """
import os, time
from pathlib import Path

def work(texts):
    is_helper = str(os.getpid()) != os.environ["PARENT"]
    if is_helper and texts:
        Path("helped").touch()
        if os.environ["HOW"] == "dies":
            os._exit(1)
    while not is_helper and os.environ["ENTAILS_THREADS"] != "1" and not Path("helped").exists():
        time.sleep(0.01)
    return [[text.upper(), is_helper] for text in texts]
"""
UNGUARDED = """
import os
from entails.judges.sharing import Batch, Team

print("started")
os.environ["PARENT"] = str(os.getpid())
team, batches = Team("work:work"), [Batch([f"é{n}"]) for n in range(30)]
team.offer(batches)
for batch in batches:
    team.finish(batch)
texts, helped = zip(*(result for batch in batches for result in batch.results.values()))
print(texts == tuple(f"É{n}" for n in range(30)), any(helped))
"""


@pytest.mark.parametrize(("threads", "how", "helped"), [("2", "", True), ("1", "", False), ("2", "dies", False)])
def test_a_script_runs_once_and_gets_every_result(tmp_path, threads, how, helped):
    (tmp_path / "work.py").write_text(WORK)
    (tmp_path / "script.py").write_text(UNGUARDED, encoding="utf-8")
    settings = os.environ | {"ENTAILS_THREADS": threads, "HOW": how}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=120
    )
    assert (done.stdout.split(), done.stderr) == (["started", "True", str(helped)], "")

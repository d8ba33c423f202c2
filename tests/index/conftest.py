from pathlib import Path

import pytest


@pytest.fixture
def docs(tmp_path, monkeypatch):
    """A small collection in a fresh working folder."""
    monkeypatch.chdir(tmp_path)
    folder = Path("docs")
    (folder / "old").mkdir(parents=True)
    (folder / "ferry.md").write_text("# Ferry\n\nThe *Marigold* carries 300 passengers.\n\n- It sails daily.\n")
    (folder / "log.txt").write_text(" ".join(f"Crossing {n} was calm." for n in range(70)))
    (folder / "old/notes.jsonl").write_text(
        '{"id": "blank", "text": ""}\n{"id": "n1", "title": "Mu\\u00f1oz", "text": "The pier\\nwas closed."}\n'
    )
    return folder

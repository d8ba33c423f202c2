import csv
import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from entails.cli import main

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def rows(self):
        return list(csv.DictReader(self.out.splitlines()))


@pytest.fixture(autouse=True)
def plain_surroundings(monkeypatch):
    """Run where the docs' commands run, whatever the developer's own settings."""
    monkeypatch.chdir(ROOT)
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "ENTAILS_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command in this process, where the models stay loaded from one test to the next."""

    def run(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8"))
        status = main([str(arg) for arg in args])
        return Run(status, *capsys.readouterr())

    return run

import pytest

from entails.results import Evidence, Result


@pytest.fixture
def evidence():
    """Build a piece of evidence from the fields that a test cares about."""

    def build(**fields):
        usual = {"document": "ferry.txt", "start": 8, "end": 34, "line": 3, "page": None, "score": 0.987654}
        return Evidence(**usual | {"text": "It carries 300 passengers.", "label": "entailment"} | fields)

    return build


@pytest.fixture
def result():
    """Build a result from the fields that a test cares about."""

    def build(verdict="supported", **fields):
        return Result(**{"id": "0", "claim": "It carries people.", "verdict": verdict, "support": 0.912345} | fields)

    return build

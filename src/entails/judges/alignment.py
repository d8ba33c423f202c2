"""The bound on the judges that compare every word of a text with every word of a hypothesis."""

from collections.abc import Sized

from entails.errors import LimitError

MOST_CELLS = 400_000


def cell_count(text: Sized, hypothesis: Sized) -> int:
    """Return the words of the text times the words of the hypothesis, which must be within the limit."""
    if (cells := len(text) * len(hypothesis)) > MOST_CELLS:
        raise LimitError(
            f"{len(text):,} words against {len(hypothesis):,} are over this method's limit of {MOST_CELLS:,} "
            "comparisons; use `entails check`, which goes sentence by sentence"
        )
    return cells

"""Work out the sums, differences, shares, counts and rankings that a claim speaks of."""

from entails.text.working.choice import work_out
from entails.text.working.operations import Working

__all__ = ["Working", "work_out"]

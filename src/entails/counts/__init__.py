"""Counts of words that occur together: hit counts and causal pairs."""

from entails.counts.hits import Clause, HitCounts, load_counts

__all__ = ["Clause", "HitCounts", "load_counts"]

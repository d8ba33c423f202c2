"""Fit methods to labelled data, and make more of it."""

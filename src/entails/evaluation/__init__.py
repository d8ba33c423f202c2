"""Scores and benchmark formats."""

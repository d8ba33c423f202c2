"""The sentence index."""

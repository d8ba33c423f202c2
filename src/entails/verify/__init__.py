"""The default method, and its weights."""

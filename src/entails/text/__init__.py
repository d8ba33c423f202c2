"""Documents, their layout, their sentences and their words."""

"""Results as text, JSON lines and CSV, their counts, and the gate that turns counts into pass or fail."""

"""Long batches: resuming them, and running them on a cluster."""

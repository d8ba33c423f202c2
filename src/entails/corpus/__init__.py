"""Check claims against a corpus: retrieval, the decision, novelty and batches."""

"""The engine: BERT, RoBERTa and DeBERTa-v3 checkpoints compiled to ONNX Runtime graphs."""

"""The tools that entails is timed beside. They run in an environment of their own, which lacks entails."""

import os

JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
VECTORS = "sentence-transformers/all-MiniLM-L6-v2"

# Each of these libraries reports its use unless told not to.
os.environ.update(
    dict.fromkeys(("HF_HUB_DISABLE_TELEMETRY", "NNCF_CI", "OPENVINO_TELEMETRY_OPTOUT", "ORT_DISABLE_TELEMETRY"), "1")
)

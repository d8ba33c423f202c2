"""The figures that the papers print, in percent, for RTE-1, RTE-2 and RTE-3. None is where they give none."""

ACCURACY = {
    "causal": ((51, 52, 53), "4.5, 4.8, 4.11"),
    "causal-threshold": ((None, None, None), ""),
    "meta": ((54, 53, 59), "4.24, 4.26, 4.27"),
    "meta-threshold": ((54, 52, 61), "4.30, 4.32, 4.34"),
    "cosine": ((None, None, None), ""),
    "bleu": ((49, 53, 50), "4.6, 4.9, 4.12"),
    "levenshtein": ((53, None, None), "4.6"),
    "glickman": ((56, None, None), "4.6"),
    "corley": ((None, 58, 63), "4.9, 4.12"),
    "tree-edit": ((56, None, None), "section 4.1"),
    "sagan": ((None, None, None), ""),
    "neural": ((None, None, None), ""),
}
"""With the thesis's tables. The 59 is worked out from the matrix of table 4.27."""

MATRICES = {
    "causal": ((257, 245, 143, 155), (289, 271, 111, 129), (303, 268, 107, 122)),
    "meta": ((279, 247, 121, 153), (296, 267, 104, 133), (314, 230, 96, 160)),
    "meta-threshold": ((235, 202, 165, 198), (227, 208, 173, 192), (264, 163, 146, 227)),
}
"""tp, fp, fn and tn: tables 4.4, 4.7, 4.10; 4.23, 4.25, 4.27; 4.29, 4.31, 4.33."""

THRESHOLDS = {
    0.1: ((51, 51, 80, 62), (50, 50, 75, 60), (53, 53, 70, 63)),
    0.2: ((50, 50, 56, 53), (50, 50, 50, 50), (53, 54, 53, 53)),
    0.3: ((51, 52, 40, 45), (50, 51, 33, 40), (52, 55, 36, 43)),
}
"""Accuracy, precision, recall and F1: tables 4.14 to 4.16."""

SAGAN_F1 = {"rte3-dev": 24.09, "rte3-4c": 22.29}
"""On the RTE-6 main task, by training set: table 2."""

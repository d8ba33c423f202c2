"""Sagan (Castillo, 2010): its judge of pairs, its search of a corpus and its baseline for novelty."""

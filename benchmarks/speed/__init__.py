"""`make bench`: every feature beside its peer, through Python, the command and HTTP."""

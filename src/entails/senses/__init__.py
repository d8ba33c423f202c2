"""Word sense disambiguation. `docs/senses.md` is the manual.

Import from the modules: `disambiguation` has the calls, `tagging` makes tagged text, and `settings` names the methods.
"""

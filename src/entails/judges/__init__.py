"""The table of methods, and those of the papers: ways to judge whether a text entails a hypothesis."""

from entails.judges.table import JUDGES, Judge, judge, judge_pairs, load_judge

__all__ = ["JUDGES", "Judge", "judge", "judge_pairs", "load_judge"]
